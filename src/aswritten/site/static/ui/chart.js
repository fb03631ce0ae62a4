// Draws the odds of a situation as a bar chart. A die that is filled in has been rolled, and an empty one has not.
aswritten.chart = (() => {
  const { el, say, sentence, fractions, facts, odds, answer, warnings, grounds, slices, Cases } = aswritten;
  const MOST_BARS = 24;
  const MOST_COMBINATIONS = 64;
  const language = document.documentElement.lang;

  /** Orders numbers upwards, "yes" before "no", enum members as declared, and None last. */
  function compare(a, b) {
    if (a === null || b === null) return (a === null) - (b === null);
    if (Array.isArray(a)) return a.length - b.length || (a.map((part, at) => compare(part, b[at])).find(Boolean) ?? 0);
    if (typeof a === "object") return fractions.less(b, a) - fractions.less(a, b);
    return typeof a === "boolean" ? b - a : (a > b) - (a < b);
  }

  const share = ({ n, d }) => Number((n * 10n ** 9n) / d) / 1e9;

  function percent(chance) {
    const format = (part) => part.toLocaleString(language, { style: "percent", maximumFractionDigits: 1 });
    // Rounding must not make anything look certain or impossible.
    if (share(chance) < 0.001) return `< ${format(0.001)}`;
    return share(chance) > 0.999 && chance.d !== 1n ? `> ${format(0.999)}` : format(share(chance));
  }

  function bars(situation, outcomes) {
    const likeliest = outcomes.sort((a, b) => compare(b.ways, a.ways));
    const row = (words, chance) =>
      el(
        "li",
        {},
        el("span.what", {}, words),
        el("span.chance", {}, el("b", {}, percent(chance)), " ", el("span.quiet", {}, `${chance.n}/${chance.d}`)),
        el("span.track", {}, el("span", { style: `width: ${100 * Math.min(1, share(chance) / fullWidth)}%` })),
      );
    // Among many small chances, bars that were true to 100% would all look alike.
    const fullWidth = Math.min(1, 2 * share(likeliest[0].chance)) || 1;
    const rest = likeliest.splice(MOST_BARS);
    const rows = likeliest
      .sort((a, b) => compare(a.value, b.value))
      .map((each) => row(sentence(answer.outcomeWords(situation.signature.result, each)), each.chance));
    const sum = (all) => all.reduce((ways, each) => ways + each.ways, 0n);
    const others = fractions.fraction(sum(rest), sum(rest) + sum(likeliest));
    const brief = rows.every((each) => each.firstChild.textContent.length <= 10) && !rest.length;
    return el(brief ? "ul.odds.brief" : "ul.odds", {}, rows, rest.length > 0 && row(say("Other results: {n}", { n: rest.length }), others));
  }

  const spreadOf = (outcomes) => outcomes.map(({ key, ways }) => `${key}:${ways}`).sort().join();

  /** Returns the outcomes, or none if a missing fact that is no die can change them. */
  function* oddsUnder(situation, dice, readings) {
    const others = situation.gaps.filter((gap) => !dice.includes(gap));
    return Cases.of(situation.under(readings), situation.readOutcome).mattering(others).length ? [] : yield* odds.roll(situation, dice, readings);
  }

  /** Yields a chart for each different distribution that other readings give, reached by the fewest changes. */
  async function* otherOdds(situation, dice, questions, usual, wanted) {
    const { questions: all } = situation.rule;
    const explored = situation.combinations(questions, MOST_COMBINATIONS);
    const seen = new Set([spreadOf(usual)]);
    const shown = new Set();
    for (const readings of explored ?? questions.flatMap((at) => situation.varied(situation.readings, at))) {
      const changes = situation.changesIn(readings);
      // Where a question alone already changes the odds, its mixtures would only lengthen the page.
      if (!changes.length || (changes.length > 1 && changes.some((at) => shown.has(at)))) continue;
      const outcomes = await slices(oddsUnder(situation, dice, readings), wanted);
      if (!outcomes) return;
      if (outcomes.length && seen.has(spreadOf(outcomes))) continue;
      seen.add(spreadOf(outcomes));
      for (const at of changes) shown.add(at);
      const words = (at) => sentence(all[at].members[readings[at]][1]);
      const label = changes.map((at) => el("p.read-as", {}, all[at].label, " ", el("b", {}, words(at))));
      yield el("div.open", {}, el("span.kind", {}, say("Under another reading")), label, outcomes.length ? bars(situation, outcomes) : el("p", {}, say("More facts needed")));
    }
    if (!explored) yield el("p.caution", {}, say("Too many open questions to try them all."));
  }

  async function draw(situation, verdict, dice, form, waiting) {
    const wanted = () => waiting.isConnected;
    const outcomes = await slices(odds.roll(situation, dice), wanted);
    if (!outcomes) return;
    const isPresumed = grounds.notesIn(situation.unread, situation.program).some((id) => !situation.rule.notes[id].confirmed);
    const cautions = [...warnings.ofUnstated(grounds.unstated(situation), form), isPresumed && say("The text is silent on some of these results, so they are presumed.")];
    waiting.before(bars(situation, outcomes), ...cautions.filter(Boolean).map((note) => el("p.caution", {}, note)));
    for await (const other of otherOdds(situation, dice, verdict.questions, outcomes, wanted)) waiting.before(other);
    waiting.remove();
  }

  return function chart(situation, verdict, form) {
    const mattering = verdict.cases.mattering(situation.gaps);
    const dice = situation.gaps.filter((gap) => gap.shape.dice && !verdict.idle.includes(gap));
    if (!dice.some((die) => mattering.includes(die))) return null;
    const section = (...content) => el("section.chart", {}, el("h2", {}, say("Odds before rolling")), content);
    const others = mattering.filter((gap) => !dice.includes(gap));
    if (others.length) return section(el("p.quiet", {}, say("For the odds, fill in: {facts}.", { facts: warnings.listed(warnings.titlesOf(others, form)) })));
    if (odds.casesOf(dice) > odds.MOST_CASES) {
      return section(el("p", {}, say("There are more than {n} ways for these dice to fall. Fill in those that have been rolled.", { n: odds.MOST_CASES.toLocaleString(language) })));
    }
    const rolled = situation.leaves.filter(({ shape, value }) => shape.dice && value !== facts.UNKNOWN);
    const stated = rolled.map(({ path, value }) => facts.stated(form.fields.get(path).title, `${value}`));
    const assumes = [
      say("Still to roll: {dice}.", { dice: warnings.titlesOf(dice, form).join(say("; ")) }),
      ...(rolled.length ? [say("Already rolled: {dice}.", { dice: stated.join(say("; ")) })] : []),
    ];
    const waiting = el("p.quiet", {}, say("Working out the odds…"));
    draw(situation, verdict, dice, form, waiting);
    return section(el("p.quiet.assumes", {}, assumes.join(" ")), waiting);
  };
})();
