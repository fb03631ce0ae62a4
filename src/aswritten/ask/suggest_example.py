"""Finds which of a paragraph's rules, with which worked example, comes nearest to a player's question."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import fsum

from aswritten.light_dataclass import dataclass
from aswritten.project.catalogue import Catalogue
from aswritten.project.example_files import WorkedExample
from aswritten.project.scan_rules import Declared
from aswritten.search.fuzzy_names import word_starts
from aswritten.search.stopwords import FILLERS

_IN_EXAMPLE = 0.6
"""The weight of a word in an example, where a word in the rule's title weighs 1."""
_OWN_EXAMPLE = 0.5
_PER_FACT = 0.08
"""A rule with fewer facts, and a shorter result, is quicker to use."""
_DENIED = re.compile(r"(?i)\b(?:without|no|ohne|keine?[mnr]?|sans) (?:(?:an?|the|eine?n?|une?) )?(\w+)")


@dataclass(frozen=True)
class Lead:
    rule: Declared
    facts: Mapping[str, object]
    """The facts of the example. They are empty if the rule has none."""
    example: str
    """The name of the example, which may be empty."""


def examples_of(catalogue: Catalogue, rule: str) -> list[WorkedExample]:
    return [each for each in catalogue.examples.get(rule, ()) if each.result is not None]


class Leads:
    def __init__(self, catalogue: Catalogue, query: str) -> None:
        self._catalogue = catalogue
        is_id = catalogue.paragraph(query.strip().lower()) is not None
        self._asked = set() if is_id else _words(query) - _words(" ".join(FILLERS.values()))
        self._denied = _words(" ".join(_DENIED.findall(query)))
        self._heard: dict[str, dict[str, set[str]]] = {}

    def on(self, paragraph: str) -> list[Lead]:
        """Rank a paragraph's rules, best first. A word counts for less the more of these rules have it."""
        rules = self._catalogue.citing("rule", paragraph)
        titles = {rule: self._asked_in(rule.book, [rule.short_name]) for rule in rules}
        examples = {
            rule: [
                (each, self._asked_in(rule.book, [each.name, *_spoken_of([each.facts, each.result])]))
                for each in examples_of(self._catalogue, rule.name)
            ]
            for rule in rules
        }
        having = Counter(
            word for rule in rules for word in titles[rule].union(*(its for _, its in examples[rule]))
        )

        def worth(words: set[str]) -> float:
            return fsum(having[word] ** -0.5 for word in words)

        def fit(book: str, example: WorkedExample, words: set[str]) -> float:
            lacking = self._denied & self._asked_in(
                book, [name for name, value in example.facts.items() if not value]
            )
            spoken = worth(words - self._denied) - worth(words & self._denied) + len(lacking)
            return _IN_EXAMPLE * spoken + _OWN_EXAMPLE * (example.paragraph == paragraph)

        scored = []
        for rule in rules:
            fits = (
                (fit(rule.book, each, words), each.facts, each.result, each.name)
                for each, words in examples[rule]
            )
            score, facts, result, name = max(fits, key=lambda each: each[0], default=(0, {}, None, ""))
            size = max(len(rule.parts), _size(facts)) + _size(result)
            scored.append((worth(titles[rule]) + score - _PER_FACT * size, Lead(rule, facts, name)))
        return [lead for _, lead in sorted(scored, key=lambda each: -each[0])]

    def _asked_in(self, book: str, names: Sequence[str]) -> set[str]:
        """Return the words of the query that occur in these names or in their labels."""
        if not self._asked:
            return set()
        heard, labels = self._heard.setdefault(book, {}), self._catalogue.books[book].labels
        for name in names:
            if name not in heard:
                texts = [
                    text
                    for (section, key), label in labels.items()
                    if section in ("rules", "facts", "values", "examples") and f".{key}".endswith(f".{name}")
                    for text in label.by_language.values()
                ]
                heard[name] = self._asked & _words(" ".join([name, *texts]))
        return {word for name in names for word in heard[name]}


def _size(data: object) -> int:
    parts = data.values() if isinstance(data, Mapping) else data if isinstance(data, list) else None
    return 1 if parts is None else sum(map(_size, parts))


def _words(text: str) -> set[str]:
    return word_starts(text) | set(re.findall("[0-9]+", text))


def _spoken_of(data: object) -> Iterator[str]:
    """Yield an example's choices and numbers, and the names of its facts that are neither false nor 0."""
    if isinstance(data, Mapping):
        for name, part in data.items():
            yield from [name, *_spoken_of(part)] if part else []
    elif isinstance(data, list):
        for part in data:
            yield from _spoken_of(part)
    elif not isinstance(data, bool):
        yield str(data)
