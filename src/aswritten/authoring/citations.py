"""`because` and `presume`: marks in a rule's body that say why its result is what it is."""

import sys
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal, NamedTuple

from aswritten.authoring import on_import
from aswritten.problems import Place


class Mark(NamedTuple):
    kind: Literal["because", "presume"]
    id: str
    file: str
    line: int

    @property
    def place(self) -> Place:
        return Place(Path(self.file), self.line)


passing: ContextVar[list[Any] | None] = ContextVar("passing", default=None)
"""Where set, each mark that is passed is added to this list."""


def because(paragraph: str, /) -> None:
    """Say that this paragraph, which the rule cites, decides the case at hand."""
    _record("because", paragraph)


def presume(note: str, /) -> None:
    """Say that the text is silent here, and that the rule does what this note says: "book:heading.1/note"."""
    if on_import.folder.get() == "rules":
        on_import.refuse_on_import(f"the presumption {note}")
    _record("presume", note)


def _record(kind: Literal["because", "presume"], id: object) -> None:
    if not isinstance(id, str):
        raise TypeError(f"{kind}() takes an id in quotes, not {id!r}")
    if (passed := passing.get()) is not None:
        caller = sys._getframe(2)
        passed.append(Mark(kind, id, caller.f_code.co_filename, caller.f_lineno))
