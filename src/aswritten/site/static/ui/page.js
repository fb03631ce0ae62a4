// Sets up what all pages have: colours, languages, citations and the contents.
(() => {
  const { el, say, recall, remember } = aswritten;
  const html = document.documentElement;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // A worker is slow to start, so the one for the odds does that while the page loads.
  if ("dice" in html.dataset) aswritten.spareWorker = Object.assign(aswritten.newWorker(), { onerror: () => delete aswritten.spareWorker });
  html.classList.add("scripted");
  if (recall("colours")) html.dataset.colours = recall("colours");

  function switchColours() {
    const dark = getComputedStyle(html).colorScheme === "dark";
    html.dataset.colours = dark ? "light" : "dark";
    remember("colours", html.dataset.colours);
  }

  /** Returns the address's own anchor while that is in view, and otherwise the first anchor in view. */
  function readersPlace() {
    const inView = (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 120 && top < innerHeight;
    };
    const target = document.querySelector(":target");
    const places = all("main article[id], main .declared, main .column > h2[id]");
    if (!places.length || html.classList.contains("searching") || (target && inView(target))) return location.hash;
    const place = scrollY > 0 && places.find(inView);
    return place ? `#${encodeURIComponent(place.id)}` : "";
  }

  function keepPlace(link, language) {
    const follow = () => {
      const query = new URLSearchParams(location.search);
      if (aswritten.beside === language) query.set("beside", html.lang);
      link.search = query.toString();
      link.hash = readersPlace();
    };
    for (const event of ["focus", "pointerdown", "click"]) link.addEventListener(event, follow);
    link.addEventListener("click", () => remember("language", language));
  }

  function setUpLanguages() {
    const menu = document.querySelector(".languages");
    if (!menu) return;
    const links = all("a", menu);
    for (const link of links) keepPlace(link, link.hreflang);
    document.addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
    menu.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      menu.open = false;
      menu.firstElementChild.focus();
    });
    const own = aswritten.preferred(links);
    const fromHere = document.referrer.startsWith(new URL(aswritten.root, location.href).href);
    if (own && own.hreflang !== html.lang && location.hash && !fromHere) {
      const invitation = el("a", { href: own.href, lang: own.lang }, own.dataset.invitation);
      keepPlace(invitation, own.hreflang);
      const offer = document.querySelector(".bar").appendChild(el("p.invitation", {}, invitation));
      // A reader who starts on the page has answered.
      for (const event of ["pointerdown", "wheel"]) document.querySelector("main").addEventListener(event, () => offer.remove());
    }
  }

  function copyCitation(paragraph) {
    const original = paragraph.querySelector(".original .words");
    const restated = paragraph.querySelector(":scope > .versions .words:not(.beside)");
    const amendments = all(".amendment", paragraph).map(
      (each) => `${each.querySelector(".kind").textContent}${say(": ")}${each.querySelector(".words").textContent}`,
    );
    const rows = original ? all("tr", original).map((row) => `| ${all("th, td", row).map((cell) => cell.textContent.trim()).join(" | ")} |`) : [];
    const words = original
      ? rows.join("\n") || `“${original.textContent}”`
      : restated && `${paragraph.dataset.restated}${say(": ")}${restated.textContent}`;
    const address = aswritten.shareable(`${document.querySelector(".tabs a").href}#${encodeURIComponent(paragraph.id)}`);
    const event = aswritten.event && document.querySelector(".event-banner span").textContent;
    const lines = [words, ...amendments, `— ${paragraph.dataset.citation}`, event, address];
    aswritten.copy(lines.filter(Boolean).join("\n"), say("Copied"));
  }

  function setUpContents() {
    const wide = matchMedia("(min-width: 60rem)");
    const fit = () => document.querySelector(".contents")?.toggleAttribute("open", wide.matches);
    wide.addEventListener("change", fit);
    fit();
  }

  /** A chat may take the punctuation after a link for a part of it. */
  aswritten.anchorsMeant = () => {
    const written = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id");
    return [written, written.replace(/[^\p{L}\p{N}]+$/u, "")];
  };

  function mendAnchor() {
    if (!location.hash || document.querySelector(":target")) return;
    const [written, id] = aswritten.anchorsMeant();
    if (id !== written && document.getElementById(id)) return location.replace(`#${encodeURIComponent(id)}`);
    // The paragraph may be in another chapter by now, and the book's first page knows which.
    if (document.querySelector(".chapter") && !document.getElementById(written)) {
      const { search, hash } = location;
      location.replace(Object.assign(new URL(document.querySelector(".tabs a").href), { search, hash }));
    }
  }

  /** Following the link would put its anchor in the place of a ruling's address. */
  function skipToContent(event) {
    event.preventDefault();
    Object.assign(document.getElementById("ui:content"), { tabIndex: -1 }).focus();
  }

  document.addEventListener("DOMContentLoaded", () => {
    document.body.append(el("div.toasts", { role: "status" }));
    document.querySelector(".skip")?.addEventListener("click", skipToContent);
    document.querySelector(".colours")?.addEventListener("click", switchColours);
    document.querySelector("button.print")?.addEventListener("click", () => print());
    for (const button of all(".cite")) button.addEventListener("click", () => copyCitation(button.closest("article")));
    mendAnchor();
    setUpLanguages();
    setUpContents();
    if (aswritten.base != null && html.dataset.language) remember("reading", html.dataset.language);
  });
})();
