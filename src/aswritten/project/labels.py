"""What to call things in one language. Where no label is written, the name stands in."""

from dataclasses import dataclass
from enum import Enum

from aswritten.project.specs import Book


def stand_in(name: str) -> str:
    """`power_fist` and `POWER_FIST` become "power fist"."""
    return name.replace("_", " ").strip().lower()


@dataclass(frozen=True)
class Labels:
    book: Book
    language: str

    def title(self) -> str:
        return self._find("book", "title") or self.book.title

    def heading(self, heading: str) -> str:
        return self._find("headings", heading) or heading

    def rule(self, short_name: str) -> str:
        return self._find("rules", short_name) or stand_in(short_name).capitalize()

    def claim(self, short_name: str, docstring: str) -> str:
        """A claim's docstring is its English wording."""
        return self._find("claims", short_name) or docstring or stand_in(short_name).capitalize()

    def step(self, name: str) -> str:
        return self._find("steps", name) or stand_in(name).capitalize()

    def question(self, short_name: str) -> str:
        return self._find("questions", short_name) or short_name

    def fact(self, owner: str, name: str) -> str:
        """`owner` is the function that has this parameter, or the class that has this field."""
        return self._find("facts", f"{owner}.{name}", name) or stand_in(name)

    def member(self, member: Enum) -> str:
        """A value of an enum, or a reading of a question."""
        return self._find("values", f"{type(member).__name__}.{member.name}") or stand_in(member.name)

    def _find(self, section: str, *keys: str) -> str | None:
        return self.book.label(section, *keys, language=self.language)


def labels_of(book: Book, section: str, *keys: str, language: str) -> list[str]:
    """In every language that has one, `language` first."""
    written = [book.labels[section, key].by_language for key in keys if (section, key) in book.labels]
    languages = dict.fromkeys([language, *(code for each in written for code in each)])
    return [label for code in languages if (label := book.label(section, *keys, language=code))]
