// Writes and reads the link to a play, as docs/publishing.md specifies it and reference/addresses.py writes it.
aswritten.playLink = (() => {
  const { link } = aswritten;
  const [TAKEN, OPEN] = ["take-step", "open-step"];

  /** A move is {name, entries}. The `draft` is one whose form is being filled in. */
  function write(procedure, { readings, moves, draft }) {
    const pairs = (key, { name, entries }) => [[key, name], ...entries];
    return link.write(procedure, [...readings, ...moves.flatMap((move) => pairs(TAKEN, move)), ...(draft ? pairs(OPEN, draft) : [])]);
  }

  /** Returns what `write` was given, as far as it is there, with a `fault` as link.js names them. It is null for no link. */
  function read(procedure, fragment) {
    const found = link.pairsOf(procedure, fragment);
    if (!found) return null;
    const play = { readings: new Map(), moves: [], fault: found.fault };
    let move;
    for (const [key, text] of found.pairs) {
      if (key === TAKEN || key === OPEN) {
        move = { name: text, entries: [] };
        if (key === OPEN) play.draft = move;
        else play.moves.push(move);
      } else if (move) move.entries.push([key, text]);
      else if (procedure.questions.some((each) => each.key === key && each.members.some(([name]) => name === text))) play.readings.set(key, text);
      else play.fault ??= "link_damaged";
    }
    if (play.readings.size < procedure.questions.length) play.fault ??= "link_damaged";
    return play.moves.length > aswritten.Play.MOST_STEPS + 1 ? { readings: play.readings, moves: [], fault: "link_long" } : play;
  }

  return { write, read };
})();
