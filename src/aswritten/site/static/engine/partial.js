// Evaluates terms in one pass while some variables are unknown. terms/partial.py is its twin.
// Each term gets its value, or else a range that holds every value that it can take.
aswritten.Partial = (() => {
  const { evaluator, ranges } = aswritten;
  const { EITHER, BOTTOM, TOP, isOpen, lowOf, highOf } = ranges;

  /** Bounds an `ite` with an open condition. The smaller of two numbers is below both upper bounds. */
  function choice([, condition, a, b], nodes, values) {
    const [op, left, right] = nodes[condition];
    if (op !== "lt") return ranges.either(values[a], values[b]);
    const bounded = (at, lower, upper) => {
      if (at === lower) return ranges.within(values[at], BOTTOM, highOf(values[upper]));
      return at === upper ? ranges.within(values[at], lowOf(values[lower]), TOP) : values[at];
    };
    return ranges.either(bounded(a, left, right), bounded(b, right, left));
  }

  function operate(node, nodes, values) {
    const op = node[0];
    const a = node[1];
    const b = node[2];
    if (op === "ite" && isOpen(values[a])) return choice(node, nodes, values);
    if (op === "and" || op === "or") {
      let found = op === "and";
      for (let at = 1; at < node.length; at++) {
        if (values[node[at]] === (op === "or")) return op === "or";
        if (values[node[at]] === EITHER) found = EITHER;
      }
      return found;
    }
    const isExact = op === "ite" || !(isOpen(values[a]) || (b !== undefined && isOpen(values[b])));
    return isExact ? evaluator.apply(node, values) : ranges.OPERATIONS[op](values[a], values[b]);
  }

  function guarded(value, blank, guard, values) {
    if (!guard) return value;
    const held = values[guard.slot];
    if (ranges.disjoint(held, guard.range)) return blank;
    const surely = ranges.isBoolean(held) ? held === true : [lowOf, highOf].every((end) => !ranges.disjoint(end(held).n, guard.range));
    return surely ? value : ranges.either(value, blank);
  }

  return class Partial {
    /** `given` holds what is supposed of each variable, and of any comparison that has been supposed true or false. */
    constructor(graph, given, values) {
      this.graph = graph;
      this.given = given;
      this.values = values;
    }

    /** Evaluates the nodes with all of these variables unknown. See `facts.variablesOf`. */
    static of(nodes, variables) {
      // A slot that admits one value only is a constant, which other terms share.
      const free = variables.filter(({ slot }) => nodes[slot][0] === "var");
      const guards = new Map(free.map(({ slot, guard }) => [slot, guard]));
      const inputsOf = ([op, ...inputs], at) => (op === "const" ? [] : op !== "var" ? inputs : guards.get(at) ? [guards.get(at).slot] : []);
      // Each pass writes its own number into `marks`, which saves it an array.
      const graph = { nodes, guards, inputs: nodes.map(inputsOf), users: nodes.map(() => []), all: [...nodes.keys()], marks: nodes.map(() => 0), pass: 0 };
      for (const at of graph.all) for (const input of graph.inputs[at]) graph.users[input].push(at);
      // A choice is bounded by what its condition compares, which can change while the condition stays open.
      for (const at of graph.all) {
        if (nodes[at][0] !== "ite") continue;
        const [, test, a, b] = nodes[at];
        const compared = nodes[test][0] === "lt" ? graph.inputs[test] : [];
        if (compared.includes(a) || compared.includes(b)) for (const each of compared) graph.users[each].push(at);
      }
      const given = Array(nodes.length).fill(null);
      for (const { slot, range } of free) given[slot] = range;
      const partial = new Partial(graph, given, nodes.map(evaluator.initial));
      for (const at of graph.all) if (nodes[at][0] !== "const") partial.update(at);
      return partial;
    }

    update(at) {
      const { nodes, guards } = this.graph;
      const node = nodes[at];
      const given = this.given[at];
      if (node[0] !== "var") this.values[at] = given ?? operate(node, nodes, this.values);
      else if (given !== null) this.values[at] = guarded(given, evaluator.initial(node), guards.get(at), this.values);
    }

    /** Returns a copy with these [slot, value] changes. If they only narrow, `among` may limit it to the terms of interest. */
    with(changes, among = this.graph.all) {
      const { nodes, users, marks } = this.graph;
      const next = new Partial(this.graph, this.given.slice(), this.values.slice());
      const stale = ++this.graph.pass;
      for (const change of changes) {
        const slot = change[0];
        if (nodes[slot][0] === "const" || next.given[slot] === change[1]) continue;
        next.given[slot] = change[1];
        marks[slot] = stale;
      }
      // The loops count, since this runs thousands of times before the browser has compiled it.
      for (let position = 0; position < among.length; position++) {
        const at = among[position];
        if (marks[at] !== stale) continue;
        next.update(at);
        if (next.values[at] !== this.values[at]) for (let each = 0; each < users[at].length; each++) marks[users[at][each]] = stale;
      }
      return next;
    }

    /** Returns the open terms that these terms may depend on, inputs first. It never omits one that they do depend on. */
    behind(roots, among = this.graph.all) {
      const { graph, values } = this;
      const { marks } = graph;
      const needed = ++graph.pass;
      let last = -1;
      for (const at of roots) {
        marks[at] = needed;
        if (at > last) last = at;
      }
      const found = [];
      for (let position = Math.min(last, among.length - 1); position >= 0; position--) {
        const at = among[position];
        if (marks[at] !== needed || !isOpen(values[at])) continue;
        found.push(at);
        const inputs = graph.inputs[at];
        if (graph.nodes[at][0] === "ite" && !isOpen(values[inputs[0]])) marks[inputs[values[inputs[0]] ? 1 : 2]] = needed;
        else for (let each = 0; each < inputs.length; each++) marks[inputs[each]] = needed;
      }
      return found.reverse();
    }
  };
})();
