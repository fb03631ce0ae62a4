"""Collects the texts by which each paragraph can be found, apart from its headings and labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from aswritten.project.books import Book, Paragraph, amended_by
from aswritten.project.example_files import worked_examples
from aswritten.project.labels import language_of_examples
from aswritten.project.scan_rules import Declared
from aswritten.project.words import Words


class Text(NamedTuple):
    field: str
    language: str
    text: str
    share: float = 1.0


def texts_of(
    books: Mapping[str, Book], outline: Sequence[Declared], quotes: Mapping[str, str]
) -> dict[str, list[Text]]:
    """Return the texts of each paragraph, in the books' order."""
    amended = amended_by(books)
    around: dict[str, list[Text]] = defaultdict(list)
    for book in books.values():
        for amendment in book.amendments.values():
            for id in amendment.paragraphs:
                around[id] += _each("text", amendment.text)
        for example in worked_examples(book):
            around[amended.get(example.paragraph, example.paragraph)] += _example_texts(book, example.name)
    for declared in (each for each in outline if each.book in books):
        cited = list(dict.fromkeys(amended.get(id, id) for id in declared.cites))
        for position, id in enumerate(cited):
            # What a rule is called says less of a paragraph, the more paragraphs it rests on.
            share = len(cited) ** (-0.5 if position == 0 else -0.8)
            around[id] += _declared_texts(books[declared.book], declared, share)
    return {
        id: [*_own_texts(book, paragraph, quotes.get(id)), *around.get(id, ())]
        for book in books.values()
        for id, paragraph in book.paragraphs.items()
    }


def _each(field: str, words: Words | None, share: float = 1.0) -> Iterator[Text]:
    for language, text in words.by_language.items() if words else ():
        yield Text(field, language, text, share)


def _own_texts(book: Book, paragraph: Paragraph, quote: str | None) -> Iterator[Text]:
    yield from _each("text", paragraph.restatement)
    if quote:
        # An official translation is as private as the text.
        official = ((language, book.official_text(paragraph.id, language)) for language in book.official)
        for language, text in ((book.language, quote), *official):
            yield Text("quote" if paragraph.restatement.get(language) else "text", language, text or "")
    if paragraph.entry.number:
        yield Text("number", book.language, paragraph.entry.number)
    for note in paragraph.notes:
        yield from _each("note", note)


def _example_texts(book: Book, name: str) -> Iterator[Text]:
    yield Text("example", language_of_examples(book), name)
    yield from _each("example", book.labels.get(("examples", " ".join(name.split()))))


def _declared_texts(book: Book, declared: Declared, share: float) -> Iterator[Text]:
    name = declared.short_name
    if declared.kind == "question":
        yield from _each("question", book.labels.get(("questions", name)), share)
        for reading in declared.parts:
            yield from _each("note", book.labels.get(("values", f"{name}.{reading}")), share)
        return
    yield Text("title", "en", name, share)
    yield from _each("title", book.labels.get((f"{declared.kind}s", name)), share)
    yield Text("note", "en", declared.summary, share)
    yield from _each("note", book.labels.get(("summaries", name)), share)
    for part in declared.parts:
        keys = (
            [("steps", part)]
            if declared.kind == "procedure"
            else [("facts", f"{name}.{part}"), ("facts", part)]
        )
        yield from _each("fact", next(filter(None, map(book.labels.get, keys)), None), share)
