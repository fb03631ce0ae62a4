// Shows an answer: first the result, then the readings that give different results, then the steps.
aswritten.answer = (() => {
  const { el, say, sentence, facts, link, base } = aswritten;
  const SHORT_RESULT = 90;
  const SHORT_PART = 48;
  const FIRST_STEPS = 8;

  function outcomeWords(shape, { status, value }) {
    if (status === "value") return facts.words(shape, value);
    return sentence(status === "fails" ? say("the rule gives no answer") : say("the rule does not apply"));
  }

  const citations = ({ cites }) =>
    cites.map(([name, address], at) => [at > 0 && ", ", el("a", { href: base + address }, name)]);

  /** Shows a record or a list with one part on each line. */
  function inFull(shape, value) {
    const inner = shape.inner ?? shape;
    const parts = value === null ? [] : facts.partsOf(inner, value.length);
    if (!parts.length) return facts.words(shape, value);
    const row = (part, at) =>
      el("div", {}, el("dt", {}, sentence(part.label ?? `${at + 1}.`)), el("dd", {}, inFull(part.shape, value[at])));
    return el("dl.pairs", {}, parts.map(row));
  }

  function headline(shape, outcome) {
    const { fields } = shape.inner ?? shape;
    if (fields && outcome.value) {
      const line = ({ label, shape: part }, at) => {
        const words = facts.words(part, outcome.value[at], Boolean((part.inner ?? part).fields));
        return el("span", {}, sentence(label), say(": "), words.length > SHORT_PART ? words : el("b", {}, words), " ");
      };
      return el("p.result.long.record", {}, fields.map(line));
    }
    const words = sentence(outcomeWords(shape, outcome));
    return el(`p.result.${words.length <= 14 ? "short" : words.length <= 48 ? "medium" : "long"}`, {}, words);
  }

  function ruling(situation, notes) {
    return [
      el("p.title", {}, situation.signature.title),
      headline(situation.signature.result, situation.outcome),
      el("p.caveats", {}, notes.join(" ")),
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
      const moved = situation.changesIn(joint.readings);
      const member = (at) => questions[at].members[joint.readings[at]];
      const label = moved.map((at) => el("span", {}, `${questions[at].label} ${sentence(member(at)[1])}`));
      const changes = moved.map((at) => [questions[at].key, member(at)[0]]);
      parting.push([el("p", {}, say("Only together")), button(label, joint.outcome, changes, false)]);
    }
    return parting.some(Boolean) && el("section.parting", {}, el("h2", {}, say("It depends on the reading")), parting);
  }

  /** Returns a link to the step on its own rule's page, with the same readings. */
  function addressOf({ name, rule, facts: given }, situation) {
    if (!rule.version) return base + rule.address;
    const entries = rule.facts.flatMap((fact, at) => facts.entriesOf(fact.shape, given[at], fact.name));
    situation.rule.questions.forEach((question, at) => {
      const key = rule.readingKeys[question.name];
      if (key) entries.push([key, question.members[situation.readings[at]][0]]);
    });
    return `${base}${rule.address}#${link.write({ name, version: rule.version }, entries)}`;
  }

  function steps(situation) {
    // A rule that is asked the same thing again tells the reader nothing new.
    const seen = new Set();
    const distinct = situation.steps().filter(({ key }) => !seen.has(key) && seen.add(key));
    if (!distinct.length) return null;
    const described = (rule, given) =>
      rule.facts.map(({ label, shape }, at) => label + say(": ") + facts.words(shape, given[at], true));
    const inForm = new Set(described(situation.signature, situation.facts));
    const rows = distinct.map((step, at) => {
      const { rule } = step;
      const news = described(rule, step.facts).filter((fact) => !inForm.has(fact));
      const title = el("a", { href: addressOf(step, situation) }, rule.title);
      const result = facts.words(rule.result, step.value);
      return el(
        `li.depth-${Math.min(step.depth, 2)}`,
        { hidden: at >= FIRST_STEPS },
        el("p", {}, title, say(": "), el(result.length > SHORT_PART ? "small" : "b", {}, result)),
        news.length > 0 && el("p.quiet.given", {}, news.join("; ")),
        el("p.quiet", {}, citations(rule)),
      );
    });
    const click = (event) => {
      for (const row of rows) row.hidden = false;
      rows[FIRST_STEPS].querySelector("a").focus();
      event.target.parentNode.remove();
    };
    const { signature, outcome } = situation;
    const result = outcomeWords(signature.result, outcome);
    const conclusion = el(
      "li.depth-0.conclusion",
      {},
      el("p", {}, signature.title, result.length <= SHORT_RESULT && [say(": "), el("b", {}, result)]),
      el("p.quiet", {}, citations(signature)),
    );
    const more = rows.length > FIRST_STEPS && el("button", { type: "button", click }, say("Show all steps ({n})", { n: rows.length }));
    return el("section", {}, el("h2", {}, say("How it follows")), el("ol.steps", {}, rows, more && el("li", {}, more), conclusion));
  }

  function whole({ signature, outcome }) {
    const lines = outcome.value && (signature.result.inner ?? signature.result).fields?.length;
    if (outcomeWords(signature.result, outcome).length <= SHORT_RESULT && !(lines > 3)) return null;
    return el("section.whole", {}, el("h2", {}, say("The result in full")), inFull(signature.result, outcome.value));
  }

  return { outcomeWords, ruling, readings, steps, whole };
})();
