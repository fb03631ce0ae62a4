"""The site's build: against plain Sphinx, after one edit, with ten times the rules, and a rule's weight.

`python -m benchmarks.publishing ROOT OUT PAGES` checks a project, builds it, and prints what the build took.
The pages that it can keep go into the folder PAGES. Times are CPU times, since the build uses every core.
"""

import gzip
import json
import os
import re
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

from benchmarks.harness import ASWRITTEN, ROOT, Row, cost

_BOOK = "assault"
_WORDS_IN_A_PARAGRAPH = 40


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        root, site = folder / "books", folder / "site"
        for part in ("specs", "rules", "proofs", "docs"):
            shutil.copytree(ROOT / part, root / part)
        command = cost((*ASWRITTEN, "site"), cwd=root, repeat=1)
        full, _ = _build(root, site)
        pages = _write_plain_project(site, folder / "plain")
        sphinx = (sys.executable, "-m", "sphinx", "-q", "-b", "html", folder / "plain", folder / "html")
        plain = cost(sphinx, repeat=1)
        _edit_a_rule(root)
        command_again = cost((*ASWRITTEN, "site"), cwd=root, repeat=1)
        again, _ = _build(root, site)
        one = _build(_copies(1, folder / "one"), folder / "site1")
        ten = _build(_copies(10, folder / "ten"), folder / "site10")
        heaviest = max(map(_first_visit, site.glob("*/*/rules/*.html")))
    return [
        Row(
            f"Building the site, against plain Sphinx on {pages} such pages",
            full,
            plain.cpu_seconds,
            "s",
            1.5,
        ),
        Row(
            "`site` after one edit, against a first run",
            command_again.cpu_seconds,
            command.cpu_seconds,
            "s",
            1 / 3,
        ),
        Row("The same without the check", again, full, "s", 1 / 3),
        Row("Building the site of ten times the rules: time", ten[0], one[0], "s", 12),
        Row("Building the site of ten times the rules: memory", ten[1], one[1], "MB", 12),
        Row("The heaviest rule's page on a first visit, compressed", heaviest / 1000, 60, "kB", 1),
    ]


def _build(root: Path, out: Path) -> tuple[float, float]:
    """Returns seconds and megabytes. A later build into the same folder keeps what pages it can."""
    command = (sys.executable, "-m", "benchmarks.publishing", root, out, out.with_suffix(".pages"))
    taken = json.loads(cost(command, repeat=1).output.splitlines()[-1])
    return taken["seconds"], taken["megabytes"]


def _edit_a_rule(root: Path) -> None:
    """Gives the first rule of one file another statement, so that it and its claims are proved again."""
    file = root / "rules" / _BOOK / "weapons.py"
    text, count = re.subn(
        r'(?s)(@rule\(.*?""".*?"""\n)', r"\1    _unused = 1\n", file.read_text("utf-8"), count=1
    )
    if not count:
        raise RuntimeError(f"{file} has no rule with a docstring.")
    file.write_text(text, "utf-8")


def _first_visit(page: Path) -> int:
    """Returns the compressed bytes of a page with its scripts, its styles and its icon."""
    loaded = re.findall(r'<(?:script src|link rel="\w+" href)="([^"?]+)', page.read_text("utf-8"))
    return sum(map(_weight, (page, *((page.parent / each).resolve() for each in loaded))))


@cache
def _weight(file: Path) -> int:
    return len(gzip.compress(file.read_bytes(), 6))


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


def _check_then_build(root: Path, out: Path, pages: Path) -> None:
    from aswritten.check.check_project import check_project

    report = check_project(root, hypothesis=False)
    if not report.ok:
        raise SystemExit(f"{root} fails `aswritten check`.")
    os.environ["ASWRITTEN_CACHE"] = str(pages)
    started = sum(os.times()[:4])
    from aswritten.site.build import build_site

    if problems := build_site(report, out):
        raise SystemExit(problems[0].message)
    seconds = sum(os.times()[:4]) - started
    # Of this process alone: the solver runs in others, and so does each book's writing.
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"seconds": seconds, "megabytes": megabytes}))


if __name__ == "__main__":
    _check_then_build(*map(Path, sys.argv[1:]))
