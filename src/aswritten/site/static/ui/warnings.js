// Says why an answer is not settled, and lists the amendments that affect it.
aswritten.warnings = (() => {
  const { el, say, dependencies, base } = aswritten;
  const MOST_NAMED = 3;

  /** Returns one sentence for the facts that the text omits, and one for those that the judge decides. */
  function ofUnstated(unstated, fields) {
    const titles = (mark) => unstated.filter((each) => each.mark === mark).map(({ path }) => fields.get(path).title);
    const [silent, judged] = ["not_in_text", "judge"].map((mark) => titles(mark).join(say("; ")));
    return [
      silent && say("Rests on what the text does not say: {facts}.", { facts: silent }),
      judged && say("Rests on what the judge decides: {facts}.", { facts: judged }),
    ].filter(Boolean);
  }

  function whyNot(situation, fields) {
    const paths = situation.outcome.status === "not_applicable" ? dependencies.obstacles(situation) : [];
    const titles = paths.slice(0, MOST_NAMED).map((path) => fields.get(path).title);
    return paths.length ? [say("Because of: {facts}.", { facts: titles.join("; ") + (paths.length > MOST_NAMED ? "; …" : "") })] : [];
  }

  function amendmentsOf(situation) {
    const rules = [situation.signature, ...situation.steps().map((step) => step.rule)];
    return [...new Set(rules.flatMap((rule) => rule.amendments))].map((id) => situation.rule.amendments[id]);
  }

  /** Returns the notes on an answer. `firm` says whether the text and the recorded rulings settle it. */
  function of(situation, alternatives, fields) {
    const { questions } = situation.rule;
    const doubts = ofUnstated(dependencies.doubts(situation).unstated, fields);
    if (alternatives.depends) doubts.push(say("Another reading changes this."));
    else if (!alternatives.explored) doubts.push(say("Too many open questions to try them all."));
    const followed = [];
    questions.forEach(({ ruling, members, inForce }, at) => {
      if (!ruling) return;
      // Two departures can change the result though neither does alone, so each is named.
      if (members[situation.readings[at]][0] !== inForce) doubts.push(say("Departs from the ruling by {by}.", ruling));
      else if (alternatives.single[at].some(({ key }) => key !== situation.outcome.key)) followed.push(say("Follows the ruling by {by}.", ruling));
    });
    if (amendmentsOf(situation).some((each) => each.unfollowed)) doubts.push(say("An amendment may overturn this."));
    const notes = [...new Set([...whyNot(situation, fields), ...doubts, ...followed])];
    return { firm: !doubts.length, notes: questions.length && !notes.length ? [say("No open question changes this.")] : notes };
  }

  function amendments(situation) {
    const boxes = amendmentsOf(situation).map(({ heading, paragraph, address, text, unfollowed }) =>
      el(
        "div.amendment",
        {},
        el("p.kind", {}, heading),
        text && el("p.words", { lang: text[1], dir: "auto" }, text[0]),
        el("p.quiet", {}, el("a", { href: base + address }, paragraph)),
        unfollowed && el("p.caution", {}, say("The rules on this site do not follow this amendment yet.")),
      ),
    );
    return boxes.length > 0 && el("section", {}, el("h2", {}, say("Amendments")), boxes);
  }

  return { of, ofUnstated, amendments };
})();
