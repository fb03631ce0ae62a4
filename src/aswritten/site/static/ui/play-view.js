// Shows a play: where it stands, what is still open, why a step is not available, and the log.
aswritten.PlayView = (() => {
  const { el, say, sentence, facts, ranges, rows, answer, warnings, states, Play, base } = aswritten;
  const MOST_LOGGED = 30;
  const MOST_DIFFERENCES = 4;
  /** This many rows leave room for the next step on a small phone. */
  const [FEWEST_ROWS, MOST_ROWS] = [6, 8];
  const LEADING_ROWS = 2;
  /** The rank of a row that neither leads nor has changed. */
  const OTHER = 5;
  const MOST_NAMED = 3;

  /** Words the result of a rule that a step asked and that does not permit it, or is null. */
  function refusal({ rule, program, partial }) {
    const [position] = program.refusals.findLast(([, term]) => partial.values[term] === true) ?? [];
    if (position === undefined) return null;
    const { title, result } = rule.rules[program.calls[position].rule];
    const shape = rule.callResults[position] ?? result;
    const read = (at) => (ranges.isOpen(partial.values[at]) ? facts.UNKNOWN : partial.values[at]);
    const value = facts.decode(shape, program.calls[position].result, read);
    return facts.isKnown(value) ? `${title}${title.endsWith("?") ? " " : say(": ")}${sentence(facts.words(shape, value))}.` : null;
  }

  return class PlayView {
    /** `correct(number, path)` opens an earlier step's form, `choose(changes)` picks other readings, and `folded()` follows a change of `isUnfolded`. */
    constructor(procedure, play, { correct, choose, folded }) {
      Object.assign(this, { procedure, play, correct, choose, folded, rows: new WeakMap(), entries: new WeakMap(), log: el("ol.log", { reversed: true }) });
    }

    rowsOf(state) {
      if (!this.rows.has(state)) this.rows.set(state, rows.ofState(this.procedure.state, state.value));
      return this.rows.get(state);
    }

    changesIn(number) {
      const { turns } = this.play;
      return number ? rows.changed(this.rowsOf(turns[number - 1].state), this.rowsOf(turns[number].state)) : [];
    }

    factAt({ number, path }) {
      const { step, facts: given } = this.play.turns[number];
      return rows.titleAt(rows.ofFacts(step.form.rules[step.form.name].facts, given), path);
    }

    /** Names a fact of an earlier step, as in "2. Jump › Roll". */
    titleOf(source) {
      return `${source.number ? `${source.number}. ` : ""}${this.play.turns[source.number].step.signature.title} › ${this.factAt(source)}`;
    }

    /** Stands in for the form, so that a card can name and lead to the facts that reach a step through the state. */
    fieldsFor(attempt, form) {
      const sourceOf = (path) => attempt.sourcesOf(attempt.situation.gaps.filter((gap) => gap.path === path))[0];
      const ofState = (path) => (sourceOf(path) ? this.titleOf(sourceOf(path)) : rows.titleAt(this.rowsOf(attempt.before.state), path));
      const get = (path) => (Play.isOfState({ path }) ? { title: ofState(path) } : form.fields.get(path));
      const focus = (path) => (Play.isOfState({ path }) ? sourceOf(path) && this.correct(sourceOf(path).number, sourceOf(path).path) : form.focus(path));
      return { fields: { get }, focus };
    }

    cited({ paragraphs, others = [], estimated }) {
      const named = (estimated ? [...paragraphs, ...others] : paragraphs).map((id) => this.procedure.paragraphs[id]);
      return named.map(({ name, address }, at) => [at > 0 && ", ", el("a", { href: base + address }, name)]);
    }

    /** Words each other reading's outcome by the rows in which the outcomes differ. */
    worded({ alternatives }, own) {
      const outcomes = [...alternatives.single.flat(), alternatives.joint].filter(Boolean).map(({ outcome }) => outcome);
      const mine = this.rowsOf(own);
      const differing = outcomes.filter(({ value }) => value !== undefined).flatMap((each) => [...rows.changed(mine, this.rowsOf(each)), ...rows.changed(this.rowsOf(each), mine)]);
      const paths = new Set(differing.map(({ path }) => path));
      for (const outcome of outcomes) {
        if (outcome.key === states.NONE.key) outcome.words = say("one of the steps is not available");
        else {
          const stated = this.rowsOf(outcome).filter(({ path }) => paths.has(path)).map((row) => rows.titleOf(row) + say(": ") + row.words);
          const ending = outcome.over === own.over ? [] : [outcome.over === true ? say("the play is over") : say("the play goes on")];
          const parts = [...ending, ...stated.slice(0, MOST_DIFFERENCES), ...(stated.length > MOST_DIFFERENCES ? ["…"] : [])];
          outcome.words = parts.join(say("; ")) || (outcome.key === own.key ? say("as shown") : say("More facts needed"));
        }
      }
      return alternatives;
    }

    /** Returns the last step as a situation and a verdict that hold all that the play has left open. */
    carried() {
      const { last, lastSituation: situation } = this.play;
      // The same fact of many steps is named once.
      const unstated = [...new Map(last.unstated.map((source) => [this.factAt(source), source]))].map(([path, { mark }]) => ({ path, mark }));
      const verdict = { ...last, outcome: { status: "value", ...last.state }, missing: [], provided: [], unstated, alternatives: this.worded(last, last.state) };
      return { situation, verdict, form: { fields: { get: (title) => ({ title }) } } };
    }

    /** Shows the rows of the state that matter most, or all of them on request. */
    state() {
      const { last, turns } = this.play;
      const changes = new Map(this.changesIn(turns.length - 1).map((row) => [row.path, row]));
      const all = this.rowsOf(last.state).filter((row) => !row.isEmpty);
      const moving = all.filter((row) => !this.procedure.fixed.some((path) => rows.isWithin(row.path, `${Play.STATE}.${path}`)));
      const placeInField = (row) => moving.filter(({ titles }) => titles[0] === row.titles[0]).indexOf(row);
      const isFresh = (row) => changes.has(row.path) && (changes.get(row.path).was !== undefined || !row.isNought);
      // Authors put first what matters most: in the state, and in each of its records. A nought gives way to news.
      const rankOf = (row) => {
        if (row.titles.length === 1) return 0;
        const [leads, hasChanged] = [placeInField(row) < LEADING_ROWS, changes.get(row.path)?.was !== undefined];
        return leads || hasChanged ? (row.isNought ? 3 : 1) + (leads || row.titles.length === 2 ? 0 : 1) : OTHER;
      };
      const most = Math.min(MOST_ROWS, Math.max(FEWEST_ROWS, moving.filter((row) => rankOf(row) < OTHER).length));
      const brief = rows.foremost(moving.length ? moving : all, most, rankOf);
      const listOf = () => el(this.isUnfolded ? "div" : "div.brief-state", {}, this.isUnfolded ? rows.list(all, isFresh) : rows.list(brief, isFresh, 1));
      const list = el("div", {}, listOf());
      const click = () => {
        this.isUnfolded = !this.isUnfolded;
        list.replaceChildren(listOf());
        fold.ariaExpanded = `${this.isUnfolded}`;
        this.folded();
      };
      const fold = el("button.whole-state", { type: "button", "aria-expanded": `${Boolean(this.isUnfolded)}`, click }, say("The whole state"));
      return [brief.length < all.length && fold, list];
    }

    /** Leads to these facts of earlier steps. */
    toFill(lead, sources) {
      const fill = (source) => el("button.next", { type: "button", click: () => this.correct(source.number, source.path) }, this.titleOf(source));
      const named = sources.slice(0, MOST_NAMED).map((each, at) => [at > 0 && say("; "), fill(each)]);
      return sources.length > 0 && el("p.caveats", {}, lead, " ", named, sources.length > MOST_NAMED && " …");
    }

    /** Names the missing facts that decide the phase, where the steps of several phases are on offer. */
    whyThese() {
      const { last } = this.play;
      const slot = states.layoutOf(last.step).tree[this.procedure.phase];
      return this.toFill(say("Which step comes next depends on:"), last.sources[slot] ?? []);
    }

    /** Returns the card with the state, and the sections that explain what is open in it. */
    standing() {
      const { last } = this.play;
      const { situation, verdict, form } = this.carried();
      const { firm, notes } = warnings.of(situation, verdict, form, false);
      const shownOpen = last.sources.flatMap((sources, at) => (this.procedure.fixedSlots.includes(at) ? [] : sources));
      const content = [
        el("h2", {}, last.state.over === true ? sentence(say("the play is over")) : say("Where it stands")),
        this.state(),
        el("p.quiet.after", {}, say("After: {step}", { step: last.step.signature.title }), " · ", this.cited(last.estimated ? last : { paragraphs: last.paragraphs.slice(0, 1) })),
        notes.length > 0 && el("p.caveats.notes", {}, notes.join(" ")),
        this.toFill(say("Whether the steps so far were allowed depends on:"), last.provided),
        this.toFill(say("Whether the play is over depends on:"), last.ending),
        this.toFill(say("Still open:"), [...new Set(shownOpen)]),
      ];
      const open = [answer.readings(situation, verdict, this.choose), warnings.presumptions(situation, verdict), warnings.amendments(situation)];
      return { tone: firm && !last.provided.length ? "plain" : "open", content, open };
    }

    /** Says why a step is not available, with the paragraphs that say so. */
    whyNot(attempt) {
      const { situation } = attempt;
      const condition = warnings.requirement(situation);
      const { program, partial } = situation;
      const unmet = program.unmet.find((term) => partial.values[term] === true);
      const read = attempt.before && unmet !== undefined ? aswritten.grounds.obstacles(situation, unmet) : [];
      const held = (attempt.before ? this.rowsOf(attempt.before.state) : []).filter(({ path, isEmpty }) => !isEmpty && read.includes(path));
      const now = held.length > 0 && say("Here: {facts}.", { facts: warnings.listed(held.map((row) => sentence(row.titles.at(-1)) + say(": ") + row.words)) });
      const words = [condition && say("Available only where: {condition}.", { condition }), now, refusal(situation)].filter(Boolean).join(" ");
      const cited = this.cited(aswritten.grounds.of(situation, { outcome: { status: "not_applicable" } }));
      return [words || say("Not available in this state."), " ", el("span.quiet", {}, cited)];
    }

    entry(turn, number) {
      const given = rows.ofFacts(turn.step.form.rules[turn.step.form.name].facts, turn.facts).filter((row) => row.words !== facts.UNKNOWN);
      const { title } = turn.step.signature;
      const change = el("button.link", { type: "button", "aria-label": say("Change") + say(": ") + title, click: () => this.correct(number) }, say("Change"));
      const lines = [
        el("p", {}, number > 0 && `${number}. `, el("b", {}, title), " ", turn.entries.length > 0 && change),
        given.length > 0 && el("p.quiet.given", {}, given.map((row) => rows.titleOf(row) + say(": ") + row.words).join(say("; "))),
        el("p.record", {}, rows.lines(this.changesIn(number))),
        el("p.quiet", {}, say("Rests on"), say(": "), this.cited(turn)),
      ];
      return el("li", { value: number }, el("div", {}, lines));
    }

    entryOf(number) {
      const turn = this.play.turns[number];
      if (!this.entries.has(turn)) this.entries.set(turn, this.entry(turn, number));
      return this.entries.get(turn);
    }

    /** Brings the `log` up to date, newest first. An entry that stays is not moved, which would lay it out again. */
    updateLog(most = MOST_LOGGED) {
      const numbers = [...this.play.turns.keys()].reverse();
      const click = () => this.updateLog(Infinity);
      const more = numbers.length > most && el("li.more", {}, el("button", { type: "button", click }, say("Show all steps ({n})", { n: numbers.length - 1 })));
      const wanted = new Set(aswritten.present([numbers.slice(0, most).map((number) => this.entryOf(number)), more]));
      for (const each of [...this.log.children]) if (!wanted.has(each)) each.remove();
      let place = this.log.firstChild;
      for (const each of wanted) {
        if (each === place) place = place.nextSibling;
        else this.log.insertBefore(each, place);
      }
    }
  };
})();
