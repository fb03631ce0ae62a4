// Works a graph out on each roll, where ask/evaluate/each_roll.py would run the rule. One order of a bag stands for all.
aswritten.eachRoll = (() => {
  const { OPERATIONS, Tally } = aswritten.values;
  const { below } = aswritten.guesses;
  const MOST_CASES = 100e3;

  /** Yields what `size` dice can show in rising order, with the number of rolls that show it. */
  function* handfuls([[face, weight], ...later], size) {
    let ways = 1n;
    for (let n = 0; n <= size; n++) {
      if (later.length) for (const [rest, times] of handfuls(later, size - n)) yield [[...Array(n).fill(face), ...rest], ways * times];
      else if (n === size) yield [Array(n).fill(face), ways];
      ways = (ways * weight * BigInt(size - n)) / BigInt(n + 1);
    }
  }

  /** Lists this way, unless the rolls are too many. Each of the `bags` has the dice of a list whose order the rule cannot see. */
  return (top, dice, bags) => {
    const [nodes, pools] = [below(top), new Map()];
    const rolled = nodes.filter(({ op }) => op === "die").map(({ value }) => value);
    for (const die of rolled) {
      const bag = bags.findIndex((each) => each.includes(die));
      const key = bag < 0 ? die : `${bag} ${dice.get(die)}`;
      pools.set(key, [...(pools.get(key) ?? []), die]);
    }
    const cases = [...pools.values()].reduce((all, pool) => pool.reduce((count, die, at) => (count * (dice.get(die).length + at)) / (at + 1), all), 1);
    const cost = cases * nodes.reduce((count, { args }) => count + 1 + args.length, 0);
    function way(work) {
      // It is sure to finish, so it only waits for its turn, however much the others have spent.
      if (cost > work.room) throw { tooLarge: { dice: rolled.length, states: cases }, room: cost };
      const all = [...pools.values()].map((pool) => [pool, [...handfuls(dice.get(pool[0]), pool.length)]]);
      const [faces, values, out] = [new Map(), [], new Tally()];
      for (let done = 0; done < cases; done++) {
        let [rest, weight] = [done, 1n];
        for (const [pool, each] of all) {
          const [shown, ways] = each[rest % each.length];
          for (const [at, die] of pool.entries()) faces.set(die, shown[at]);
          [rest, weight] = [Math.floor(rest / each.length), weight * ways];
        }
        for (const { id, op, args, value } of nodes) {
          const operands = args.map((arg) => (arg.dice ? values[arg.id] : arg.value));
          values[id] = op === "die" ? faces.get(value) : op === "roots" ? operands : OPERATIONS[op](operands, value ?? []);
        }
        out.add(values[top.id], weight);
        work.report(done / cases);
      }
      return out.rows;
    }
    return cases <= MOST_CASES && cost <= aswritten.Work.MOST_OPERATIONS ? [way] : [];
  };
})();
