// Finds what an answer rests on: its paragraphs, its presumptions, and the facts that someone has supplied.
// compiler/ground_terms.py defines the first two, as terms.
aswritten.grounds = (() => {
  const { Cases } = aswritten;
  const unique = (ids) => [...new Set(ids)];

  /** Returns the notes that may take part, or with `surely` those that must. */
  function notesIn(partial, { presumed }, surely) {
    const { list } = Cases.of(partial, (read) => presumed.map(([, guard]) => read(guard)), { quick: surely });
    const counts = (at) => (surely ? list.every(({ found }) => found[at] === true) : list.some(({ found }) => found[at]));
    return presumed.flatMap(([id], at) => (counts(at) ? id : []));
  }

  /** Returns the `paragraphs` that decide, and `others` that may come first once the missing facts are known. */
  function paragraphsOf(situation, { outcome }) {
    const { program, partial } = situation;
    const marks = program.paragraphs.filter(([, guard]) => partial.values[guard] !== false);
    const ids = unique(program.paragraphs.map(([each]) => each));
    const applies = outcome?.status !== "not_applicable";
    const query = (read) => (read(program.applies) === !applies ? null : marks.map(([, guard]) => read(guard)));
    const cases = Cases.of(partial, query).list.filter(({ found }) => found);
    // Of several reasons for one result, take the one that needs no missing fact: rule out each that can be avoided.
    let chosen = cases;
    for (const id of ids.reverse()) {
      const avoiding = chosen.filter(({ found }) => !marks.some(([each], at) => each === id && found[at]));
      if (avoiding.length) chosen = avoiding;
    }
    const witness = situation.witness(partial, [...new Set([...chosen, ...cases])], (values) => values[program.applies] === applies);
    const paragraphs = unique(marks.flatMap(([id, guard]) => (witness?.values[guard] ? id : [])));
    const leading = ({ found }) => marks.slice(0, found.indexOf(true) + 1 || undefined).filter((_, at) => found[at]);
    const others = unique(cases.flatMap(leading).map(([id]) => id)).filter((id) => !paragraphs.includes(id));
    return { paragraphs, others, estimated: !witness || witness.values[program.estimated] };
  }

  /** Returns the grounds of a verdict. One that says nothing yet has only the notes that are sure to take part. */
  function of(situation, verdict) {
    const { program, partial } = situation;
    if (!verdict.outcome && verdict.permitted === null) {
      const presumed = notesIn(partial, program, true);
      return { paragraphs: [], others: [], presumed, everPresumed: presumed };
    }
    const presumed = notesIn(partial, program);
    return { ...paragraphsOf(situation, verdict), presumed, everPresumed: situation.unread === partial ? presumed : notesIn(situation.unread, program) };
  }

  /** Returns the facts that someone has filled in though the text omits them or leaves them to the judge, and that may matter. */
  function unstated(situation, quick) {
    const marked = situation.walk(({ mark }) => mark).filter(({ mark, value }) => mark && value !== aswritten.facts.UNKNOWN);
    return marked.length ? Cases.of(situation.without(marked, situation.unread), situation.readOutcome, { quick }).mattering(marked) : [];
  }

  /** Returns those of these known facts that may change the outcome or its presumptions. */
  function relied(situation, known) {
    if (!known.length) return [];
    const behind = new Set(situation.without(known, situation.unread).behind([...situation.outcomeTerms, ...situation.noteTerms]));
    return known.filter(({ slots }) => slots.some((slot) => behind.has(slot)));
  }

  /** Returns the known facts that keep the rule from applying, or that give another term its value. */
  function obstacles(situation, term = situation.program.applies) {
    const { graph, values } = situation.partial;
    const needed = new Set([term]);
    for (const at of [...graph.all].reverse()) {
      if (!needed.has(at)) continue;
      const [[op], inputs] = [graph.nodes[at], graph.inputs[at]];
      const deciding = (each) => (op !== "and" && op !== "or") || values[each] === values[at];
      const chosen = op === "ite" && typeof values[inputs[0]] === "boolean" && [inputs[0], inputs[values[inputs[0]] ? 1 : 2]];
      for (const each of chosen || inputs.filter(deciding)) needed.add(each);
    }
    const isObstacle = ([slot]) => graph.nodes[slot][0] === "var" && needed.has(slot);
    return unique(situation.walk().flatMap((node) => (aswritten.facts.slotsOf(node).some(isObstacle) ? node.path : [])));
  }

  return { of, notesIn, unstated, relied, obstacles };
})();
