"""Names a book's sections by their headings, and reads the marks that sections.toml gives them."""

from collections.abc import Iterable, Mapping

from aswritten.problems import Problem, nearest
from aswritten.project.index import Index
from aswritten.project.tomlfile import TomlTable

HeadingPath = tuple[str, ...]

SECTIONS_FILE = "sections.toml"
NOT_YET, ENCODE = "not_yet", "encode"

_WHOLE_BOOK = "*"
_MOST_LISTED = 4


class Sections:
    def __init__(self, index: Index) -> None:
        self.paths = dict.fromkeys(
            path[:depth]
            for path in dict.fromkeys(entry.path for entry in index.entries)
            for depth in range(1, len(path) + 1)
        )
        self._by_ending: dict[str, list[HeadingPath]] = {}
        for path in self.paths:
            for start in range(len(path)):
                self._by_ending.setdefault(_key(shown(path[start:])), []).append(path)

    def find(self, written: str) -> HeadingPath | Problem:
        """Return the section that a heading names, or a path such as `Fox > Actions`. `*` is the book."""
        if written.strip() == _WHOLE_BOOK:
            return ()
        found = self._by_ending.get(_key(written), [])
        found = [path for path in found if _key(shown(path)) == _key(written)] or found
        found = [path for path in found if shown(path).endswith(written)] or found
        if len(found) == 1:
            return found[0]
        if found:
            examples = " or ".join(f'"{shown(path)}"' for path in found[:_MOST_LISTED])
            message = f'{len(found)} sections have the heading "{written}".'
            return Problem(None, message, f"Add the headings above it, as in {examples}.")
        headings = dict.fromkeys(path[-1] for path in self.paths)
        guess = "".join(f'Did you mean "{near}"? ' for near in nearest(written.split(">")[-1], headings))
        return Problem(
            None, f'No section has the heading "{written}".', f"{guess}Write it as the text has it."
        )


def shown(path: Iterable[str]) -> str:
    return " > ".join(path)


def _key(written: str) -> str:
    return "".join(written.casefold().translate({0x203A: ">", 0x2019: "'"}).split())


def read_marks(table: TomlTable, index: Index, reasons: tuple[str, ...]) -> dict[HeadingPath, str]:
    """Return each marked section's mark: `NOT_YET`, `ENCODE`, or the reason why it is no rule."""
    marks: dict[HeadingPath, str] = {}
    sections = Sections(index) if table.values and index.entries else None
    for written in table.values if sections else ():
        assert sections
        if isinstance(table.values[written], dict | list):
            remedy = f'Write a line for each section, with its heading in quotes: "Combat" = "{NOT_YET}".'
            table.complain(written, f"`{written}` has no mark.", remedy)
        elif isinstance(path := sections.find(written), Problem):
            table.complain(written, path.message, path.remedy)
        elif path in marks:
            table.complain(written, f'The section "{written}" is marked twice.', "Keep one mark.")
        elif mark := table.choice(written, (NOT_YET, ENCODE, *reasons)):
            marks[path] = mark
    return marks


def mark_of(path: HeadingPath, marks: Mapping[HeadingPath, str]) -> str:
    """Return the mark of the innermost marked section that holds this one."""
    around = (path[:depth] for depth in range(len(path), -1, -1)) if marks else ()
    return next((marks[each] for each in around if each in marks), ENCODE)
