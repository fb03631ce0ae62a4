// Writes and reads the link to a play, as docs/publishing.md specifies it and reference/addresses.py writes it.
aswritten.playLink = (() => {
  const { link } = aswritten;
  const [TAKEN, OPEN, LATER] = ["take-step", "open-step", "later-step"];

  /** A move is {name, entries}. The `draft` is one whose form is being filled in, and `later` ones wait to be taken. */
  function write(procedure, { readings, moves, draft, later = [] }) {
    const pairs = (key, { name, entries }) => [[key, name], ...entries];
    const all = (key, some) => some.flatMap((move) => pairs(key, move));
    return link.write(procedure, [...readings, ...all(TAKEN, moves), ...all(OPEN, draft ? [draft] : []), ...all(LATER, later)]);
  }

  /** Returns what `write` was given, as far as it is there, with a `fault` as link.js names them. It is null for no link. */
  function read(procedure, fragment) {
    const found = link.pairsOf(procedure, fragment);
    if (!found) return null;
    const play = { readings: new Map(), moves: [], later: [], fault: found.fault };
    let move;
    for (const [key, text] of found.pairs) {
      if (key === TAKEN || key === OPEN || key === LATER) {
        move = { name: text, entries: [] };
        if (key === OPEN) play.draft = move;
        else (key === TAKEN ? play.moves : play.later).push(move);
      } else if (move) move.entries.push([key, text]);
      else if (procedure.questions.some((each) => each.key === key && each.members.some(([name]) => name === text))) play.readings.set(key, text);
      else play.fault ??= "link_damaged";
    }
    if (play.readings.size < procedure.questions.length) play.fault ??= "link_damaged";
    return play.moves.length + play.later.length > aswritten.Play.MOST_STEPS + 1 ? { readings: play.readings, moves: [], later: [], fault: "link_long" } : play;
  }

  return { write, read };
})();
