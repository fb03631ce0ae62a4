"""Reads an organiser's rulings and amendments, from a book's files or an event's."""

import datetime
import re
from collections.abc import Collection

from aswritten.project.books import (
    Amendment,
    Confirmation,
    Ruling,
    full_id,
)
from aswritten.project.tomlfile import TomlTable
from aswritten.project.words import text_or_words

AMENDMENT_KINDS = ("erratum", "faq", "house_rule")


def date_in(table: TomlTable) -> datetime.date | None:
    written = table.values.get("date", "")
    try:
        return datetime.date.fromisoformat(str(written.date() if hasattr(written, "date") else written))
    except ValueError:
        cause = f"{str(written)!r} is not a date." if written else "`date` is missing."
        table.complain("date", cause, "Write year, month and day: date = 2026-03-14.")
        return None


def read_amendments(
    book: str, language: str, table: TomlTable, taken: Collection[str]
) -> dict[str, Amendment]:
    amendments: dict[str, Amendment] = {}
    for entry in table.tables("amendment"):
        entry.allow_only("id", "kind", "date", "author", "amends", "text")
        id, author = entry.need("id", str), entry.need("author", str)
        if entry.values.get("amends", "") in ("", []):
            entry.complain(
                "amends", "`amends` is missing.", "Add `amends = ` with a paragraph's id, or a list."
            )
        amends = tuple(dict.fromkeys(full_id(book, each) for each in entry.texts("amends") if each))
        kind = entry.need("kind", str) and entry.choice("kind", AMENDMENT_KINDS)
        date, text = date_in(entry), text_or_words(entry, "text", language)
        if id and not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", id.removeprefix(f"{book}:")):
            entry.complain("id", f"{id!r} cannot be an id.", 'Use a-z, digits, "." and "-", as in "faq.1".')
        elif id and full_id(book, id) in (*amendments, *taken):
            entry.complain("id", f"Two amendments have the id {id!r}.", "Give this one another.")
        elif id and kind and date and author and amends:
            id = full_id(book, id)
            amendments[id] = Amendment(id, kind, date, author, amends, text, entry.place())
    return amendments


def read_rulings(
    book: str, language: str, table: TomlTable
) -> tuple[dict[str, Ruling], dict[str, Confirmation]]:
    rulings: dict[str, Ruling] = {}
    confirmations: dict[str, Confirmation] = {}
    for entry in table.tables("ruling"):
        if "presumption" in entry.values:
            entry.allow_only("presumption", "by", "date", "why")
            note, by = entry.need("presumption", str), entry.need("by", str)
            date, why = date_in(entry), text_or_words(entry, "why", language)
            if note and (note := full_id(book, note)) in confirmations:
                entry.complain("presumption", f"{note} has two rulings.", "Keep the one that is in force.")
            elif note and by and date:
                confirmations[note] = Confirmation(note, by, date, why, entry.place())
            continue
        entry.allow_only("question", "reading", "by", "date", "why")
        question = (entry.need("question", str) or "").removeprefix(f"{book}.")
        reading, by = entry.need("reading", str), entry.need("by", str)
        date, why = date_in(entry), text_or_words(entry, "why", language)
        if question in rulings:
            entry.complain("question", f"{question} has two rulings.", "Keep the one that is in force.")
        elif question and reading and by and date:
            rulings[question] = Ruling(question, reading, by, date, why, entry.place())
    return rulings, confirmations
