// Explains an answer: the paragraphs that decide, the readings that give different results, and the steps.
aswritten.answer = (() => {
  const { el, say, sentence, facts, link, base } = aswritten;
  const SHORT_RESULT = 90;
  const SHORT_PART = 48;
  const FIRST_STEPS = 8;

  function outcomeWords(shape, outcome) {
    if (!outcome) return say("More facts needed");
    if (outcome.words !== undefined) return outcome.words;
    return outcome.status === "value" ? facts.words(shape, outcome.value) : sentence(say("the rule does not apply"));
  }

  const citations = ({ cites }) =>
    cites.map(([name, address], at) => [at > 0 && ", ", el("a", { href: base + address }, name)]);

  /** Shows the paragraphs that the rule's marks name. Where it has none, all its citations are listed as such. */
  function paragraphs({ rule }, verdict) {
    const cited = (ids) => citations({ cites: ids.map((id) => [rule.paragraphs[id].name, rule.paragraphs[id].address]) });
    const { estimated, others, paragraphs: all } = verdict;
    if (estimated) return el("section.grounds", {}, el("p", {}, say("Rests on"), say(": "), cited([...all, ...others])));
    if (!all.length) return null;
    // The page prints the rule's own paragraphs further down, so the form's data need not repeat them.
    const printed = [...document.querySelectorAll(".background [data-id]")].find(({ dataset }) => dataset.id === all[0]);
    const { text, amended } = rule.paragraphs[all[0]];
    const words = printed ? [...printed.querySelectorAll(":scope > :is(.original, .versions)")].map((each) => each.cloneNode(true)) : text && el("p.words", { lang: text[1], dir: "auto" }, text[0]);
    const restated = (printed ? !printed.querySelector(".original") : text) && el("span.quiet", {}, " ", say("Restated"));
    return el(
      "section.grounds",
      {},
      el("h2", {}, say("Decided by")),
      el("p", {}, cited(all.slice(0, 1)), restated),
      amended && el("p.caution", {}, say("An amendment changes these words:")),
      words,
      all.length > 1 && el("p.quiet", {}, say("Together with"), say(": "), cited(all.slice(1))),
      others.length > 0 && el("p.quiet", {}, say("With the missing facts, perhaps also"), say(": "), cited(others)),
    );
  }

  function readings(situation, { outcome: own, alternatives }, choose) {
    if (!own) return null;
    const { single, joint } = alternatives;
    const { questions } = situation.rule;
    const button = (label, outcome, changes, pressed) =>
      el(
        "button.reading",
        { type: "button", "aria-pressed": `${pressed}`, "data-choice": changes.join(), click: () => choose(changes) },
        el("span", {}, label),
        el("b", {}, sentence(outcomeWords(situation.signature.result, outcome))),
      );
    const parting = questions.map(({ key, label, address, members }, at) => {
      if (single[at].every(({ outcome }) => outcome?.key === own.key)) return null;
      const options = members.map(([name, words], each) =>
        button(sentence(words), single[at][each].outcome, [[key, name]], each === situation.readings[at]),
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

  function steps(situation, { outcome }) {
    // A rule that is asked the same thing again tells the reader nothing new.
    const seen = new Set();
    const distinct = situation.steps().filter(({ key }) => !seen.has(key) && seen.add(key));
    if (!distinct.length) return null;
    const described = (rule, given) =>
      rule.facts.flatMap(({ label, shape }, at) => (given[at] === facts.UNKNOWN ? [] : label + say(": ") + facts.words(shape, given[at], true)));
    const inForm = new Set(described(situation.signature, situation.facts));
    const row = (step) => {
      const { rule } = step;
      const news = described(rule, step.facts).filter((fact) => !inForm.has(fact));
      const title = el("a", { href: addressOf(step, situation) }, rule.title);
      const result = facts.words(rule.result, step.value);
      return el(
        `li.depth-${Math.min(step.depth, 2)}`,
        {},
        el("p", {}, title, say(": "), el(result.length > SHORT_PART ? "small" : "b", {}, result)),
        news.length > 0 && el("p.quiet.given", {}, news.join("; ")),
        el("p.quiet", {}, citations(rule)),
      );
    };
    const click = (event) => {
      const rest = distinct.slice(FIRST_STEPS).map(row);
      event.target.parentNode.replaceWith(...rest);
      rest[0].querySelector("a").focus();
    };
    const { signature } = situation;
    const result = outcomeWords(signature.result, outcome);
    const conclusion = el(
      "li.depth-0.conclusion",
      {},
      el("p", {}, signature.title, result.length > 0 && result.length <= SHORT_RESULT && [say(": "), el("b", {}, result)]),
    );
    const more = distinct.length > FIRST_STEPS && el("button", { type: "button", click }, say("Show all steps ({n})", { n: distinct.length }));
    return el("section", {}, el("h2", {}, say("How it follows")), el("ol.steps", {}, distinct.slice(0, FIRST_STEPS).map(row), more && el("li", {}, more), conclusion));
  }

  return { outcomeWords, paragraphs, readings, steps };
})();
