"""Turns the books' headings into titles for search, and weighs each section by its place among them.

A reader who names no section picks one of each list of sections at random. So a section costs the logarithm
of the number of such choices, and naming it refunds that.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aswritten.project.books import Book, Paragraph
from aswritten.search.vocabulary import Vocabulary

_Path = tuple[str, ...]
"""A book's id, and then headings."""

_COST, _REFUND = 3.1, 3.8
"""In hundredths of a natural logarithm of a score, for each natural logarithm of the choices."""
_NAMESAKES = 1.5
"""Naming a heading that many sections have refunds less."""


class Sections(NamedTuple):
    starts: list[int]
    titles: list[list[int]]
    costs: list[float]
    """The cost of each paragraph's section."""


def sections_of(paragraphs: Sequence[tuple[Book, Paragraph]], vocabulary: Vocabulary) -> Sections:
    paths = [(book.id, *paragraph.entry.path) for book, paragraph in paragraphs]
    runs = list(_runs(paths))
    starts = sorted({0, *(at for _, *ends in runs for at in ends)})
    section = {start: at for at, start in enumerate(starts)}
    sections = dict.fromkeys(path for path, _, _ in runs)
    children, namesakes = Counter(path[:-1] for path in sections), Counter((p[0], p[-1]) for p in sections)
    costs = {path: sum(math.log(children[path[:n]]) for n in range(1, len(path))) for path in sections}
    titles: dict[tuple[int, ...], None] = {}
    for path, start, stop in runs:
        refund = round(_REFUND * max(0, costs[path] - _NAMESAKES * math.log(namesakes[path[0], path[-1]])))
        for language, name in _wordings(paragraphs[start][0], path):
            terms = vocabulary.terms(name, language)
            synonyms = (
                [*terms[:a], meaning, *terms[b:]] for a, b, meaning in vocabulary.phrases_in(terms, language)
            )
            titles |= dict.fromkeys(
                (section[start], section[stop], refund, *each) for each in (terms, *synonyms) if each
            )
    return Sections(starts, list(map(list, titles)), [_COST * costs[path] for path in paths])


def _runs(paths: Sequence[_Path]) -> Iterator[tuple[_Path, int, int]]:
    """Yield each section with its range of paragraphs, which includes those of its subsections."""
    starts: list[int] = []
    last: _Path = ()
    for number, path in enumerate([*paths, ()]):
        while path[: len(starts)] != last[: len(starts)]:
            yield last[: len(starts)], starts.pop(), number
        starts += [number] * (len(path) - len(starts))
        last = path


def _wordings(book: Book, path: _Path) -> Iterator[tuple[str, str]]:
    yield (book.language, path[-1]) if path[1:] else ("en", book.id)
    labels = book.labels.get(("headings", path[-1]) if path[1:] else ("book", "title"))
    yield from labels.by_language.items() if labels else ()
    yield from ((each, name) for each in book.official if (name := book.official_heading(path[-1], each)))
