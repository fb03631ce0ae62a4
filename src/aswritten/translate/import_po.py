"""Works out what a PO file changes in a book, without writing."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from pathlib import Path
from unicodedata import normalize

from aswritten.check.translations.figure_checks import import_warnings
from aswritten.check.translations.reviewed import REVIEWED_FILE, reviewed_text, side_by_side
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, refusal
from aswritten.project.toml_writer import edited_tables
from aswritten.project.tomlfile import KeyPath
from aswritten.project.words import unwrapped
from aswritten.texts.language_tags import best_language
from aswritten.translate.export_po import Exchange
from aswritten.translate.po_file import PoEntry, header_fields
from aswritten.translate.remarks import key_of, remarks_file, remarks_text, revision
from aswritten.translate.segments import Segment

OUTCOMES = (
    "added",
    "changed",
    "unchanged",
    "kept",
    "conflicting",
    "fuzzy",
    "untranslated",
    "outdated",
    "unknown",
)


@dataclass
class PoImport:
    outcomes: dict[str, list[str]] = field(default_factory=lambda: {each: [] for each in OUTCOMES})
    """The `msgctxt` of the entries, by what became of them."""
    warnings: list[Problem] = field(default_factory=list)
    files: dict[Path, bytes] = field(default_factory=dict)


def plan_po_import(exchange: Exchange, entries: Sequence[PoEntry], file: Path) -> PoImport:
    book, language = exchange.book, exchange.language
    _refuse_foreign(exchange, entries, file)
    plan, remarks, reviewed = PoImport(), dict(exchange.remarks), dict(exchange.reviewed)
    imported = dict(exchange.imported)
    edits: dict[Path, dict[KeyPath, dict[str, object]]] = {}
    for entry in entries:
        segment = None if entry.obsolete else exchange.segments.get(entry.msgctxt)
        text = unwrapped(entry.msgstr)
        outcome = _outcome(exchange, entry, segment, text)
        if not (entry.is_header or entry.obsolete):
            plan.outcomes[outcome].append(entry.msgctxt)
            plan.warnings += _warnings(exchange, entry, segment, outcome, Place(file, entry.line))
        if segment and outcome in ("added", "changed"):
            edits.setdefault(segment.file, {})[segment.path] = _values(segment, language, text)
        if segment and outcome in ("added", "changed", "unchanged"):
            _record(exchange, segment, reviewed)
            imported[entry.msgctxt] = revision(text)
        in_book = segment is not None and text == segment.source.translations.get(language)
        # The book itself tells that a translation is stale, until it is accepted.
        if segment and in_book and outcome == "fuzzy" and exchange.is_fuzzy(segment.source):
            entry = replace(entry, flags=[flag for flag in entry.flags if flag != "fuzzy"])
        # An old wording is no draft, which would hide the book's newer one from the next export.
        is_old = (
            segment and language in segment.source.translations and revision(text) in exchange.bases(entry)
        )
        if in_book or is_old or outcome in ("added", "changed"):
            entry = replace(entry, msgstr="")
        if entry.obsolete and entry.msgctxt and entry.msgctxt not in exchange.segments:
            remarks.pop((entry.msgctxt, ""), None)
        remarks[key_of(entry)] = _with_earlier(entry, remarks.get(key_of(entry)), outcome)
    remarks = {key: each for key, each in remarks.items() if each.comments or each.msgstr or each.flags}
    if edits and language not in book.languages:
        edits[book.folder / "book.toml"] = {(): {"languages": [*book.languages, language]}}
    plan.files |= {path: edited_tables(path, tables).encode() for path, tables in edits.items()}
    # These come last, so that a kill never leaves an old translation recorded as imported or reviewed.
    plan.files[remarks_file(book.folder, language)] = remarks_text(remarks, imported).encode()
    if reviewed != exchange.reviewed:
        plan.files[book.folder / REVIEWED_FILE] = reviewed_text(reviewed).encode()
    return plan


def _with_earlier(entry: PoEntry, earlier: PoEntry | None, outcome: str) -> PoEntry:
    """Keep the comments and the draft that another file brought, where this one has none."""
    if earlier is None:
        return entry
    comments = entry.comments or earlier.comments
    return replace(
        earlier if earlier.msgstr and outcome in ("untranslated", "kept") else entry, comments=comments
    )


def _refuse_foreign(exchange: Exchange, entries: Sequence[PoEntry], file: Path) -> None:
    book, language = exchange.book.id, exchange.language
    remedy = (
        f"Nothing was changed. Start from `aswritten translate {book} --lang {language} --export FILE.po`."
    )
    live = [each for each in entries if not (each.is_header or each.obsolete)]
    if not live:
        raise refusal("The file has no entries.", remedy, Place(file))
    for entry in live:
        owner, colon, _ = entry.msgctxt.partition(":")
        if owner != book:
            cause = (
                f"is for the book `{owner}`, not `{book}`" if colon else "has no msgctxt that names a book"
            )
            raise refusal(f"This entry {cause}.", remedy, Place(file, entry.line))
    if not any(each.msgctxt in exchange.segments for each in live):
        raise refusal(f"No entry of the file is in `{book}`, so it is for another book.", remedy, Place(file))
    for header in (each for each in entries if each.is_header):
        declared = header_fields(header.msgstr).get("Language", "")
        if declared and not (best_language([declared], [language]) or best_language([language], [declared])):
            remedy = "Nothing was changed. Correct --lang, or `Language` in the file's header."
            raise refusal(f"The file is in `{declared}`, not `{language}`.", remedy, Place(file, header.line))


def _outcome(exchange: Exchange, entry: PoEntry, segment: Segment | None, text: str) -> str:
    if segment is None:
        return "unknown"
    if not text:
        return "untranslated"
    if entry.msgid.split() != normalize("NFC", segment.source.original).split():
        return "outdated"
    if entry.fuzzy:
        return "fuzzy"
    present, bases = segment.source.translations.get(exchange.language), exchange.bases(entry)
    if present in (None, text):
        return "unchanged" if present else "added"
    if revision(text) in bases:
        return "kept"
    return "changed" if revision(present) in bases or not bases else "conflicting"


def _warnings(
    exchange: Exchange, entry: PoEntry, segment: Segment | None, outcome: str, place: Place
) -> Iterator[Problem]:
    id, again = entry.msgctxt, "Export again: its translation is kept in the new file"
    if segment is None:
        message = f"The book no longer has {id}."
        yield Problem(place, message, f"{again}, as obsolete.", warning=True, task="unknown")
    elif outcome == "outdated":
        message = f"The original of {id} has changed since the export, so its translation was not taken."
        yield Problem(place, message, f"{again}, as fuzzy.", warning=True, task="outdated")
    elif outcome == "conflicting":
        message = f"{id} was changed both in the book and in this file, so the book's wording stays."
        message += side_by_side(
            [("book", segment.source.translations[exchange.language]), ("file", entry.msgstr)]
        )
        remedy = "Choose in the TOML file, or export again: the new file has both, as a fuzzy entry."
        yield Problem(place, message, remedy, warning=True, task="conflicting")
    elif outcome in ("added", "changed"):
        original = segment.source.language, segment.source.original
        yield from import_warnings(
            exchange.book, id, original, (exchange.language, unwrapped(entry.msgstr)), place
        )


def _values(segment: Segment, language: str, text: str) -> dict[str, object]:
    source = segment.source
    was_plain = len(segment.path) > len(source.words.table.path)
    return {**(source.words.by_language if was_plain else {}), language: text}


def _record(exchange: Exchange, segment: Segment, reviewed: dict[str, str]) -> None:
    """Record that this language has seen today's original. The other languages stay as they were."""
    source, language = segment.source, exchange.language
    if source.dated and set(source.translations) <= {language}:
        reviewed[source.key] = source.hash
        reviewed.pop(source.key_in(language), None)
    elif (source.dated and source.seen_by(language, reviewed) != source.hash) or exchange.is_stale(source):
        reviewed[source.key_in(language)] = source.hash
