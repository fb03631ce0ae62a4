"""The one way to tell a user that something is wrong: a place, a cause and a remedy."""

from collections.abc import Iterable
from dataclasses import field
from pathlib import Path

from aswritten.light_dataclass import dataclass


@dataclass(frozen=True)
class Place:
    file: Path
    line: int = 1

    def path_from(self, root: Path | None) -> str:
        inside = root is not None and self.file.is_relative_to(root)
        return (self.file.relative_to(root) if root and inside else self.file).as_posix()

    def shown_from(self, root: Path | None) -> str:
        return f"{self.path_from(root)}:{self.line}"


@dataclass(frozen=True)
class Problem:
    place: Place | None
    """None only where no file is at fault, as with a mistyped argument."""
    message: str
    remedy: str
    warning: bool = False
    task: str = field(default="", compare=False)
    """For a kind of problem that comes in numbers, what to do about all of them. A report groups by it."""

    def to_json(self, root: Path | None) -> dict[str, object]:
        return {
            "file": self.place.path_from(root) if self.place else None,
            "line": self.place.line if self.place else None,
            "message": self.message,
            "remedy": self.remedy,
        }


class Refusal(Exception):
    """A wrong call or bad input. Nothing was changed; the command line exits with 2."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(f"{problem.message} {problem.remedy}" for problem in self.problems)


def refusal(message: str, remedy: str, place: Place | None = None) -> Refusal:
    return Refusal(Problem(place, message, remedy))


def nearest(word: str, choices: Iterable[str], *, count: int = 1, cutoff: float = 0) -> list[str]:
    """The choices most like a word, best first. Without a `cutoff`, however unlike they are."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    return [by_folded[match] for match in get_close_matches(word.casefold(), by_folded, count, cutoff)]
