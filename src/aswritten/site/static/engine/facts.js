// Reads, walks and formats values of the shapes that site/form_data.py describes.
// An enum is its member's index, a set has a boolean for each member, None is null, and other containers are arrays.
aswritten.facts = (() => {
  const { say, fractions } = aswritten;
  const ABSENT = "-";
  const LONGEST_NUMBER = 200;

  /** Returns the name and shape of each part of a record, a tuple, or a sequence of this length. */
  function partsOf(shape, length) {
    const items = shape.item ? Array(length).fill(shape.item) : (shape.items ?? []);
    return shape.fields ?? items.map((item, name) => ({ name, shape: item }));
  }

  const indexOf = (members, name) => members.findIndex(([each]) => each === name);
  const stated = (label, text) => (label.endsWith("?") ? `${label} ${text}` : `${label} = ${text}`);
  const clipped = (text) => (text.length > 40 ? `${text.slice(0, 40)}…` : text);

  function within(shape, number) {
    const [low, high] = [shape.low, shape.high].map((end) => end && fractions.parse(end));
    const aboveLow = !low || (shape.aboveLow ? fractions.less(low, number) : !fractions.less(number, low));
    return aboveLow && (!high || (shape.belowHigh ? fractions.less(number, high) : !fractions.less(high, number)));
  }

  function parseNumber(text = "") {
    return text.length > LONGEST_NUMBER ? undefined : fractions.parse(text.trim().replace("−", "-"));
  }

  /** Reads `entries`, a Map from dotted path to text. It never guesses, and records a problem for each bad entry. */
  class Reader {
    constructor(entries) {
      this.entries = entries;
      this.problems = new Map();
      this.used = new Set();
    }

    complain(path, message) {
      this.problems.set(path, message);
    }

    text(path) {
      const text = this.entries.get(path);
      if (text !== undefined) this.used.add(path);
      return text;
    }

    choice(members, path) {
      const text = this.text(path);
      if (!text) return this.complain(path, say("Choose one to get a ruling."));
      const index = indexOf(members, text);
      return index < 0 ? this.complain(path, say("“{value}” is not one of the choices.", { value: clipped(text) })) : BigInt(index);
    }

    number(shape, path) {
      const text = this.text(path);
      if (!text?.trim()) return this.complain(path, say("Enter this to get a ruling."));
      const number = parseNumber(text);
      // "1,000" is not 1 to everybody.
      if (shape.kind === "int" && (!number || /[.,/]/.test(text))) return this.complain(path, say("Enter a whole number."));
      if (!number) return this.complain(path, say("Enter a number, such as 2.5 or 7/2."));
      if (!within(shape, number)) return this.complain(path, say("Allowed: {range}.", { range: shape.limits }));
      return shape.kind === "int" ? number.n : number;
    }

    length(shape, path) {
      const { shortest, longest, limits } = shape;
      return Number(this.number({ kind: "int", low: `${shortest}`, high: `${longest}`, limits }, path) ?? 0);
    }

    set(shape, path) {
      const text = this.text(path);
      if (text === undefined) return this.complain(path, say("Choose one to get a ruling."));
      const names = new Set(text ? text.split(",") : []);
      const stranger = [...names].find((name) => indexOf(shape.members, name) < 0);
      if (stranger !== undefined) return this.complain(path, say("“{value}” is not one of the choices.", { value: clipped(stranger) }));
      if (names.size < shape.shortest || names.size > (shape.longest ?? Infinity)) {
        return this.complain(path, say("Allowed: {range}.", { range: shape.limits }));
      }
      return shape.members.map(([name]) => names.has(name));
    }

    value(shape, path) {
      switch (shape.kind) {
        case "bool":
          return this.choice([["no"], ["yes"]], path) === 1n;
        case "enum":
          return this.choice(shape.members, path);
        case "int":
        case "fraction":
          return this.number(shape, path);
        case "optional":
          return this.entries.get(path) === ABSENT && this.text(path) ? null : this.value(shape.inner, path);
        case "set":
          return this.set(shape, path);
        default:
          return partsOf(shape, shape.item && this.length(shape, path)).map((part) => this.value(part.shape, `${path}.${part.name}`));
      }
    }
  }

  /** Lists a value and all values inside it, each with its dotted path and its part of the `tree` of terms. */
  function walk(node, stopsAt = () => false) {
    const { shape, value, path, tree } = node;
    if (value === null || stopsAt(shape)) return [node];
    if (shape.inner) return [node, ...walk({ ...node, shape: shape.inner, tree: tree?.[1] }, stopsAt)];
    const trees = shape.item ? tree?.slice(1) : tree;
    const inside = (part, at) => ({ shape: part.shape, value: value[at], path: `${path}.${part.name}`, tree: trees?.[at] });
    return [node, ...partsOf(shape, value.length).flatMap((part, at) => walk(inside(part, at), stopsAt))];
  }

  /** Returns the terms that one node of a walk sets, as [slot, scalar]. */
  function slotsOf({ shape, value, tree }) {
    if (shape.inner) return [[tree[0], value !== null]];
    if (shape.item) return [[tree[0], BigInt(value.length)]];
    if (shape.kind === "set") return value.map((member, at) => [tree[at], member]);
    return Array.isArray(tree) ? [] : [[tree, value]];
  }

  function decode(shape, tree, values) {
    switch (shape.kind) {
      case "optional":
        return values[tree[0]] ? decode(shape.inner, tree[1], values) : null;
      case "sequence":
        return tree.slice(1, 1 + Number(values[tree[0]])).map((item) => decode(shape.item, item, values));
      case "set":
        return tree.map((slot) => values[slot]);
      case "record":
      case "tuple":
        return partsOf(shape).map((part, at) => decode(part.shape, tree[at], values));
      default:
        return values[tree];
    }
  }

  const TEXTS = {
    optional: (value) => (value === null ? ABSENT : undefined),
    bool: (value) => (value ? "yes" : "no"),
    int: (value) => `${value}`,
    fraction: (value) => fractions.show(value),
    enum: (value, { members }) => members[value][0],
    set: (value, { members }) => members.flatMap(([name], at) => (value[at] ? name : [])).join(","),
    sequence: (value) => `${value.length}`,
  };

  /** Returns the entries from which a Reader would read this value. */
  function entriesOf(shape, value, path) {
    const entries = walk({ shape, value, path }).map((node) => [node.path, TEXTS[node.shape.kind]?.(node.value, node.shape)]);
    return entries.filter(([, text]) => text !== undefined);
  }

  /** Formats a value exactly as i18n/format_values.py does. */
  function words(shape, value, nested = false) {
    let parts;
    switch (shape.kind) {
      case "optional":
        return value === null ? say("none") : words(shape.inner, value, nested);
      case "bool":
        return value ? say("yes") : say("no");
      case "int":
        return `${value}${shape.unit}`;
      case "fraction":
        return fractions.show(value, say(".", { context: "decimal point" }), 3) + shape.unit;
      case "enum":
        return shape.members[value][1];
      case "record":
        parts = shape.fields.map((field, at) => stated(field.label, words(field.shape, value[at], true)));
        break;
      case "set":
        parts = shape.members.filter((_, at) => value[at]).map(([, label]) => label);
        break;
      default:
        parts = value.map((item, at) => words(shape.item ?? shape.items[at], item, true));
    }
    const text = parts.join(say("; ")) || say("none");
    return nested && parts.length > 1 ? `(${text})` : text;
  }

  return { ABSENT, Reader, partsOf, parseNumber, within, walk, slotsOf, decode, entriesOf, words };
})();
