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

  self.onmessage = ({ data: { forms, dice, known } }) => {
    let due = performance.now() + MILLISECONDS;
    function report(progress) {
      if (performance.now() < due) return;
      due = performance.now() + MILLISECONDS;
      self.postMessage({ progress });
    }
    try {
      const faces = new Map([...dice].map(([slot, each]) => [slot, facesOf(each)]));
      const rows = aswritten.rolling.distribution(forms, faces, known, report);
      self.postMessage(rows.length > MOST_OUTCOMES ? { tooLarge: { dice: dice.size, states: rows.length } } : { rows });
    } catch (error) {
      if (!error.tooLarge) throw error;
      self.postMessage(error);
    }
  };
})();
