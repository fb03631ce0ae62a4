// Finds the facts and questions that an outcome depends on, by following its terms.
// It may name something that cannot change the outcome, but it never omits something that can.
aswritten.dependencies = (() => {
  const { facts } = aswritten;
  const allSlots = (tree) => [tree].flat(Infinity);

  /** Returns a bit mask for each term, with a bit for each of the `unknowns` that its value may depend on. */
  function spread({ nodes, values, operations }, unknowns) {
    const bits = nodes.map(() => 0n);
    unknowns.forEach(({ slots }, at) => {
      for (const slot of slots) if (nodes[slot][0] === "var") bits[slot] |= 1n << BigInt(at);
    });
    const surely = (at, value) => !bits[at] && values[at] === value;
    for (const at of operations) {
      const [op, ...inputs] = nodes[at];
      const [a, b, c] = inputs;
      if (op === "ite" && !bits[a]) bits[at] = bits[values[a] ? b : c];
      else if (op === "ite" && !bits[b] && surely(c, values[b])) continue;
      else if ((op === "and" || op === "or") && inputs.some((each) => surely(each, op === "or"))) continue;
      else bits[at] = inputs.reduce((all, each) => all | bits[each], 0n);
    }
    return bits;
  }

  /** Returns the marked facts and the open questions that the outcome depends on. `dice` are not rolled yet. */
  function doubts(situation, dice = []) {
    const { program, rule, evaluator } = situation;
    const unstated = situation
      .walk((shape) => shape.mark)
      .filter(({ shape, path }) => shape.mark && !dice.some((die) => die.path === path))
      .map(({ shape, path, tree }) => ({ mark: shape.mark, path, slots: allSlots(tree) }));
    const open = rule.questions.flatMap(({ name, ruling }, at) => (ruling ? [] : { at, slots: [program.readings[name]] }));
    const unknowns = [...unstated, ...open, { slots: dice.map((die) => die.tree) }];
    const bits = spread(evaluator, unknowns);
    // Slots that the outcome does not fill, as behind a None, hold leftovers. Another roll may fill them.
    const read = [program.applies, ...(dice.length ? allSlots(program.result) : [])];
    situation.outcomeOf({ values: new Proxy(evaluator.values, { get: (values, at) => read.push(at) && values[at] }) });
    const found = read.reduce((all, at) => all | bits[at], 0n);
    const counts = (each) => (found >> BigInt(unknowns.indexOf(each))) & 1n;
    return { unstated: unstated.filter(counts), questions: open.filter(counts).map(({ at }) => at) };
  }

  /** Returns the paths of the facts that keep the rule from applying. */
  function obstacles(situation) {
    const { nodes, values, operations } = situation.evaluator;
    const needed = new Set([situation.program.applies]);
    for (const at of [...operations].reverse()) {
      if (!needed.has(at)) continue;
      const [op, ...inputs] = nodes[at];
      const deciding = (each) => (op !== "and" && op !== "or") || values[each] === values[at];
      const reasons = op === "ite" ? [inputs[0], inputs[values[inputs[0]] ? 1 : 2]] : inputs.filter(deciding);
      for (const each of reasons) needed.add(each);
    }
    const isObstacle = ([slot]) => nodes[slot][0] === "var" && needed.has(slot);
    return [...new Set(situation.walk().flatMap((node) => (facts.slotsOf(node).some(isObstacle) ? node.path : [])))];
  }

  return { doubts, obstacles };
})();
