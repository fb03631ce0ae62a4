"""The six pools in Chromium, from opening a rule's page to its chart, on a slowed-down processor."""

import os
import re
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.dice_project import DICE, write_project
from benchmarks.harness import ASWRITTEN, Row, cost

_SLOWDOWN = 4
# Chromium slows down only the page's thread, so the time that it waits for the worker is multiplied here.
_WATCH = """
const send = Worker.prototype.postMessage;
window.waited = 0;
Worker.prototype.postMessage = function (job) {
  const [sent, answer] = [performance.now(), this.onmessage];
  this.onmessage = (event) => {
    if (event.data.rows) waited += event.timeStamp - sent;
    answer(event);
  };
  send.call(this, job);
};
new MutationObserver(() => {
  if (document.querySelector(".odds")) window.drawn ??= performance.now();
}).observe(document, { childList: true, subtree: true });
"""


def measure() -> list[Row]:
    source, rows = (DICE / "pools.py").read_text("utf-8"), []
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        root = write_project(Path(folder), pools=source)
        cost([*ASWRITTEN, "site"], cwd=root, repeat=1)
        browser = playwright.chromium.launch(
            executable_path=os.getenv("CHROMIUM") or shutil.which("chromium")
        )
        for name in re.findall(r"@rule\(\)\ndef (\w+)", source):
            address = (root / f"build/site/en/dice/rules/{name}.html").as_uri()
            seconds = median(seconds_to_chart(browser, address) for _ in range(3))
            rows.append(Row(f"The chart of `{name}`, slowed down {_SLOWDOWN} times", seconds, 2, "s", 1))
    return rows


def seconds_to_chart(browser, address: str) -> float:
    with browser.new_context(viewport={"width": 390, "height": 800}) as phone:
        page = phone.new_page()
        page.add_init_script(_WATCH)
        phone.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        page.goto(address)
        page.wait_for_function("window.drawn", timeout=120_000)
        return page.evaluate(f"drawn + {_SLOWDOWN - 1} * waited") / 1000
