"""The site's build, checking excluded: against plain Sphinx, and with ten times the rules.

`python -m benchmarks.publishing ROOT OUT` checks a project, builds it, and prints what the build alone took.
"""

import json
import re
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from statistics import median

from benchmarks.harness import ROOT, Row, cost

_BOOK = "assault"
_WORDS_IN_A_PARAGRAPH = 40


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds, _ = _build(ROOT, folder / "site")
        pages = _write_plain_project(folder / "site", folder / "plain")
        sphinx = (sys.executable, "-m", "sphinx", "-q", "-b", "html", folder / "plain", folder / "html")
        plain = cost(sphinx, repeat=1)
        one = _build(_copies(1, folder / "one"), folder / "site1")
        ten = _build(_copies(10, folder / "ten"), folder / "site10", repeat=1)
    return [
        Row(
            f"Building the site, against plain Sphinx on {pages} such pages", seconds, plain.seconds, "s", 1.5
        ),
        Row("Building the site of ten times the rules: time", ten[0], one[0], "s", 12),
        Row("Building the site of ten times the rules: memory", ten[1], one[1], "MB", 12),
    ]


def _build(root: Path, out: Path, repeat: int = 3) -> tuple[float, float]:
    """Seconds and megabytes, each the median of some clean builds."""
    command = (sys.executable, "-m", "benchmarks.publishing", root, out)
    runs = [
        cost(command, before=lambda: shutil.rmtree(out, ignore_errors=True), repeat=1) for _ in range(repeat)
    ]
    taken = [json.loads(run.output.splitlines()[-1]) for run in runs]
    return median(each["seconds"] for each in taken), median(each["megabytes"] for each in taken)


def _copies(count: int, root: Path) -> Path:
    """A project of one book, this many times under other ids."""
    for number in range(count):
        for part in ("specs", "rules", "proofs"):
            for file in (ROOT / part / _BOOK).rglob("*"):
                # A book's id is part of what its translations were accepted against.
                if file.suffix in (".py", ".toml") and file.name != "reviewed.toml":
                    copy = root / part / f"book{number}" / file.relative_to(ROOT / part / _BOOK)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    text = re.sub(rf"\b{_BOOK}(?=:|\.\w| import)", f"book{number}", file.read_text("utf-8"))
                    copy.write_text(text.replace("complete = true", ""), "utf-8")
    return root


class _Words(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.words: list[str] = []
        self.feed(html)

    def handle_data(self, data: str) -> None:
        if self.lasttag != "script":
            self.words += re.findall(r"[^\W_]+", data)


def _write_plain_project(site: Path, folder: Path) -> int:
    """A MyST page with the same words for each page of the site: no links, tables, code or navigation."""
    folder.mkdir()
    (folder / "conf.py").write_text('extensions = ["myst_parser"]\nhtml_sidebars = {"**": []}\n')
    (folder / "index.md").write_text("# Plain\n")
    pages = sorted(site.rglob("*.html"))
    for number, page in enumerate(pages):
        text = "\n\n".join(_paragraphs(_Words(page.read_text("utf-8")).words))
        (folder / f"page{number}.md").write_text(f"---\norphan: true\n---\n# Page\n\n{text}\n", "utf-8")
    return len(pages)


def _paragraphs(words: list[str]) -> Iterator[str]:
    for start in range(0, len(words), _WORDS_IN_A_PARAGRAPH):
        yield " ".join(words[start : start + _WORDS_IN_A_PARAGRAPH])


def _check_then_build(root: Path, out: Path) -> None:
    from aswritten.check.check_project import check_project

    report = check_project(root, hypothesis=False)
    if not report.ok:
        raise SystemExit(f"{root} fails `aswritten check`.")
    started = time.perf_counter()
    from aswritten.site.build import build_site

    if problems := build_site(report, out):
        raise SystemExit(problems[0].message)
    seconds = time.perf_counter() - started
    # Of this process alone: the solver runs in others.
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"seconds": seconds, "megabytes": megabytes}))


if __name__ == "__main__":
    _check_then_build(*map(Path, sys.argv[1:]))
