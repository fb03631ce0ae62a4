// Loads the event that a page's address names with `?event=`.
(() => {
  const { el, say, base } = aswritten;
  const asked = new URLSearchParams(location.search).get("event");
  if (base == null) return;
  // Only a script that the parser finds runs before the page is set up, so the book's words never stand in.
  if (/^[a-z0-9][a-z0-9_-]*$/.test(asked ?? "")) document.write(`<script src="${base}events/${asked}/event.js" defer></script>`);

  aswritten.showBanner = (banner) => {
    document.querySelector(".bar")?.append(banner);
    // Finding the banner with :has() would slow the styling of every element.
    document.documentElement.classList.add("with-banner");
  };

  // This listener is the first, so the other scripts find the event's parts in place.
  document.addEventListener("DOMContentLoaded", () => {
    if (aswritten.event) return aswritten.enterEvent();
    const words = asked && aswritten.words && say("This event is not on this site. These are the book’s own rules.");
    if (words) aswritten.showBanner(el("p.event-banner", { role: "alert" }, words));
  });
})();
