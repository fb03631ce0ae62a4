// Fills the card that holds the ruling. It leads with what is certain, and then says what is still open.
aswritten.card = (() => {
  const { el, say, sentence, facts, warnings, answer } = aswritten;
  const SHORT_PART = 48;

  const headline = (words) => el(`p.result.${words.length <= 14 ? "short" : words.length <= 48 ? "medium" : "long"}`, {}, words);
  const line = (label, words) => el("span", {}, sentence(label), say(": "), words.length > SHORT_PART ? words : el("b", {}, words), " ");

  /** Returns a line for each known field of a record, or for each item of a list that has a name for its items. */
  function linesOf(shape, value, before) {
    const inner = shape.inner ?? shape;
    const parts = facts.partsOf(inner, value.length).map((part, at) => ({ ...part, at, label: part.label ?? facts.itemName(inner, at) }));
    return parts.flatMap(({ label, shape: part, at, omissible }) => {
      if (omissible && value[at] === null && !before) return [];
      const wordsFor = (whole) => facts.words(part, whole[at], Boolean((part.inner ?? part).fields));
      if (!facts.isKnown(value[at]) || (before && facts.keyOf(before[at]) === facts.keyOf(value[at]))) return [];
      if (Array.isArray(value[at]) && (part.inner ?? part).itemLabel && value[at].length) return linesOf(part, value[at]).map(([item, words]) => [`${label} › ${item}`, words]);
      return [[label, before && facts.isKnown(before[at]) ? `${wordsFor(before)} → ${wordsFor(value)}` : wordsFor(value)]];
    });
  }

  /** Shows a result. Of a record that the rule was given and hands back, it shows what has changed. A step brings its own `showResult`. */
  function result({ signature, facts: given, showResult }, outcome) {
    const { value } = outcome;
    if (showResult) return showResult(value);
    const inner = signature.result.inner ?? signature.result;
    if (!Array.isArray(value) || !value.length || inner.title || !(inner.fields || inner.itemLabel) || (inner.fields?.[0].omissible && value.every((each) => each === null) && !Array.isArray(given[signature.changes]))) return headline(sentence(answer.outcomeWords(signature.result, outcome)));
    const before = Array.isArray(given[signature.changes]) ? given[signature.changes] : null;
    const lines = linesOf(signature.result, value, before).map((each) => line(...each));
    if (lines.length) return el("p.result.long.record", {}, lines, before && facts.isKnown(value) && lines.length < value.length && el("span.quiet", {}, say("The rest is unchanged.")));
    return facts.isKnown(value) ? headline(sentence(say("nothing changes"))) : null;
  }

  function toneOf({ outcome, permitted }) {
    // Only a yes or a no has a colour: a number or an enum's member may be good news or bad.
    const meaning = permitted ?? outcome?.value;
    return outcome?.status === "not_applicable" ? "neutral" : meaning === false ? "no" : meaning === true ? "yes" : "plain";
  }

  /** Returns the lead and the note for a yes or a no that is certain while its reason is not. */
  function permission(situation, { outcome, permitted, missing }, form) {
    if (!outcome) {
      const lead = permitted ? say("Yes, whatever the missing facts are") : say("No, whatever the missing facts are");
      return [headline(lead), el("p.caveats", {}, say("The reason depends on: {facts}.", { facts: warnings.listed(warnings.titlesOf(missing, form)) }))];
    }
    const reason = say("As read here: {result}.", { result: answer.outcomeWords(situation.signature.result, outcome) });
    const lead = sentence(permitted ? say("yes, under every reading") : say("no, under every reading"));
    return [headline(lead), el("p.caveats", {}, say("Only the reason depends on the reading."), " ", reason)];
  }

  function waiting(situation, { status, next, agreed }, form) {
    const lead = status === "needs_facts" ? say("No ruling yet") : sentence(status === "text_silent" ? say("the text does not say") : say("the judge decides"));
    const sure = agreed && result(situation, { status: "value", value: agreed });
    const ask = el("button.next", { type: "button", click: () => form.focus(next.path) }, form.fields.get(next.path).title);
    return [sure ? [el("p.caveats", {}, say("Certain so far")), sure] : el("p.result.medium", {}, lead), status === "needs_facts" && el("p.caveats", {}, say("Find out next"), say(": "), ask)];
  }

  function decided(situation, { outcome, agreed, alternatives }) {
    const sure = alternatives.depends && agreed ? situation.signature.result.fields.filter((_, at) => facts.isKnown(agreed[at])) : [];
    const labels = sure.map(({ label }) => label).join(say("; "));
    return [result(situation, outcome), labels ? el("p.caveats", {}, say("The same under every reading: {fields}.", { fields: labels })) : null];
  }

  /** Returns the card's `tone` and `content`. `assumed` are the facts that only have their defaults, and may matter. */
  return function card(situation, verdict, form, assumed) {
    const { outcome, permitted, alternatives, status } = verdict;
    const leads = permitted !== null && (!outcome || alternatives.depends || !alternatives.explored);
    const { firm, notes } = warnings.of(situation, verdict, form, leads);
    const says = outcome || leads || verdict.agreed;
    const stated = assumed.map(({ path, shape, value }) => facts.stated(form.fields.get(path).title.split(" › ").at(-1), facts.words(shape, value)));
    const content = [
      el("p.title", {}, situation.signature.title),
      leads ? permission(situation, verdict, form) : outcome ? decided(situation, verdict) : waiting(situation, verdict, form),
      says || status !== "needs_facts" ? el("p.caveats.notes", {}, notes.join(" ")) : null,
      says && stated.length > 0 ? el("p.caveats.assumed", {}, say("Assumed: {facts}", { facts: warnings.listed(stated) })) : null,
    ];
    return { tone: !says && status === "needs_facts" ? "waiting" : !firm ? "open" : outcome || leads ? toneOf(verdict) : "waiting", content };
  };
})();
