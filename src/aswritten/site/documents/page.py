"""Describes a page of the reference. Its nodes and scripts are made only when it is written."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from aswritten.authoring.declarations import Procedure, Rule
from aswritten.light_dataclass import dataclass
from aswritten.project.books import Book
from aswritten.site.documents.elements import Content


class Script(NamedTuple):
    """A script or a style sheet that only some pages load."""

    path: str
    """The path from the top of the site."""
    content: bytes | None = None
    """This is None for one of the bundles in `site/assets.py`."""


class ScriptData(NamedTuple):
    """JSON inside the page, which a script finds by this class name."""

    name: str
    value: object


@dataclass(frozen=True)
class Page:
    name: str
    """The path from the language's folder, without a suffix, as in "pond/questions"."""
    title: str
    body: Callable[[], Content]
    book: Book | None = None
    scripts: Callable[[], Sequence[Script | ScriptData]] = tuple
    layout: str = "page"
    """One of "page", "home" and "gateway". On paper there are only the first kind."""
    light: bool = False
    """Whether it does without ui/pages.css, and fetches long translations only when they are asked for."""
    has_dice: Callable[[], bool] = bool
    """Whether it may work out odds, for which it starts a worker while it loads."""
    reads: Sequence[Rule | Procedure | Path] | None = None
    """All the code that it runs or prints, or None for any. Of other code it may show heads and verdicts."""
