// Searches while the reader types. The engine and its index are fetched when the reader first turns to the field.
aswritten.loadSearch = (base) => {
  const { root } = aswritten;
  return Promise.all([`${root}assets/search-engine.js`, `${root}assets/search-index.js`, `${base}search.js`].map(aswritten.load)).then(Boolean, () => false);
};

/** Fills a section of results, in the language whose folder is `base`. */
aswritten.search = async (section, query, options) => {
  const ready = query && (await aswritten.loadSearch(options.base));
  if (options.isWanted?.() === false) return;
  const [status, list] = section.querySelectorAll(":scope > :is(p, ol)");
  list.replaceChildren();
  status.textContent = query && !ready ? aswritten.say("The search could not be loaded. Check your connection and type again.") : "";
  if (ready) aswritten.showResults(status, list, query, options);
};

document.addEventListener("DOMContentLoaded", () => {
  const { base } = aswritten;
  const form = document.querySelector(".search.live");
  if (!form) return;
  const field = form.elements.q;
  const results = document.querySelector(".results");
  const scope = results.querySelector("select");

  async function search() {
    const query = field.value.trim();
    document.documentElement.classList.toggle("searching", Boolean(query));
    await aswritten.search(results, query, { base, book: scope?.value, isWanted: () => query === field.value.trim() });
    if (query) scrollTo(0, 0);
  }

  function searchAndRecord() {
    const address = new URL(location.href);
    if (field.value.trim()) address.searchParams.set("q", field.value);
    else address.searchParams.delete("q");
    if (field.value.trim() && scope?.value) address.searchParams.set("book", scope.value);
    else address.searchParams.delete("book");
    aswritten.replaceAddress(address);
    return search();
  }

  function searchAsAddressed() {
    const query = new URLSearchParams(location.search);
    field.value = query.get("q") ?? "";
    if (scope) {
      // A search stays within a book for as long as the reader does.
      const kept = !query.has("q") && aswritten.recall("book") === scope.dataset.here && scope.dataset.here;
      scope.value = query.get("book") ?? (kept || "");
      if (scope.selectedIndex < 0) scope.value = "";
    }
    search();
  }

  /** The home page's large field moves into the top bar while its own place is out of view. */
  function dock([{ isIntersecting, target: hero }]) {
    if (isIntersecting === hero.contains(form) || document.activeElement === field) return;
    hero.style.minHeight = isIntersecting ? "" : `${hero.offsetHeight}px`;
    if (isIntersecting) hero.append(form);
    else document.querySelector(".bar .home").after(form);
  }

  if (form.closest(".hero")) new IntersectionObserver(dock, { rootMargin: "-80px 0px 0px" }).observe(form.parentElement);
  scope?.addEventListener("change", () => {
    aswritten.remember("book", scope.value);
    searchAndRecord();
  });
  field.addEventListener("focus", () => aswritten.loadSearch(base));
  field.addEventListener("input", searchAndRecord);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    results.querySelector("ol a")?.focus(); // This also puts a phone's keyboard away.
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, select, textarea")) return;
    event.preventDefault();
    field.focus();
  });
  addEventListener("popstate", searchAsAddressed);
  searchAsAddressed();
});
