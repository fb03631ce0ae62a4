// Searches while the reader types. The engine and its index are fetched when the reader first turns to the field.
document.addEventListener("DOMContentLoaded", () => {
  const { el, say, root, base } = aswritten;
  const form = document.querySelector(".search.live");
  if (!form) return;
  const field = form.elements.q;
  const status = document.querySelector(".results p");
  const list = document.querySelector(".results ol");
  const scope = document.querySelector(".results select");
  const AT_ONCE = 8;
  let loading;

  function load() {
    const script = (src) => new Promise((load, error) => document.head.append(el("script", { src, load, error })));
    loading ??= Promise.all([`${root}assets/search-engine.js`, `${root}assets/search-index.js`, `${base}search.js`].map(script))
      .then(() => true)
      .catch(() => (loading = undefined));
    return loading;
  }

  const fold = (word) => word.toLowerCase().replaceAll("ß", "ss").normalize("NFD").replace(/\p{M}/gu, "");

  function marked(text, query) {
    const stems = (fold(query).match(/[\p{L}\p{N}]{4,}/gu) ?? [])
      .filter((word) => !aswritten.index.fillers?.includes(word))
      .map((word) => word.slice(0, Math.max(4, word.length - 2)));
    const mark = (part) => (stems.some((stem) => fold(part).includes(stem)) ? el("mark", {}, part) : part);
    return text.split(/([\p{L}\p{N}]+)/u).map(mark);
  }

  function result(id, query) {
    const { book, title, address, text, notes, rules } = aswritten.shown[id];
    const chips = rules.map(([title, address]) => el("li", {}, el("a", { href: base + address }, title)));
    return el(
      "li.card",
      { "data-id": id },
      el("h2", {}, el("a", { href: base + address }, marked(title, query))),
      el("p.quiet", {}, [book, ...notes].join(" · ")),
      text && el("p.words", { lang: text[1], dir: "auto" }, marked(text[0], query)),
      chips.length > 0 && el("ul.chips", {}, chips),
    );
  }

  function showFrom(ids, query) {
    const shown = ids.slice(0, AT_ONCE).map((id) => result(id, query));
    list.append(...shown);
    if (ids.length > AT_ONCE) {
      const click = () => {
        more.remove();
        showFrom(ids.slice(AT_ONCE), query).querySelector("a").focus();
      };
      const more = list.appendChild(el("li", {}, el("button", { type: "button", click }, say("Show more"))));
    }
    return shown[0];
  }

  async function search() {
    const query = field.value.trim();
    document.documentElement.classList.toggle("searching", Boolean(query));
    const ready = query && (await load());
    if (query !== field.value.trim()) return;
    list.replaceChildren();
    status.textContent = query && !ready ? say("The search could not be loaded. Check your connection and type again.") : "";
    if (!ready) return;
    const ids = aswrittenSearch(aswritten.index, query).filter((id) => !scope?.value || id.startsWith(`${scope.value}:`));
    status.textContent = ids.length ? say("Paragraphs found: {n}", { n: ids.length }) : say("Nothing found. Try another word.");
    showFrom(ids, query);
    scrollTo(0, 0);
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
  field.addEventListener("focus", load);
  field.addEventListener("input", searchAndRecord);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    list.querySelector("a")?.focus(); // This also puts a phone's keyboard away.
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, select, textarea")) return;
    event.preventDefault();
    field.focus();
  });
  addEventListener("popstate", searchAsAddressed);
  searchAsAddressed();
});
