"""Finds paragraphs with their notes, amendments and rules, without importing any rule module."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from aswritten.ask.notes import amendments_on, in_language, need_book, notes_named
from aswritten.i18n.messages import Messages
from aswritten.light_dataclass import dataclass
from aswritten.problems import Refusal
from aswritten.project.books import Book, Paragraph
from aswritten.project.catalogue import Catalogue
from aswritten.project.urls import paragraph_address, published_address
from aswritten.search.fuzzy_names import suggestion
from aswritten.search.rank import name_key, rank
from aswritten.search.stored_index import index_of
from aswritten.texts.language_tags import best_language

USUAL_COUNT = 3
_MOST_NAMED = 30
"""A large book may have hundreds of sections with one heading."""


@dataclass(frozen=True)
class Citation:
    """A paragraph, as `aswritten cite --json` gives it."""

    id: str
    book: str
    edition: str | None
    heading: str
    headings: tuple[str, ...]
    """The heading, after as many of those above it as tell its section from every other."""
    number: str | None
    id_is_number_of: str | None
    """The id of another paragraph, if a new edition gave that one the number that this one's id holds."""
    mark: str | None
    """A list item's bullet or count, or a footnote's label."""
    file: str | None
    line: int
    page: int | None
    quote: str | None
    """The book's own words, where its text is at hand and verified."""
    translation: str | None
    """The words of the official translation into the reader's language, if there is one."""
    text: str | None
    """The restatement."""
    unreviewed: bool
    """Whether a new edition reworded it, so that the restatement and the rules may lag behind."""
    empty: bool
    no_rule: str | None
    not_yet: bool
    """Whether its section is marked as not yet encoded."""
    notes: tuple[str, ...]
    presumptions: tuple[Mapping[str, Any], ...]
    """Those of its notes that have an id, each with the ruling that confirms it."""
    amendments: tuple[Mapping[str, Any], ...]
    see_also: tuple[str, ...]
    references: tuple[str, ...]
    """The paragraphs that the book's own text refers to."""
    footnotes: tuple[str, ...]
    rules: tuple[str, ...]
    procedures: tuple[str, ...]
    questions: tuple[str, ...]
    citation: str
    link: str | None

    def to_json(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value for key, value in asdict(self).items()
        }


def cite(
    catalogue: Catalogue,
    query: str,
    say: Messages,
    book: str | None,
    limit: int | None,
    search: Callable[[str, str | None], list[str]] | None = None,
) -> list[Citation]:
    """Find paragraphs. Without a limit, return all that an id, name or heading names, else the best few."""
    need_book(catalogue, book, say)
    if not query.strip():
        raise say.refuse(
            "There is nothing to look for.", "Give a few words, a paragraph's id or a rule's name."
        )
    if limit is not None and limit < 1:
        raise say.refuse("The limit cannot be {limit}.", "Give 1 or more.", limit=limit)
    found = _identified(catalogue, query.strip(), book)
    if not found and not is_id_like(catalogue, query):
        index = index_of(catalogue)
        found = search(query, book) if search else rank(index, query, book)
        named = {index["ids"][number] for number in index["names"].get(name_key(query), ())}
        limit = limit or max(USUAL_COUNT, min(_MOST_NAMED, len(named.intersection(found))))
    books = {id.partition(":")[0] for id in found[:limit]} or ([book] if book else catalogue.books)
    if problems := [each for id in sorted(books) for each in catalogue.grave_problems(id)]:
        raise Refusal(*problems)
    return [citation for id in found[:limit] if (citation := citation_of(catalogue, id, say))]


def is_id_like(catalogue: Catalogue, query: str) -> bool:
    """Tell whether a query looks like an id. Searching for a mistyped id would find a wrong paragraph."""
    written = re.fullmatch(r"([\w-]+):\S+", query.strip())
    return written is not None and (
        written[1].lower() in catalogue.books or bool(re.search(r"\.\d+$", query))
    )


