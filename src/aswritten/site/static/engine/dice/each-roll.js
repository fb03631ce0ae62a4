// Works the terms out on each roll, where ask/evaluate/each_roll.py would run the rule. One order of a bag stands for all.
aswritten.eachRoll = (() => {
  const { Graph } = aswritten;
  const { OPERATIONS, Tally } = aswritten.values;
  const MOST_CASES = 100e3;

  /** Yields what `size` dice can show in rising order, with the number of rolls that show it. */
  function* handfuls(faces, size, first = 0) {
    if (!size) yield [[], 1n];
    for (let at = first; size && at < faces.length; at++) {
      const [face, weight] = faces[at];
      for (let [n, ways] = [1, 1n]; n <= size; n++) {
        ways = (ways * weight * BigInt(size - n + 1)) / BigInt(n);
        for (const [rest, times] of handfuls(faces, size - n, at + 1)) yield [[...Array(n).fill(face), ...rest], ways * times];
      }
    }
  }

  /** Lists this way, unless the rolls are too many. Each of the `bags` has the dice of a list whose order the rule cannot see. */
  return ({ nodes, bags = [] }, roots, dice, known) => {
    const [read, values, lines, pools] = [new Set(roots), [], [], new Map()];
    for (const term of read) if (nodes[term][0] in OPERATIONS) for (const operand of nodes[term].slice(1)) read.add(operand);
    for (const term of [...read].sort((a, b) => a - b)) {
      const [op, ...args] = nodes[term];
      if (op in OPERATIONS) lines.push([term, OPERATIONS[op], args]);
      else values[term] = Graph.given(nodes, term, known);
      if (op !== "var" || values[term] !== undefined) continue;
      const [bag, faces] = [bags.findIndex((each) => each.includes(term)), dice.get(args[1] ?? term)];
      const key = bag < 0 ? term : `${bag} ${faces}`;
      pools.set(key, [faces, [...(pools.get(key)?.[1] ?? []), term]]);
    }
    const cases = [...pools.values()].reduce((all, [faces, pool]) => pool.reduce((count, _, at) => (count * (faces.length + at)) / (at + 1), all), 1);
    const cost = cases * lines.reduce((count, [, , args]) => count + args.length, roots.length);
    function way(work) {
      // It is sure to finish, so it only waits for its turn, however much the others have spent.
      if (cost > work.room) throw { tooLarge: { dice: dice.size, states: cases }, room: cost };
      const [all, out] = [[...pools.values()].map(([faces, pool]) => [pool, [...handfuls(faces, pool.length)]]), new Tally()];
      for (let done = 0; done < cases; done++) {
        let [rest, weight] = [done, 1n];
        for (const [pool, each] of all) {
          const [shown, ways] = each[rest % each.length];
          for (const [at, term] of pool.entries()) values[term] = shown[at];
          [rest, weight] = [Math.floor(rest / each.length), weight * ways];
        }
        for (const [term, operation, args] of lines) values[term] = operation(args.map((at) => values[at]));
        out.add(roots.map((root) => values[root]), weight);
        work.report(done / cases);
      }
      return out.rows;
    }
    return cases <= MOST_CASES && cost <= aswritten.Work.MOST_OPERATIONS ? [way] : [];
  };
})();
