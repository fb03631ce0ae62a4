// Wires a rule's page: the address fills the form, the form gives a ruling, and the ruling is the address.
(() => {
  const { el, say, present, link, answer, warnings, program } = aswritten;
  const find = (selector) => document.querySelector(selector);
  const rule = JSON.parse(find(".form-data").textContent);
  const card = find(".ruling");
  const explanation = find(".explanation");
  const notices = find(".link-notices");
  const presets = find(".presets");
  if (!program) {
    find(".try").hidden = true;
    return notices.append(el("p.notice", {}, say("The rule could not be loaded. Check your connection and reload.")));
  }
  const form = new aswritten.Form(rule, find(".fields"), edited);
  /** This is true until the reader has confirmed the facts of a damaged link. */
  let doubted = false;
  let situation;

  function showCard(tone, content) {
    card.dataset.tone = tone;
    card.firstElementChild.replaceChildren(...present([content]));
    find(".share").hidden = tone === "none";
  }

  function toneOf({ status, value }) {
    // Only a boolean has a colour: a number or an enum's member may be good news or bad.
    return status !== "value" ? "neutral" : value === false ? "no" : value === true ? "yes" : "plain";
  }

  function chooseReadings(changes) {
    form.show(new Map([...form.entries, ...changes]));
    edited();
    [...explanation.querySelectorAll(".reading")].find((each) => each.dataset.choice === changes.join())?.focus();
  }

  function decide() {
    situation = new aswritten.Situation(rule, program, form.entries);
    form.report(situation.problems);
    if (situation.problems.size || doubted) {
      const fields = [...situation.problems.keys()].slice(0, 3).map((path) => form.fields.get(path).title);
      const check = fields.length > 0 && el("p.caveats", {}, say("Check: {fields}", { fields: fields.join(", ") }));
      showCard("none", [el("p.result.medium", {}, say("No ruling yet")), check]);
      return explanation.replaceChildren();
    }
    const alternatives = situation.alternatives();
    const { firm, notes } = warnings.of(situation, alternatives, form.fields);
    showCard(firm ? toneOf(situation.outcome) : "open", answer.ruling(situation, notes));
    const sections = [
      answer.whole(situation),
      warnings.amendments(situation),
      answer.readings(situation, alternatives, chooseReadings),
      aswritten.chart(situation, form.fields),
      answer.steps(situation),
    ];
    explanation.replaceChildren(...present(sections));
  }

  function edited() {
    doubted = false;
    if (presets) presets.value = "";
    decide();
    if (!situation.problems.size) notices.replaceChildren();
    // Faulty facts go into the address too, so that it never tells of a ruling that the page does not show.
    aswritten.replaceAddress(`#${link.write(rule, situation.entries)}`);
  }

  function faultWords(fault) {
    if (fault === "link_changed") return say("This rule has changed since the link was made. The ruling below follows today’s rule.");
    if (fault === "link_cut") return say("This link was cut short. Check the facts, or ask for the link again.");
    if (fault === "link_newer") return say("This link comes from a newer version of the site. Reload, or ask for the link again.");
    return say("This link is damaged. Check the facts, or ask for the link again.");
  }

  function open({ entries, fault }) {
    const { entries: used, problems } = new aswritten.Situation(rule, program, entries);
    const strays = used.length < entries.size && !problems.size;
    fault ??= strays ? "link_damaged" : null;
    doubted = Boolean(fault) && fault !== "link_changed";
    const confirm = doubted && !problems.size && [" ", el("button", { type: "button", click: edited }, say("Rule on these facts"))];
    notices.replaceChildren(...present([fault && el("p.notice", {}, faultWords(fault), confirm)]));
    form.show(entries);
    decide();
  }

  const linked = () => link.read(rule, location.hash.slice(1));

  find(".situation").addEventListener("submit", (event) => event.preventDefault());
  presets?.addEventListener("change", () => {
    if (!presets.value) return;
    open(link.read(rule, presets.value));
    aswritten.replaceAddress(`#${presets.value}`);
  });
  find(".share").addEventListener("click", () => {
    const url = aswritten.shareable(`${aswritten.root}ruling.html#${link.write(rule, situation.entries)}`);
    const copy = () => aswritten.copy(url, say("Link copied"));
    if (!navigator.share || !matchMedia("(pointer: coarse)").matches) return copy();
    navigator.share({ title: situation.signature.title, url }).catch((error) => error.name === "AbortError" || copy());
  });
  for (const example of document.querySelectorAll(".example a[href^='#']")) {
    const name = example.closest(".example").querySelector("b").textContent;
    const result = example.textContent.length <= 40 ? ` → ${example.textContent}` : "";
    presets?.append(el("option", { value: example.hash.slice(1) }, name + result));
    example.addEventListener("click", () => scrollTo(0, 0));
  }
  addEventListener("hashchange", () => {
    if (linked() || !location.hash) open(linked() ?? { entries: form.start() });
  });
  open(linked() ?? { entries: form.start() });
})();
