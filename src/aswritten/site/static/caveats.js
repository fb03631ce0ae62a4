// How firm a ruling is, and the amendments that bear on it.
aswritten.caveats = (() => {
  const { el, say, leaning, base } = aswritten;
  const MOST_NAMED = 3;

  /** A sentence for the facts that the text omits, and one for those that are the judge's. */
  function ofUnstated(unstated, fields) {
    return [["not_in_text", "rests_on_silence"], ["judge", "rests_on_judge"]].flatMap(([mark, key]) => {
      const titles = unstated.filter((each) => each.mark === mark).map(({ path }) => fields.get(path).title);
      return titles.length ? say(key, { facts: titles.join("; ") }) : [];
    });
  }

  function whyNot(situation, fields) {
    const paths = situation.outcome.status === "not_applicable" ? leaning.obstacles(situation) : [];
    const titles = paths.slice(0, MOST_NAMED).map((path) => fields.get(path).title);
    return paths.length ? [say("because_of", { facts: titles.join("; ") + (paths.length > MOST_NAMED ? "; …" : "") })] : [];
  }

  function amendmentsOf(situation) {
    const rules = [situation.signature, ...situation.steps().map((step) => step.rule)];
    return [...new Set(rules.flatMap((rule) => rule.amendments))].map((id) => situation.rule.amendments[id]);
  }

  /** `firm` is whether the text and the recorded rulings settle it. */
  function of(situation, alternatives, fields) {
    const { questions } = situation.rule;
    const doubts = ofUnstated(leaning.doubts(situation).unstated, fields);
    if (alternatives.depends) doubts.push(say("depends"));
    else if (!alternatives.explored) doubts.push(say("unexplored"));
    const followed = [];
    questions.forEach(({ ruling, members, inForce }, at) => {
      if (!ruling) return;
      // Two departures can change the result though neither does alone, so each is named.
      if (members[situation.readings[at]][0] !== inForce) doubts.push(say("departs", ruling));
      else if (alternatives.single[at].some(({ key }) => key !== situation.outcome.key)) followed.push(say("follows", ruling));
    });
    if (amendmentsOf(situation).some((each) => each.unfollowed)) doubts.push(say("may_be_overturned"));
    const notes = [...new Set([...whyNot(situation, fields), ...doubts, ...followed])];
    return { firm: !doubts.length, notes: questions.length && !notes.length ? [say("settled")] : notes };
  }

  function amendments(situation) {
    const boxes = amendmentsOf(situation).map(({ heading, paragraph, address, text, unfollowed }) =>
      el(
        "div.amendment",
        {},
        el("p.kind", {}, heading),
        text && el("p.words", { lang: text[1], dir: "auto" }, text[0]),
        el("p.quiet", {}, el("a", { href: base + address }, paragraph)),
        unfollowed && el("p.caution", {}, say("unfollowed")),
      ),
    );
    return boxes.length > 0 && el("section", {}, el("h2", {}, say("amendments")), boxes);
  }

  return { of, ofUnstated, amendments };
})();
