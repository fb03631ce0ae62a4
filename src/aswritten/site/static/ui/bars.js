// Draws chances as bars, few enough to read however many outcomes there are. ask/explain/chart.py is its twin.
aswritten.bars = (() => {
  const { el, say, sentence, fractions, facts, answer } = aswritten;
  const MOST_BARS = 30;
  const TAIL = 1000n;
  const language = document.documentElement.lang;
  let percents;
  const waysOf = (outcomes) => outcomes.reduce((sum, { ways }) => sum + ways, 0n);
  const share = (ways, total) => Number((ways * 10n ** 9n) / total) / 1e9;
  const asFraction = (value) => (value.d ? value : fractions.fraction(value));

  /** Orders numbers upwards, "yes" before "no", enum members as declared, and None last. */
  function compare(a, b) {
    if (a === null || b === null) return (a === null) - (b === null);
    if (Array.isArray(a)) return a.length - b.length || (a.map((part, at) => compare(part, b[at])).find(Boolean) ?? 0);
    if (typeof a === "object") return fractions.less(b, a) - fractions.less(a, b);
    return typeof a === "boolean" ? b - a : (a > b) - (a < b);
  }

  function percent(ways, total) {
    percents ??= new Intl.NumberFormat(language, { style: "percent", maximumFractionDigits: 1 });
    const { format } = percents;
    // Rounding must not make anything look certain or impossible.
    if (2000n * ways < total) return `< ${format(0.001)}`;
    return 2000n * ways >= 1999n * total && ways < total ? `> ${format(0.999)}` : format(share(ways, total));
  }

  /** Gives each outcome a bar if they are few. Else numbers go in ranges, and rare results together. */
  function grouped(outcomes) {
    if (outcomes.length <= MOST_BARS) return outcomes.map((each) => [each]);
    const numbers = outcomes.filter(({ atLeast }) => atLeast);
    if (!numbers.length) {
      const likeliest = new Set([...outcomes].sort((a, b) => compare(b.ways, a.ways)).slice(0, MOST_BARS - 1));
      return [...outcomes.filter((each) => likeliest.has(each)).map((each) => [each]), outcomes.filter((each) => !likeliest.has(each))];
    }
    const whole = numbers[0].atLeast;
    const middle = numbers.filter(({ atLeast, ways }) => atLeast * TAIL >= whole && (whole - atLeast + ways) * TAIL >= whole);
    const low = asFraction(middle[0].value);
    let width = 1n;
    const placeOf = ({ value }) => (({ n, d }) => Number(fractions.floordiv(n * low.d - low.n * d, d * low.d * width)))(asFraction(value));
    while (placeOf(middle.at(-1)) >= MOST_BARS - 2) width = `${width}`[0] === "2" ? (width * 5n) / 2n : width * 2n;
    const ranges = new Map();
    for (const each of numbers) {
      const place = Math.max(-1, Math.min(placeOf(each), placeOf(middle.at(-1)) + 1));
      if (!ranges.has(place)) ranges.set(place, []);
      ranges.get(place).push(each);
    }
    return [...ranges.values(), ...outcomes.filter(({ atLeast }) => !atLeast).map((each) => [each])];
  }

  function meanOf({ shape, outcomes, cutOff, mean: exact }) {
    if (!exact) return cutOff > 0n && outcomes.every(({ atLeast }) => atLeast) && el("p.quiet", {}, say("No mean is given, since it cannot be worked out for those rolls."));
    if (outcomes.length < 2 && !cutOff) return null;
    const { n, d } = exact;
    const mean = (Number((n * 10n ** 12n) / d) / 1e12).toLocaleString(language, { maximumFractionDigits: 2 });
    return el("p.mean", {}, say("Mean"), say(": "), (100n * n) % d ? `${d < 10n ** 9n ? `${n}/${d} ` : ""}≈ ` : "", mean, (shape.inner ?? shape).unit);
  }

  /** `odds` is from `odds.roll`. */
  return function bars(odds) {
    const { shape, outcomes, total, cutOff } = odds;
    outcomes.sort((a, b) => compare(a.value, b.value));
    let above = 0n;
    for (const each of ["int", "fraction"].includes((shape.inner ?? shape).kind) ? outcomes.filter(({ value }) => value !== null).reverse() : []) {
      above += each.ways;
      each.atLeast = above;
    }
    const groups = grouped(outcomes);
    const chances = groups.map((group) => fractions.fraction(waysOf(group), total));
    const areShort = chances.every(({ d }) => d < 10n ** 9n);
    const cumulative = groups.length > 2 && above > 0n;
    // Among many small chances, bars that were true to 100% would all look alike.
    const fullWidth = Math.min(1, (cumulative ? 1 : 2) * Math.max(...chances.map(({ n, d }) => share(n, d)))) || 1;
    const words = (outcome) => sentence(answer.outcomeWords(shape, outcome));
    const rows = groups.map(([first, ...more], at) => {
      const { n, d } = chances[at];
      const range = () => say("{low} to {high}", { low: words(first), high: facts.words(shape, more.at(-1).value) });
      return el(
        "li",
        {},
        el("span.what", {}, !more.length ? words(first) : first.atLeast ? range() : say("Other results: {n}", { n: more.length + 1 })),
        el("span.chance", {}, el("b", {}, percent(n, d)), areShort && [" ", el("span.quiet", {}, `${n}/${d}`)]),
        cumulative && el("span.at-least", {}, first.atLeast && [el("span.unseen", {}, `${say("at least")} `), percent(first.atLeast, total)]),
        el("span.track", {}, el("span", { style: `width: ${100 * Math.min(1, share(n, d) / fullWidth)}%` })),
      );
    });
    const heads = cumulative && el("li.heads", { "aria-hidden": "true" }, el("span.exactly", {}, say("exactly")), el("span.at-least", {}, say("at least")));
    const brief = cumulative || rows.every((each) => each.firstChild.textContent.length <= 10);
    const tail = fractions.fraction(cutOff, total);
    const chance = tail.d < 10n ** 12n ? `${tail.n}/${tail.d} (${percent(cutOff, total)})` : percent(cutOff, total);
    const exact = ({ ways }) => (({ n, d }) => `${n}/${d}`)(fractions.fraction(ways, total));
    const list = (event) => event.target.replaceChildren(event.target.firstChild, ...outcomes.map((each) => el("p", {}, el("b", {}, words(each)), say(": "), exact(each))));
    return aswritten.present([
      el(brief ? "ul.odds.brief" : "ul.odds", {}, heads, rows),
      cutOff > 0n && el("p.cut-off", {}, say("Not in the chart: {chance}, where a die explodes more often than is followed.", { chance })),
      meanOf(odds),
      (!areShort || groups.length < outcomes.length) && el("details.fractions", { toggle: list }, el("summary", {}, say("Exact fractions"))),
    ]);
  };
})();
