"""Times taps on a site's pages, in Chromium with a phone's screen and its processor slowed four times."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import ASWRITTEN, Row, cost

_SLOWDOWN = 4
_TARGET_MILLISECONDS = 100


@contextmanager
def _slow_phone() -> Iterator[Page]:
    faults: list[Exception] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.getenv("CHROMIUM") or shutil.which("chromium")
        )
        page = browser.new_page(viewport={"width": 360, "height": 640})
        page.on("pageerror", lambda error: faults.append(error))
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        yield page
    if faults:
        raise RuntimeError(f"A page failed, so its times mean nothing: {faults[0]}")


@dataclass(frozen=True)
class Taps:
    what: str
    timed: Callable[[Page, Path], Iterable[float]]
    """Gives the milliseconds of each tap on the site in this folder."""

    def measure(self) -> list[Row]:
        with tempfile.TemporaryDirectory() as folder:
            cost((*ASWRITTEN, "site", "--out", folder), repeat=1)
            return self._rows(Path(folder))

    def main(self) -> None:
        """Measure the built site that the command line names."""
        for row in self._rows(Path(sys.argv[1])):
            print(f"{row.what}: {row.measured:.0f} {row.unit}")

    def _rows(self, site: Path) -> list[Row]:
        with _slow_phone() as page:
            times = list(self.timed(page, site.resolve()))
        what = f"of {len(times)} {self.what} at {_SLOWDOWN}x slowdown, against the target"
        usual = quantiles(times, n=20, method="inclusive")[-1]
        taken = {"median": median(times), "95th percentile": usual, "slowest": max(times)}
        return [
            Row(f"The {name} {what}", each, _TARGET_MILLISECONDS, "ms", 1) for name, each in taken.items()
        ]
