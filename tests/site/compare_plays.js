// Replays each of play_oracle.py's cases from its link, and holds every turn against CPython and `play`.
({ procedure, programs, cases }) => {
  const { facts, playLink, Play } = aswritten;
  const plain = (data) => JSON.stringify(data, (_, part) => (typeof part === "bigint" ? `${part}` : part));
  /** The page may know less than `play`, but nothing else and nothing more. */
  function follows(own, right) {
    if (own === facts.UNKNOWN || right === facts.UNKNOWN) return !facts.isKnown(own);
    if (!Array.isArray(own) || !Array.isArray(right)) return plain(own) === plain(right);
    return own.length === right.length && own.every((part, at) => follows(part, right[at]));
  }
  return cases.map((said) => {
    const { readings, moves, fault } = playLink.read(procedure, said.link);
    const play = new Play(procedure, programs, readings);
    for (const [at, name] of said.forgotten) {
      const { shape } = [play.start, ...play.steps].find((step) => step.name === moves[at].name).signature.facts.find((fact) => fact.name === name);
      const others = moves[at].entries.filter(([key]) => key !== name && !key.startsWith(`${name}.`));
      moves[at].entries = [...others, ...facts.untouched({ shape }, name)];
    }
    const isWhole = !said.forgotten.length;
    const [faults, weaker] = [fault ? [fault] : [], []];
    let available = [];
    moves.forEach((move, at) => {
      const stopped = play.take(move);
      if (stopped || faults.length) return faults.push(`${at}: ${stopped?.fault}`);
      const [{ state, status, paragraphs, everPresumed }, right] = [play.last, said.moves[at]];
      available = play.choices().flatMap((each) => (each.available ? each.step.name : []));
      const isKnown = facts.isKnown(state.value);
      const wrong = {
        state: !follows(state.value, right.state) || (isWhole && !isKnown),
        surer: status === "settled" && ((right.status ?? status) !== "settled" || said.disputed.includes(at)),
        undisputed: isWhole && said.disputed.includes(at) && !play.last.alternatives.depends,
        presumed: isKnown && right.presumed.some((id) => !everPresumed.includes(id)),
        paragraphs: isWhole && plain(paragraphs) !== plain(right.paragraphs),
        withheld: said.found[at].some((name) => !available.includes(name)),
      };
      for (const key of Object.keys(wrong)) if (wrong[key]) faults.push(`${at}: ${key}: ${plain([state.value, status, paragraphs])}, not ${plain(right)}`);
      if (right.status && status !== right.status) weaker.push(`${right.status} > ${status}`);
    });
    const { over, sure } = play.last.state;
    // Where a fact that the text omits could undo a step, `play` says nothing of the end. The page says that proviso.
    if (over === facts.UNKNOWN ? isWhole : over !== said.over && (sure || said.over !== null)) faults.push(`over: ${over}`);
    const offered = said.available ?? available;
    if (isWhole ? plain(available) !== plain(offered) : offered.some((name) => !available.includes(name))) faults.push(`available: ${available}, not ${said.available}`);
    return { link: `${said.link} without ${said.forgotten}`, isWhole, faults, weaker, statuses: play.turns.map(({ status }) => status), steps: moves.map(({ name }) => name) };
  });
};
