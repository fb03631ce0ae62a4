// Draws the odds of a situation as a bar chart, with a switch for each die that has already been rolled.
aswritten.chart = (() => {
  const { el, say, sentence, fractions, odds, answer, warnings, dependencies } = aswritten;
  const MOST_BARS = 24;
  const MOST_COMBINATIONS = 64;
  const language = document.documentElement.lang;
  const rolled = new Set();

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
    const row = (words, chance, current) =>
      el(
        current ? "li.current" : "li",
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
      .map((each) => row(sentence(answer.outcomeWords(situation.signature.result, each)), each.chance, each.key === situation.outcome.key));
    const sum = (all) => all.reduce((ways, each) => ways + each.ways, 0n);
    const others = fractions.fraction(sum(rest), sum(rest) + sum(likeliest));
    const brief = rows.every((each) => each.firstChild.textContent.length <= 10) && !rest.length;
    return el(brief ? "ul.odds.brief" : "ul.odds", {}, rows, rest.length > 0 && row(say("Other results: {n}", { n: rest.length }), others));
  }

  const spreadOf = (outcomes) => outcomes.map(({ key, ways }) => `${key}:${ways}`).sort().join();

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
      await new Promise((resume) => setTimeout(resume));
      const outcomes = wanted() && (await odds.roll(situation, dice, wanted, readings));
      if (!outcomes) return;
      if (seen.has(spreadOf(outcomes))) continue;
      seen.add(spreadOf(outcomes));
      for (const at of changes) shown.add(at);
      const words = (at) => sentence(all[at].members[readings[at]][1]);
      const label = changes.map((at) => el("p.read-as", {}, all[at].label, " ", el("b", {}, words(at))));
      yield el("div.open", {}, el("span.kind", {}, say("Under another reading")), label, bars(situation, outcomes));
    }
    if (!explored) yield el("p.caution", {}, say("Too many open questions to try them all."));
  }

  return function chart(situation, fields) {
    const dice = odds.diceIn(situation);
    const obstacles = situation.outcome.status === "not_applicable" && dependencies.obstacles(situation);
    // No roll helps where other facts alone keep the rule from applying.
    if (!dice.length || (obstacles && !dice.some(({ path }) => obstacles.includes(path)))) return null;
    const area = el("div");

    async function draw() {
      const free = dice.filter(({ path }) => dice.length === 1 || !rolled.has(path));
      if (odds.casesOf(free) > odds.MOST_CASES) {
        return area.replaceChildren(el("p", {}, say("There are more than {n} ways for these dice to fall. Mark some as already rolled.", { n: odds.MOST_CASES.toLocaleString(language) })));
      }
      const waiting = el("p.quiet", {}, say("Working out the odds…"));
      area.replaceChildren(waiting);
      const outcomes = await odds.roll(situation, free, () => waiting.isConnected);
      if (!outcomes) return;
      const { unstated, questions } = dependencies.doubts(situation, free);
      const cautions = warnings.ofUnstated(unstated, fields).map((note) => el("p.caution", {}, note));
      waiting.before(bars(situation, outcomes), ...cautions);
      for await (const other of otherOdds(situation, free, questions, outcomes, () => waiting.isConnected)) waiting.before(other);
      waiting.remove();
    }

    const switches = dice.map(({ path, value }) => {
      const change = () => {
        if (!rolled.delete(path)) rolled.add(path);
        draw();
      };
      const box = el("input", { type: "checkbox", checked: rolled.has(path), change });
      return el("label.option", {}, box, el("span", {}, sentence(fields.get(path).title), say(": "), `${value}`));
    });
    draw();
    const held = el("fieldset.options", {}, el("legend.kind", {}, say("Already rolled")), switches);
    return el("section", {}, el("h2", {}, say("Odds before rolling")), area, dice.length > 1 && held);
  };
})();
