// Sets up the author's own pages: their links to the reference, their tables and their search.
document.addEventListener("DOMContentLoaded", () => {
  const { root, recall } = aswritten;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // The links are written for one language, but lead back to the one that the reader came from.
  const { language, languages } = document.documentElement.dataset;
  const own = [recall("reading"), recall("language")].find((each) => languages.split(" ").includes(each)) ?? language;
  const [written, base] = [language, own].map((each) => new URL(`${root}${each}/`, location.href).href);
  for (const link of own === language ? [] : all("a[href]")) {
    if (link.href.startsWith(written)) link.href = base + link.href.slice(written.length);
  }

  // A reader who came from an event returns to it.
  const event = new URLSearchParams(location.search).get("event");
  function carry(link) {
    if (!link?.href.startsWith(new URL(root, location.href).href) || link.getAttribute("href").startsWith("#")) return;
    const address = new URL(link.href);
    address.searchParams.set("event", event);
    link.href = address;
  }
  if (event) {
    for (const name of ["focusin", "pointerdown", "click"]) document.addEventListener(name, ({ target }) => carry(target.closest?.("a[href]")), true);
    for (const form of all("form[method=get], form.search")) form.append(aswritten.el("input", { type: "hidden", name: "event", value: event }));
  }

  for (const table of all(".manual table")) {
    const columns = all("thead th", table).map((cell) => cell.textContent.trim());
    for (const cell of all("td", table)) if (columns[cell.cellIndex]) cell.dataset.column = columns[cell.cellIndex];
  }

  const [results, query] = [document.querySelector(".results"), new URLSearchParams(location.search).get("q")?.trim()];
  if (results && query) {
    results.hidden = false;
    const search = () => aswritten.search(results, query, { base, atOnce: 2 });
    if (/^[\w-]+$/.test(event ?? "")) aswritten.load(`${base}events/${event}/event.js`).then(search, search);
    else search();
  }
});
