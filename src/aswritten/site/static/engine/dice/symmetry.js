// Finds dice whose order a graph provably ignores, and puts them in rising order. dice/symmetry.py is its twin, and says more.
aswritten.inRisingOrder = (() => {
  const { Graph } = aswritten;
  const { countOf } = Graph;
  const { below } = aswritten.guesses;
  const SMALLEST_POOL = 4;
  const byId = (a, b) => a.id - b.id;

  function candidates(nodes, dice) {
    const [uses, groups] = [new Map(), new Map()];
    for (const node of [...nodes].reverse()) {
      const use = [node.op.length, node.args.length, countOf(node.dice)].reduce((a, b) => Math.imul(a ^ (a >>> 15), 40503) + b, uses.get(node) ?? 1);
      for (const arg of node.args) uses.set(arg, ((uses.get(arg) ?? 0) + use) | 0);
    }
    for (const node of nodes.filter(({ op }) => op === "die")) {
      const key = `${uses.get(node)} ${dice.get(node.value)}`;
      groups.set(key, [...(groups.get(key) ?? []), node]);
    }
    return [...groups.values()].filter(({ length }) => length >= SMALLEST_POOL);
  }

  function having(graph, nodes, replaced) {
    const made = new Map(replaced);
    for (const node of nodes.filter((each) => !made.has(each))) {
      const args = node.args.map((arg) => made.get(arg) ?? arg);
      const commutes = Graph.FOLDS.has(node.op) || node.op === "eq" || node.op === "mul";
      made.set(node, graph.make(node.op, commutes ? args.sort(byId) : args, node.value));
    }
    return made.get(nodes.at(-1));
  }

  return (graph, top, dice) => {
    const nodes = below(top);
    const [same, sorted] = [having(graph, nodes, []), []];
    for (const pool of candidates(nodes, dice)) {
      const [first, second, ...rest] = pool;
      const orders = [[second, first, ...rest], [second, ...rest, first]];
      if (orders.some((order) => having(graph, nodes, pool.map((die, at) => [die, order[at]])) !== same)) continue;
      const sort = graph.make("sort", pool.map((die) => graph.make("single", [die])).sort(byId));
      sorted.push([sort, sort], ...pool.map((die, at) => [die, graph.make("at", [sort], at)]));
    }
    return sorted.length ? having(graph, nodes, sorted) : null;
  };
})();