def why_nothing(catalogue: Catalogue, query: str, say: Messages, book: str | None) -> str:
    query = query.strip()
    if any(query.lower() in each.index.retired for each in catalogue.books.values()):
        return say("The paragraph {id} was removed in a later edition.", id=query)
    if is_id_like(catalogue, query):
        ids = (id for each in catalogue.books.values() if book in (None, each.id) for id in each.paragraphs)
        return f"{say('There is no paragraph {id}.', id=query)} {suggestion(query, ids, say, count=2)}"
    return say("No paragraph matches “{query}”. Try other words, in any language of the books.", query=query)


def _identified(catalogue: Catalogue, query: str, book: str | None) -> list[str]:
    typed = query.lower()
    if any(typed in each.notes for each in catalogue.books.values()):
        typed = typed.partition("/")[0]
    books = [each for each in catalogue.books.values() if book in (None, each.id)]
    ids = [id for each in books for id in (*each.paragraphs, *each.amendments)]
    declared = [each for each in catalogue.outline if book in (None, each.book)]
    # A bare word or number may just as well be a player's word or a rule's number, which search ranks first.
    short_is_plain = bool(re.fullmatch(r"[\d.]+[a-z]?|[^\W_]+", typed))
    found = (
        [id for id in ids if query == id]
        or [id for id in ids if typed in (id.lower(), not short_is_plain and id.partition(":")[2].lower())]
        or [id for id in ids if ":" in typed and typed == id.rpartition(".")[0].lower()]
        or [
            id
            for each in declared
            if typed == each.name.lower() or (not short_is_plain and typed == each.short_name.lower())
            for id in each.cites
        ]
    )
    found = [each for id in found for each in catalogue.amended_in(id)]
    return list(dict.fromkeys(paragraph.id for id in found if (paragraph := catalogue.paragraph(id))))


def citation_of(catalogue: Catalogue, id: str, say: Messages) -> Citation | None:
    paragraph = catalogue.paragraph(id)
    if paragraph is None:
        return None
    id, entry, book = paragraph.id, paragraph.entry, catalogue.books[paragraph.id.partition(":")[0]]
    site_language = say.language if say.language in book.languages else book.language
    address = paragraph_address(id, book.event.id if book.event else None)
    return Citation(
        id=id,
        book=book.id,
        edition=book.edition,
        heading=entry.heading,
        headings=book.index.trail(entry),
        number=entry.number,
        id_is_number_of=other.id if (other := book.index.numbered_as(id)) else None,
        mark=entry.markup.mark or None,
        file=entry.file or None,
        line=entry.line,
        page=entry.page,
        quote=catalogue.quotes.get(id) or None,
        translation=book.official_text(id, best_language([say.language], book.official) or ""),
        text=in_language(paragraph.restatement, say.language, book),
        unreviewed=bool(catalogue.unreviewed([id])),
        empty=entry.empty,
        no_rule=paragraph.no_rule,
        not_yet=paragraph.not_yet,
        notes=tuple(filter(None, (in_language(note, say.language, book) for note in paragraph.notes))),
        presumptions=notes_named(catalogue, (note.id for note in paragraph.notes if note.id), say),
        amendments=amendments_on(catalogue, [id], say),
        see_also=paragraph.see_also,
        references=tuple(entry.targets("link")),
        footnotes=tuple(each.id for each in book.index.footnotes(entry)),
        rules=tuple(each.name for each in catalogue.citing("rule", id)),
        procedures=tuple(each.name for each in catalogue.citing("procedure", id)),
        questions=tuple(each.name for each in catalogue.citing("question", id)),
        citation=f"{place_in_book(book, paragraph, say)} ({id})",
        link=published_address(book.site, site_language, address) if book.site else None,
    )


def place_in_book(book: Book, paragraph: Paragraph, say: Messages) -> str:
    """Say where a paragraph stands. Title and heading are not translated, so that they can be found."""
    entry = paragraph.entry
    parts = [
        book.title,
        book.edition and say("edition {edition}", edition=book.edition),
        " > ".join(each for each in book.index.trail(entry) if each != book.title),
        entry.number and say("rule {number}", number=entry.number),
        entry.file,
        say("page {page}", page=entry.page) if entry.page else say("line {line}", line=entry.line),
    ]
    return ", ".join(filter(None, parts))
