// One rule applied to one situation: the result, the steps, and what other readings would give.
aswritten.Situation = (() => {
  const { facts, Evaluator } = aswritten;
  const MOST_COMBINATIONS = 4096;
  const MOST_OPERATIONS = 3e6;

  const keyOf = (value) => JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}` : part));

  return class {
    /** `rule` is from site/forms.py, `program` from site/exporting.py, and `entries` from a form or link. */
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

    eachSlot(visit) {
      const { facts: trees } = this.program;
      this.signature.facts.forEach(({ name, shape }, at) => facts.eachSlot(shape, trees[at], this.facts[at], name, visit));
    }

    evaluate(readings = this.readings) {
      const evaluator = new Evaluator(this.program.nodes);
      this.eachSlot((slot, scalar) => evaluator.set(slot, scalar));
      this.setReadings(evaluator, readings);
      evaluator.run();
      return evaluator;
    }

    setReadings(evaluator, readings) {
      this.rule.questions.forEach(({ name }, at) => evaluator.set(this.program.readings[name], BigInt(readings[at])));
    }

    /** `status` is "value", "not_applicable" or "fails". Equal outcomes have equal keys. */
    outcomeOf({ values }) {
      const { applies, fails, result } = this.program;
      const status = values[fails] ? "fails" : values[applies] ? "value" : "not_applicable";
      const value = status === "value" ? facts.decode(this.signature.result, result, values) : null;
      return { status, value, key: status + keyOf(value) };
    }

    /** The other rules that it called, in the order in which the calls began. */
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
      const changed = (readings, at, reading) => readings.map((old, each) => (each === at ? reading : old));
      const differs = (outcome) => outcome.key !== this.outcome.key;
      const single = questions.map(({ members }, at) => members.map((_, to) => under(changed(this.readings, at, to))));
      const open = [...questions.keys()].filter((at) => !questions[at].ruling);
      if (open.some((at) => single[at].some(differs))) return { single, depends: true, explored: true };

      const count = open.reduce((product, at) => product * questions[at].members.length, 1);
      if (count > MOST_COMBINATIONS || count * affected.length > MOST_OPERATIONS) {
        return { single, depends: false, explored: false };
      }
      let combinations = [this.readings];
      for (const at of open) {
        combinations = combinations.flatMap((each) => questions[at].members.map((_, to) => changed(each, at, to)));
      }
      const distance = (readings) => readings.filter((reading, at) => reading !== this.readings[at]).length;
      const readings = combinations.sort((a, b) => distance(a) - distance(b)).find((each) => differs(under(each)));
      return { single, joint: readings && { readings, outcome: under(readings) }, depends: !!readings, explored: true };
    }
  };
})();
