// A paragraph's lasting address is on its book's first page. In a book with chapters, that page sends the reader on.
(() => {
  const chapters = aswritten.chapters;

  function chapterOf(anchor) {
    const id = anchor.replace(/^heading:(.*):\d+$/, "$1");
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
