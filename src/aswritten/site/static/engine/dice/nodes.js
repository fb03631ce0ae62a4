// Rewrites terms so that as much as possible can be folded in any order. dice/nodes.py is its twin, and says more.
aswritten.Graph = (() => {
  const { OPERATIONS, add, mul, compare, keyOf, plain, least, most } = aswritten.values;
  const byId = (a, b) => a.id - b.id;
  const isConstant = ({ op }) => op === "const";
  const countOf = (bits) => bits.toString(2).replaceAll("0", "").length;
  const isSpread = ({ op, args, dice }, fold) => op === fold && (args.length <= 32 || args.length <= 32 + 8 * countOf(dice));

  return class Graph {
    static FOLDS = new Set(["sum", "and", "or", "min", "max", "sort"]);
    static countOf = countOf;

    /** The terms, `ranks` and `sorts` are from site/export_terms.py. `known` has the value of each variable that is no die. */
    constructor({ nodes, ranks = {}, sorts }, known) {
      Object.assign(this, { terms: nodes, ranks, sorts, known, nodes: new Map(), done: new Map(), nextDie: 1n });
      this.one = this.constant(1);
    }

    /** Returns the value of a constant or a known variable. In another form of the rule, a variable has the number by which the page knows it. */
    static given(terms, term, known) {
      const [op, sort, text] = terms[term];
      if (op === "const") return plain(sort === "bool" ? text : aswritten.fractions.parse(text));
      return known.has(text ?? term) ? plain(known.get(text ?? term)) : undefined;
    }

    make(op, args, value) {
      const key = `${op} ${args.map(({ id }) => id)} ${typeof value === "object" ? keyOf(value) : value}`;
      if (!this.nodes.has(key)) {
        const dice = op === "die" ? this.nextDie : args.reduce((bits, arg) => bits | arg.dice, 0n);
        if (op === "die") this.nextDie <<= 1n;
        this.nodes.set(key, { id: this.nodes.size, op, args, value, dice });
      }
      return this.nodes.get(key);
    }

    constant(value) {
      return this.make("const", [], value);
    }

    of(roots) {
      const uses = new Map(roots.map((root) => [root, 1]));
      for (const term of uses.keys()) for (const operand of this.operands(term)) uses.set(operand, (uses.get(operand) ?? 0) + 1);
      const isChoice = (term) => this.terms[term][0] === "ite" && !this.extreme(term);
      for (const stack = [...roots].reverse(); stack.length; ) {
        const term = stack.pop();
        if (this.done.has(term)) continue;
        const operands = [...this.operands(term)];
        while (isChoice(term) && isChoice(operands.at(-1)) && uses.get(operands.at(-1)) === 1) operands.push(...this.operands(operands.pop()));
        const missing = operands.filter((each) => !this.done.has(each));
        if (missing.length) stack.push(term, ...missing.reverse());
        else this.done.set(term, this.translated(term, operands.map((each) => this.done.get(each))));
      }
      return roots.map((root) => this.done.get(root));
    }

    extreme(term) {
      const [op, test, a, b] = this.terms[term];
      const [relation, left, right] = op === "ite" ? this.terms[test] : [];
      return relation === "lt" && (left === a && right === b ? "min" : left === b && right === a && "max");
    }

    operands(term) {
      const [op, ...args] = this.terms[term];
      if (this.ranks[term]) return this.sorts[this.ranks[term][1]].items;
      return op === "const" || op === "var" ? [] : args.slice(this.extreme(term) ? 1 : 0);
    }

    translated(term, args) {
      const [op, , name] = this.terms[term];
      if (op === "const" || op === "var") {
        const value = Graph.given(this.terms, term, this.known);
        return value === undefined ? this.make("die", [], name ?? term) : this.constant(value);
      }
      if (this.ranks[term]) return this.ranked(this.ranks[term][0], this.sorts[this.ranks[term][1]], args);
      if (op === "ite") return this.extreme(term) ? this.fold(this.extreme(term), args) : this.choice(args);
      if (args.every(isConstant)) return this.constant(OPERATIONS[op](args.map(({ value }) => value)));
      if (op === "and" || op === "or") return this.fold(op, args);
      if (op === "add" || op === "sub") return this.plus(...args, op === "add" ? 1 : -1);
      if (op === "mul" && args.some(isConstant)) return this.plus(this.constant(0), args.find(({ dice }) => dice), args.find(isConstant).value);
      if ((op === "eq" || op === "lt") && args.every((each) => each.op === "sum") && args[0].dice & args[1].dice) {
        const difference = this.plus(...args, -1);
        return difference.dice ? this.make(op, [difference, this.constant(0)]) : this.constant(OPERATIONS[op]([difference.value, 0]));
      }
      return op === "real" ? args[0] : this.make(op, args);
    }

    summands(node) {
      const entry = (each) => (isConstant(each) ? [this.one, each.value] : each.op === "times" ? [each.args[0], each.value] : [each, 1]);
      return new Map((node.op === "sum" ? node.args : [node]).map(entry));
    }

    plus(a, b, factor) {
      const found = this.summands(a);
      for (const [each, n] of this.summands(b)) found.set(each, add(found.get(each) ?? 0, mul(n, factor)));
      return this.total([...found]);
    }

    total(summands) {
      const args = summands.filter(([, n]) => n).map(([each, n]) => (each === this.one ? this.constant(n) : n === 1 ? each : this.make("times", [each], n)));
      return args.length > 1 ? this.make("sum", args.sort(byId)) : (args[0] ?? this.constant(0));
    }

    fold(op, operands) {
      const flat = [...new Set(operands.flatMap((node) => (isSpread(node, op) ? node.args : node)))];
      const args = flat.filter(({ dice }) => dice);
      if (args.length < flat.length) {
        const value = OPERATIONS[op](flat.filter(isConstant).map((each) => each.value));
        if (!args.length || (op === "and" && !value) || (op === "or" && value)) return this.constant(value);
        if (op === "min" || op === "max") args.push(this.constant(value));
      }
      return args.length > 1 ? this.make(op, args.sort(byId)) : args[0];
    }

    choice(args) {
      const [tests, values] = [[], []];
      let at = 0;
      for (; at + 1 < args.length && !(isConstant(args[at]) && args[at].value); at += 2) {
        if (!args[at].dice) continue;
        tests.push(args[at]);
        values.push(args[at + 1]);
      }
      const sums = [...values, args[at + 1] ?? args[at]].map((each) => this.summands(each));
      const common = new Map([...sums[0]].filter(([each, n]) => sums.every((sum) => sum.has(each) && !compare(sum.get(each), n))));
      const rests = sums.map((sum) => this.total([...sum].filter(([each]) => !common.has(each))));
      let chosen = rests.at(-1);
      if (new Set(rests).size > 1 && tests.length === 1) chosen = this.make("ite", [tests[0], ...rests]);
      else if (new Set(rests).size > 1) {
        const cases = tests.map((test, place) => this.make("case", [test, rests[place]], place));
        cases.push(chosen.dice ? this.make("case", [this.one, chosen], tests.length) : this.constant([tests.length, chosen.value]));
        chosen = this.make("taken", [this.make("min", cases)]);
      }
      return this.plus(this.total([...common]), chosen, 1);
    }

    ranked(position, { lows, highs }, args) {
      const rolled = args.filter(({ dice }) => dice);
      const all = args.filter(isConstant).map(({ value }) => value).sort(compare);
      if (!rolled.length) return this.constant(all[position]);
      const order = rolled.length > 1 && this.make("sort", rolled.map((node) => this.make("single", [node])).sort(byId));
      const ends = (texts) => texts.filter((_, at) => args[at].dice).map((text) => plain(BigInt(text)));
      const [low, high] = [least(ends(lows)), most(ends(highs))];
      const below = all.filter((each) => each <= low).length;
      const known = all.slice(below).filter((each) => each < high);
      const at = position - below;
      if (at < 0 || at >= known.length + rolled.length) return this.constant(all[at < 0 ? position : position - rolled.length]);
      const bounds = [];
      for (let taken = Math.max(0, at + 1 - rolled.length); taken <= Math.min(known.length, at + 1); taken++) {
        const last = taken ? [this.constant(known[taken - 1])] : [];
        if (taken <= at) last.push(order ? this.make("at", [order], at - taken) : rolled[0]);
        bounds.push(this.fold("max", last));
      }
      return this.fold("min", bounds);
    }
  };
})();
