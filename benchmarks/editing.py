"""How long a rule's page takes to answer an edit, in Chromium with its processor slowed four times.

`python -m benchmarks.editing SITE` measures a site that has been built already.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import ASWRITTEN, Row, cost

_SLOWDOWN = 4
_TARGET_MILLISECONDS = 100
_LARGEST_FORMS = 12
_EDITS = 10

# Fills in the fact that the page asks for next. With none left, it forgets one.
_EDIT = """(turn) => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const pick = (options) => options[turn % options.length];
  const next = document.querySelector(".field.next");
  const list = next?.querySelector(":scope > select");
  const tappable = ".option:not(.unknown) input, .stepper button, .add";
  const controls = next ? all(tappable, next) : all(".unknown input");
  const started = performance.now();
  if (list) {
    list.value = pick([...list.options].slice(1)).value;
    list.dispatchEvent(new Event("change"));
  } else (pick(controls) ?? document.querySelector(".first-example")).click();
  document.body.getBoundingClientRect();
  return performance.now() - started;
}"""


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        cost((*ASWRITTEN, "site", "--out", folder), repeat=1)
        return _rows(Path(folder))


def _rows(site: Path) -> list[Row]:
    times = sorted(_edits(site))
    what = f"of {len(times)} edits on the largest forms at {_SLOWDOWN}x slowdown, against the target"
    return [
        Row(f"The {name} {what}", taken, _TARGET_MILLISECONDS, "ms", 1)
        for name, taken in (("median", median(times)), ("slowest", times[-1]))
    ]


def _edits(site: Path) -> Iterator[float]:
    from playwright.sync_api import sync_playwright

    pages = sorted(site.glob("en/*/rules/*.html"), key=lambda page: page.read_text("utf-8").count('"kind":'))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        page = browser.new_page(viewport={"width": 360, "height": 640})
        faults: list[Exception] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        for file in pages[-_LARGEST_FORMS:]:
            page.goto(file.resolve().as_uri())
            yield from (page.evaluate(_EDIT, turn) for turn in range(_EDITS))
        if faults:
            raise RuntimeError(f"A page failed, so its times mean nothing: {faults[0]}")


if __name__ == "__main__":
    for row in _rows(Path(sys.argv[1])):
        print(f"{row.what}: {row.measured:.0f} {row.unit}")
