"""Importing 3,000 paragraphs, against 300 and against plain Sphinx; and how many ids go astray."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.editions import first_edition, next_edition, rules_of, written
from benchmarks.harness import ASWRITTEN, Cost, Row, cost


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (_imports(Path(scratch, str(size)), size) for size in (300, 3000))
        sphinx = _sphinx(Path(scratch, "3000"))
    rows = []
    for what, few, many in zip(("import", "import of a new edition"), small, large):
        rows += [
            Row(f"{what}: 3,000 paragraphs against 300", many.seconds, few.seconds, "s", 12),
            Row(f"{what}: memory, 3,000 against 300", many.megabytes, few.megabytes, "MB", 12),
            Row(f"{what}: 3,000 paragraphs against plain Sphinx", many.seconds, sphinx.seconds, "s", 1),
        ]
    return [*rows, _astray(*large)]


def _imports(folder: Path, size: int) -> list[Cost]:
    book, start, project = first_edition(size), folder / "start", folder / "project"
    (start / "specs" / "other").mkdir(parents=True)
    (start / "specs" / "other" / "book.toml").write_text('format = 1\ntitle = "Other"\nlanguage = "en"\n')

    def reset() -> None:
        shutil.rmtree(project, ignore_errors=True)
        shutil.copytree(start, project)

    costs = []
    for name, edition in (("index.md", book), ("second.md", next_edition(book))):
        (folder / name).write_text(written(edition))
        command = [*ASWRITTEN, "import", folder / name, "--book", "pond", "--language", "en", "--json"]
        costs.append(cost(command, cwd=project, before=reset))
        shutil.copytree(project, start, dirs_exist_ok=True)
    return costs


def _sphinx(folder: Path) -> Cost:
    source, out = folder / "sphinx", folder / "html"
    source.mkdir()
    shutil.copy(folder / "index.md", source)
    (source / "conf.py").write_text('extensions = ["myst_parser"]\n')
    return cost(
        [sys.executable, "-m", "sphinx", "-q", source, out],
        before=lambda: shutil.rmtree(out, ignore_errors=True),
    )


def _astray(first: Cost, second: Cost) -> Row:
    book = first_edition(3000)
    before, after = (
        {
            rule.serial: each["id"]
            for rule, each in zip(rules_of(edition), json.loads(run.output)["paragraphs"], strict=True)
        }
        for edition, run in ((book, first), (next_edition(book), second))
    )
    lasting = before.keys() & after.keys()
    astray = sum(before[serial] != after[serial] for serial in lasting)
    return Row("ids that did not follow their rule into a new edition", astray, len(lasting), "ids", 0.01)
