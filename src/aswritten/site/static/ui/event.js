// Keeps an event in force: on its own pages, and on the book's pages when their address has `?event=`.
// site/documents/overlay.py puts this into the event's script, after its data.
aswritten.enterEvent = (() => {
  const { base } = aswritten;
  const asked = new URLSearchParams(location.search).get("event");
  const top = new URL(base || "./", location.href);

  /** Returns the name of a page in this language, or null for any other address. */
  function pageAt(address) {
    if (address.origin !== top.origin || !address.pathname.startsWith(top.pathname)) return null;
    const path = decodeURIComponent(address.pathname.slice(top.pathname.length));
    // Some hosts drop ".html" and "index" from addresses.
    return path.replace(/(^|\/)$/, "$1index").replace(/\.html$/, "");
  }

  /** Returns the address of the event's version of a page. */
  function underEvent(given) {
    const { id, folder, pages } = aswritten.event;
    const address = new URL(given);
    const page = pageAt(address);
    if (page === null || page.startsWith(folder)) return address;
    if (pages.includes(page)) {
      address.pathname = `${top.pathname}${folder}${page.split("/").map(encodeURIComponent).join("/")}.html`;
      address.searchParams.delete("event");
    } else address.searchParams.set("event", id);
    return address;
  }

  /** Keeps a form's facts, with the book's readings and version wherever the address has the event's. */
  function asInTheBook(ours, usual) {
    const [first, ...given] = location.hash.split("&");
    if (!first.startsWith("#v1=")) return location.hash;
    const has = (keys, key) => Object.hasOwn(keys, key);
    const pairs = given.flatMap((pair) => {
      const [[key, value] = []] = new URLSearchParams(pair);
      if (!has(ours, key)) return pair;
      if (!has(usual, key)) return [];
      return value === ours[key] ? `${key}=${usual[key]}` : pair;
    });
    const added = Object.keys(usual).flatMap((key) => (has(ours, key) ? [] : `${key}=${usual[key]}`));
    return [first, ...added, ...pairs].join("&");
  }

  function carry(link) {
    const written = link?.getAttribute("href");
    if (written == null || written.startsWith("#")) return;
    if (link.matches(".leaves-event")) {
      const address = new URL(asked ? location.href : link.href);
      address.searchParams.delete("event");
      link.href = Object.assign(address, { hash: link.dataset.keys ? asInTheBook(...JSON.parse(link.dataset.keys)) : location.hash });
    } else if (link.matches(".to-manual")) link.search = `?event=${aswritten.event.id}`;
    else if (new URL(link.href).searchParams.get("event") !== "") link.href = underEvent(link.href);
  }

  /** The markup is the site's own, in which all words are escaped. */
  function parsed(html) {
    const part = Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
    for (const link of part.querySelectorAll("a:not([href^='#'])")) link.setAttribute("href", base + link.getAttribute("href"));
    return part;
  }

  /** Puts the event's version of a part in place. Its gaps name, by position, what stays as it is. */
  function swap(usual, part) {
    const at = (path) => path.split(".").reduce((parent, position) => parent?.children[position], usual);
    const gaps = [...part.querySelectorAll("[data-keep]")].map((gap) => [gap, at(gap.dataset.keep)?.cloneNode(true)]);
    for (const [gap, kept] of gaps) gap.replaceWith(kept ?? "");
    usual?.replaceChildren(...part.childNodes);
  }

  return () => {
    const { event } = aswritten;
    const page = pageAt(new URL(location.href));
    if (event.pages.includes(page)) return location.replace(underEvent(location.href));
    const parts = Object.hasOwn(event.parts, page) ? event.parts[page] : {};
    for (const [id, html] of Object.entries(parts)) swap(document.getElementById(id), parsed(html));
    aswritten.showBanner(document.querySelector(".event-banner") ?? parsed(event.banner));
    const anchor = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id");
    document.getElementById(anchor)?.scrollIntoView();
    document.querySelectorAll("a[href]").forEach(carry);
    // Rulings and search results add their links later.
    for (const name of ["focusin", "pointerdown", "click"]) {
      document.addEventListener(name, ({ target }) => carry(target.closest?.("a[href]")), true);
    }
  };
})();
