// Works out exact odds by trying every way for the dice to fall, with the other facts as entered.
aswritten.odds = (() => {
  const { fractions, facts } = aswritten;
  const MOST_CASES = 100000;
  const SLICE_MILLISECONDS = 25;

  const diceIn = (situation) => situation.walk().filter(({ shape }) => shape.dice);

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

  /** Returns each outcome with its `chance`. It pauses to keep the page responsive, and stops once not `wanted()`. */
  async function roll(situation, dice, wanted = () => true, readings = situation.readings) {
    const evaluator = situation.evaluate(readings);
    const affected = evaluator.affectedBy(dice.map((die) => die.tree), situation.program.deciding);
    const faces = dice.map(({ shape }) =>
      sums(shape.dice).map(([sum, ways]) => ({ sum, ways, fits: facts.within(shape, fractions.fraction(sum)) })),
    );
    const outside = { status: "not_applicable", value: null, key: "not_applicablenull" };
    const found = new Map();
    let total = 0n;
    let resumed = performance.now();
    for (let number = 0, cases = casesOf(dice); number < cases; number++) {
      let [rest, ways, fits] = [number, 1n, true];
      dice.forEach((die, at) => {
        const face = faces[at][rest % faces[at].length];
        rest = Math.floor(rest / faces[at].length);
        evaluator.set(die.tree, face.sum);
        ways *= face.ways;
        fits &&= face.fits;
      });
      if (fits) evaluator.run(affected);
      const outcome = fits ? situation.outcomeOf(evaluator) : outside;
      found.set(outcome.key, { ...outcome, ways: ways + (found.get(outcome.key)?.ways ?? 0n) });
      total += ways;
      if (performance.now() - resumed > SLICE_MILLISECONDS) {
        await new Promise((resume) => setTimeout(resume));
        if (!wanted()) return null;
        resumed = performance.now();
      }
    }
    return [...found.values()].map((outcome) => ({ ...outcome, chance: fractions.fraction(outcome.ways, total) }));
  }

  return { MOST_CASES, diceIn, casesOf, roll };
})();
