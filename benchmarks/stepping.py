"""How long a procedure's page takes to answer a step, in Chromium with its processor slowed four times.

It takes each step of every worked play. `python -m benchmarks.stepping SITE` measures a site that is built.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from benchmarks.harness import ASWRITTEN, Row, cost

_SLOWDOWN = 4
_TARGET_MILLISECONDS = 100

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


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        cost((*ASWRITTEN, "site", "--out", folder), repeat=1)
        return _rows(Path(folder))


def _rows(site: Path) -> list[Row]:
    times = sorted(_steps(site))
    what = f"of {len(times)} steps of the worked plays at {_SLOWDOWN}x slowdown, against the target"
    usual = quantiles(times, n=20, method="inclusive")[-1]
    taken = {"median": median(times), "95th percentile": usual, "slowest": times[-1]}
    return [Row(f"The {name} {what}", each, _TARGET_MILLISECONDS, "ms", 1) for name, each in taken.items()]


def _steps(site: Path) -> Iterator[float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        page = browser.new_page(viewport={"width": 360, "height": 640})
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        for file in sorted(site.glob("en/*/procedures/*.html")):
            page.goto(file.resolve().as_uri())
            page.wait_for_selector(".playing[aria-busy=false]")
            for link in page.locator(".worked-plays li > a").all():
                yield from page.evaluate(_PLAY, (link.get_attribute("href") or "")[1:])


if __name__ == "__main__":
    for row in _rows(Path(sys.argv[1])):
        print(f"{row.what}: {row.measured:.0f} {row.unit}")
