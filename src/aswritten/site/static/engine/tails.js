// Tells whether a rule has a mean where its dice explode without end. dice/tails.py is its twin, and says more.
aswritten.tails = (() => {
  const { ranges, Partial } = aswritten;
  const MOST_STEPS = 200000;
  const [CONSTANT, LINEAR, OTHER] = [0, 1, 2];
  const from = (low) => ranges.between(ranges.end(BigInt(low)), ranges.TOP, true);

  function degreesIn({ graph, values }, die) {
    const degrees = [];
    for (const [at, [op, test]] of graph.nodes.entries()) {
      const own = graph.inputs[at].map((each) => degrees[each]);
      if (op === "ite" && !ranges.isOpen(values[test])) degrees.push(own[values[test] ? 1 : 2]);
      else if (!ranges.isOpen(values[at]) || !own.some(Boolean)) degrees.push(at === die ? LINEAR : CONSTANT);
      else if (["add", "sub", "real", "ite"].includes(op)) degrees.push(Math.max(...own));
      else degrees.push(op === "mul" || (op === "div" && !own[1]) ? Math.min(own[0] + own[1], OTHER) : OTHER);
    }
    return degrees;
  }

  /** `dice` and `values` go by the page's own slots, which the variables among these nodes name. */
  function areLinear({ nodes, unbounded }, roots, dice, values) {
    const variables = [...nodes.keys()].filter((at) => nodes[at][0] === "var").map((slot) => ({ slot, own: nodes[slot][2], ...dice.get(nodes[slot][2]) }));
    const tails = variables.filter(({ explodes }) => explodes);
    if (tails.length * nodes.length > MOST_STEPS || [...dice].some(([slot, { explodes }]) => explodes && !unbounded.includes(slot))) return false;
    const whole = Partial.of(nodes, variables.map(({ slot, own, n, explodes }) => ({ slot, range: explodes ? from(n) : values[own] })));
    if (whole.behind(roots).some((at) => nodes[at][0] === "var" && !dice.has(nodes[at][2]))) return false;
    return tails.every(({ slot, n, sides, explodes }) => {
      const degrees = degreesIn(whole.with([[slot, from(sides * (explodes + 1) + n)]]), slot);
      return roots.every((root) => degrees[root] <= LINEAR);
    });
  }

  return { areLinear };
})();
