// Keeps the ruling in view on a phone. A keyboard shrinks only the visual viewport, which sticky positions ignore.
aswritten.dock = (() => {
  const MOST_OF_THE_VIEW = 0.45;
  const GAP = 12;

  /** Returns a function to call when the card's content has changed. `pointer` stands in for a card that is too tall. */
  return function dock(card, pointer) {
    const { classList } = card.closest(".try");
    const view = visualViewport;
    const isTall = () => card.offsetHeight > MOST_OF_THE_VIEW * view.height * view.scale;

    function place() {
      // A reader who has zoomed in wants to see the page, not a card that follows them.
      const covered = view.scale > 1.01 ? 0 : document.documentElement.clientHeight - view.height - view.offsetTop;
      // Set on their parent, it would restyle the whole form.
      for (const { style } of [card, pointer]) style.setProperty("--covered", covered > 0 ? `${covered}px` : "");
    }

    function fit() {
      const typing = document.activeElement.closest(".fields input[type=text]");
      classList.toggle("typing", Boolean(typing));
      classList.remove("tight", "undocked");
      // It follows the changes above, since it lays out the page.
      place();
      if (isTall()) classList.add("tight");
      if (isTall()) classList.replace("tight", "undocked");
      const [own, over] = [typing, classList.contains("undocked") ? pointer : card].map((each) => each?.getBoundingClientRect());
      if (own && over.height && own.right > over.left && own.bottom + GAP > over.top) scrollBy(0, own.bottom + GAP - over.top);
    }

    view.addEventListener("resize", fit);
    view.addEventListener("scroll", place);
    pointer.addEventListener("click", () => card.scrollIntoView({ block: "start" }));
    return fit;
  };
})();
