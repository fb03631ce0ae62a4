// Asks for one step's facts in a rule's form, and shows in a rule's card what taking the step would do.
aswritten.StepForm = (() => {
  const { el, say, sentence, present, rows, answer, warnings, grounds, Play } = aswritten;

  return class StepForm {
    /** `take(move, attempt)` is called to take the step, and `edited()` after each change. `cancel` is given for a step of the log. */
    constructor(view, step, number, { take, edited, cancel }) {
      Object.assign(this, { view, step, number, edited, isCorrection: Boolean(cancel) });
      const fields = el("div.fields");
      const heading = cancel ? say("Change: {step}", { step: step.signature.title }) : step.signature.title;
      this.button = el("button.take", { type: "button", click: () => take(this.move, this.attempt) });
      this.label = cancel ? say("Apply the change") : number ? say("Take this step") : say("Start");
      this.card = el("div.ruling", {}, el("div", { role: "status", "aria-atomic": "true" }));
      this.explanation = el("div.explanation");
      this.heading = el("h2", { tabindex: -1 }, heading);
      const head = el("div.situation-head", {}, this.heading, cancel && el("button", { type: "button", click: cancel }, say("Cancel")));
      const situation = el("form.situation.card", { novalidate: true, submit: (event) => event.preventDefault() }, head, fields);
      this.element = el("div.try", {}, situation, el("div.answer", {}, this.card, this.button, this.explanation));
      this.form = new aswritten.Form(step.form, fields, () => this.changed());
    }

    get move() {
      return { name: this.step.name, entries: this.attempt.entries };
    }

    tried(entries) {
      return this.view.play.attempt(this.step, entries, this.number);
    }

    /** Shows these facts, faulty or not, or else an empty form. */
    open(entries) {
      let empty = this.form.empty();
      let blank = this.tried(empty);
      // What cannot matter in this state is left out. What only the other entries make idle is dimmed, so that nothing jumps.
      this.needless = blank.unread().map(({ path }) => path);
      const lists = blank.situation.gaps.filter((gap) => !Play.isOfState(gap) && gap.shape.item && gap.shape.shortest > 0 && !this.needless.includes(gap.path));
      if (!entries && lists.length) {
        empty = lists.map((list) => ({ ...list, length: list.shape.shortest })).reduce(aswritten.Form.resized, empty);
        blank = this.tried(empty);
      }
      this.form.open(entries ? this.fitted(new Map(entries)) : this.fitted(empty, blank));
      this.decide();
    }

    changed() {
      const entries = this.fitted(this.form.entries);
      if (entries !== this.form.entries) this.redraw(entries);
      this.decide();
      this.edited();
    }

    /** Makes these entries the attempt. Each list gets the one length that the step allows, so that nobody counts out dice. */
    fitted(entries, attempt = this.tried(entries)) {
      this.counted = attempt.situation.problems.size ? [] : attempt.countedLists();
      const resized = this.counted.filter(({ fits }) => !fits).reduce(aswritten.Form.resized, entries);
      this.attempt = resized === entries ? attempt : this.tried(resized);
      return resized;
    }

    redraw(entries) {
      const { name, value, type } = document.activeElement;
      this.form.show(entries);
      const focused = [...this.element.querySelectorAll("input, select")].find((each) => each.name === name && (type !== "radio" || each.value === value));
      focused?.focus();
      if (type === "text") focused?.setSelectionRange(value.length, value.length);
    }

    hideNeedless() {
      const isNeedless = (path) => this.needless.some((outer) => rows.isWithin(path, outer)) && !this.form.touched.has(path) && !this.attempt.situation.problems.has(path);
      const above = (path) => path.slice(0, Math.max(0, path.lastIndexOf(".")));
      const [groups, needed] = [new Set(), new Set()];
      for (const path of this.form.fields.keys()) for (let outer = above(path); outer && !groups.has(outer); outer = above(outer)) groups.add(outer);
      for (const path of this.form.fields.keys()) {
        if (!groups.has(path) && !isNeedless(path)) for (let outer = path; outer && !needed.has(outer); outer = above(outer)) needed.add(outer);
      }
      this.form.fields.forEach(({ element }, path) => {
        element.hidden = !needed.has(path);
        element.classList.toggle("fitted", this.counted.some((list) => list.path === path));
      });
    }

    /** Shows the state's changes in the place of a rule's result. */
    result() {
      const { before, state } = this.attempt;
      if (!before) return null;
      const changes = rows.changed(this.view.rowsOf(before.state), this.view.rowsOf(state));
      return changes.length ? el("p.result.long.record", {}, rows.lines(changes)) : null;
    }

    show(tone, content, label) {
      this.card.dataset.tone = tone;
      this.card.firstElementChild.replaceChildren(...present([content]));
      Object.assign(this.button, { hidden: !label, textContent: label });
      this.button.classList.toggle("leaves-open", label !== this.label);
      this.hideNeedless();
    }

    decide() {
      const { form, view, attempt } = this;
      const { situation } = attempt;
      const { problems } = situation;
      /** This is true while the step is available and asks for no more facts. */
      this.isReady = false;
      if (problems.size) {
        form.report({ problems });
        this.explanation.replaceChildren();
        const fields = [...problems.keys()].slice(0, 3).map((path) => form.fields.get(path).title);
        return this.show("none", el("p.caveats", {}, say("Check: {fields}", { fields: fields.join(", ") })));
      }
      const verdict = attempt.verdict();
      const defaults = situation.leaves.filter(({ path }) => form.isAssumed(path));
      const assumed = grounds.relied(situation, defaults);
      const idle = [...attempt.idle(), ...defaults.filter((each) => !assumed.includes(each))];
      form.report({ problems, idle: idle.map(({ path }) => path), next: verdict.next?.path });
      if (verdict.outcome?.status === "not_applicable") {
        this.explanation.replaceChildren();
        const other = verdict.alternatives.depends && el("p.caveats", {}, say("Another reading changes this."));
        return this.show("neutral", [el("p.result.medium", {}, say("Not available")), el("p.caveats", {}, view.whyNot(attempt)), other]);
      }
      const unchanged = () => el("p.result.medium", {}, attempt.before ? sentence(say("nothing changes")) : say("Ready to start"));
      // Half-known changes would only make the card jump while the form is filled in.
      const isFilledIn = verdict.missing.every(Play.isOfState);
      this.isReady = isFilledIn;
      situation.showResult = () => (isFilledIn ? (this.result() ?? (verdict.outcome ? unchanged() : null)) : null);
      const { tone, content } = aswritten.card(situation, verdict, view.fieldsFor(attempt, form), assumed);
      const sections = [warnings.presumptions(situation, verdict), warnings.amendments(situation), answer.paragraphs(situation, verdict), isFilledIn && answer.steps(situation, { outcome: { words: "" } })];
      this.explanation.replaceChildren(...present(sections));
      this.show(tone, content, verdict.outcome ? this.label : say("Leave this open and go on"));
    }
  };
})();
