// Reads, walks and formats values of the shapes that site/form_data.py describes.
// An enum is its member's index, a set has a boolean for each member, None is null, and other containers are arrays.
// A union is [its option's index, the value], a dict a record whose lacking entries are null, and a text its number.
// Any value, or any part of one, can be UNKNOWN.
aswritten.facts = (() => {
  const { say, fractions, ranges } = aswritten;
  const ABSENT = "-";
  const UNKNOWN = "?";
  const LONGEST_NUMBER = 200;
  const LETTERS = 0x110000n;

  // These two number all texts as terms/layout.py does.
  const codeOf = (text) => [...text].reduceRight((code, letter) => code * LETTERS + ((BigInt(letter.codePointAt(0)) - 97n + LETTERS) % LETTERS) + 1n, 0n);
  const textOf = (code) => (code > 0n ? String.fromCodePoint(Number(((code - 1n) % LETTERS + 97n) % LETTERS)) + textOf((code - 1n) / LETTERS) : "");

  /** Returns the name and shape of each part of a record, a tuple, or a sequence of this length. */
  function partsOf(shape, length) {
    if (shape.fields) return shape.fields;
    const items = shape.item ? Array(length).fill(shape.item) : (shape.items ?? []);
    return items.map((item, name) => ({ name, shape: item }));
  }

  const hasParts = (shape) => Boolean(shape.fields ?? shape.items ?? shape.item ?? shape.options);
  const indexOf = (members, name) => members.findIndex(([each]) => each === name);
  const stated = (label, text) => (label.endsWith("?") ? `${label} ${text}` : `${label} = ${text}`);
  const itemName = ({ itemLabel }, at) => (itemLabel ? `${itemLabel} ${at + 1}` : say("no. {n}", { n: at + 1 }));
  const clipped = (text) => (text.length > 40 ? `${text.slice(0, 40)}…` : text);

  /** Returns the values of a number's shape, as ranges.js holds them. */
  function rangeOf({ kind, low, high, aboveLow, belowHigh }) {
    const end = (text, side) => text && ranges.end(fractions.parse(text), side);
    return ranges.between(end(low, aboveLow ? 1 : 0) ?? ranges.BOTTOM, end(high, belowHigh ? -1 : 0) ?? ranges.TOP, kind === "int");
  }

  const within = (shape, number) => !ranges.disjoint(rangeOf(shape), number);

  function parseNumber(text = "") {
    return text.length > LONGEST_NUMBER ? undefined : fractions.parse(text.trim().replace("−", "-"));
  }

  /** Reads `entries`, a Map from dotted path to text. A bad or missing entry is a problem, never an unknown. */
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
      if (!within(shape, number) || number.n % BigInt(shape.step ?? 1)) return this.complain(path, say("Allowed: {range}.", { range: shape.limits }));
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

    union({ members, options }, path) {
      const at = this.choice(members, path);
      return at === undefined ? at : [at, this.value(options[at], `${path}.${members[at][0]}`)];
    }

    words(path) {
      const text = this.text(path);
      return text === undefined || text.length > LONGEST_NUMBER ? this.complain(path, say("Enter this to get a ruling.")) : codeOf(text);
    }

    parts(shape, path) {
      const values = partsOf(shape, shape.item && this.length(shape, path)).map((part) => this.value(part.shape, `${path}.${part.name}`));
      const possible = values.filter((each) => each !== null);
      const { shortest, longest, limits } = shape.size ?? {};
      if (possible.length < shortest || possible.filter((each) => each !== UNKNOWN).length > (longest ?? Infinity)) {
        this.complain(path, say("Allowed: {range}.", { range: limits }));
      }
      return values;
    }

    value(shape, path) {
      if (this.entries.get(path) === UNKNOWN && !shape.fields && !shape.items) return this.text(path);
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
        case "union":
          return this.union(shape, path);
        case "text":
          return this.words(path);
        default:
          return this.parts(shape, path);
      }
    }
  }

  const flattened = new WeakMap();

  /** Returns the terms in a tree. The list is shared, and must not be changed. */
  function termsIn(tree) {
    if (!Array.isArray(tree)) return [tree];
    if (!flattened.has(tree)) flattened.set(tree, tree.flat(Infinity));
    return flattened.get(tree);
  }

  /** Lists a value and all values inside it, each with its dotted path, its mark, its part of the `tree` of terms and the `slots` in that. */
  function walk(whole, stopsAt = () => false) {
    const found = [];
    function visit(shape, value, path, tree, outerMark) {
      const mark = shape.mark ?? outerMark;
      const node = { shape, value, path, tree, mark, slots: termsIn(tree) };
      found.push(node);
      if (value === null || value === UNKNOWN || stopsAt(node)) return;
      if (shape.inner) visit(shape.inner, value, path, tree?.[1], mark);
      else if (shape.options) visit(shape.options[value[0]], value[1], `${path}.${shape.members[value[0]][0]}`, tree?.[Number(value[0]) + 1], mark);
      else if (hasParts(shape)) {
        partsOf(shape, value.length).forEach((part, at) => {
          visit(part.shape, value[at], `${path}.${part.name}`, tree?.[shape.item ? at + 1 : at], mark);
        });
      }
    }
    visit(whole.shape, whole.value, whole.path, whole.tree, whole.mark);
    return found;
  }

  /** Tells whether a node of a walk is one fact for the reader, with no fields below it. */
  const isLeaf = ({ shape, value }) => value === null || value === UNKNOWN || !hasParts(shape.inner ?? shape);

  /** Returns the terms that one node of a walk sets, as [slot, scalar]. */
  function slotsOf({ shape, value, tree }) {
    if (value === UNKNOWN) return [];
    if (shape.inner) return [[tree[0], value !== null]];
    if (shape.item) return [[tree[0], BigInt(value.length)]];
    if (shape.options) return [[tree[0], value[0]]];
    if (shape.kind === "set") return value.map((member, at) => [tree[at], member]);
    return Array.isArray(tree) ? [] : [[tree, value]];
  }

  /** Lists a shape's slots with all the values of each. A slot with a `guard` is blank unless the guard's slot is in that range. */
  function variablesOf(shape, tree, guard) {
    const count = (low, high) => ranges.between(ranges.end(BigInt(low)), ranges.end(BigInt(high)), true);
    const own = (slot, range) => ({ slot, range, guard });
    switch (shape.kind) {
      case "bool":
        return [own(tree, ranges.EITHER)];
      case "enum":
        return [own(tree, count(0, shape.members.length - 1))];
      case "int":
      case "fraction":
        return [own(tree, rangeOf(shape))];
      case "text":
        return [own(tree, rangeOf({ kind: "int", low: "0" }))];
      case "union": {
        const option = (each, at) => variablesOf(each, tree[at + 1], { slot: tree[0], range: count(at, at) });
        return [own(tree[0], count(0, shape.options.length - 1)), ...shape.options.flatMap(option)];
      }
      case "set":
        return tree.map((slot) => own(slot, ranges.EITHER));
      case "optional":
        return [own(tree[0], ranges.EITHER), ...variablesOf(shape.inner, tree[1], { slot: tree[0], range: true })];
      case "sequence": {
        const item = (each, at) => variablesOf(shape.item, each, { slot: tree[0], range: count(at + 1, shape.longest) });
        return [own(tree[0], count(shape.shortest, shape.longest)), ...tree.slice(1).flatMap(item)];
      }
      default:
        return partsOf(shape).flatMap((part, at) => variablesOf(part.shape, tree[at], guard));
    }
  }

  /** Builds a value from its terms. It reads every slot that can count, and none that holds leftovers, as behind a None. */
  function decode(shape, tree, read) {
    switch (shape.kind) {
      case "optional": {
        const present = read(tree[0]);
        const inner = present ? decode(shape.inner, tree[1], read) : null;
        return present === UNKNOWN ? UNKNOWN : inner;
      }
      case "sequence": {
        const length = read(tree[0]);
        const items = tree.slice(1, length === UNKNOWN ? undefined : 1 + Number(length)).map((item) => decode(shape.item, item, read));
        return length === UNKNOWN ? UNKNOWN : items;
      }
      case "union": {
        const taken = read(tree[0]);
        const option = (at) => decode(shape.options[at], tree[at + 1], read);
        return taken === UNKNOWN ? [...shape.options.keys()].map(option) && UNKNOWN : [taken, option(Number(taken))];
      }
      case "set": {
        const members = tree.map((slot) => read(slot));
        return members.includes(UNKNOWN) ? UNKNOWN : members;
      }
      case "record":
      case "tuple":
        return partsOf(shape).map((part, at) => decode(part.shape, tree[at], read));
      default:
        return read(tree);
    }
  }

  const isKnown = (value) => value !== UNKNOWN && (!Array.isArray(value) || value.every(isKnown));

  /** Returns a text that is equal for equal values. */
  function keyOf(value) {
    if (!Array.isArray(value)) return value?.d ? `${value.n}/${value.d}` : `${value}`;
    let key = "[";
    for (let at = 0; at < value.length; at++) key += at ? `,${keyOf(value[at])}` : keyOf(value[at]);
    return `${key}]`;
  }

  const TEXTS = {
    optional: (value) => (value === null ? ABSENT : undefined),
    bool: (value) => (value ? "yes" : "no"),
    int: (value) => `${value}`,
    fraction: (value) => fractions.show(value),
    enum: (value, { members }) => members[value][0],
    set: (value, { members }) => members.flatMap(([name], at) => (value[at] ? name : [])).join(","),
    union: ([at], { members }) => members[at][0],
    text: textOf,
    sequence: (value) => `${value.length}`,
  };

  /** Returns the entries from which a Reader would read this value. */
  function entriesOf(shape, value, path) {
    const entryOf = (node) => (node.value === UNKNOWN ? UNKNOWN : TEXTS[node.shape.kind]?.(node.value, node.shape));
    const entries = walk({ shape, value, path }).map((node) => [node.path, entryOf(node)]);
    return entries.filter(([, text]) => text !== undefined);
  }

  /** Returns the entries of a fact that nobody has touched: its default, or else that it is unknown. */
  function untouched({ shape, preset }, path) {
    if (preset) return preset.map(([rest, text]) => [path + rest, text]);
    if (!hasParts(shape) || shape.options || shape.shortest < shape.longest) return [[path, UNKNOWN]];
    const parts = partsOf(shape, shape.shortest).flatMap((part) => untouched(part, `${path}.${part.name}`));
    return shape.item ? [[path, `${shape.shortest}`], ...parts] : parts;
  }

  /** Formats a value exactly as i18n/format_values.py does. */
  function words(shape, value, nested = false) {
    if (value === UNKNOWN) return UNKNOWN;
    let parts;
    switch (shape.kind) {
      case "optional":
        return value === null ? (shape.none ?? say("none")) : words(shape.inner, value, nested);
      case "bool":
        return value ? say("yes") : say("no");
      case "int":
        return `${value}${shape.unit}`;
      case "fraction":
        return fractions.show(value, say(".", { context: "decimal point" }), 3) + shape.unit;
      case "enum":
        return shape.members[value][1];
      case "record":
        parts = shape.fields.flatMap((field, at) => (field.omissible && value[at] === null ? [] : stated(field.label, words(field.shape, value[at], true))));
        if (shape.title) return parts.length ? `${shape.title} (${parts.join(say("; "))})` : shape.title;
        break;
      case "union":
        return words(shape.options[value[0]], value[1], nested);
      case "text":
        return textOf(value);
      case "set":
        parts = shape.members.filter((_, at) => value[at]).map(([, label]) => label);
        break;
      default:
        parts = value.map((item, at) => words(shape.item ?? shape.items[at], item, true));
    }
    const text = parts.join(say("; ")) || say("none");
    return nested && parts.length > 1 ? `(${text})` : text;
  }

  return {
    ...{ ABSENT, UNKNOWN, Reader, hasParts, partsOf, parseNumber, rangeOf, within, walk, isLeaf, isKnown, keyOf },
    ...{ termsIn, slotsOf, variablesOf, decode, entriesOf, untouched, stated, itemName, words },
  };
})();
