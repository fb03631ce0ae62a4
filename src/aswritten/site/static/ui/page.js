// Sets up what all pages have: colours, languages, citations, and the side-by-side view.
(() => {
  const { el, say, recall, remember } = aswritten;
  const html = document.documentElement;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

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
    const places = all("main article[id], main .declared");
    if (!places.length || (target && inView(target))) return location.hash;
    const place = scrollY > 0 && places.find(inView);
    return place ? `#${encodeURIComponent(place.id)}` : "";
  }

  function keepPlace(link, language) {
    const follow = () => {
      const query = new URLSearchParams(location.search);
      if (query.get("beside") === language) query.set("beside", html.lang);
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
    const words = original
      ? `“${original.textContent}”`
      : restated && `${paragraph.dataset.restated}${say(": ")}${restated.textContent}`;
    const address = aswritten.shareable(`index.html#${encodeURIComponent(paragraph.id)}`);
    const lines = [words, ...amendments, `— ${paragraph.dataset.citation}`, address];
    aswritten.copy(lines.filter(Boolean).join("\n"), say("Copied"));
  }

  function setUpSideBySide() {
    const choice = document.querySelector("select[name=beside]");
    if (!choice) return;
    const show = () => {
      for (const words of all(".beside")) words.hidden = words.lang !== choice.value;
      html.classList.toggle("side-by-side", Boolean(choice.value));
    };
    choice.value = new URLSearchParams(location.search).get("beside") ?? "";
    if (choice.selectedIndex < 0) choice.value = "";
    show();
    if (choice.value) document.querySelector(":target")?.scrollIntoView();
    choice.addEventListener("change", () => {
      show();
      const address = new URL(location.href);
      if (choice.value) address.searchParams.set("beside", choice.value);
      else address.searchParams.delete("beside");
      aswritten.replaceAddress(address);
    });
  }

  function setUpContents() {
    const wide = matchMedia("(min-width: 60rem)");
    const fit = () => document.querySelector(".contents")?.toggleAttribute("open", wide.matches);
    wide.addEventListener("change", fit);
    fit();
  }

  function nameCells(table) {
    const columns = all("thead th", table).map((cell) => cell.textContent.trim());
    for (const cell of all("td", table)) if (columns[cell.cellIndex]) cell.dataset.column = columns[cell.cellIndex];
  }

  /** A chat may take the punctuation after a link for a part of it. */
  function mendAnchor() {
    if (!location.hash || document.querySelector(":target")) return;
    const written = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id");
    const id = written.replace(/[^\p{L}\p{N}]+$/u, "");
    if (id !== written && document.getElementById(id)) location.replace(`#${encodeURIComponent(id)}`);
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
    all(".manual table").forEach(nameCells);
    mendAnchor();
    setUpLanguages();
    setUpContents();
    setUpSideBySide();
  });
})();
