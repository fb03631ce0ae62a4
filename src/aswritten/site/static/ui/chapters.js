// A paragraph's lasting address is on its book's first page. In a book with chapters, that page sends the reader on.
(() => {
  const chapters = aswritten.chapters;
  const book = decodeURIComponent(location.pathname.split("/").at(-2));

  function chapterOf(anchor) {
    // An event's amendment stands with the first paragraph that it amends.
    const own = aswritten.event?.entries.find(({ address }) => decodeURIComponent(address).endsWith(`${book}/errata.html#${anchor}`));
    const id = own?.paragraphs[0].slice(book.length + 1) ?? anchor.replace(/^heading:(.*):\d+$/, "$1");
    const dot = id.lastIndexOf(".") + 1;
    const [stem, end] = [id.slice(0, dot), id.slice(dot)];
    return chapters.find(([, stems]) => Object.hasOwn(stems, stem) && stems[stem].split(" ").includes(end))?.[0];
  }

  function forward() {
    for (const anchor of aswritten.anchorsMeant()) {
      const chapter = chapterOf(anchor);
      if (chapter) return location.replace(`chapters/${chapter}.html${location.search}#${encodeURIComponent(anchor)}`);
    }
  }

  addEventListener("hashchange", forward);
  forward();
})();
