// Holds the facts and readings of one situation, and the rule's terms evaluated as far as those allow.
aswritten.Situation = (() => {
  const { say, facts, ranges, Partial } = aswritten;
  const { UNKNOWN } = facts;
  const MOST_WITNESSES = 24;
  /** Each gives the number to aim for in an unknown slot. Several are needed to get past a comparison of two unknowns. */
  const AIMS = [() => 0, (at) => at + 1, (at, count) => count - at, () => 100];
  const blanks = new WeakMap();

  /** Returns the terms with nothing known, from which every situation starts. */
  function blankOf(rule, program) {
    if (!blanks.has(program)) {
      const ofFacts = rule.rules[rule.name].facts.flatMap(({ shape }, at) => facts.variablesOf(shape, program.facts[at]));
      const ofReadings = rule.questions.flatMap(({ name, members }) => facts.variablesOf({ kind: "enum", members }, program.readings[name]));
      blanks.set(program, Partial.of(program.nodes, [...ofFacts, ...ofReadings]));
    }
    return blanks.get(program);
  }

  return class Situation {
    static blankOf = blankOf;

    /** Tells whether a recorded ruling backs the reading at this position. */
    static isRuled = ({ ruling, members, inForce }, reading) => Boolean(ruling) && members[reading][0] === inForce;

    /**
     * `rule` is from site/form_data.py, `program` from site/export_terms.py, and `entries` from a form or link.
     * A procedure's step has a `state` as its first fact: a `value`, and `slots` that bound what is unknown in it.
     */
    constructor(rule, program, entries, state) {
      const reader = new facts.Reader(entries);
      this.rule = rule;
      this.program = program;
      this.signature = rule.rules[rule.name];
      this.facts = this.signature.facts.map(({ name, shape }, at) => (state && !at ? state.value : reader.value(shape, name)));
      this.readings = rule.questions.map(({ key, members }) => Number(reader.choice(members, key)));
      /** The lists of plain integers, each with the number of `sides` that the reader has given its dice, if any. */
      this.pools = (program.openPools ?? []).map((path) => {
        const key = `${path}-sides`;
        return { path, key, sides: /^[1-9]\d{0,3}$/.test(entries.get(key)) ? Number(reader.text(key)) : 0 };
      });
      const field = program.hasDice ? this.signature.result.fields?.findIndex(({ name }) => name === entries.get("odds-of")) : -1;
      /** The position of the result's field whose odds are shown, or null for the whole result. */
      this.oddsOf = field >= 0 && reader.text("odds-of") ? field : null;
      this.problems = reader.problems;
      this.entries = [...reader.used].map((path) => [path, entries.get(path)]);
      if (this.problems.size) return;
      this.blank = blankOf(rule, program);
      this.questions = rule.questions.map((each, at) => {
        const slot = program.readings[each.name];
        // A step has all its procedure's questions, and consults few of them.
        return { at, isOpen: !Situation.isRuled(each, this.readings[at]), isConsulted: this.blank.graph.users[slot].length > 0 || this.outcomeTerms.includes(slot), slots: [slot] };
      });
      this.leaves = this.walk(facts.isLeaf).filter(facts.isLeaf);
      this.gaps = this.leaves.filter(({ value }) => value === UNKNOWN);
      const own = this.walk(({ tree }) => state && tree === program.facts[0]).flatMap(facts.slotsOf);
      this.partial = this.blank.with(own.concat(state?.slots ?? [], this.slotsFor(this.readings)));
      for (const [path, valid] of program.valid) if (this.partial.values[valid] === false) this.problems.set(path, say("These values do not go together."));
    }

    /** Lists every fact and every value inside a fact, in order. See `facts.walk`. */
    walk(stopsAt) {
      const walkOf = ({ name, shape }, at) => facts.walk({ shape, value: this.facts[at], path: name, tree: this.program.facts[at] }, stopsAt);
      return [].concat(...this.signature.facts.map(walkOf));
    }

    /** These terms say whether the rule applies, and its result. */
    get outcomeTerms() {
      return facts.termsIn(this.program.result).concat(this.program.applies);
    }

    /** These say which notes take part. */
    get noteTerms() {
      return this.program.presumed.map(([, guard]) => guard);
    }

    slotsFor(readings) {
      return this.questions.map(({ at, slots }) => [slots[0], BigInt(readings[at])]);
    }

    /** Returns the terms under other readings. */
    under(readings) {
      return this.partial.with(this.slotsFor(readings));
    }

    /** Returns the terms with these facts or questions unknown as well. */
    without(known, partial = this.partial) {
      return known.length ? partial.with(known.flatMap(({ slots }) => slots.map((slot) => [slot, this.blank.given[slot]]))) : partial;
    }

    /** These are the terms with every question that no ruling backs left open. */
    get unread() {
      this.cachedUnread ??= this.without(this.questions.filter(({ isOpen, isConsulted }) => isOpen && isConsulted));
      return this.cachedUnread;
    }

    /** Returns the positions of the questions on which these readings differ from the situation's own. */
    changesIn(readings) {
      return [...readings.keys()].filter((at) => readings[at] !== this.readings[at]);
    }

    /** Returns a copy of these readings for each reading of the question at this position. */
    varied(readings, at) {
      return this.rule.questions[at].members.map((_, to) => readings.map((old, each) => (each === at ? to : old)));
    }

    /** Returns every way to read these questions, fewest changes first, or null if there are more than `most`. */
    combinations(positions, most) {
      if (positions.reduce((count, at) => count * this.rule.questions[at].members.length, 1) > most) return null;
      const all = positions.reduce((found, at) => found.flatMap((each) => this.varied(each, at)), [this.readings]);
      return all.sort((a, b) => this.changesIn(a).length - this.changesIn(b).length);
    }

    /** Returns [whether the rule applies, its result]. A site's rules are proved not to fail, so that is not asked. */
    readOutcome = (read) => {
      const applies = read(this.program.applies);
      return [applies, applies ? facts.decode(this.signature.result, this.program.result, read) : null];
    };

    /** Returns the outcome in terms that have a value. Equal outcomes have equal keys. */
    outcomeIn({ values }) {
      const [applies, value] = this.readOutcome((at) => values[at]);
      return { status: applies ? "value" : "not_applicable", value, key: facts.keyOf([applies, value]) };
    }

    /** Gives these unknowns some value that `within` allows. */
    filled(partial, unknowns, within = partial, aim = AIMS[0], among = undefined) {
      if (!unknowns.length) return partial;
      const slots = unknowns.flatMap((each) => each.slots).filter((slot) => within.given[slot] !== null);
      const valueAt = (range, number) => ranges.nearest(range, ranges.isBoolean(range) ? number > 0 : BigInt(number));
      return partial.with(slots.map((slot, at) => [slot, valueAt(within.given[slot], aim(at, slots.length))]), among);
    }

    /** Tries a few values of the facts that a player could supply, and tells whether they give different results. */
    seemsToVary(partial) {
      const asked = this.gaps.filter(({ mark }) => !mark);
      if (!asked.length) return false;
      const rest = this.filled(partial, this.gaps.filter(({ mark }) => mark));
      const live = rest.behind(this.outcomeTerms);
      let first;
      return AIMS.some((aim) => {
        const { status, key } = this.outcomeIn(this.filled(rest, asked, rest, aim, live));
        if (status === "value") first ??= key;
        return status === "value" && key !== first;
      });
    }

    /** Looks in these cases for valid values of all that is unknown which pass the test, and returns the terms for them. */
    witness(root, cases, test) {
      const isValid = (values) => ({ shape, tree }) => {
        const reader = new facts.Reader(new Map(facts.entriesOf(shape, facts.decode(shape, tree, (at) => values[at]), "")));
        reader.value(shape, "");
        return !reader.problems.size;
      };
      const tries = AIMS.flatMap((aim) => cases.slice(0, MOST_WITNESSES / AIMS.length).map(({ partial }) => [partial, aim]));
      for (const [within, aim] of tries) {
        const found = this.filled(root, [...this.gaps, ...this.questions], within, aim);
        if (test(found.values) && this.program.valid.every(([, valid]) => found.values[valid]) && this.gaps.every(isValid(found.values))) return found;
      }
      return null;
    }

    /** Returns the calls of other rules that are sure to be made, with a sure result, in the order in which they began. */
    steps() {
      const { values } = this.partial;
      const read = (at) => (ranges.isOpen(values[at]) ? UNKNOWN : values[at]);
      return this.program.calls.flatMap((call, position) => {
        if (values[call.guard] !== true) return [];
        const usual = this.rule.rules[call.rule];
        const rule = { ...usual, result: this.rule.callResults[position] ?? usual.result };
        const value = facts.decode(rule.result, call.result, read);
        if (!facts.isKnown(value)) return [];
        const given = rule.facts.map(({ shape }, at) => facts.decode(shape, call.facts[at], read));
        return { name: call.rule, rule, depth: call.depth, facts: given, value, key: call.rule + facts.keyOf(given) };
      });
    }
  };
})();
