// Deals with dice that are compared with a value that they make up. dice/guesses.py is its twin, and says more.
aswritten.guesses = (() => {
  const { countOf } = aswritten.Graph;
  const FEWEST_DICE = 5;
  const MOST_GUESSES = 3;
  const MOST_OPERANDS = 4;

  function below(top) {
    const found = new Set([top]);
    for (const node of found) for (const arg of node.args) if (arg.dice) found.add(arg);
    return [...found].sort((a, b) => a.id - b.id);
  }

  /** Returns the sets of nodes to try. */
  function worthGuessing(nodes) {
    const [strictly, loosely] = [false, true].map((isLoose) => metByTheirDice(nodes, isLoose));
    const differ = loosely.length !== strictly.length || loosely.some((node) => !strictly.includes(node));
    return [strictly, differ ? loosely : []].filter(({ length }) => length && length <= MOST_GUESSES);
  }

  function metByTheirDice(nodes, isLoose) {
    const met = new Map();
    for (const { args } of nodes.filter(({ args, op }) => args.length >= 2 && args.length <= (isLoose ? MOST_OPERANDS : 2) && op !== "sort")) {
      const others = [...args].sort((a, b) => countOf(a.dice) - countOf(b.dice));
      const large = others.pop();
      const small = others.reduce((bits, { dice }) => bits | dice, 0n);
      if (small && 2 * countOf(small) < countOf(large.dice)) met.set(large, (met.get(large) ?? new Set()).add(small));
    }
    const many = [...met.keys()].filter((node) => met.get(node).size > 2);
    const waitsFor = (a, b) => [...met.get(a)].filter((dice) => (isLoose ? dice & b.dice : (dice & b.dice) === dice)).length > 2;
    return many.filter((a) => many.some((b) => waitsFor(a, b) && waitsFor(b, a) && countOf(a.dice | b.dice) >= FEWEST_DICE));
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

  return { below, worthGuessing, withGuesses };
})();
