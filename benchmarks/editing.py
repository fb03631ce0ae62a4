"""How long a rule's page takes to answer an edit, in Chromium with its processor slowed four times.

`python -m benchmarks.editing SITE` measures a site that has been built already.
"""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.slow_phone import Taps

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


def _edits(page: Page, site: Path) -> Iterator[float]:
    files = sorted(site.glob("en/*/rules/*.html"), key=lambda file: file.read_text("utf-8").count('"kind":'))
    for file in files[-_LARGEST_FORMS:]:
        page.goto(file.as_uri())
        yield from (page.evaluate(_EDIT, turn) for turn in range(_EDITS))


_TAPS = Taps("edits on the largest forms", _edits)
measure = _TAPS.measure

if __name__ == "__main__":
    _TAPS.main()
