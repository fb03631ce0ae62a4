// Puts a procedure's state, and the facts of its steps, into rows of a title and a value, and finds what has changed.
aswritten.rows = (() => {
  const { el, say, sentence, facts } = aswritten;
  const { UNKNOWN } = facts;
  const MOST_LINES = 4;
  const isWithin = (path, outer) => path.startsWith(outer) && (path.length === outer.length || path[outer.length] === ".");

  /** Returns a row for each field, however deep. A list of plain values is one row. */
  function ofValue(shape, value, path, titles) {
    const inner = shape.inner ?? shape;
    const splits = inner.fields?.length || inner.items?.some(facts.hasParts) || (inner.item && facts.hasParts(inner.item.inner ?? inner.item));
    if (!splits || !Array.isArray(value) || !value.length) {
      const isEmpty = (value === null && !shape.none) || (Array.isArray(value) && (inner.item || inner.kind === "set") && value.every((each) => inner.kind === "set" && !each));
      return [{ path, titles, words: facts.words(shape, value), isEmpty: Boolean(isEmpty), isKnown: facts.isKnown(value), isNought: (value === 0n && inner.kind !== "enum") || value === false }];
    }
    return facts.partsOf(inner, value.length).flatMap((part, at) => {
      const label = part.label ?? facts.itemName(inner, at);
      const below = part.label ? [...titles, label] : inner.itemLabel ? [...titles.slice(0, -1), label] : [...titles.slice(0, -1), `${titles.at(-1) ?? ""} ${label}`.trim()];
      return ofValue(part.shape, value[at], `${path}.${part.name}`, below);
    });
  }

  const ofState = (shape, value) => ofValue(shape, value, aswritten.Play.STATE, shape.fields ? [] : [say("state of the game")]);
  const ofFacts = (all, values) => all.flatMap(({ shape, name, label }, at) => ofValue(shape, values[at], name, [label]));
  const titleOf = ({ titles }) => titles.map(sentence).join(" › ");

  /** Returns the title of whatever is at this path: a row, a part of one, or several. */
  function titleAt(rows, path) {
    const around = rows.find((row) => isWithin(path, row.path));
    if (around) return titleOf(around);
    const { titles, path: inner } = rows.find((row) => isWithin(row.path, path));
    return titleOf({ titles: titles.slice(0, Math.max(1, titles.length - inner.slice(path.length).split(".").length + 1)) });
  }

  /** Returns the rows that are known and differ from those `before`, each with what it `was`. Items that are gone count too. */
  function changed(before, now) {
    const [earlier, later] = [before, now].map((rows) => new Map(rows.map((row) => [row.path, row])));
    const differing = now.filter((row) => row.words !== UNKNOWN && row.words !== earlier.get(row.path)?.words && (earlier.has(row.path) || !row.isEmpty));
    const added = now.filter((row) => !earlier.has(row.path));
    const gone = before.filter((row) => !later.has(row.path) && !row.isEmpty && !added.some(({ path }) => isWithin(row.path, path) || isWithin(path, row.path)));
    const was = (row) => (earlier.get(row.path)?.isEmpty ? undefined : earlier.get(row.path)?.words);
    return [...differing.map((row) => ({ ...row, was: was(row) })), ...gone.map((row) => ({ ...row, was: row.words, words: say("none"), isEmpty: true }))];
  }

  /** Returns the `most` rows of the lowest rank, in their order. */
  function foremost(rows, most, rankOf) {
    const ranks = rows.map(rankOf);
    const kept = [...rows.keys()].sort((a, b) => ranks[a] - ranks[b]).slice(0, most);
    return rows.filter((_, at) => kept.includes(at));
  }

  /** A field of the state itself comes first, then a value that has changed, then one that is new, and last one that is gone. */
  const rankOf = ({ titles, was, isEmpty }) => (isEmpty ? 3 : titles.length === 1 ? 0 : was !== undefined ? 1 : 2);

  /** Shows the foremost of these changes, one to a line, and the rest on request. No record gets a second line before each has one. */
  function lines(changes) {
    const line = (row) => el("span", {}, titleOf(row), say(": "), row.was !== undefined && `${row.was} → `, el("b", {}, row.words), " ");
    if (changes.length <= MOST_LINES + 1) return changes.map(line);
    const follows = (row) => changes.find((each) => each.titles[0] === row.titles[0] && rankOf(each) === rankOf(row)) !== row;
    const shown = foremost(changes, MOST_LINES, (row) => rankOf(row) + (follows(row) ? 1.5 : 0));
    const click = () => more.parentNode.replaceChildren(...changes.map(line));
    const more = el("button.further", { type: "button", click }, say("Further changes: {n}", { n: changes.length - shown.length }));
    return [shown.map(line), more];
  }

  /** Shows rows as lists of pairs, with a heading wherever they go into another record, down to this `depth`. */
  function list(rows, isMarked, depth = Infinity) {
    const groups = [];
    for (const row of rows) {
      const cut = Math.min(depth, row.titles.length - 1);
      const heading = titleOf({ titles: row.titles.slice(0, cut) });
      if (groups.at(-1)?.heading !== heading) groups.push({ heading, pairs: [] });
      const pair = [el("dt", {}, titleOf({ titles: row.titles.slice(cut) })), el("dd", {}, row.words)];
      groups.at(-1).pairs.push(el(isMarked(row) ? "div.fresh" : "div", { "data-path": row.path }, pair));
    }
    return groups.map(({ heading, pairs }) => el(heading ? "div.group" : "div", {}, heading ? el("p.kind", {}, heading) : null, el("dl.pairs", {}, pairs)));
  }

  return { isWithin, ofState, ofFacts, titleOf, titleAt, changed, foremost, lines, list };
})();
