"""Looks up what stands beside a book's paragraphs, in the reader's language: notes and amendments."""

from collections.abc import Iterable
from typing import Any

from aswritten.i18n.messages import Messages
from aswritten.project.books import Book
from aswritten.project.catalogue import Catalogue
from aswritten.project.words import Words
from aswritten.texts.language_tags import primary_language


def need_book(catalogue: Catalogue, book: str | None, say: Messages) -> None:
    if book is not None and book not in catalogue.books:
        raise say.refuse(
            "There is no book “{book}”.",
            "The books are: {books}.",
            book=book,
            books=", ".join(catalogue.books),
        )


def in_language(words: Words, language: str, book: Book) -> str | None:
    """Return a text in the reader's language, or else in one that they may know."""
    others = (primary_language(language), book.language, "en", *words.by_language)
    return next(filter(None, map(words.get, (language, *others))), None)


def notes_named(catalogue: Catalogue, ids: Iterable[str], say: Messages) -> tuple[dict[str, Any], ...]:
    """Return each note's id, its text, and the ruling that confirms it or None."""
    notes = []
    for id in ids:
        book, text, ruling = catalogue.books.get(id.partition(":")[0]), None, None
        if book and (note := book.notes.get(id)):
            text = in_language(note, say.language, book)
        if book and (confirmed := book.confirmations.get(id)):
            why = in_language(confirmed.why, say.language, book) or ""
            ruling = {"presumption": id, "by": confirmed.by, "date": confirmed.date.isoformat(), "why": why}
        notes.append({"id": id, "text": text or "", "ruling": ruling})
    return tuple(notes)


def amendments_on(catalogue: Catalogue, ids: Iterable[str], say: Messages) -> tuple[dict[str, Any], ...]:
    """Return the amendments to these paragraphs, oldest first. One is `encoded` once a rule cites it.

    An event's new rule counts only where it is used, since it changes none of the book's.
    """
    ids = list(ids)
    amended = {paragraph.id for id in ids if (paragraph := catalogue.paragraph(id))}
    followers = [it for it in catalogue.outline if it.kind != "question" and (it.replaced_by or not it.event)]
    amendments = [
        {
            "id": each.id,
            "kind": each.kind,
            "date": each.date.isoformat(),
            "author": each.author,
            "amends": next(id for id in each.paragraphs if id in amended),
            "text": in_language(each.text, say.language, book) or "",
            "encoded": each.id in ids or any(each.id in rule.cites for rule in followers),
        }
        for book in catalogue.books.values()
        for each in book.amendments.values()
        if amended.intersection(each.paragraphs)
    ]
    return tuple(sorted(amendments, key=lambda each: str(each["date"])))
