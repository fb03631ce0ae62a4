// Follows a play under all readings at once. A branch has a `state` and the `readings` that lead to it, with null for
// a question that makes no difference. Branches split when a step consults a question, and merge when they agree again.
aswritten.Branches = (() => {
  const { states, grounds } = aswritten;
  const { NONE } = states;
  // Past these, only branches with at most one other reading are followed.
  const MOST_BRANCHES = 256;
  const MOST_EVALUATIONS = 24;

  /** Merges each set of branches that have one state and differ only in all the readings of one question. */
  function merged(branches, questions) {
    if (branches.every(({ state }) => state.key === branches[0].state.key)) return [{ ...branches[0], readings: questions.map(() => null) }];
    const numbers = new Map(branches.map(({ state }, at) => [state.key, at]));
    let found = branches;
    for (let count = Infinity; found.length < count; ) {
      count = found.length;
      questions.forEach(({ members }, at) => {
        const groups = new Map();
        for (const branch of found) {
          const readings = branch.readings.map((each, position) => (position === at ? null : each));
          const key = `${readings} ${numbers.get(branch.state.key)}`;
          groups.set(key, { readings, alike: [...(groups.get(key)?.alike ?? []), branch] });
        }
        found = [...groups.values()].flatMap(({ readings, alike }) => (alike.length === members.length ? { readings, state: alike[0].state } : alike));
      });
    }
    return found;
  }

  const changesIn = (readings, situation) => situation.changesIn(readings).filter((at) => readings[at] !== null);
  const isOpen = (readings, situation) => changesIn(readings, situation).every((at) => situation.questions[at].isOpen);

  return class Branches {
    /** `explored` is false once a branch has been dropped. `notes` are those that the last step passed in any open one. */
    constructor(list, explored = true, notes = []) {
      Object.assign(this, { list, explored, notes });
    }

    static beforeTheStart(questions) {
      return new Branches([{ readings: questions.map(() => null), state: null }]);
    }

    /** Returns the states that readings which no ruling excludes have led to. */
    states(situation) {
      const open = this.list.filter(({ readings, state }) => state && state !== NONE && isOpen(readings, situation));
      return [...new Map(open.map(({ state }) => [state.key, state])).values()];
    }

    /** Returns the branches after a step. `own` is the state that it gives under the situation's own readings. */
    after(situation, own) {
      const { program, questions, rule } = situation;
      const roots = [program.fails, program.over, ...situation.outcomeTerms, ...situation.noteTerms];
      const forkAt = (partial, among) => {
        const live = partial.behind(roots, among);
        return { partial, live, question: questions.find(({ slots }) => live.includes(slots[0])), below: [] };
      };
      const [trees, list, notes] = [new Map(), [], new Set()];
      let [evaluations, explored] = [0, this.explored];

      function treeFor(state) {
        const changes = () => [...(state ? states.slotsIn(situation, state) : []), ...questions.map(({ slots: [slot] }) => [slot, situation.blank.given[slot]])];
        if (!trees.has(state?.key)) trees.set(state?.key, forkAt(questions.length ? situation.partial.with(changes()) : situation.partial));
        return trees.get(state?.key);
      }

      function follow(readings, before, forkOf) {
        const [changes, open] = [changesIn(readings, situation).length, isOpen(readings, situation)];
        if (changes > 1 && (!open || list.length >= MOST_BRANCHES || evaluations >= MOST_EVALUATIONS)) {
          explored &&= !open;
          return;
        }
        if (before === NONE || before?.over === true) return list.push({ readings, state: NONE });
        const fork = forkOf();
        if (fork.question) {
          const { at, slots } = fork.question;
          for (const reading of readings[at] === null ? rule.questions[at].members.keys() : [readings[at]]) {
            const below = () => (fork.below[reading] ??= forkAt(fork.partial.with([[slots[0], BigInt(reading)]], fork.live), fork.live));
            follow(readings.map((each, position) => (position === at ? reading : each)), before, below);
          }
          return;
        }
        evaluations += !fork.state;
        fork.state ??= changes ? states.after(situation, states.casesOf(situation, fork.partial), before) : own;
        fork.notes ??= grounds.notesIn(fork.partial, program);
        for (const id of open ? fork.notes : []) notes.add(id);
        list.push({ readings, state: fork.state });
      }

      for (const { readings, state } of this.list) follow(readings, state, () => treeFor(state));
      return new Branches(merged(list, rule.questions), explored, [...notes]);
    }

    /** Returns the alternatives to a state, as assess.js does for a result, and the `questions` that they come from. */
    alternativesTo(own, situation) {
      const outcomeOf = (state) => ({ outcome: { status: state === NONE ? "not_applicable" : "value", ...state } });
      const under = (readings) => outcomeOf(this.list.find((branch) => branch.readings.every((each, at) => each === null || each === readings[at])).state);
      const questions = situation.questions.filter(({ at }) => this.list.some(({ readings }) => readings[at] !== null));
      const single = situation.questions.map((each) => (questions.includes(each) ? situation.varied(situation.readings, each.at).map(under) : []));
      const others = this.list.filter(({ readings, state }) => state.key !== own.key && isOpen(readings, situation));
      const [nearest] = others.sort((a, b) => changesIn(a.readings, situation).length - changesIn(b.readings, situation).length);
      const isJoint = nearest && changesIn(nearest.readings, situation).length > 1;
      const joint = isJoint ? { readings: nearest.readings.map((each, at) => each ?? situation.readings[at]), ...outcomeOf(nearest.state) } : undefined;
      return { alternatives: { single, joint, depends: others.length > 0, explored: this.explored }, questions: questions.flatMap(({ at, isOpen: is }) => (is ? at : [])) };
    }
  };
})();
