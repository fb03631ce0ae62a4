// Says why an answer is not settled, and lists the presumptions and amendments that affect it.
aswritten.warnings = (() => {
  const { el, say, grounds, base } = aswritten;
  const MOST_NAMED = 3;

  /** Lists the first few of these texts. */
  const listed = (texts) => [...texts.slice(0, MOST_NAMED), ...(texts.length > MOST_NAMED ? ["…"] : [])].join(say("; "));
  const titlesOf = (nodes, form) => nodes.map(({ path }) => form.fields.get(path).title);

  /** Returns one sentence for the facts that the text omits, and one for those that the judge decides. */
  function ofUnstated(unstated, form) {
    const [silent, judged] = ["not_in_text", "judge"].map((mark) => titlesOf(unstated.filter((each) => each.mark === mark), form).join(say("; ")));
    return [
      silent && say("Rests on what the text does not say: {facts}.", { facts: silent }),
      judged && say("Rests on what the judge decides: {facts}.", { facts: judged }),
    ].filter(Boolean);
  }

  /** Words the first part of a `require` that is false, or else all that may still be. It is null if one has no words. */
  function requirement({ rule, program, partial }) {
    const unmet = program.unmet.map((at) => partial.values[at]);
    const texts = unmet.includes(true) ? [rule.requires[unmet.indexOf(true)]] : rule.requires.filter((_, at) => unmet[at] !== false);
    return texts.length && texts.every(Boolean) ? texts.join(say("; ")) : null;
  }

  function ofLink(fault) {
    if (fault === "link_cut") return say("This link was cut short. Check the facts, or ask for the link again.");
    if (fault === "link_newer") return say("This link comes from a newer version of the site. Reload, or ask for the link again.");
    return say("This link is damaged. Check the facts, or ask for the link again.");
  }

  /** Says what keeps the rule from applying, or what still could. */
  function ofConditions(situation, { outcome, provided, mayNotApply }, form) {
    const condition = requirement(situation);
    if (outcome?.status === "not_applicable") {
      if (condition) return [say("It applies only where: {condition}.", { condition })];
      const titles = grounds.obstacles(situation).map((path) => form.fields.get(path).title);
      return titles.length ? [say("Because of: {facts}.", { facts: listed(titles) })] : [];
    }
    if (condition && (provided.length || (!outcome && mayNotApply))) return [say("Provided that: {condition}.", { condition })];
    if (provided.length) return [say("Provided that the rule applies, which depends on: {facts}.", { facts: listed(titlesOf(provided, form)) })];
    return !outcome && mayNotApply ? [say("Provided that the rule applies.")] : [];
  }

  function amendmentsOf(situation) {
    const { rule, program, partial, signature } = situation;
    const rules = [signature, ...program.calls.flatMap((call) => (partial.values[call.guard] ? rule.rules[call.rule] : []))];
    return [...new Set(rules.flatMap((rule) => rule.amendments))].map((id) => situation.rule.amendments[id]);
  }

  /** Returns a sentence for the notes that the text does not settle, and one for each ruling that confirms some. */
  function ofPresumptions({ notes }, { presumed, everPresumed }) {
    const isOpen = (id) => !notes[id].confirmed;
    const doubt = presumed.some(isOpen) ? say("The text does not settle this: it rests on a presumption.") : everPresumed.some(isOpen) && say("Under another reading this rests on a presumption.");
    return { doubts: doubt ? [doubt] : [], followed: presumed.flatMap((id) => (isOpen(id) ? [] : say("Follows the ruling by {by}.", notes[id].confirmed))) };
  }

  /** Returns the notes on an answer. `firm` says whether the text and the recorded rulings settle what the card says first. */
  function of(situation, verdict, form, leadsWithPermission) {
    const { questions } = situation.rule;
    const { outcome, alternatives } = verdict;
    const { doubts, followed } = ofPresumptions(situation.rule, verdict);
    doubts.push(...ofUnstated([...(verdict.unstated ?? grounds.unstated(situation, !outcome)), ...(leadsWithPermission ? [] : verdict.missing)], form));
    if (outcome && !leadsWithPermission) {
      const isDisputed = verdict.questions.some((at) => !questions[at].ruling);
      if (alternatives.depends && isDisputed) doubts.push(say("Another reading changes this."));
      else if (!alternatives.explored) doubts.push(say("Too many open questions to try them all."));
    }
    questions.forEach(({ ruling }, at) => {
      if (!ruling) return;
      // Two departures can change the result though neither does alone, so each is named.
      if (situation.questions[at].isOpen) doubts.push(say("Departs from the ruling by {by}.", ruling));
      else if (alternatives?.single[at].some((other) => other.outcome?.key !== outcome.key)) followed.push(say("Follows the ruling by {by}.", ruling));
    });
    if (amendmentsOf(situation).some((each) => each.unfollowed)) doubts.push(say("An amendment may overturn this."));
    const notes = [...new Set([...ofConditions(situation, verdict, form), ...doubts, ...followed])];
    const isPlain = questions.length && !notes.length && outcome && !leadsWithPermission;
    return { firm: !doubts.length, notes: isPlain ? [say("No open question changes this.")] : notes };
  }

  function presumptions({ rule }, { presumed, everPresumed }) {
    const boxes = [...new Set([...presumed, ...everPresumed])].map((id) => {
      const { text, paragraph, address, confirmed } = rule.notes[id];
      const kind = confirmed ? say("Confirmed by {by}, {date}", confirmed) : presumed.includes(id) ? say("Presumed") : say("Under another reading");
      const words = text && el("p.words", { lang: text[1], dir: "auto" }, text[0]);
      return el(confirmed ? "div.amendment" : "div.open", {}, el("span.kind", {}, kind), words, el("p.quiet", {}, el("a", { href: base + address }, paragraph)));
    });
    return boxes.length > 0 && el("section.presumptions", {}, el("h2", {}, say("Where the text is silent")), boxes);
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

  return { of, ofUnstated, ofLink, requirement, listed, titlesOf, presumptions, amendments };
})();
