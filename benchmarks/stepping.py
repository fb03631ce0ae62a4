"""How long a procedure's page takes to answer a step, in Chromium with its processor slowed four times.

It takes each step of every worked play. `python -m benchmarks.stepping SITE` measures a site that is built.
"""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.slow_phone import Taps

# Opens a play with one step still in its form, and times its tap until the next form is laid out.
_PLAY = """async (fragment) => {
  const procedure = JSON.parse(document.querySelector(".form-data").textContent);
  const { readings, moves } = aswritten.playLink.read(procedure, fragment);
  const area = document.querySelector(".playing");
  const times = [];
  for (const [at, draft] of moves.entries()) {
    await new Promise((shown) => {
      new MutationObserver(() => area.ariaBusy === "false" && shown()).observe(area, { attributes: true });
      location.hash = aswritten.playLink.write(procedure, { readings, moves: moves.slice(0, at), draft });
    });
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    const started = performance.now();
    document.querySelector(".take").click();
    const isTooWide = document.documentElement.scrollWidth > innerWidth;
    times.push(performance.now() - started);
    if (isTooWide) throw new Error(`After ${draft.name}, the page scrolls sideways.`);
    if (document.querySelector(".log > li").value !== at) throw new Error(`${draft.name} was not taken.`);
    history.replaceState(null, "", "#");
  }
  return times;
}"""


def _steps(page: Page, site: Path) -> Iterator[float]:
    for file in sorted(site.glob("en/*/procedures/*.html")):
        page.goto(file.as_uri())
        page.wait_for_selector(".playing[aria-busy=false]")
        for link in page.locator(".worked-plays li > a").all():
            yield from page.evaluate(_PLAY, (link.get_attribute("href") or "")[1:])


_TAPS = Taps("steps of the worked plays", _steps)
measure = _TAPS.measure

if __name__ == "__main__":
    _TAPS.main()
