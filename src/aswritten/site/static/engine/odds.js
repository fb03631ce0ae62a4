// Works out exact odds over the empty dice, with the other facts as entered. The work is done by dice/, in a worker.
aswritten.odds = (() => {
  const { fractions, facts, ranges, Situation, Tails } = aswritten;
  const { UNKNOWN } = facts;
  let worker = null;
  /** This settles the job that the worker is busy with. */
  let settle = null;

  /** Ends the job that is running, which then gives null. */
  function cancel() {
    if (!settle) return;
    worker.terminate();
    worker = null;
    settle(null);
  }

  function inWorker(job, onProgress) {
    cancel();
    if (!worker) {
      worker = aswritten.spareWorker ?? aswritten.newWorker();
      delete aswritten.spareWorker;
      worker.postMessage(aswritten.diceWorker);
    }
    return new Promise((resolve) => {
      settle = (answer) => {
        settle = null;
        resolve(answer);
      };
      const own = worker;
      own.onmessage = ({ data }) => own === worker && ("progress" in data ? onProgress(data.progress) : settle(data));
      own.onerror = () => own === worker && settle?.({ failed: true });
      own.postMessage(job);
    });
  }

  /** Tells whether the items of a list can be dice of this size. */
  function canHold({ signature }, path, sides) {
    const { item } = signature.facts.find(({ name }) => name === path).shape;
    return [1, sides].every((end) => facts.within(item, fractions.fraction(BigInt(end))));
  }

  /**
   * Applies each `Dice.of`. Returns the situation in which its pool has the length that it gives, and the `dice` of each
   * gap that is a die. `undecided` has the gaps that a `Dice.of` waits for, and `unfit` the facts that cannot hold its dice.
   */
  function diceIn(first) {
    const { program, partial } = first;
    const [entries, sizes, undecided, unfit] = [new Map(first.entries), new Map(), new Set(), []];
    for (const node of first.walk()) {
      const { shape, path, slots, value } = node;
      const decided = !shape.inner && !shape.fields && !shape.items && program.decided?.[slots[0]];
      if (!decided || facts.isKnown(value)) continue;
      const waitsFor = partial.behind(decided.terms);
      for (const gap of first.gaps) if (gap.slots.some((slot) => waitsFor.includes(slot))) undecided.add(gap);
      if (waitsFor.length) continue;
      const [fails, n, sides] = decided.terms.map((at) => Number(partial.values[at]));
      const dice = { n: shape.item ? 1 : n, sides, explodes: decided.explodes };
      const ends = sides === undefined ? [] : [dice.n, dice.n * sides * (dice.explodes + 1)];
      const holds = (!n || !(sides < 1)) && ends.every((end) => facts.within(shape.item ?? shape, fractions.fraction(BigInt(end))));
      if (fails || n < (shape.shortest ?? 0) || n > (shape.longest ?? Infinity) || !holds) unfit.push(node);
      else if (!n && !shape.item) entries.set(path, "0");
      else if (shape.item && value === UNKNOWN) for (const [key, text] of facts.untouched({ shape: { ...shape, shortest: n, longest: n } }, path)) entries.set(key, text);
      if (sides) sizes.set(path, dice);
    }
    for (const { path, sides } of first.pools) if (sides && canHold(first, path, sides)) sizes.set(path, { n: 1, sides });
    const situation = program.decided ? new Situation(first.rule, program, entries) : first;
    const diceOf = ({ shape, path }) => shape.kind === "int" && (sizes.get(path) ?? sizes.get(path.replace(/\.\d+$/, "")) ?? shape.dice);
    const dice = new Map(situation.gaps.filter(diceOf).map((gap) => [gap, diceOf(gap)]));
    return { situation, dice, undecided: [...undecided], unfit };
  }

  /** Returns the chance that no die explodes more often than is followed. */
  function followed(dice) {
    let [kept, all] = [1n, 1n];
    for (const { n, sides, explodes, edge } of dice.values()) {
      const ways = BigInt(sides) ** BigInt(explodes + 1 || 1);
      if (explodes && !edge) [kept, all] = [kept * (ways - 1n) ** BigInt(n), all * ways ** BigInt(n)];
    }
    return fractions.fraction(kept, all);
  }

  function meanOf(outcomes) {
    const byDenominator = new Map();
    let [sum, total] = [fractions.fraction(0n), 0n];
    for (const { value, ways } of outcomes) {
      if (typeof value !== "bigint" && !value?.d) return null;
      const { n, d } = value.d ? value : { n: value, d: 1n };
      byDenominator.set(d, (byDenominator.get(d) ?? 0n) + n * ways);
      total += ways;
    }
    for (const [d, n] of byDenominator) sum = { n: sum.n * d + n * sum.d, d: sum.d * d };
    return fractions.fraction(sum.n, sum.d * total);
  }

  /**
   * Returns the `outcomes` of the result or of one `field`, each with its `ways` of the `total`, and the ways that are `cutOff`.
   * Otherwise it returns why there are none, or null once cancelled. No missing fact but the `dice` may matter.
   * With ways cut off, there is a `mean` only if it turns on no open question but the `compared` ones.
   */
  async function roll(situation, dice, { readings = situation.readings, field = null, compared = [], onProgress = () => {} } = {}) {
    const { nodes, ranks, sorts, bags, valid, endless, forms = [] } = situation.program;
    const { values } = situation.filled(situation.under(readings), situation.gaps.filter((gap) => !dice.has(gap)));
    const known = new Map([...nodes.keys()].filter((at) => nodes[at][0] === "var" && !ranges.isOpen(values[at])).map((at) => [at, values[at]]));
    const declared = new Map([...dice].map(([{ tree, shape }, each]) => [tree, { ...each, low: shape.low, high: shape.high }]));
    const treeOf = ({ result }) => (field === null ? result : result[field]);
    const terms = endless && [endless.spoilers, treeOf(endless)].flat(Infinity);
    const tailsWithout = (questions) => new Tails(endless, terms, declared, situation.without(questions, situation.under(readings)).values);
    const rolled = endless ? tailsWithout(situation.questions).idle() : declared;
    const run = (all, these = rolled) => inWorker({ forms: all, dice: these, known }, onProgress);
    const validity = valid.length ? await run([{ nodes, ranks, sorts, roots: valid.map(([, term]) => term) }]) : { rows: [] };
    if (!validity?.rows) return validity;
    if (validity.rows.some(([row]) => row.includes(0n))) return { invalid: true };
    const shape = field === null ? situation.signature.result : facts.partsOf(situation.signature.result)[field].shape;
    const rootsOf = (form) => [form.applies, treeOf(form)].flat(Infinity);
    const [tree, roots] = [treeOf(situation.program), rootsOf(situation.program)];
    const answer = await run([...forms.map((form) => ({ ...form, roots: rootsOf(form) })), { nodes, ranks, sorts, bags, roots }]);
    if (!answer?.rows) return answer;
    // The worker has only numbers, so each value is given the kind that its term has.
    const sample = situation.filled(situation.under(readings), situation.gaps).values;
    const typed = (value, at) => (typeof sample[at] === "boolean" ? value === 1n : sample[at].d && !value.d ? fractions.fraction(value) : value);
    const [places, found, kept] = [new Map(roots.map((at, place) => [at, place])), new Map(), followed(rolled)];
    let sum = 0n;
    for (const [row, ways] of answer.rows) {
      const value = row[0] ? facts.decode(shape, tree, (at) => typed(row[places.get(at)], at)) : null;
      const key = facts.keyOf([row[0], value]);
      found.set(key, { status: row[0] ? "value" : "not_applicable", value, key, ways: ways * kept.n + (found.get(key)?.ways ?? 0n) });
      sum += ways;
    }
    const odds = { shape, outcomes: [...found.values()], total: sum * kept.d, cutOff: sum * (kept.d - kept.n) };
    // A choice or a text is a number here too, and has no mean.
    const mean = ["int", "fraction"].includes((shape.inner ?? shape).kind) ? meanOf(odds.outcomes) : null;
    if (!odds.cutOff || !endless || !mean) return { ...odds, mean: odds.cutOff ? null : mean };
    const far = tailsWithout(situation.questions.filter(({ at, isOpen }) => isOpen && !compared.includes(at))).linear();
    const more = far ? await run([{ ...endless, roots: terms }], far) : {};
    if (!more) return null;
    const outcomes = more.rows?.map(([row, ways]) => ({ value: endless.spoilers.some((_, at) => row[at]) ? null : facts.decode(shape, treeOf(endless), (at) => row[terms.indexOf(at)]), ways }));
    return { ...odds, mean: outcomes ? meanOf(outcomes) : null };
  }

  return { canHold, diceIn, roll, cancel };
})();
