// Finds the status that `aswritten ask` would give, without a solver. Where it cannot tell, it says less.
aswritten.assess = (() => {
  const { facts, Cases, grounds } = aswritten;
  const { UNKNOWN } = facts;
  const MOST_COMBINATIONS = 256;
  const WAITING = [[undefined, "needs_facts"], ["not_in_text", "text_silent"], ["judge", "judge_decides"]];

  /** Returns the `outcome`, or else the facts that are `missing`. A player's fact that can only break the `require` is `provided`. */
  function resultIn(situation, partial) {
    const { gaps, program, signature } = situation;
    // Once facts are sure to be needed, more cases would only dim more of the others.
    const counts = gaps.some(({ mark }) => mark) ? undefined : ([applies]) => applies;
    const cases = Cases.of(partial, situation.readOutcome, { quick: situation.seemsToVary(partial), counts });
    const every = cases.mattering(gaps);
    const refuses = ({ values }) => values[program.applies] && program.permitted !== null && !values[program.permitted];
    const decided = (terms, provided) => ({ cases, outcome: situation.outcomeIn(terms), refused: refuses(terms), missing: [], provided });
    const waiting = (missing) => ({ cases, outcome: null, missing, provided: [] });
    if (!every.length) return decided(situation.filled(partial, gaps), []);
    if (partial.values[program.applies] === true) return waiting(every);

    const applying = cases.asked((read, values) => (values[program.applies] ? facts.decode(signature.result, program.result, read) : undefined));
    const alone = applying.mattering(every);
    const needed = every.filter((gap) => gap.mark || alone.includes(gap));
    // A `require` ties facts together, so some may change the result only as a pair.
    const others = { slots: gaps.flatMap((gap) => (needed.includes(gap) ? [] : gap.slots)) };
    if (applying.mattering([others]).length) return waiting(every);
    if (needed.length) return waiting(needed);
    const witness = situation.witness(partial, applying.list, (values) => values[program.applies]);
    return witness ? decided(witness, every) : waiting(every);
  }

  const differ = (a, b) => a.outcome?.key !== b.outcome?.key;

  /**
   * `single[q][r]` is the result with question q read as r, if q can matter. `joint` is a smallest set of changes to
   * open questions that alters the result where none does alone. `explored` is false if that could not be ruled out.
   */
  function alternativesTo(result, situation, suspects) {
    const under = (readings) => (situation.changesIn(readings).length ? resultIn(situation, situation.under(readings)) : result);
    const tried = situation.questions.map((each) => !each.isOpen || suspects.includes(each));
    const single = tried.map((is, at) => (is ? situation.varied(situation.readings, at).map(under) : []));
    const open = suspects.map(({ at }) => at);
    if (open.some((at) => single[at].some((other) => differ(other, result)))) return { single, depends: true, explored: true };
    const combinations = situation.combinations(open, MOST_COMBINATIONS / result.cases.list.length);
    const readings = combinations?.find((each) => situation.changesIn(each).length > 1 && differ(under(each), result));
    // With the same result, another reading may still add a condition.
    const depends = Boolean(readings) || (open.length > 0 && result.provided.length > 0);
    return { single, joint: readings && { readings, ...under(readings) }, depends, explored: Boolean(combinations) };
  }

  /** Returns what holds under every open reading, for all the missing facts to which the rule applies. */
  function agreement(situation, unread) {
    const { program, signature } = situation;
    const open = situation.questions.filter(({ isOpen }) => isOpen);
    const applying = (cases) => new Cases(cases.root, cases.list.filter(({ found }) => found[0]));
    const permitting = program.permitted !== null && applying(Cases.of(unread.root, (read) => [read(program.applies), read(program.permitted)], { counts: ([applies]) => applies }));
    const permitted = permitting ? permitting.shared((found) => found[1]) : UNKNOWN;
    const results = applying(unread);
    const agreed = (signature.result.fields ?? []).map((_, at) => results.shared((found) => found[1][at]));
    const nothing = { permitted: null, agreed: null };
    if (permitted === UNKNOWN && !agreed.some(facts.isKnown)) return nothing;
    const mayNotApply = unread.root.values[program.applies] !== true;
    if (mayNotApply && unread.asked((read) => read(program.applies)).mattering(open).length) return nothing;
    if (mayNotApply && !situation.witness(unread.root, results.list, (values) => values[program.applies])) return nothing;
    return { permitted: permitted === UNKNOWN ? null : permitted, agreed: agreed.some(facts.isKnown) ? agreed : null, mayNotApply };
  }

  /** Returns the missing fact that can decide soonest, and among equals the one that the rule looks at first. */
  function nextOf({ cases, missing }) {
    const askable = missing.some((gap) => !gap.mark) ? missing.filter((gap) => !gap.mark) : missing;
    const closed = cases.list.filter(({ found, open }) => found[0] && !open.length);
    const soonest = closed.map(({ forks }) => askable.filter(({ slots }) => slots.some((slot) => forks.includes(slot))));
    return soonest.find((found) => found.length === 1)?.[0] ?? askable[0];
  }

  function statusOf({ outcome, missing, alternatives, presumed, everPresumed }, rule) {
    const unconfirmed = (ids) => ids.some((id) => !rule.notes[id].confirmed);
    if (!outcome) return WAITING.find(([mark]) => missing.some((gap) => gap.mark === mark))[1];
    if (outcome.status === "not_applicable") return outcome.status;
    if (unconfirmed(presumed)) return "text_silent";
    if (alternatives.depends || !alternatives.explored) return "depends_on_reading";
    return unconfirmed(everPresumed) ? "text_silent" : "settled";
  }

  function assess(situation) {
    const { partial, gaps, questions } = situation;
    const result = resultIn(situation, partial);
    const open = questions.filter(({ isOpen }) => isOpen);
    const consulted = new Set(situation.unread.behind(situation.outcomeTerms));
    const unread = open.some(({ slots }) => consulted.has(slots[0])) ? Cases.of(situation.unread, situation.readOutcome, { quick: !result.outcome }) : result.cases;
    const mattering = unread.mattering([...gaps, ...open]);
    const suspects = open.filter((each) => mattering.includes(each));
    const noted = new Set(situation.unread.behind(situation.noteTerms));
    const isIdle = (gap) => !mattering.includes(gap) && !result.missing.includes(gap) && !gap.slots.some((slot) => noted.has(slot));
    const verdict = {
      ...result,
      ...agreement(situation, unread),
      next: nextOf(result),
      idle: gaps.filter(isIdle),
      questions: suspects.map(({ at }) => at),
      alternatives: result.outcome && alternativesTo(result, situation, suspects),
    };
    verdict.refused ||= verdict.permitted === false;
    Object.assign(verdict, grounds.of(situation, verdict));
    return { ...verdict, status: statusOf(verdict, situation.rule) };
  }

  return Object.assign(assess, { nextOf, statusOf });
})();
