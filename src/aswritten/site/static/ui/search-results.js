// Lists the paragraphs that a query finds. Under an event, each comes with the event's amendments and rulings.
aswritten.showResults = (status, list, query, { base, book, atOnce = 8 }) => {
  const { el, say } = aswritten;
  const entries = aswritten.event?.entries ?? [];
  const fold = (word) => word.toLowerCase().replaceAll("ß", "ss").normalize("NFD").replace(/\p{M}/gu, "");
  const stemsOf = (pattern) =>
    (fold(query).match(pattern) ?? [])
      .filter((word) => !aswritten.index.fillers?.includes(word))
      .map((word) => word.slice(0, Math.max(4, word.length - 2)));
  const stems = stemsOf(/[\p{L}\p{N}]{4,}/gu);

  function marked(text) {
    const mark = (part) => (stems.some((stem) => fold(part).includes(stem)) ? el("mark", {}, part) : part);
    return text.split(/([\p{L}\p{N}]+)/u).map(mark);
  }

  const words = (text) => text && el("p.words", { lang: text[1], dir: "auto" }, marked(text[0]));
  const link = (address, content) => el("a", { href: base + address }, content);

  function result(id) {
    const { book, title, address, text, notes, rules } = aswritten.shown[id];
    const own = entries.filter(({ paragraphs }) => paragraphs.includes(id));
    return el(
      "li.card",
      { "data-id": id },
      el("h2", {}, link(address, marked(title))),
      el("p.quiet", {}, [book, ...notes].join(" · ")),
      words(text),
      own.map((each) => el("div.amendment", {}, el("p.kind", {}, link(each.address, each.heading)), words(each.text))),
      rules.length > 0 && el("ul.chips", {}, rules.map(([title, address]) => el("li", {}, link(address, title)))),
    );
  }

  function showFrom(ids) {
    const shown = ids.slice(0, atOnce).map(result);
    list.append(...shown);
    if (ids.length > atOnce) {
      const click = () => {
        more.remove();
        showFrom(ids.slice(atOnce)).querySelector("a").focus();
      };
      const more = list.appendChild(el("li", {}, el("button", { type: "button", click }, say("Show more"))));
    }
    return shown[0];
  }

  /** The index serves every event, so an event's few entries are read here. One with all the words comes first. */
  function atEvent() {
    const wanted = stemsOf(/[\p{L}\p{N}]+/gu);
    const has = (text) => (stem) => (stem.length < 4 ? text.split(/[^\p{L}\p{N}]+/u).some((word) => word.startsWith(stem)) : text.includes(stem));
    const having = (enough) => entries.filter((each) => enough(has(fold(each.words)))).flatMap(({ paragraphs }) => paragraphs);
    return [having((found) => wanted.length && wanted.every(found)), having((found) => stems.some(found))];
  }

  const [first, last] = atEvent();
  const ids = [...new Set([...first, ...aswrittenSearch(aswritten.index, query), ...last])].filter((id) => !book || id.startsWith(`${book}:`));
  status.textContent = ids.length ? say("Paragraphs found: {n}", { n: ids.length }) : say("Nothing found. Try another word.");
  showFrom(ids);
};
