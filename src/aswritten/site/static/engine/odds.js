// Works out exact odds by trying every way for the empty dice to fall, with the other facts as entered.
aswritten.odds = (() => {
  const { fractions, facts, evaluator } = aswritten;
  const MOST_CASES = 100000;

  /** Returns each sum with the number of ways to roll it. */
  function sums({ n, sides }) {
    let ways = [1n];
    for (let die = 0; die < n; die++) {
      const before = ways;
      let window = 0n;
      ways = Array.from({ length: before.length + sides - 1 }, (_, at) => {
        window += (before[at] ?? 0n) - (before[at - sides] ?? 0n);
        return window;
      });
    }
    return ways.map((count, at) => [BigInt(n + at), count]);
  }

  const casesOf = (dice) => dice.reduce((cases, { shape }) => cases * (shape.dice.n * (shape.dice.sides - 1) + 1), 1);

  /** Returns each outcome with its `chance`. No other missing fact may matter. It yields after each roll. */
  function* roll(situation, dice, readings = situation.readings) {
    const { nodes, applies, result } = situation.program;
    const terms = situation.filled(situation.under(readings), situation.gaps.filter((gap) => !dice.includes(gap)));
    const { values } = terms;
    const affected = terms.behind([applies, result].flat(Infinity)).filter((at) => nodes[at][0] !== "var");
    const faces = dice.map(({ shape }) =>
      sums(shape.dice).map(([sum, ways]) => ({ sum, ways, fits: facts.within(shape, fractions.fraction(sum)) })),
    );
    const outside = { status: "not_applicable", value: null, key: facts.keyOf([false, null]) };
    const found = new Map();
    let total = 0n;
    for (let number = 0, cases = casesOf(dice); number < cases; number++) {
      let [rest, ways, fits] = [number, 1n, true];
      dice.forEach((die, at) => {
        const face = faces[at][rest % faces[at].length];
        rest = Math.floor(rest / faces[at].length);
        if (nodes[die.tree][0] === "var") values[die.tree] = face.sum;
        ways *= face.ways;
        fits &&= face.fits;
      });
      if (fits) for (const at of affected) values[at] = evaluator.apply(nodes[at], values);
      const outcome = fits ? situation.outcomeIn(terms) : outside;
      found.set(outcome.key, { ...outcome, ways: ways + (found.get(outcome.key)?.ways ?? 0n) });
      total += ways;
      yield;
    }
    return [...found.values()].map((outcome) => ({ ...outcome, chance: fractions.fraction(outcome.ways, total) }));
  }

  return { MOST_CASES, casesOf, roll };
})();
