"""Looks up labels in one language. If a label is missing, the Python name is used instead."""

import re
from enum import Enum

from aswritten.authoring.shapes import name_of
from aswritten.light_dataclass import dataclass
from aswritten.project.books import Book
from aswritten.texts.language_tags import primary_language


def stand_in(name: str) -> str:
    """Turn a Python name such as `deep_water` or `DEEP_WATER` into "deep water"."""
    return name.replace("_", " ").strip().lower()


def value_key(value: object) -> str:
    """Return the key under [values] of an enum's member, a text in a Literal, or a class."""
    if isinstance(value, type):
        return f"{value.__name__}.class"
    return f"{type(value).__name__}.{name_of(value)}" if isinstance(value, Enum) else name_of(value)


def language_of_examples(book: Book) -> str:
    """Examples count as named in English, like docstrings, unless the book has only one language."""
    return "en" if book.languages[1:] else book.language


@dataclass(frozen=True)
class Labels:
    book: Book
    language: str

    def title(self) -> str:
        return self._find("book", "title") or self.book.title

    def event(self) -> str:
        """Return the title of the event under which the book is seen."""
        assert self.book.event is not None
        titles = self.book.event.title.by_language
        wanted = (self.language, primary_language(self.language), self.book.language, *titles)
        return next((titles[each] for each in wanted if each in titles), self.book.event.id)

    def heading(self, heading: str) -> str:
        return self._find("headings", heading) or heading

    def rule(self, short_name: str) -> str:
        return self._find("rules", short_name) or stand_in(short_name).capitalize()

    def claim(self, short_name: str, docstring: str) -> str:
        """Return a claim's label, or else its docstring, which is its English wording."""
        return self._find("claims", short_name) or docstring or stand_in(short_name).capitalize()

    def summary(self, short_name: str) -> str | None:
        return self._find("summaries", short_name)

    def example(self, name: str) -> str | None:
        """Return an example's name in this language, if it has been written or translated in it."""
        own = primary_language(self.language) == primary_language(language_of_examples(self.book))
        return self._find("examples", " ".join(name.split())) or (name if own else None)

    def procedure(self, short_name: str) -> str:
        return self._find("procedures", short_name) or stand_in(short_name).capitalize()

    def step(self, name: str) -> str:
        return self._find("steps", name) or stand_in(name).capitalize()

    def question(self, short_name: str) -> str:
        return self._find("questions", short_name) or short_name

    def fact(self, owner: str, name: str) -> str:
        """Return the label of a parameter or field. `owner` is the name of its function or class."""
        return self._find("facts", f"{owner}.{name}", name) or stand_in(name)

    def member(self, member: Enum | str) -> str:
        """Return the label of an enum's member, of a question's reading, or of a text in a Literal."""
        found = self._find("values", value_key(member))
        return found or (stand_in(name_of(member)) if isinstance(member, Enum) else member)

    def kind(self, cls: type) -> str:
        """Return the label of a class, for a value that can be of several."""
        return self._find("values", value_key(cls)) or stand_in(
            re.sub("(?<=[a-z])(?=[A-Z])", "_", cls.__name__)
        )

    def none(self, *owners: str) -> str | None:
        """Return the label of None as the result of a rule, or as the value of a fact, by their names."""
        return self._find("values", *(f"{owner}.None" for owner in owners))

    def item(self, *owners: str) -> str | None:
        """Return what one item is called in a list that is a fact or a rule's result, by their names."""
        return self._find("values", *(f"{owner}.item" for owner in owners))

    def _find(self, section: str, *keys: str) -> str | None:
        return self.book.label(section, *keys, language=self.language)


def labels_of(book: Book, section: str, *keys: str, language: str) -> list[str]:
    """Return the label in every language that has one, starting with `language`."""
    written = [book.labels[section, key].by_language for key in keys if (section, key) in book.labels]
    languages = dict.fromkeys([language, *(code for each in written for code in each)])
    return [label for code in languages if (label := book.label(section, *keys, language=code))]
