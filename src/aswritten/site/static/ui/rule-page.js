// Wires a rule's page: the address fills the form, the form gives a ruling, and the ruling is the address.
(() => {
  const { el, say, present, link, answer, warnings, grounds, program } = aswritten;
  const find = (selector) => document.querySelector(selector);
  const rule = JSON.parse(find(".form-data").textContent);
  const card = find(".ruling");
  const explanation = find(".explanation");
  const notices = find(".link-notices");
  const presets = find(".presets");
  const notLoaded = say("The rule could not be loaded. Check your connection and reload.");
  if (!program) {
    find(".try").hidden = true;
    return notices.append(el("p.notice", {}, notLoaded));
  }
  if (program.hasDice) aswritten.load(`${aswritten.root}assets/odds.js`);
  const form = new aswritten.Form(rule, find(".fields"), edited);
  /** This is true until the reader has confirmed the facts of a damaged link. */
  let doubted = false;
  /** This names the worked example that the form shows, until the reader changes it. */
  let example = null;
  let situation;
  const keepInView = aswritten.dock(card, find(".to-ruling"));
  const examples = new Map();

  function showCard(tone, content) {
    card.dataset.tone = tone;
    card.firstElementChild.replaceChildren(...present([content]));
    find(".share").hidden = tone === "none";
    keepInView();
  }

  /** An empty form offers an example, and any other offers to be cleared. */
  function offer(action) {
    const buttons = [...document.querySelectorAll(".situation-actions button")];
    const hadFocus = buttons.includes(document.activeElement);
    for (const button of buttons) button.hidden = button.className !== action;
    if (hadFocus) buttons.find(({ hidden }) => !hidden)?.focus();
  }

  function chooseReadings(changes) {
    form.show(new Map([...form.entries, ...changes]));
    edited();
    [...explanation.querySelectorAll(".reading")].find((each) => each.dataset.choice === changes.join())?.focus();
  }

  function applyWay(entries, paths) {
    for (const path of paths) form.touched.add(path);
    form.show(entries);
    edited();
    Object.assign(card, { tabIndex: -1 }).focus();
  }

  /** The code for odds and for remedies is loaded only where it is needed, and the ruling does not wait for it. */
  function later(name, script, failure, ...given) {
    if (aswritten[name]) return aswritten[name](...given);
    const place = el("p.notice", { hidden: true }, failure);
    aswritten.load(aswritten.root + script).then(
      () => place.isConnected && place.replaceWith(...present([aswritten[name](...given)])),
      () => Object.assign(place, { hidden: false }),
    );
    return place;
  }

  function decide() {
    const { problems } = situation;
    if (problems.size || doubted) {
      form.report({ problems });
      const fields = [...problems.keys()].slice(0, 3).map((path) => form.fields.get(path).title);
      const check = fields.length > 0 && el("p.caveats", {}, say("Check: {fields}", { fields: fields.join(", ") }));
      showCard("none", [el("p.result.medium", {}, say("No ruling yet")), check]);
      return explanation.replaceChildren();
    }
    const verdict = aswritten.assess(situation);
    const defaults = situation.walk(aswritten.facts.isLeaf).filter(({ path }) => form.isAssumed(path));
    const assumed = grounds.relied(situation, defaults);
    // A fact that decides which dice are rolled matters to the odds.
    const deciding = Object.values(program.decided ?? {}).flatMap(({ terms }) => situation.blank.behind(terms));
    const idle = [...verdict.idle, ...defaults.filter((each) => !assumed.includes(each))].filter(({ slots }) => !slots.some((slot) => deciding.includes(slot)));
    form.report({ problems, idle: idle.map(({ path }) => path), next: verdict.next?.path });
    const { tone, content } = aswritten.card(situation, verdict, form, assumed);
    const sections = [
      warnings.presumptions(situation, verdict),
      warnings.amendments(situation),
      answer.paragraphs(situation, verdict),
      verdict.refused && later("remedies", "assets/remedies.js", notLoaded, situation, form, applyWay),
      answer.readings(situation, verdict, chooseReadings),
      program.hasDice && later("chart", "assets/odds.js", say("The odds could not be loaded. Check your connection and reload."), situation, verdict, form),
      answer.steps(situation, verdict),
    ];
    explanation.replaceChildren(...present(sections));
    showCard(tone, [example && el("p.caveats.example-name", {}, el("span.badge", {}, say("Worked example")), " ", example), content]);
  }

  function edited() {
    situation = new aswritten.Situation(rule, program, form.entries);
    doubted = false;
    example = null;
    if (presets) presets.value = "";
    offer("clear");
    if (!situation.problems.size) notices.replaceChildren();
    decide();
    // Faulty facts go into the address too, so that it never tells of a ruling that the page does not show.
    // It comes last, since it lays out the page.
    aswritten.replaceAddress(`#${link.write(rule, situation.entries)}`);
  }

  function faultWords(fault) {
    if (fault === "link_changed") return say("This rule has changed since the link was made. The ruling below follows today’s rule.");
    return warnings.ofLink(fault);
  }

  /** Shows a link's fragment, or else an empty form. */
  function open(fragment) {
    const linked = link.read(rule, fragment);
    let { entries, fault } = linked ?? { entries: form.empty() };
    example = examples.get(fragment) ?? null;
    if (presets) presets.value = example ? fragment : "";
    offer(linked ? "clear" : "first-example");
    situation = new aswritten.Situation(rule, program, entries);
    const { entries: used, problems } = situation;
    const strays = used.length < entries.size && !problems.size;
    fault ??= strays ? "link_damaged" : null;
    doubted = Boolean(fault) && fault !== "link_changed";
    const confirm = doubted && !problems.size && [" ", el("button", { type: "button", click: edited }, say("Rule on these facts"))];
    notices.replaceChildren(...present([fault && el("p.notice", {}, faultWords(fault), confirm)]));
    form.open(entries);
    // An example states all its facts, though some may equal their defaults.
    if (example) form.touched = new Set(entries.keys());
    decide();
  }

  function visit(fragment) {
    aswritten.replaceAddress(fragment ? `#${fragment}` : location.pathname + location.search);
    open(fragment);
  }

  find(".situation").addEventListener("submit", (event) => event.preventDefault());
  presets?.addEventListener("change", () => visit(presets.value));
  find(".clear").addEventListener("click", () => visit(""));
  find(".first-example")?.addEventListener("click", () => visit([...examples.keys()][0]));
  find(".share").addEventListener("click", () => aswritten.share(situation.signature.title, `${aswritten.root}ruling.html#${link.write(rule, situation.entries)}`));
  for (const anchor of document.querySelectorAll(".example a[href^='#']")) {
    const name = anchor.closest(".example").querySelector("b").textContent;
    const result = anchor.textContent.length <= 40 ? ` → ${anchor.textContent}` : "";
    if (!examples.has(anchor.hash.slice(1))) examples.set(anchor.hash.slice(1), name);
    presets?.append(el("option", { value: anchor.hash.slice(1) }, name + result));
    anchor.addEventListener("click", () => scrollTo(0, 0));
  }
  addEventListener("hashchange", () => {
    if (link.read(rule, location.hash.slice(1)) || !location.hash) open(location.hash.slice(1));
  });
  open(location.hash.slice(1));
})();
