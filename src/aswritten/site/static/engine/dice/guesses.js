// Deals with dice that are compared with a value that they make up. dice/guesses.py is its twin, and says more.
aswritten.guesses = (() => {
  const FEWEST_DICE = 5;
  const MOST_GUESSES = 3;
  const countOf = (bits) => bits.toString(2).replaceAll("0", "").length;

  function below(top) {
    const found = new Set([top]);
    for (const node of found) for (const arg of node.args) if (arg.dice) found.add(arg);
    return [...found].sort((a, b) => a.id - b.id);
  }

  function worthGuessing(nodes) {
    const met = new Map();
    for (const { args } of nodes.filter((node) => node.args.length === 2 && node.op !== "sort")) {
      const [small, large] = [...args].sort((a, b) => countOf(a.dice) - countOf(b.dice));
      if (small.dice && 2 * countOf(small.dice) < countOf(large.dice)) met.set(large, (met.get(large) ?? new Set()).add(small.dice));
    }
    const many = [...met.keys()].filter((node) => met.get(node).size > 2);
    const waitsFor = (a, b) => [...met.get(a)].filter((dice) => (dice & b.dice) === dice).length > 2;
    const found = many.filter((a) => many.some((b) => waitsFor(a, b) && waitsFor(b, a) && countOf(a.dice | b.dice) >= FEWEST_DICE));
    return found.length <= MOST_GUESSES ? found : [];
  }

  /** The die for a guessed node is known by that node's id, negated. */
  function withGuesses(graph, nodes, guessed) {
    const [made, checks] = [new Map(), []];
    for (const node of nodes) {
      const real = graph.make(node.op, node.args.map((arg) => made.get(arg) ?? arg), node.value);
      made.set(node, guessed.includes(node) ? graph.make("die", [], -node.id) : real);
      if (guessed.includes(node)) checks.push(graph.make("given", [real, made.get(node)]));
    }
    return graph.make("roots", [...made.get(nodes.at(-1)).args, ...checks]);
  }

  return { countOf, below, worthGuessing, withGuesses };
})();
