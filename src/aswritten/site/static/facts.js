// Values of the shapes in site/forms.py: read from a form's or a link's texts, taken from terms, put in words.
// An enum is its member's index, a set a truth for each member, None is null, and the rest are arrays.
aswritten.facts = (() => {
  const { say, exact } = aswritten;
  const ABSENT = "-";
  const LONGEST_NUMBER = 200;

  const partsOf = (shape) => shape.fields ?? shape.items.map((item, name) => ({ name, shape: item }));
  const indexOf = (members, name) => members.findIndex(([each]) => each === name);
  const stated = (label, text) => (label.endsWith("?") ? `${label} ${text}` : `${label} = ${text}`);
  const clipped = (text) => (text.length > 40 ? `${text.slice(0, 40)}…` : text);

  function within(shape, number) {
    const [low, high] = [shape.low, shape.high].map((end) => end && exact.parse(end));
    const aboveLow = !low || (shape.aboveLow ? exact.less(low, number) : !exact.less(number, low));
    return aboveLow && (!high || (shape.belowHigh ? exact.less(number, high) : !exact.less(high, number)));
  }

  function parseNumber(text = "") {
    return text.length > LONGEST_NUMBER ? undefined : exact.parse(text.trim().replace("−", "-"));
  }

  /** Reads `entries`, a Map from dotted path to text. It guesses nothing: each fault becomes a problem. */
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
        case "sequence":
          return Array.from({ length: this.length(shape, path) }, (_, at) => this.value(shape.item, `${path}.${at}`));
        case "set":
          return this.set(shape, path);
        default:
          return partsOf(shape).map((part) => this.value(part.shape, `${path}.${part.name}`));
      }
    }
  }

  /** Calls `visit(slot, scalar, shape, path)` for each slot of `tree` that the value fills. */
  function eachSlot(shape, tree, value, path, visit) {
    const inside = (part, slots, item, name) => eachSlot(part, slots, item, `${path}.${name}`, visit);
    if (shape.kind === "optional") {
      visit(tree[0], value !== null, shape, path);
      if (value !== null) eachSlot(shape.inner, tree[1], value, path, visit);
    } else if (shape.kind === "sequence") {
      visit(tree[0], BigInt(value.length), shape, path);
      value.forEach((item, at) => inside(shape.item, tree[at + 1], item, at));
    } else if (shape.kind === "set") {
      value.forEach((member, at) => visit(tree[at], member, shape, path));
    } else if (Array.isArray(tree)) {
      partsOf(shape).forEach((part, at) => inside(part.shape, tree[at], value[at], part.name));
    } else {
      visit(tree, value, shape, path);
    }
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

  /** The reverse of reading. */
  function entriesOf(shape, value, path) {
    const inside = (part, at, name) => entriesOf(part, value[at], `${path}.${name}`);
    switch (shape.kind) {
      case "optional":
        return value === null ? [[path, ABSENT]] : entriesOf(shape.inner, value, path);
      case "bool":
        return [[path, value ? "yes" : "no"]];
      case "int":
        return [[path, `${value}`]];
      case "fraction":
        return [[path, exact.show(value)]];
      case "enum":
        return [[path, shape.members[value][0]]];
      case "set":
        return [[path, shape.members.flatMap(([name], at) => (value[at] ? name : [])).join(",")]];
      case "sequence":
        return [[path, `${value.length}`], ...value.flatMap((_, at) => inside(shape.item, at, at))];
      default:
        return partsOf(shape).flatMap((part, at) => inside(part.shape, at, part.name));
    }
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
        return exact.show(value, say(".", { context: "decimal point" }), 3) + shape.unit;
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

  return { ABSENT, Reader, partsOf, parseNumber, within, eachSlot, decode, entriesOf, words };
})();
