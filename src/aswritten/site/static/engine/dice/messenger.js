// Answers the page from a worker's thread: with `progress` now and then, and then with `rows` or with `tooLarge`.
(() => {
  const MOST_SUMS = 100000;
  const MOST_ADDITIONS = 10e6;
  const MOST_OUTCOMES = 100000;
  const MILLISECONDS = 100;

  /** Returns each sum within the bounds with the number of ways to roll it, as dice/faces.py does. */
  function facesOf({ n, sides, explodes = 0, low, high }) {
    const highest = n * sides * (explodes + 1);
    if (highest > MOST_SUMS || n * highest * (explodes + 1) > MOST_ADDITIONS) throw { tooLarge: { dice: n, states: highest - n + 1 } };
    const run = explodes ? sides - 1 : sides;
    let ways = [1n];
    for (let die = 0; die < n; die++) {
      const before = ways;
      ways = Array(before.length + run - 1 + explodes * sides).fill(0n);
      for (let times = 0; times <= explodes; times++) {
        const weight = BigInt(sides) ** BigInt(explodes - times);
        for (let [at, window] = [0, 0n]; at < before.length + run - 1; at++) {
          window += (before[at] ?? 0n) - (before[at - run] ?? 0n);
          ways[at + times * sides] += window * weight;
        }
      }
    }
    return ways.map((count, at) => [BigInt(n + at), count]).filter(([sum, count]) => count && sum >= BigInt(low ?? sum) && sum <= BigInt(high ?? sum));
  }

  /** Lets an `edge`, or two faces for a mean, stand for the rolls that are cut off, as dice/tails.py does. */
  function facesWithTail(dice) {
    const [n, sides] = [BigInt(dice.n), BigInt(dice.sides)];
    const [scale, rolls] = [dice.edge ? 1n : 2n * (sides - 1n), sides ** (n * BigInt(dice.explodes + 1))];
    const faces = new Map(facesOf(dice).map(([face, ways]) => [face, scale * ways]));
    const weight = [...faces].reduce((left, [, ways]) => left - ways, scale * rolls);
    const moment = dice.edge ? BigInt(dice.edge) * weight : [...faces].reduce((left, [face, ways]) => left - face * ways, n * sides * (sides + 1n) * rolls);
    const [face, above] = [moment / weight, moment % weight];
    for (const [each, ways] of [[face, weight - above], [face + 1n, above]]) faces.set(each, (faces.get(each) ?? 0n) + ways);
    return [...faces].filter(([, ways]) => ways).sort(([a], [b]) => Number(a - b));
  }

  self.onmessage = ({ data: { forms, dice, known } }) => {
    let due = performance.now() + MILLISECONDS;
    function report(progress) {
      if (performance.now() < due) return;
      due = performance.now() + MILLISECONDS;
      self.postMessage({ progress });
    }
    try {
      const faces = new Map([...dice].map(([slot, each]) => [slot, each.edge || each.isForMean ? facesWithTail(each) : facesOf(each)]));
      const rows = aswritten.rolling.distribution(forms, faces, known, report);
      self.postMessage(rows.length > MOST_OUTCOMES ? { tooLarge: { dice: dice.size, states: rows.length } } : { rows });
    } catch (error) {
      if (!error.tooLarge) throw error;
      self.postMessage(error);
    }
  };
})();
