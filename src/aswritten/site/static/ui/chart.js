// Shows the odds of a situation. A die that is filled in has been rolled, and an empty one has not.
aswritten.chart = (() => {
  const { el, say, sentence, facts, odds, bars, warnings, grounds, Cases } = aswritten;
  const MOST_COMBINATIONS = 64;
  const MOST_NAMED = 4;
  const USUAL_SIDES = [2, 3, 4, 6, 8, 10, 12, 20, 100];
  const language = document.documentElement.lang;

  const spreadOf = ({ outcomes, total, mean }) => [mean && facts.keyOf(mean), ...outcomes.map(({ key, ways }) => `${key}:${facts.keyOf(aswritten.fractions.fraction(ways, total))}`).sort()].join();

  function shown(found) {
    if (found.outcomes) return bars(found);
    if (found.lacking) return el("p", {}, say("More facts needed"));
    if (!found.tooLarge) return el("p.refused", {}, found.invalid ? say("These values do not go together.") : say("The odds could not be worked out on this device."));
    const [n, states] = [found.tooLarge.dice, found.tooLarge.states].map((count) => count.toLocaleString(language));
    return el("p.refused", {}, say("These odds are too much work: {n} of the dice already make {states} different cases. Fill in those that have been rolled.", { n, states }));
  }

  /** Yields a chart for each different distribution that other readings give, reached by the fewest changes. */
  async function* otherOdds(situation, dice, questions, usual, roll) {
    const { questions: all } = situation.rule;
    const explored = situation.combinations(questions, MOST_COMBINATIONS);
    const others = situation.gaps.filter((gap) => !dice.has(gap));
    const seen = new Set([spreadOf(usual)]);
    const differing = new Set();
    for (const readings of explored ?? questions.flatMap((at) => situation.varied(situation.readings, at))) {
      const changes = situation.changesIn(readings);
      // Where a question alone already changes the odds, its mixtures would only lengthen the page.
      if (!changes.length || (changes.length > 1 && changes.some((at) => differing.has(at)))) continue;
      const lacking = others.length > 0 && Cases.of(situation.under(readings), situation.readOutcome).mattering(others).length > 0;
      const found = lacking ? { lacking } : await roll(readings);
      if (!found) return;
      if (found.outcomes && seen.has(spreadOf(found))) continue;
      if (found.outcomes) seen.add(spreadOf(found));
      for (const at of changes) differing.add(at);
      const words = (at) => sentence(all[at].members[readings[at]][1]);
      const label = changes.map((at) => el("p.read-as", {}, all[at].label, " ", el("b", {}, words(at))));
      yield el("div.open", {}, el("span.kind", {}, say("Under another reading")), label, shown(found));
    }
    if (!explored) yield el("p.caution", {}, say("Too many open questions to try them all."));
  }

  async function draw(area, situation, verdict, dice, form) {
    const meter = el("progress", { "aria-label": say("Working out the odds…") });
    const again = () => draw(area, situation, verdict, dice, form);
    function stop() {
      odds.cancel();
      waiting.replaceWith(el("p", {}, say("Stopped."), " ", el("button", { type: "button", click: again }, say("Work out the odds"))));
      area.querySelector("button").focus();
    }
    const waiting = el("p.quiet.working", {}, say("Working out the odds…"), meter, el("button", { type: "button", click: stop }, say("Cancel")));
    area.replaceChildren(waiting);
    const onProgress = (value) => (waiting.isConnected ? Object.assign(meter, { value }) : odds.cancel());
    const roll = (readings) => odds.roll(situation, dice, { readings, field: situation.oddsOf, compared: verdict.questions, onProgress });
    const usual = await roll(situation.readings);
    if (!usual || !waiting.isConnected) return;
    waiting.before(...[shown(usual)].flat());
    if (usual.outcomes) {
      const isPresumed = grounds.notesIn(situation.unread, situation.program).some((id) => !situation.rule.notes[id].confirmed);
      const cautions = [...warnings.ofUnstated(grounds.unstated(situation).filter(({ path }) => form.fields.has(path)), form), isPresumed && say("The text is silent on some of these results, so they are presumed.")];
      waiting.before(...cautions.filter(Boolean).map((note) => el("p.caution", {}, note)));
      for await (const other of otherOdds(situation, dice, verdict.questions, usual, roll)) waiting.before(other);
    }
    waiting.remove();
  }

  /** Words each of these dice, but only counts those of a pool that has many, or no fields in the form. */
  function named(dice, form, wordsOf) {
    const pools = new Map();
    for (const die of dice) {
      const path = die.path.replace(/\.\d+(\..*)?$/, "");
      pools.set(path, [...(pools.get(path) ?? []), die]);
    }
    const titleOf = (path) => form.fields.get(path)?.title ?? titleOf(path.replace(/\.[^.]*$/, ""));
    const isNamed = (pool) => pool.length <= MOST_NAMED && pool.every(({ path }) => form.fields.has(path));
    const words = ([path, pool]) => (isNamed(pool) ? pool.map((die) => wordsOf(titleOf(die.path), die)) : say("{pool} (dice: {n})", { pool: titleOf(path), n: pool.length }));
    return [...pools].flatMap(words).join(say("; "));
  }

  /** A menu whose choice the link holds. Making one draws the chart anew. */
  function menu(key, form, ...options) {
    function change({ target }) {
      form.set(key, target.value);
      document.getElementsByName(key)[0]?.focus();
    }
    return el("select", { name: key, change }, ...options);
  }

  function fieldChoice({ signature, oddsOf }, form) {
    const options = signature.result.fields.map(({ name, label }, at) => el("option", { value: name, selected: at === oddsOf }, label));
    return el("label.odds-of", {}, say("Odds of"), " ", menu("odds-of", form, el("option", { value: "" }, say("the whole result")), options));
  }

  /** Lets the reader say which dice the empty items of a list are. */
  function sizeChoice(situation, { path, key, sides }, form) {
    const sizes = [...new Set([...USUAL_SIDES, sides || 6])].filter((each) => odds.canHold(situation, path, each));
    const options = sizes.map((each) => el("option", { value: `${each}`, selected: each === sides }, `${say("D", { context: "die, as in 2D6" })}${each}`));
    const none = el("option", { value: "" }, say("none"));
    return el("label.odds-of", {}, say("If these are dice ({fact}), which?", { fact: form.fields.get(path).title }), " ", menu(key, form, none, options));
  }

  return function chart(entered, enteredVerdict, form) {
    odds.cancel();
    const isIn = ({ path }) => (leaf) => leaf.path.startsWith(`${path}.`);
    const pools = entered.pools.filter((pool) => pool.sides || enteredVerdict.cases.mattering(entered.gaps.filter(isIn(pool))).length);
    const sizes = pools.map((pool) => sizeChoice(entered, pool, form));
    const section = (...content) => el("section.chart", {}, el("h2", {}, say("Odds before rolling")), sizes, content);
    const asking = (gaps) => section(el("p.quiet", {}, say("For the odds, fill in: {facts}.", { facts: warnings.listed(warnings.titlesOf(gaps.filter(({ path }) => form.fields.has(path)), form)) })));
    const { situation, dice, undecided, unfit } = odds.diceIn(entered);
    if (undecided.length) return asking(undecided);
    if (unfit.length) return section(el("p.refused", {}, say("These facts call for dice that do not fit: {facts}.", { facts: warnings.listed(warnings.titlesOf(unfit, form)) })));
    const verdict = situation === entered ? enteredVerdict : aswritten.assess(situation);
    const mattering = verdict.cases.mattering(situation.gaps);
    // A die that seems idle still counts if its tail is cut off, or if a class can reject some of its rolls.
    if (!situation.program.valid.length) for (const gap of verdict.idle) if (!dice.get(gap)?.explodes) dice.delete(gap);
    if (!mattering.some((gap) => dice.has(gap))) return pools.length ? el("section.chart.quiet", {}, sizes) : null;
    const others = mattering.filter((gap) => !dice.has(gap));
    if (others.length) return asking(others);
    const isDie = (leaf) => (leaf.shape.inner ?? leaf.shape).rolled || pools.some((pool) => pool.sides && isIn(pool)(leaf));
    const rolled = entered.leaves.filter((leaf) => isDie(leaf) && leaf.value !== facts.UNKNOWN && leaf.value !== null);
    const assumes = [
      say("Still to roll: {dice}.", { dice: named(dice.keys(), form, (title) => title) }),
      ...(rolled.length ? [say("Already rolled: {dice}.", { dice: named(rolled, form, (title, { value }) => facts.stated(title, `${value}`)) })] : []),
    ];
    const area = el("div");
    draw(area, situation, verdict, dice, form);
    const { result } = situation.signature;
    return section(el("p.quiet.assumes", {}, assumes.join(" ")), result.fields?.length > 1 && fieldChoice(situation, form), area);
  };
})();
