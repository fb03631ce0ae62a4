// Puts a ruling into words: the result first, then where readings part, then the steps.
aswritten.answer = (() => {
  const { el, say, sentence, facts, base } = aswritten;
  const SHORT_RESULT = 90;
  const FIRST_STEPS = 8;

  const outcomeWords = (shape, { status, value }) => (status === "value" ? facts.words(shape, value) : say(status));

  const citations = ({ cites }) =>
    cites.map(([name, address], at) => [at > 0 && ", ", el("a", { href: base + address }, name)]);

  /** A record or a list, a part to a line. */
  function inFull(shape, value) {
    const inner = shape.inner ?? shape;
    if (value === null || !["record", "tuple", "sequence"].includes(inner.kind) || !value.length) {
      return facts.words(shape, value);
    }
    const parts = inner.item ? value.map(() => ({ shape: inner.item })) : facts.partsOf(inner);
    const row = (part, at) =>
      el("div", {}, el("dt", {}, sentence(part.label ?? `${at + 1}.`)), el("dd", {}, inFull(part.shape, value[at])));
    return el("dl.pairs", {}, parts.map(row));
  }

  function caveats(situation, alternatives, fields) {
    const { questions } = situation.rule;
    const notes = [];
    if (alternatives.depends) notes.push(say("depends"));
    else if (!alternatives.explored) notes.push(say("unexplored"));
    questions.forEach(({ ruling, members, inForce }, at) => {
      if (!ruling || alternatives.single[at].every(({ key }) => key === situation.outcome.key)) return;
      notes.push(say(members[situation.readings[at]][0] === inForce ? "follows" : "departs", ruling));
    });
    if (questions.length && !notes.length) notes.push(say("settled"));
    for (const [mark, key] of [["judge", "rests_on_judge"], ["not_in_text", "rests_on_silence"]]) {
      const marked = [...fields.values()].filter((field) => field.mark === mark).map(({ title }) => title);
      if (marked.length) notes.push(say(key, { facts: marked.join(", ") }));
    }
    return notes;
  }

  function ruling(situation, alternatives, fields) {
    const words = sentence(outcomeWords(situation.signature.result, situation.outcome));
    const size = words.length <= 14 ? "short" : words.length <= 48 ? "medium" : "long";
    return [
      el("p.title", {}, situation.signature.title),
      el(`p.result.${size}`, {}, words),
      el("p.caveats", {}, caveats(situation, alternatives, fields).join(" ")),
    ];
  }

  function readings(situation, { single, joint }, choose) {
    const { questions } = situation.rule;
    const button = (label, outcome, changes, pressed) =>
      el(
        "button.reading",
        { type: "button", "aria-pressed": `${pressed}`, "data-choice": changes.join(), click: () => choose(changes) },
        el("span", {}, label),
        el("b", {}, sentence(outcomeWords(situation.signature.result, outcome))),
      );
    const parting = questions.map(({ key, label, address, members }, at) => {
      if (single[at].every((outcome) => outcome.key === situation.outcome.key)) return null;
      const options = members.map(([name, words], each) =>
        button(sentence(words), single[at][each], [[key, name]], each === situation.readings[at]),
      );
      return [el("p", {}, el("a", { href: base + address }, label)), options];
    });
    if (joint) {
      const moved = [...questions.keys()].filter((at) => joint.readings[at] !== situation.readings[at]);
      const member = (at) => questions[at].members[joint.readings[at]];
      const label = moved.map((at) => el("span", {}, `${questions[at].label} ${sentence(member(at)[1])}`));
      const changes = moved.map((at) => [questions[at].key, member(at)[0]]);
      parting.push([el("p", {}, say("together")), button(label, joint.outcome, changes, false)]);
    }
    return parting.some(Boolean) && el("section.parting", {}, el("h2", {}, say("readings_part")), parting);
  }

  function steps(situation) {
    // A rule that is asked the same thing again tells the reader nothing new.
    const seen = new Set();
    const order = situation.steps().filter(({ key }) => !seen.has(key) && seen.add(key));
    const rows = order.map(({ rule, depth, facts: given, value }, at) => {
      const inputs = rule.facts.map(({ label, shape }, each) => label + say("colon") + facts.words(shape, given[each], true));
      return el(
        `li.depth-${Math.min(depth, 3)}`,
        { hidden: at >= FIRST_STEPS },
        el("p", {}, el("a", { href: base + rule.address }, rule.title), say("colon"), el("b", {}, facts.words(rule.result, value))),
        el("p.quiet.given", {}, inputs.join("; ")),
        el("p.quiet", {}, citations(rule)),
      );
    });
    const click = (event) => {
      rows.forEach((row) => (row.hidden = false));
      rows[FIRST_STEPS].querySelector("a").focus();
      event.target.remove();
    };
    return el(
      "section",
      {},
      el("h2", {}, say("steps")),
      rows.length > 0 && el("ol.steps", {}, rows),
      rows.length > FIRST_STEPS && el("button", { type: "button", click }, say("more_steps", { n: rows.length })),
      el("p.conclusion", {}, situation.signature.title, say("colon"), citations(situation.signature)),
    );
  }

  function whole({ signature, outcome }) {
    if (outcomeWords(signature.result, outcome).length <= SHORT_RESULT) return null;
    return el("section", {}, el("h2", {}, say("in_full")), inFull(signature.result, outcome.value));
  }

  return { outcomeWords, ruling, readings, steps, whole };
})();
