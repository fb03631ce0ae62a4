"""Rules as code for tabletop games: cited, proved, tested and published."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aswritten.api import Project
    from aswritten.authoring.citations import because, presume
    from aswritten.authoring.decorators import (
        always,
        chance,
        invariant,
        machine,
        possible,
        procedure,
        question,
        rule,
    )
    from aswritten.authoring.marks import Dice, JudgesCall, NotInText
    from aswritten.authoring.premises import assume, require
    from aswritten.authoring.readings import reading, under

__all__ = [
    "Dice",
    "JudgesCall",
    "NotInText",
    "always",
    "assume",
    "because",
    "chance",
    "invariant",
    "load",
    "machine",
    "possible",
    "presume",
    "procedure",
    "question",
    "reading",
    "require",
    "rule",
    "under",
]


def load(path: str | PathLike[str] | None = None, *, event: str | None = None) -> "Project":
    """The project at or above `path`; without one, at or above this folder, else the bundled books.

    With `event`, that event's rulings and house rules are in force in whatever the project does.
    """
    from aswritten.api import open_project

    return open_project(path, event)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # `cite` starts faster without the authoring API, so it is imported on first use.
        from importlib import import_module

        if name in __all__:
            for module in ("citations", "decorators", "marks", "premises", "readings"):
                if found := vars(import_module(f"aswritten.authoring.{module}")).get(name):
                    return found
        raise AttributeError(f"module 'aswritten' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
