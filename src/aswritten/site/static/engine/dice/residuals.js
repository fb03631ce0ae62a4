// Rolls one die at a time, and merges the rolls that leave the same work to do. dice/residuals.py is its twin, and says more.
aswritten.Residuals = (() => {
  const { Graph } = aswritten;
  const { OPERATIONS, add, mul, compare, keyOf, least, most } = aswritten.values;
  const { countOf } = Graph;
  const { below } = aswritten.guesses;
  const COST_OF_A_NODE = 130;
  const MOST_NODES = 600e3;
  const byId = (a, b) => a.id - b.id;
  const weightOf = (faces) => faces.reduce((sum, [, ways]) => sum + ways, 0n);

  /** Returns the lowest and the highest value, or null. */
  function boundsOf(op, args, value) {
    if (["and", "or", "not", "eq", "lt"].includes(op)) return [0, 1];
    if (op === "const") return Array.isArray(value) ? null : [value, value];
    const all = args.slice(op === "ite" ? 1 : 0).map(({ bounds }) => bounds);
    if (!["sum", "plus", "times", "min", "max", "ite"].includes(op) || all.includes(null)) return null;
    if (op === "plus" || op === "times") return all[0].map((end) => (op === "plus" ? add : mul)(end, value)).sort(compare);
    return [least, most].map((widest, at) => (op === "ite" ? widest : OPERATIONS[op])(all.map((ends) => ends[at])));
  }

  function byBounds(op, [{ bounds: a }, { bounds: b }]) {
    if (!a || !b) return null;
    if (compare(a[1], b[0]) < 0) return op === "lt" ? 1 : 0;
    return compare(b[1], a[0]) < (op === "lt" ? 1 : 0) ? 0 : null;
  }

  return class Residuals {
    static picksAmongDice(nodes) {
      const picks = ({ args: [test, ...rest] }) => rest.some(({ dice }) => countOf(dice) === 1 && !(dice & test.dice));
      return nodes.some((node) => (node.op === "ite" || node.op === "case") && picks(node));
    }

    constructor(top, dice) {
      Object.assign(this, { nodes: new Map(), faces: new Map(), rolled: new Map(), steps: 0, spent: 0 });
      const [nodes, made, read] = [below(top), new Map(), new Map()];
      const bits = new Map([...dice.keys()].map((die, at) => [die, 1n << BigInt(at)]));
      const restOf = (node) => made.get(node) ?? this.constant(node.value);
      for (const { op, args, value } of nodes) if (op === "at") read.set(args[0], [...(read.get(args[0]) ?? []), value]);
      const translated = (node) => {
        const [{ op, value }, args] = [node, node.args.map(restOf)];
        if (op === "die") return this.die(bits.get(value), dice.get(value));
        if (op === "taken") {
          const [last, ...cases] = [...node.args[0].args].reverse();
          return cases.reduce((chain, each) => this.make("ite", [...each.args.map(restOf), chain]), last.dice ? restOf(last.args[1]) : this.constant(last.value[1]));
        }
        if (op === "case" || (op === "min" && node.args.some((arg) => arg.op === "case"))) return args[0];
        if (op !== "sort" && op !== "at") return this.make(op, args, value);
        const sort = op === "sort" ? node : node.args[0];
        const [fromTop, fromBottom] = [sort.args.length - Math.min(...read.get(sort)), Math.max(...read.get(sort)) + 1];
        const reach = fromTop < fromBottom ? -fromTop : fromBottom;
        return this.make(op, args, node === sort ? reach : value - (reach < 0 ? sort.args.length : 0));
      };
      for (const node of nodes) made.set(node, translated(node));
      this.top = made.get(top);
      this.states = Array.from({ length: countOf(this.top.dice) }, () => new Map());
      this.states.push(new Map([[this.top, [...this.faces.values()].reduce((all, faces) => all * weightOf(faces), 1n)]]));
    }

    /** Returns the [values, weight] of each row of the top node's operands. Given more room, it goes on. */
    rows(work) {
      const count = this.states.length - 1;
      for (let left = count; left > 0; left--) {
        const tooLarge = { dice: count - left, states: this.states[left].size };
        for (const [state, weight] of this.states[left]) {
          this.spent += this.steps * COST_OF_A_NODE;
          work.spend(this.steps * COST_OF_A_NODE, tooLarge, this.spent);
          work.report(1 - left / count);
          if (this.nodes.size > MOST_NODES) throw { tooLarge };
          this.states[left].delete(state);
          const dice = state.needed & ~this.top.needed || state.waiting || state.needed;
          const faces = this.faces.get(dice & -dice);
          const share = weight / weightOf(faces);
          this.steps = 1;
          for (const [at, after] of this.roll(state, dice & -dice).entries()) {
            const later = this.states[countOf(after.dice)];
            later.set(after, (later.get(after) ?? 0n) + share * faces[at][1]);
          }
        }
      }
      return [...this.states[0]].map(([{ args }, weight]) => [args.map(({ value }) => value), weight]);
    }

    /** Returns what is left of a node after each face of a die. */
    roll(top, die) {
      const rolled = this.rolled.get(die);
      for (const stack = [top]; stack.length; ) {
        const node = stack.pop();
        if (rolled.has(node)) continue;
        const missing = node.args.filter((arg) => arg.dice & die && !rolled.has(arg));
        if (missing.length) stack.push(node, ...missing);
        else {
          const [columns, made] = [node.args.map((arg) => rolled.get(arg)), new Map()];
          const after = (_, face) => {
            const key = `${columns.map((each) => each?.[face].id)}`;
            if (!made.has(key)) made.set(key, this.make(node.op, node.args.map((arg, at) => columns[at]?.[face] ?? arg), node.value));
            return made.get(key);
          };
          rolled.set(node, this.faces.get(die).map(after));
          this.steps += (1 + made.size) * (1 + Math.floor(node.args.length / 10));
        }
      }
      return rolled.get(top);
    }

    die(bit, faces) {
      const values = faces.map(([face]) => face);
      const die = Object.assign(this.intern("die", [], bit), { dice: bit, needed: bit, bounds: [least(values), most(values)] });
      this.faces.set(bit, faces);
      this.rolled.set(bit, new Map([[die, values.map((face) => this.constant(face))]]));
      return die;
    }

    constant(value) {
      return this.intern("const", [], value);
    }

    intern(op, args, value) {
      const key = `${op} ${args.map(({ id }) => id)} ${typeof value === "object" ? keyOf(value) : value}`;
      if (!this.nodes.has(key)) {
        const [dice, needed, waiting] = ["dice", "needed", "waiting"].map((name) => args.reduce((bits, arg) => bits | arg[name], 0n));
        const node = { id: this.nodes.size, op, args, value, dice, needed, waiting, bounds: boundsOf(op, args, value) };
        if (op === "ite") node.needed = args[0].needed | (args[1].needed & args[2].needed);
        if (this.steps && !(dice & (dice - 1n))) node.waiting = dice;
        this.nodes.set(key, node);
      }
      return this.nodes.get(key);
    }

    make(op, args, value) {
      if (op === "ite") {
        const [test, a, b] = args;
        return test.dice && a !== b ? this.intern(op, args) : test.dice || test.value ? a : b;
      }
      if (op === "sum" || op === "plus") return this.total(args, value ?? 0);
      if (Graph.FOLDS.has(op)) {
        const left = this.folded(op, args, value);
        return left.length === 1 && (op !== "sort" || !left[0].dice) ? left[0] : this.intern(op, left, value);
      }
      if (op !== "roots" && !args.some(({ dice }) => dice)) return this.constant(OPERATIONS[op](args.map((arg) => arg.value), value));
      const holds = op === "eq" || op === "lt" ? byBounds(op, args) : null;
      return holds === null ? this.intern(op, args, value) : this.constant(holds);
    }

    total(args, start) {
      const hasKnown = ({ op }) => op === "const" || op === "plus";
      const known = args.filter(hasKnown).reduce((sum, { value }) => add(sum, value), start);
      const parts = args.flatMap((arg) => (hasKnown(arg) ? arg.args : arg));
      if (!parts.length) return this.constant(known);
      const rest = parts.length > 1 ? this.intern("sum", parts.sort(byId)) : parts[0];
      return known ? this.intern("plus", [rest], known) : rest;
    }

    folded(op, args, reach) {
      const open = [...(op === "sort" ? args : new Set(args))].filter(({ dice }) => dice).sort(byId);
      const known = args.filter(({ dice }) => !dice).map(({ value }) => value);
      if (!known.length) return open;
      const end = OPERATIONS[op](known, reach < 0 ? [reach] : [0, reach]);
      if (op === "and" || op === "or") return Boolean(end) === (op === "or") || !open.length ? [this.constant(end)] : open;
      const canWin = ({ bounds }) => op === "sort" || !bounds || (op === "min" ? compare(bounds[0], end) < 0 : compare(bounds[1], end) > 0);
      return [...open.filter(canWin), this.constant(end)];
    }
  };
})();
