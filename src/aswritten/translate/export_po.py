"""Makes the entries of a PO file from a book."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from aswritten.check.translations.named_things import in_hand
from aswritten.check.translations.number_match import figures_in
from aswritten.check.translations.reviewed import Translated
from aswritten.light_dataclass import dataclass
from aswritten.project.books import Book, Paragraph
from aswritten.project.code import Code
from aswritten.project.sections import HeadingPath, shown
from aswritten.translate.po_file import PoEntry, header_fields
from aswritten.translate.remarks import Remarks, key_of, revision
from aswritten.translate.segments import Segment

_REVISION = "Revision "


@dataclass(frozen=True)
class Export:
    entries: list[PoEntry]
    """The header comes first."""
    withheld: list[str]
    """Paragraphs that have no original to send: no restatement, and a text that is private or absent."""


@dataclass(frozen=True)
class Exchange:
    """What exporting and importing both need to know of a book in one language."""

    book: Book
    language: str
    segments: Mapping[str, Segment]
    reviewed: Mapping[str, str]
    remarks: Remarks
    imported: Mapping[str, str]

    def bases(self, entry: PoEntry) -> set[str]:
        """Return the revisions that the translator started from: as exported, and as last imported."""
        sent = (hint.removeprefix(_REVISION) for hint in entry.hints if hint.startswith(_REVISION))
        known = next(sent, revision("") if entry.hints else None), self.imported.get(entry.msgctxt)
        return set(filter(None, known))

    def is_stale(self, source: Translated) -> bool:
        """Return whether the original has changed since its translation was written or accepted."""
        seen = source.seen_by(self.language, self.reviewed)
        if source.quoted:
            return seen != source.hash and source.id in self.book.unreviewed
        return source.dated and seen not in (None, source.hash)

    def is_fuzzy(self, source: Translated) -> bool:
        # A restatement that awaits review may still change, and its translation with it.
        return self.is_stale(source) or (not source.quoted and source.id in self.book.unreviewed)

    def lacks(self, entry: PoEntry) -> bool:
        """Return whether an entry has a translation or a comment that is not stored."""
        segment, kept = self.segments.get(entry.msgctxt), self.remarks.get(key_of(entry))
        kept = kept or self.remarks.get((entry.msgctxt, "")) or PoEntry()
        stored = ("", kept.msgstr, segment.source.translations.get(self.language, "") if segment else "")
        is_stored = entry.is_header or entry.msgstr.split() in (each.split() for each in stored)
        is_stored = is_stored or revision(entry.msgstr) in self.bases(entry)
        return not is_stored or not set(entry.comments) <= set(kept.comments)


def export_entries(exchange: Exchange, code: Code, sections: list[HeadingPath]) -> Export:
    """Export the given sections, or else all that is not marked as not yet encoded, with the labels."""
    book, language = exchange.book, exchange.language
    chosen = {each.id: each for each in _paragraphs(book, code, sections)}
    headings = {f"headings/{heading}" for each in chosen.values() for heading in each.entry.path}
    entries, sent = [_header(exchange)], set()
    for segment in exchange.segments.values():
        source = segment.source
        paragraph = book.paragraphs.get(source.id)
        if (paragraph and source.id not in chosen) or (
            source.section == "headings" and source.key not in headings
        ):
            continue
        sent.add(segment.context)
        is_official = (source.quoted and book.official_text(source.id, language)) or (
            source.section == "headings" and book.official_heading(source.original, language)
        )
        if language in source.translations or not is_official:
            entries.append(_entry(exchange, segment, paragraph))
    entries += _obsolete(exchange)
    withheld = [
        id
        for id, each in chosen.items()
        if id not in sent and not each.entry.empty and not each.restatement.get(language)
    ]
    return Export(entries, withheld if language != book.language else [])


def _paragraphs(book: Book, code: Code, sections: list[HeadingPath]) -> list[Paragraph]:
    if not sections:
        return in_hand(book, code)
    return [
        each for each in book.paragraphs.values() if any(each.entry.path[: len(s)] == s for s in sections)
    ]


def _header(exchange: Exchange) -> PoEntry:
    kept = exchange.remarks.get(("", "")) or PoEntry()
    fields = {
        "Project-Id-Version": exchange.book.id,
        **dict.fromkeys(("PO-Revision-Date", "Last-Translator", "Language-Team"), ""),
        **header_fields(kept.msgstr),
        "Language": exchange.language.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "X-Source-Language": exchange.book.language.replace("-", "_"),
    }
    return PoEntry(
        msgstr="".join(f"{key}: {value}\n" for key, value in fields.items()), comments=kept.comments
    )


def _entry(exchange: Exchange, segment: Segment, paragraph: Paragraph | None) -> PoEntry:
    book, source = exchange.book, segment.source
    kept = exchange.remarks.get((segment.context, "")) or PoEntry()
    translation = source.translations.get(exchange.language, "")
    unreviewed = book.unreviewed.get(source.id)
    is_stale = bool(translation) and exchange.is_fuzzy(source)
    hints = [shown(paragraph.entry.path)] if paragraph and paragraph.entry.path else []
    hints += [] if source.quoted else [f"This is {source.noun}."]
    hints += [f"The original is in {source.language}."] if source.language != book.language else []
    if paragraph and source.quoted and (terms := paragraph.entry.rich(source.original).emphasised):
        hints.append(f"In bold or italics: {'; '.join(dict.fromkeys(map(str.strip, terms)))}")
    figures = figures_in(source.original, source.language) if book.conversions else []
    if ratios := [pair for pair in book.conversions if any(each.is_measure([pair]) for each in figures)]:
        shown_ratios = (" = ".join(f"{each.amount} {each.unit}" for each in pair) for pair in ratios)
        hints.append(f"Measures may be converted: {'; '.join(shown_ratios)}")
    hints += [f"The book now has: {translation}"] if translation and kept.msgstr else []
    hints += [f"{_REVISION}{revision(translation)}"] if translation else []
    earlier = unreviewed.text if unreviewed and source.quoted and is_stale else ""
    return PoEntry(
        segment.context,
        source.original,
        kept.msgstr or translation,
        comments=kept.comments,
        hints=hints,
        flags=["fuzzy"] * bool(is_stale or kept.msgstr or kept.fuzzy)
        + [f for f in kept.flags if f != "fuzzy"],
        previous=kept.msgid if kept.msgstr and kept.msgid != source.original else earlier,
    )


def _obsolete(exchange: Exchange) -> Iterator[PoEntry]:
    for entry in exchange.remarks.values():
        segment = exchange.segments.get(entry.msgctxt)
        # gettext refuses an obsolete entry that has the context and the original of a live one.
        clashes = segment and (not entry.obsolete or entry.msgid == segment.source.original)
        if not (entry.is_header or clashes):
            yield replace(entry, obsolete=True)
