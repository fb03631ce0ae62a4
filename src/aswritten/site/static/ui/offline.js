// Has the service worker keep the offline copy up to date, says what state it is in, and offers to install the site.
(() => {
  const { el, say } = aswritten;
  const top = new URL(aswritten.root || ".", location.href).href;
  const cacheName = `aswritten ${top}`;
  const status = el("p.offline", { hidden: true });
  let touched = false;
  let working = false;

  /** The worker stores this file last, so the copy is whole if it is there. */
  const isSaved = async () => Boolean(await caches.match(`${top}offline/build.json`, { cacheName }));

  function show(state, ...content) {
    status.hidden = false;
    status.dataset.state = state;
    status.replaceChildren(...aswritten.present(content));
  }

  function announce(message) {
    const toast = aswritten.toast(message);
    setTimeout(() => toast.remove(), 4000);
  }

  function showSaved(note) {
    // Only Safari on a phone or tablet has `standalone`.
    const expiry = say("Safari removes the copy after seven days without a visit, unless you add this site to the Home Screen.");
    show("ready", say("Ready for use without reception."), " ", note, " ", navigator.standalone === false && expiry);
  }

  function showGone() {
    const remove = () => fetch(`${top}offline/remove`).then(() => location.reload());
    const gone = say("This site is no longer on its server. You are reading the saved copy.");
    show("gone", gone, " ", el("button", { click: remove }, say("Remove the copy")));
    announce(gone);
  }

  /** Resolves when the worker, which saves the site as it is installed, has succeeded or failed. */
  async function install(started) {
    const { installing } = await navigator.serviceWorker.register(`${top}worker.js`);
    if (!installing) return;
    started();
    const ended = () => ["activated", "redundant"].includes(installing.state);
    while (!ended()) await new Promise((changed) => installing.addEventListener("statechange", changed, { once: true }));
  }

  /** Returns the outcome that the worker reports. A page from an older build reloads, or offers to. */
  async function refresh() {
    const answer = await fetch(`${top}offline/refresh?${new URLSearchParams({ page: location.pathname })}`);
    const own = document.querySelector("meta[name=aswritten-build]")?.content;
    if (!answer.ok) return answer.text();
    if (!own || own === (await answer.text())) return "current";
    if (touched) aswritten.toast(say("These rules have been updated."), " ", el("button", { click: () => location.reload() }, say("Reload")));
    else location.reload();
    return "current";
  }

  async function keepCopy() {
    const hadCopy = await isSaved();
    if (hadCopy) showSaved();
    let saving = false;
    const started = () => {
      saving = !hadCopy;
      if (!saving) return;
      show("saving", say("Saving for use without reception…"));
      announce(status.textContent);
    };
    if (navigator.serviceWorker.controller) started();
    const outcome = await (navigator.serviceWorker.controller ? refresh() : install(started)).catch(() => "unreachable");
    if (!(await isSaved())) show("unsaved", say("Not saved for use without reception. The next visit tries again."));
    else if (outcome === "gone") showGone();
    else showSaved(outcome === "incomplete" && say("A newer version has not fully arrived, so this is the earlier one."));
    if (saving) announce(status.textContent);
  }

  function showProgress({ data: { done, total } }) {
    if (!working) return;
    const doing = status.dataset.state === "saving" ? say("Saving for use without reception…") : say("Updating the saved copy…");
    show(status.dataset.state, doing, " ", el("progress", { value: done, max: total, "aria-label": doing }));
  }

  async function check() {
    if (working || document.hidden && status.dataset.state) return;
    working = true;
    await keepCopy().catch(() => show("unsaved", say("This browser cannot save the site for use without reception.")));
    working = false;
  }

  function offerToInstall(event) {
    const button = el("button.install", {}, say("Install on this device"));
    button.addEventListener("click", () => event.prompt().finally(() => button.remove()));
    document.querySelector("button.install")?.remove();
    status.after(button);
  }

  if (!location.protocol.startsWith("http")) return;
  // A browser refuses a manifest from file://, so the pages do not name it themselves.
  document.head.append(
    el("link", { rel: "manifest", href: `${top}manifest.json` }),
    el("link", { rel: "apple-touch-icon", href: `${top}assets/icon-192.png` }),
  );
  for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => (touched = true), true);
  addEventListener("beforeinstallprompt", offerToInstall);
  document.addEventListener("DOMContentLoaded", () => document.querySelector("body > footer")?.prepend(status));
  addEventListener("load", () => {
    if (!aswritten.words) return;
    if (!navigator.serviceWorker) return show("unsaved", say("This browser cannot save the site for use without reception."));
    // Firefox would ask the reader, so only an installed site asks to be spared when space runs short.
    if (matchMedia("(display-mode: standalone)").matches) navigator.storage?.persist();
    new BroadcastChannel(cacheName).addEventListener("message", showProgress);
    // An installed site stays open for days without loading a page.
    addEventListener("online", check);
    document.addEventListener("visibilitychange", check);
    check();
  });
})();
