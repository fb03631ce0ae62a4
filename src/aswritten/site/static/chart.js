// The odds of a situation as a bar chart, with a switch for each die that has already been rolled.
aswritten.chart = (() => {
  const { el, say, sentence, exact, odds, answer } = aswritten;
  const MOST_BARS = 24;
  const language = document.documentElement.lang;
  const rolled = new Set();

  /** Numbers upwards, "yes" before "no", members as declared, and what is absent last. */
  function compare(a, b) {
    if (a === null || b === null) return (a === null) - (b === null);
    if (Array.isArray(a)) return a.length - b.length || (a.map((part, at) => compare(part, b[at])).find(Boolean) ?? 0);
    if (typeof a === "object") return exact.less(b, a) - exact.less(a, b);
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
    const others = exact.fraction(sum(rest), sum(rest) + sum(likeliest));
    const brief = rows.every((each) => each.firstChild.textContent.length <= 10) && !rest.length;
    return el(brief ? "ul.odds.brief" : "ul.odds", {}, rows, rest.length > 0 && row(say("other_results", { n: rest.length }), others));
  }

  return function chart(situation, fields) {
    const dice = odds.diceIn(situation);
    if (!dice.length) return null;
    const area = el("div");

    async function draw() {
      const free = dice.filter(({ path }) => dice.length === 1 || !rolled.has(path));
      if (odds.casesOf(free) > odds.MOST_CASES) {
        return area.replaceChildren(el("p", {}, say("too_many_rolls", { n: odds.MOST_CASES.toLocaleString(language) })));
      }
      const waiting = el("p.quiet", {}, say("working"));
      area.replaceChildren(waiting);
      const outcomes = await odds.roll(situation, free, () => waiting.isConnected);
      if (outcomes) waiting.replaceWith(bars(situation, outcomes));
    }

    const switches = dice.map(({ path, value }) => {
      const change = () => {
        if (!rolled.delete(path)) rolled.add(path);
        draw();
      };
      const box = el("input", { type: "checkbox", checked: rolled.has(path), change });
      return el("label.option", {}, box, el("span", {}, sentence(fields.get(path).title), say("colon"), `${value}`));
    });
    draw();
    const held = el("fieldset.options", {}, el("legend.kind", {}, say("already_rolled")), switches);
    return el("section", {}, el("h2", {}, say("odds")), area, dice.length > 1 && held);
  };
})();
