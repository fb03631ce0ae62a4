// Shows a second language beside each text. The choice stays, from page to page, until the reader takes it back.
document.addEventListener("DOMContentLoaded", () => {
  const { el, say, recall, remember } = aswritten;
  const html = document.documentElement;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const names = new Map(all(".languages a").map((link) => [link.hreflang, link.textContent]));
  const menu = document.querySelector("select[name=beside]");
  const buttons = [];

  /** A page with long translations comes without them. */
  function fill() {
    for (const words of all("[data-text]")) words.textContent = aswritten.translations[words.dataset.text];
  }

  function failed() {
    for (const words of all("[data-text]")) words.textContent = say("The rule could not be loaded. Check your connection and reload.");
  }

  function show(language) {
    aswritten.beside = language;
    if (language && html.dataset.beside) aswritten.load(aswritten.root + html.dataset.beside).then(fill, failed);
    for (const words of all(".beside")) words.hidden = words.lang !== language;
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === language);
    html.classList.toggle("side-by-side", Boolean(document.querySelector(".beside:not([hidden])")));
    if (menu) menu.value = [...menu.options].some((option) => option.value === language) ? language : "";
  }

  /** What the reader touched stays under their finger, however much the text above it grows. */
  function choose(language, control) {
    const before = control.getBoundingClientRect().top;
    show(language);
    scrollBy(0, control.getBoundingClientRect().top - before);
    remember("beside", language);
    const address = new URL(location.href);
    if (language) address.searchParams.set("beside", language);
    else address.searchParams.delete("beside");
    aswritten.replaceAddress(address);
  }

  function button(language) {
    const label = `${say("Side by side with")} ${names.get(language) ?? language}`;
    const click = () => choose(aswritten.beside === language ? "" : language, made);
    const made = el("button", { type: "button", value: language, title: label, "aria-label": label, click }, language.toUpperCase());
    buttons.push(made);
    return made;
  }

  for (const paragraph of all(".paragraph, .entry")) {
    const languages = new Set(all(".beside", paragraph).map((words) => words.lang));
    const twins = languages.size > 0 && el("span.twins", {}, [...languages].map(button));
    if (twins && paragraph.matches(".entry")) paragraph.prepend(twins);
    else if (twins) paragraph.querySelector(".place")?.after(twins);
  }
  menu?.addEventListener("change", () => choose(menu.value, menu));

  const linked = new URLSearchParams(location.search).get("beside");
  if (linked === "" || names.has(linked)) remember("beside", linked);
  const wanted = linked ?? recall("beside");
  show(names.has(wanted) && wanted !== html.lang ? wanted : "");
  // After Back or a reload, the browser restores the reader's own place.
  const arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (aswritten.beside && arrived) document.querySelector(":target")?.scrollIntoView();
});
