// Applies one rule to one situation, and finds its result, its steps, and the results under other readings.
aswritten.Situation = (() => {
  const { facts, Evaluator } = aswritten;
  const MOST_COMBINATIONS = 4096;
  const MOST_OPERATIONS = 3e6;

  const keyOf = (value) => JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}` : part));

  return class {
    /** `rule` is from site/form_data.py, `program` from site/export_terms.py, and `entries` from a form or link. */
    constructor(rule, program, entries) {
      const reader = new facts.Reader(entries);
      this.rule = rule;
      this.program = program;
      this.signature = rule.rules[rule.name];
      this.facts = this.signature.facts.map(({ name, shape }) => reader.value(shape, name));
      this.readings = rule.questions.map(({ key, members }) => Number(reader.choice(members, key)));
      this.problems = reader.problems;
      this.entries = [...reader.used].map((path) => [path, entries.get(path)]);
      if (this.problems.size) return;
      this.evaluator = this.evaluate();
      this.outcome = this.outcomeOf(this.evaluator);
    }

    /** Lists every fact and every value inside a fact. See `facts.walk`. */
    walk(stopsAt) {
      const root = ({ name, shape }, at) => ({ shape, value: this.facts[at], path: name, tree: this.program.facts[at] });
      return this.signature.facts.flatMap((fact, at) => facts.walk(root(fact, at), stopsAt));
    }

    evaluate(readings = this.readings) {
      const evaluator = new Evaluator(this.program.nodes);
      for (const [slot, scalar] of this.walk().flatMap(facts.slotsOf)) evaluator.set(slot, scalar);
      this.setReadings(evaluator, readings);
      evaluator.run();
      return evaluator;
    }

    setReadings(evaluator, readings) {
      this.rule.questions.forEach(({ name }, at) => evaluator.set(this.program.readings[name], BigInt(readings[at])));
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

    /** `status` is "value", "not_applicable" or "fails". Equal outcomes have equal keys. */
    outcomeOf({ values }) {
      const { applies, fails, result } = this.program;
      const status = values[fails] ? "fails" : values[applies] ? "value" : "not_applicable";
      const value = status === "value" ? facts.decode(this.signature.result, result, values) : null;
      return { status, value, key: status + keyOf(value) };
    }

    /** Returns the calls of other rules, in the order in which they began. */
    steps() {
      const { values } = this.evaluator;
      const made = this.outcome.status === "fails" ? [] : this.program.calls.filter((call) => values[call.guard]);
      return made.map((call) => {
        const rule = this.rule.rules[call.rule];
        const given = rule.facts.map(({ shape }, at) => facts.decode(shape, call.facts[at], values));
        const value = facts.decode(rule.result, call.result, values);
        return { name: call.rule, rule, depth: call.depth, facts: given, value, key: call.rule + keyOf(given) };
      });
    }

    /**
     * `single[q][r]` is the outcome with question q read as r. `joint` is a smallest set of changes to open
     * questions that alters the outcome where none does alone. `explored` is false if there were too many.
     */
    alternatives() {
      const { questions } = this.rule;
      if (!questions.length) return { single: [], depends: false, explored: true };
      const evaluator = this.evaluate();
      const affected = evaluator.affectedBy(Object.values(this.program.readings), this.program.deciding);
      const under = (readings) => {
        this.setReadings(evaluator, readings);
        evaluator.run(affected);
        return this.outcomeOf(evaluator);
      };
      const differs = (outcome) => outcome.key !== this.outcome.key;
      const single = questions.map((_, at) => this.varied(this.readings, at).map(under));
      const open = [...questions.keys()].filter((at) => !questions[at].ruling);
      if (open.some((at) => single[at].some(differs))) return { single, depends: true, explored: true };

      const combinations = this.combinations(open, Math.min(MOST_COMBINATIONS, MOST_OPERATIONS / affected.length));
      if (!combinations) return { single, depends: false, explored: false };
      const readings = combinations.find((each) => differs(under(each)));
      return { single, joint: readings && { readings, outcome: under(readings) }, depends: !!readings, explored: true };
    }
  };
})();
