// Helpers for building pages and for using the browser. Text reaches a page only as text nodes, never as markup.
Object.assign(aswritten, {
  /** Makes an element, as in el("p.notice", {role: "status"}, "text", [children]). False and null are left out. */
  el(selector, attributes, ...children) {
    const dot = selector.indexOf(".");
    const element = document.createElement(dot < 0 ? selector : selector.slice(0, dot));
    if (dot >= 0) element.className = selector.slice(dot + 1).replaceAll(".", " ");
    for (const name in attributes) {
      const value = attributes[name];
      if (typeof value === "function") element.addEventListener(name, value);
      else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
    }
    if (children.length) element.append(...aswritten.present(children));
    return element;
  },

  /** Flattens children. The built-in `flat` would take a tenth of the time that an answer may. */
  present(children, found = []) {
    for (const child of children) {
      if (Array.isArray(child)) aswritten.present(child, found);
      else if (child !== false && child != null) found.push(child);
    }
    return found;
  },

  sentence: (text) => text.charAt(0).toUpperCase() + text.slice(1),

  /** These relative addresses lead to the top of the site, and to the top of this page's language. */
  root: document.documentElement.dataset.root,
  base: document.documentElement.dataset.base,

  scripts: new Map(),

  /** Runs a script once. One that fails to arrive is tried again the next time. */
  load(src) {
    const { scripts, el } = aswritten;
    if (!scripts.has(src)) {
      scripts.set(src, new Promise((load, error) => document.head.append(el("script", { src, load, error }))));
      scripts.get(src).catch(() => scripts.delete(src));
    }
    return scripts.get(src);
  },

  /**
   * Starts a worker that runs the first text it is sent, since a page from file:// cannot start one from a file.
   * It first makes the browser load its number formats, which the page would otherwise wait for.
   */
  newWorker: () => new Worker("data:text/javascript,Intl.NumberFormat('en');onmessage=({data})=>Function(data)()"),

  // Private windows and some file:// pages refuse storage; the reader then only loses a preference.
  recall(key) {
    try {
      return localStorage.getItem(`aswritten-${key}`);
    } catch {
      return null;
    }
  },

  remember(key, value) {
    try {
      localStorage.setItem(`aswritten-${key}`, value);
    } catch {}
  },

  /** Safari throws when the address is replaced too often. The next change tries again. */
  replaceAddress(address) {
    try {
      history.replaceState(null, "", address);
    } catch {}
  },

  /** Returns the link in the language that the reader last chose, or else in their browser's language. */
  preferred(links) {
    const primary = (tag) => tag.toLowerCase().split("-")[0];
    for (const tag of [aswritten.recall("language"), ...navigator.languages].filter(Boolean)) {
      const exact = links.find((link) => link.hreflang.toLowerCase() === tag.toLowerCase());
      const found = exact ?? links.find((link) => primary(link.hreflang) === primary(tag));
      if (found) return found;
    }
    return undefined;
  },

  /** Returns an address to share, with the event in force. A local address is replaced by the published one, if there is one. */
  shareable(address) {
    const carrying = new URL(address, location.href);
    if (aswritten.event) carrying.searchParams.set("event", aswritten.event.id);
    const url = carrying.href;
    const published = document.documentElement.dataset.site;
    const local = location.protocol === "file:" || ["localhost", "127.0.0.1"].includes(location.hostname);
    if (!published || !local) return url;
    return published.replace(/\/*$/, "/") + url.slice(new URL(aswritten.root, location.href).href.length);
  },

  /** Hands a link to the phone's share sheet, or else copies it. */
  share(title, address) {
    const url = aswritten.shareable(address);
    const copy = () => aswritten.copy(url, aswritten.say("Link copied"));
    if (!navigator.share || !matchMedia("(pointer: coarse)").matches) return copy();
    navigator.share({ title, url }).catch((error) => error.name === "AbortError" || copy());
  },

  toast(...content) {
    const area = document.querySelector(".toasts");
    const toast = aswritten.el("p", {}, content);
    area.replaceChildren(toast);
    return toast;
  },

  async copy(text, done) {
    try {
      await navigator.clipboard.writeText(text);
      const toast = aswritten.toast(done);
      setTimeout(() => toast.remove(), 2500);
    } catch {
      // There is no clipboard without HTTPS, as on a club's own network.
      prompt(aswritten.say("Copy this:"), text);
    }
  },
});
