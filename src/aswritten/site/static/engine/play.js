// Plays a procedure as `aswritten play` does, without a solver. Where it cannot tell, it says less.
// Each step is asked like a rule whose first fact is the state.
aswritten.Play = (() => {
  const { facts, ranges, states, grounds, assess, Situation, Cases, Branches } = aswritten;
  const { UNKNOWN } = facts;
  const { NONE } = states;
  /** No fact has a hyphen in its name, and no rule a colon. */
  const [STATE, STEP] = ["the-state", ":step"];
  const unique = (all) => [...new Set(all)];
  const described = new WeakMap();

  /** Returns the start and each step, with the `rule` that a situation needs and the `form` for its own facts. */
  function stepsOf(procedure, programs) {
    const stepOf = ({ name, signature, ...own }) => {
      const program = programs[name];
      const withFacts = (all) => {
        const whole = { ...signature, facts: all, result: procedure.state };
        return { ...procedure, ...own, name: STEP, rules: { ...procedure.rules, [STEP]: whole } };
      };
      const rule = withFacts([...(program.isStart ? [] : [{ name: STATE, label: "", shape: procedure.state }]), ...signature.facts]);
      return { name, program, rule, signature: rule.rules[STEP], form: { ...withFacts(signature.facts), questions: [] } };
    };
    if (!described.has(procedure)) described.set(procedure, procedure.steps.map(stepOf));
    return described.get(procedure);
  }

  /** Returns the terms that decide whether a step is available. */
  function conditionsOf(step) {
    step.conditions ??= Situation.blankOf(step.rule, step.program).behind([step.program.applies]);
    return step.conditions;
  }

  /** Tells whether the phase alone rules a step out. It mostly does, which spares a look at the rest of the state. */
  function isOutOfPhase(step, state) {
    const { tree, before } = states.layoutOf(step);
    const at = tree[step.rule.phase];
    if (state.slots[at] == null || ranges.isOpen(state.slots[at])) return false;
    step.byPhase ??= {};
    step.byPhase[state.slots[at]] ??= Situation.blankOf(step.rule, step.program).with([[before[at], state.slots[at]]], conditionsOf(step)).values[step.program.applies];
    return step.byPhase[state.slots[at]] === false;
  }

  /** Tells whether some facts may allow a step in this state. `readings` has null for a question that is left open. */
  function mayApply(step, state, readings) {
    if (isOutOfPhase(step, state)) return false;
    const { rule, program } = step;
    const { before, bounds } = states.layoutOf(step);
    step.tested ??= [...before.keys()].filter((at) => conditionsOf(step).includes(before[at]));
    const ofState = step.tested.map((at) => [before[at], state.slots[at] ?? bounds.get(at)]);
    const ofReadings = readings.flatMap((reading, at) => (reading === null ? [] : [[program.readings[rule.questions[at].name], BigInt(reading)]]));
    return Cases.mayHold(Situation.blankOf(rule, program).with([...ofState, ...ofReadings], conditionsOf(step)), program.applies);
  }

  const isOfState = ({ path }) => path === STATE || path.startsWith(`${STATE}.`);

  /** One step with its facts, in the state that the turn `before` left. */
  class Attempt {
    constructor(play, step, entries, number) {
      const before = play.turns[number - 1];
      const given = before && { value: before.state.value, slots: states.slotsIn(step, before.state) };
      Object.assign(this, { step, number, before, situation: new Situation(step.rule, step.program, new Map([...entries, ...play.readings]), given) });
      this.entries = this.situation.entries.filter(([key]) => !play.readings.has(key));
      this.earlier = before?.branches ?? Branches.beforeTheStart(step.rule.questions);
    }

    get cases() {
      this.cachedCases ??= states.casesOf(this.situation, this.situation.partial);
      return this.cachedCases;
    }

    get state() {
      this.cachedState ??= states.after(this.situation, this.cases, this.before?.state);
      return this.cachedState;
    }

    get branches() {
      this.cachedBranches ??= this.earlier.after(this.situation, this.state);
      return this.cachedBranches;
    }

    /** These are the step's grounds if it is taken. */
    get grounds() {
      this.cachedGrounds ??= grounds.of(this.situation, { outcome: { status: "value" } });
      return this.cachedGrounds;
    }

    /** Returns the facts, of this step or an earlier one, that these gaps in the situation come from. */
    sourcesOf(gaps) {
      const positions = states.layoutOf(this.step).before;
      this.sources ??= new Map();
      const sourceOf = (gap) => {
        if (isOfState(gap)) return gap.slots.flatMap((slot) => this.before.sources[positions.indexOf(slot)]);
        if (!this.sources.has(gap.path)) this.sources.set(gap.path, { number: this.number, path: gap.path, mark: gap.mark });
        return this.sources.get(gap.path);
      };
      return unique(gaps.flatMap(sourceOf));
    }

    sourcesBehind(term, among) {
      const { partial, gaps } = this.situation;
      const behind = new Set(ranges.isOpen(partial.values[term]) ? partial.behind([term], among) : []);
      return this.sourcesOf(gaps.flatMap((gap) => ({ ...gap, slots: gap.slots.filter((slot) => behind.has(slot)) })).filter(({ slots }) => slots.length));
    }

    /** Returns these terms for any state that an open reading has led to. */
    inAnyState(partial) {
      const reached = this.earlier.states(this.situation);
      return reached.length > 1 ? partial.with(states.slotsIn(this.step, states.union(reached))) : partial;
    }

    /** Returns the step's own facts that nothing reads in this state, whatever the other facts are. */
    unread() {
      const { situation } = this;
      const own = situation.walk(isOfState).filter((node) => !isOfState(node));
      if (!own.length) return [];
      const read = new Set(this.inAnyState(situation.without(own, situation.unread)).behind([...situation.outcomeTerms, ...situation.noteTerms]));
      return own.filter(({ slots }) => !slots.some((slot) => read.has(slot)));
    }

    /** Returns the step's own missing facts that change nothing, under any reading that is open. */
    idle() {
      const { situation } = this;
      const own = situation.gaps.filter((gap) => !isOfState(gap));
      if (!own.length) return [];
      const partial = this.inAnyState(situation.unread);
      const noted = new Set(partial.behind(situation.noteTerms));
      const mattering = (partial === situation.partial ? this.cases : states.casesOf(situation, partial)).mattering(own);
      return own.filter((gap) => !mattering.includes(gap) && !gap.slots.some((slot) => noted.has(slot)));
    }

    /** Returns what assess.js would say of this step alone, except that other readings count from the start. */
    verdict() {
      const { situation, state } = this;
      const none = { permitted: null, provided: [], questions: [], agreed: null };
      const missing = state === NONE ? [] : this.cases.mattering(situation.gaps);
      const outcome = missing.length ? null : { status: state === NONE ? "not_applicable" : "value", ...state };
      const own = missing.filter((gap) => !isOfState(gap));
      // A step's facts come up in their order.
      const verdict = { ...none, outcome, missing, next: own.find((gap) => !gap.mark) ?? assess.nextOf({ cases: this.cases, missing: own.length ? own : missing }) };
      if (outcome) Object.assign(verdict, this.branches.alternativesTo(state, situation));
      else Object.assign(verdict, { agreed: state.value, mayNotApply: this.cases.list.some(({ found }) => found[0] !== true) });
      Object.assign(verdict, outcome?.status === "value" ? this.grounds : grounds.of(situation, verdict));
      return { ...verdict, status: assess.statusOf(verdict, situation.rule) };
    }

    /** This is what the log keeps of this step. What it leaves open includes all that earlier steps left open. */
    get turn() {
      this.cachedTurn ??= this.newTurn();
      return this.cachedTurn;
    }

    newTurn() {
      const { situation, state, branches, before } = this;
      const { program, partial } = situation;
      const { terms } = states.layoutOf(this.step);
      const live = partial.behind([...terms, program.over, program.applies]);
      const sources = terms.map((term, at) => (ranges.isOpen(state.slots[at]) ? this.sourcesBehind(term, live) : []));
      const ending = state.over === UNKNOWN ? this.sourcesBehind(program.over, live) : [];
      const doubted = this.cases.list.some(({ found }) => found[0] !== true) ? this.sourcesBehind(program.applies, live) : [];
      const carried = (key, more) => unique([...(before?.[key] ?? []), ...more]);
      const { paragraphs, others, estimated, presumed } = this.grounds;
      const turn = {
        ...{ step: this.step, entries: this.entries, facts: situation.facts.slice(before ? 1 : 0), state, branches, sources, ending },
        ...{ paragraphs, others, estimated, ...branches.alternativesTo(state, situation) },
        provided: carried("provided", [...doubted, ...(before?.ending ?? [])]),
        presumed: carried("presumed", presumed),
        everPresumed: carried("everPresumed", branches.notes),
        unstated: carried("unstated", this.sourcesOf(grounds.unstated(situation))),
      };
      turn.missing = unique([...turn.provided, ...ending, ...sources.flat()]);
      return { ...turn, status: assess.statusOf({ ...turn, outcome: turn.missing.length ? null : { status: "value" } }, situation.rule) };
    }

    /** Returns each list of the step that the state and the other facts allow just one `length`, and whether it `fits`. */
    countedLists() {
      const { situation, step } = this;
      const lists = situation.walk(isOfState).filter((node) => node.shape.item && !isOfState(node));
      return lists.flatMap(({ shape, tree, path, value }) => {
        if (!conditionsOf(step).includes(tree[0])) return [];
        const all = Array.from({ length: shape.longest - shape.shortest + 1 }, (_, at) => shape.shortest + at);
        const lengths = all.filter((length) => situation.partial.with([[tree[0], BigInt(length)]], conditionsOf(step)).values[step.program.applies]);
        return lengths.length === 1 ? { shape, path, length: lengths[0], fits: value !== UNKNOWN && value.length === lengths[0] } : [];
      });
    }
  }

  return class Play {
    static STATE = STATE;
    static MOST_STEPS = 10000;
    static isOfState = isOfState;

    /** `procedure` is from site/procedure_data.py, and `programs` from site/export_terms.py. `chosen` maps keys to readings. */
    constructor(procedure, programs, chosen = new Map()) {
      [this.start, ...this.steps] = stepsOf(procedure, programs);
      this.readings = new Map(procedure.questions.map(({ key, inForce }) => [key, chosen.get(key) ?? inForce]));
      /** The start, and then each step that has been taken. */
      this.turns = [];
    }

    get last() {
      return this.turns.at(-1);
    }

    /** A turn does not keep its terms, since a long play would fill the memory. */
    get lastSituation() {
      const number = this.turns.length - 1;
      if (this.latest.number !== number) this.latest = this.attempt(this.last.step, this.last.entries, number);
      return this.latest.situation;
    }

    /** Tries a step without taking it: as the next one, or in the place of the turn with this number. */
    attempt(step, entries, number = this.turns.length) {
      return new Attempt(this, step, entries, number);
    }

    /** Takes a step, or returns its `fault`: "unknown", "over", "facts" or "unavailable". It may have been `tried` already. */
    take({ name, entries }, tried) {
      const step = (this.last ? this.steps : [this.start]).find((each) => each.name === name);
      if (!step) return { fault: "unknown" };
      if (this.last?.state.over === true) return { fault: "over", step };
      const attempt = tried ?? this.attempt(step, entries);
      if (attempt.situation.problems.size || attempt.entries.length !== entries.length) return { fault: "facts", step };
      if (attempt.state === NONE) return { fault: "unavailable", step, attempt };
      this.turns.push(attempt.turn);
      this.latest = attempt;
      return null;
    }

    /** Runs `work` as if this attempt, which must be available, had been taken. */
    supposing(attempt, work) {
      const { latest } = this;
      this.turns.push(attempt.turn);
      this.latest = attempt;
      try {
        work();
      } finally {
        this.turns.pop();
        this.latest = latest;
      }
    }

    /** Takes these steps as far as it can, yielding after each. Returns why it stopped, or null. */
    *replay(moves) {
      // This would otherwise slow down the first turn.
      for (const step of this.steps) yield step.tested ?? mayApply(step, { slots: [] }, []);
      for (const move of moves) {
        const stopped = this.take(move);
        if (stopped) return { ...stopped, name: move.name, number: this.turns.length };
        yield;
      }
      return null;
    }

    /** Returns each step with whether some facts may allow it now, or would under `another` reading. */
    choices() {
      const { state, branches } = this.last;
      const { questions } = this.start.rule;
      const readings = questions.map(({ key, members }) => members.findIndex(([name]) => name === this.readings.get(key)));
      const isRuled = (at) => Situation.isRuled(questions[at], readings[at]);
      const isRuledOut = (reading, at) => reading !== null && reading !== readings[at] && isRuled(at);
      const going = branches.list.filter((branch) => branch.state !== NONE && branch.state.over !== true && !branch.readings.some(isRuledOut));
      return this.steps.map((step) => {
        const { program } = step;
        const available = state.over !== true && mayApply(step, state, readings);
        const allows = (branch) => mayApply(step, branch.state, branch.readings.map((each, at) => (isRuled(at) ? readings[at] : each)));
        const mayDiffer = branches.list.length > 1 || Object.values(program.readings).some((slot) => conditionsOf(step).includes(slot));
        return { step, available, another: !available && mayDiffer && going.some(allows) };
      });
    }
  };
})();
