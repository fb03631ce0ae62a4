// Wires a procedure's page. The log of moves is all that it keeps: in the address, and on the device for the next visit.
(() => {
  const { el, say, present, playLink, slices, Play, PlayView, StepForm, programs } = aswritten;
  const procedure = JSON.parse(document.querySelector(".form-data").textContent);
  const notices = document.querySelector(".link-notices");
  if (!programs) return notices.append(el("p.notice", {}, say("The rule could not be loaded. Check your connection and reload.")));
  const area = document.querySelector(".playing");
  const [standing, next, below] = [el("section.standing.card", { tabindex: -1 }), el("section.next-steps"), el("div.so-far")];
  const [slot, explanation, questions] = [el("div"), el("div.explanation"), el("div.readings.so-far")];
  const [otherwise, count, reasons] = [el("p.caution"), el("span.quiet"), el("ul")];
  const unavailable = el("details.unavailable", {}, el("summary", {}, say("Not available now"), " ", count), reasons);
  const unoffered = el("div.so-far", { hidden: true }, otherwise, unavailable);
  area.replaceChildren(standing, next, slot, unoffered, questions, below);
  /** The readings hold for the whole play, so they have a form of their own, with no facts. */
  const readingsForm = new aswritten.Form({ ...procedure, rules: { [procedure.name]: { facts: [] } } }, questions, () => reread(readingsForm.entries));
  /** All languages share one stored play, and each event has its own. */
  const storageKey = `play ${new URL(aswritten.root, location.href).pathname} ${procedure.name} ${aswritten.event?.id ?? ""}`;

  /** `moves` goes on past the play's turns where the replay has `stopped`. See play-link.js for the `draft` and `later`. */
  let log = { readings: new Map(), moves: [], later: [] };
  /** Each has the log `before` some of its moves were changed, and those moves `after` it. */
  const corrections = [];
  const NOTHING_WAITS = { draft: undefined, later: [] };
  let [play, view, stopped, stepForm, replaying] = [];
  /** This holds the `screen` that will follow if the open form's `attempt` is taken. */
  let ahead = null;

  const fragment = (parts = log) => playLink.write(procedure, { ...parts, readings: play.readings });

  function save() {
    const written = fragment();
    aswritten.replaceAddress(`#${written}`);
    aswritten.remember(storageKey, written);
  }

  /** Plays the log again from its start, and then shows it. */
  async function replay() {
    const fresh = new Play(procedure, programs, log.readings);
    replaying = fresh;
    Object.assign(area, { inert: true, ariaBusy: "true" });
    const fault = await slices(fresh.replay(log.moves), () => replaying === fresh);
    if (replaying !== fresh) return false;
    [play, stopped] = [fresh, fault];
    Object.assign(area, { inert: false, ariaBusy: "false" });
    readingsForm.open(new Map(play.readings));
    view = new PlayView(procedure, play, { correct, folded: prepare, choose: (changes) => reread(new Map([...play.readings, ...changes])) });
    below.replaceChildren(explanation, el("h2", {}, say("So far")), view.log);
    draw();
    return true;
  }

  async function change(changes) {
    log = { ...log, ...changes, fault: null };
    if (await replay()) save();
  }

  async function reread(readings) {
    const { name, value } = document.activeElement;
    const { choice } = document.activeElement.dataset;
    await change({ readings });
    const again = [...area.querySelectorAll("input, .reading")].find((each) => (choice ? each.dataset.choice === choice : each.name === name && each.value === value));
    again?.focus();
  }

  function toTheState() {
    const target = play.last ? standing : stepForm.heading;
    if (document.activeElement !== target) target.focus({ preventScroll: true });
    (stopped ? notices : target).scrollIntoView({ block: "start" });
  }

  function goOn(moves, later, screen) {
    log = { readings: play.readings, moves, later };
    stopped = null;
    // A new address and a new focus each lay out the page, which costs nothing before it has changed.
    save();
    standing.focus({ preventScroll: true });
    draw(screen);
    toTheState();
  }

  /** Replaces the moves, in a way that Undo and the browser's Back button reverse. */
  function amend(moves, waiting) {
    corrections.push({ before: log, after: fragment({ moves }) });
    history.pushState(null, "", location.href);
    return change({ moves, ...waiting }).then(toTheState);
  }

  const waitingAfter = ({ name }) => (name === log.later[0]?.name ? log.later.slice(1) : []);

  function take(move, attempt) {
    const number = play.turns.length;
    const moves = [...log.moves.slice(0, number), move];
    if (number > Play.MOST_STEPS) return aswritten.toast(say("A play can have at most {n} steps.", { n: Play.MOST_STEPS }));
    if (stopped) return amend(move.name === stopped.name ? [...moves, ...log.moves.slice(number + 1)] : moves, NOTHING_WAITS);
    if (!play.take(move, attempt)) goOn(moves, waitingAfter(move), ahead?.attempt === attempt ? ahead.screen : undefined);
  }

  /** Makes the next screen while the player reads what the step would do. A quicker tap makes the parts that are left. */
  function prepare() {
    ahead = null;
    if (!stepForm?.isReady || stepForm.isCorrection || stopped) return;
    const { attempt, step } = stepForm;
    const screen = screenFor(waitingAfter(step)[0]);
    ahead = { attempt, screen };
    function* parts() {
      for (const part of Object.values(screen)) yield play.supposing(attempt, part);
    }
    // The answer to the last tap is painted first.
    requestAnimationFrame(() => slices(parts(), () => ahead?.screen === screen));
  }

  /** The steps that are undone wait with their facts, so that a slip is quickly mended, and an undo quickly undone. */
  function undo() {
    if (corrections.length && corrections.at(-1).after === fragment({ moves: log.moves })) {
      return change({ draft: undefined, ...corrections.pop().before, readings: play.readings }).then(toTheState);
    }
    play.turns.pop();
    goOn(log.moves.slice(0, play.turns.length), [...log.moves.slice(play.turns.length), ...log.later]);
  }

  async function startAnew() {
    // The browser's Back button then returns to the old play.
    history.pushState(null, "", location.href);
    await change({ moves: [], ...NOTHING_WAITS });
    toTheState();
  }

  function share() {
    aswritten.share(procedure.title, `${aswritten.root}ruling.html#${fragment({ moves: log.moves })}`);
  }

  function edited() {
    if (!stepForm.isCorrection) log.draft = stepForm.move;
    save();
    prepare();
  }

  function formFor(step, number, entries, actions) {
    const form = new StepForm(view, step, number, { edited, ...actions });
    form.open(entries);
    return form;
  }

  /** Shows this form, or none. */
  function showForm(form) {
    stepForm = form;
    slot.replaceChildren(...present([form?.element]));
    for (const button of next.querySelectorAll(".choice")) button.ariaPressed = `${!form?.isCorrection && button.name === form?.step.name}`;
    prepare();
  }

  /** Opens a step of the log, to change its facts or to supply one that was left open. */
  function correct(number, path) {
    const { name, entries } = log.moves[number];
    const apply = (move) => amend(log.moves.map((each, at) => (at === number ? move : each)));
    const cancel = () => {
      draw();
      toTheState();
    };
    showForm(formFor([play.start, ...play.steps].find((step) => step.name === name), number, entries, { take: apply, cancel }));
    if (stepForm.form.fields.has(path)) stepForm.form.focus(path);
    else stepForm.heading.focus();
  }

  const nextForm = (step, draft) => formFor(step, play.turns.length, draft?.name === step.name ? draft.entries : undefined, { take });

  function pick(step) {
    const waiting = stopped ? log.moves[play.turns.length] : log.later[0];
    showForm(nextForm(step, waiting));
    log.draft = stepForm.move;
    save();
    stepForm.heading.focus({ preventScroll: true });
    stepForm.element.scrollIntoView({ block: "nearest" });
  }

  function showUnavailable(choices) {
    const reason = ({ step, another }) => {
      const attempt = play.attempt(step, new aswritten.Form(step.form).empty());
      return el("li", {}, el("b", {}, step.signature.title), el("p", {}, view.whyNot(attempt)), another && el("p.caution", {}, say("Another reading may allow it.")));
    };
    // The reasons take a full pass over each step's terms, so they wait until they are wanted.
    unavailable.ontoggle = () => reasons.replaceChildren(...(unavailable.open ? choices.map(reason) : []));
    unavailable.open = choices.length === play.steps.length;
    unavailable.ontoggle();
    count.textContent = choices.length;
    const others = choices.filter(({ another }) => another).map(({ step }) => step.signature.title);
    otherwise.hidden = !others.length;
    otherwise.textContent = others.length ? say("Another reading may allow: {steps}.", { steps: others.join(say("; ")) }) : "";
    unoffered.hidden = !choices.length;
  }

  function faultWords() {
    if (log.fault === "link_changed") return say("This procedure has changed since the link was made. The play follows today’s rules.");
    if (log.fault === "link_long") return say("A play can have at most {n} steps.", { n: Play.MOST_STEPS });
    return log.fault && aswritten.warnings.ofLink(log.fault);
  }

  function whereItStopped() {
    const { number, step, name, fault, attempt } = stopped;
    const title = step?.signature.title ?? name.slice(0, 40);
    const causes = {
      unknown: () => say("The procedure has no such step."),
      over: () => say("The play was already over."),
      facts: () => say("A fact of that step is missing or not allowed."),
      unavailable: () => view.whyNot(attempt),
    };
    const where = number ? say("The play stops before step {n}, “{step}”. The earlier steps stand.", { n: number, step: title }) : say("The play could not start.");
    const kept = log.moves.length - number - 1;
    const canBeMended = () => !play.last || play.choices().some((each) => each.step === step && each.available);
    const advice = () => (canBeMended() ? say("Take it with other facts, and the later steps ({n}) follow. Any other step drops them.", { n: kept }) : say("Taking another step drops the later steps ({n}).", { n: kept }));
    const rest = kept > 0 && ["facts", "unavailable"].includes(fault) && [" ", advice()];
    return el("p.notice.stopped", {}, where, " ", causes[fault](), rest);
  }

  function once(make) {
    let made;
    return () => {
      made ??= { value: make() };
      return made.value;
    };
  }

  /** Returns the costly parts of what `draw` shows. Each is made at its first call, and leaves the page as it is. */
  function screenFor(draft) {
    const choices = once(() => (play.last ? play.choices() : []));
    const available = once(() => choices().flatMap((each) => (each.available ? each.step : [])));
    const form = once(() => {
      const steps = play.last ? available() : [play.start];
      const step = steps.length === 1 ? steps[0] : steps.find(({ name }) => name === draft?.name);
      return step && nextForm(step, draft);
    });
    return { choices, available, form, standing: once(() => view.standing()), entry: () => view.entryOf(play.turns.length - 1) };
  }

  function draw(screen = screenFor(stopped ? log.moves[play.turns.length] : (log.draft ?? log.later[0]))) {
    const { last } = play;
    const fault = faultWords();
    notices.replaceChildren(...present([fault ? el("p.notice", {}, fault) : null, stopped && whereItStopped()]));
    standing.hidden = below.hidden = !last;
    for (const each of [standing, next, slot]) each.replaceChildren();
    view.updateLog();
    showUnavailable(last?.state.over === true ? [] : screen.choices().filter((each) => !each.available));
    for (const phase of document.querySelectorAll("[data-phase]")) phase.classList.toggle("current", phase.dataset.phase === `${last?.state.value[procedure.phase] ?? last?.state.value}`);
    if (!last) return showForm(screen.form());

    const { tone, content, open } = screen.standing();
    const tool = (name, words, click) => el(`button.${name}`, { type: "button", click }, words);
    const tools = el("p.play-tools", {}, tool("undo", say("Undo"), undo), tool("share-play", say("Share"), share), tool("anew", say("New play"), startAnew));
    standing.dataset.tone = tone;
    standing.replaceChildren(...present([content, tools]));
    const available = screen.available();
    const buttons = available.map((step) => el("button.choice", { type: "button", name: step.name, "aria-pressed": "false", click: () => pick(step) }, step.signature.title));
    const heading = last.state.over !== true && el("h2", {}, available.length ? say("Next step") : say("No step is available"));
    const rest = () => amend([...log.moves, ...log.later], NOTHING_WAITS);
    if (!stopped && log.later.length > 1) next.append(tool("remaining", say("Take all waiting steps ({n})", { n: log.later.length }), rest));
    // The form of the only step needs no button.
    if (available.length !== 1) next.append(...present([heading, available.length > 1 && view.whyThese(), el("div.choices", {}, buttons)]));
    explanation.replaceChildren(...present(open));
    showForm(screen.form());
  }

  /** Opens the play in the address, or else the one that was last played on this device. */
  function open() {
    const linked = playLink.read(procedure, location.hash.slice(1));
    if (!linked && play) return;
    corrections.length = 0;
    log = linked ?? playLink.read(procedure, aswritten.recall(storageKey) ?? "") ?? log;
    replay().then((done) => done && !linked && log.moves.length && aswritten.replaceAddress(`#${aswritten.recall(storageKey)}`));
  }

  for (const example of document.querySelectorAll(".worked-plays a[href^='#']")) example.addEventListener("click", () => scrollTo(0, 0));
  addEventListener("hashchange", open);
  open();
})();
