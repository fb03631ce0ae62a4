"""Works out what importing a file would do, without writing. `write.carry_out` applies the plan."""

import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aswritten.editions.pairing import Change, Pairing, Side, reworded
from aswritten.editions.splitting import SPLITTING_FILE, Request, Splitting, split_text
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, Refusal, nearest, refusal
from aswritten.project.archive import words_at_hand
from aswritten.project.index import INDEX_FILE, Entry, Index, Pending, read_index
from aswritten.project.sources import imported_encoding
from aswritten.project.specs import refuse_later_format
from aswritten.project.tomlfile import read_toml
from aswritten.project.words import LANGUAGE
from aswritten.texts.blocks import Document, RawParagraph
from aswritten.texts.fingerprint import fingerprint_of, measure
from aswritten.texts.ids import give_names, slug
from aswritten.texts.markup import markups
from aswritten.texts.readers.folders import gather
from aswritten.texts.readers.formats import Rulebook, read_document
from aswritten.texts.rich_text import Markup


@dataclass(frozen=True)
class Details:
    """The settings in book.toml that an import reads or writes."""

    title: str
    language: str
    public: bool


@dataclass(frozen=True)
class Imported:
    entry: Entry
    text: str
    change: Change
    was: Entry | None


@dataclass(frozen=True)
class Plan:
    root: Path
    folder: Path
    rulebook: Rulebook
    document: Document
    details: Details
    known_details: Details | None
    """The details before the import, or None for a new book."""
    splitting: Splitting
    old: Index
    index: Index
    paragraphs: Sequence[Imported]
    removed: Sequence[Entry]
    unsure: Mapping[str, Sequence[str]]
    """For each removed paragraph, the added ones that it may have become."""
    old_words: Mapping[str, str]
    """The available text of old paragraphs, keyed by fingerprint."""


def plan_import(
    root: Path,
    file: Path | Sequence[Path],
    book: str,
    *,
    language: str | None = None,
    encoding: str | None = None,
    public: bool = False,
    title: str | None = None,
    corrections: Sequence[Request] = (),
    same: Sequence[tuple[str, str]] = (),
) -> Plan:
    """Plan the import of a file, a folder or a list of them.

    `same` pairs an old id with the id that its paragraph would otherwise get.
    """
    folder = root / "specs" / book
    _check_id(book, folder)
    known, old = _known_book(folder)
    language = _language(language, known, folder)
    rulebook = gather([file] if isinstance(file, Path) else file, language, encoding)
    rulebook = replace(rulebook, encoding=encoding or imported_encoding(rulebook, old))
    document = read_document(rulebook)
    splitting = split_text(folder, old, document, corrections, rulebook)
    title = title or (known.title if known else _title(document, splitting.passages, book))
    details = Details(" ".join(title.split()), language, public or bool(known and known.public))

    sides = [_side_of_passage(each) for each in splitting.passages]
    words = words_at_hand(root, folder, old, {each.fingerprint: each.text or "" for each in sides})
    pairing = Pairing([_side_of_entry(each, words) for each in old.entries], sides)
    ids = _ids(book, old, pairing, splitting.passages, same)
    before = {**{each.was.id: each.was for each in old.pending}, **old.by_id}
    paragraphs = []
    found = markups(splitting.passages, [id.partition(":")[2] for id in ids])
    for id, passage, side, change, markup in zip(ids, splitting.passages, sides, pairing.changes(), found):
        was = before.get(id)
        # An unchanged plain text is not read again, and so keeps its markup.
        entry = _entry(
            id, passage, side, was.markup if was and not passage.block and passage.text else markup
        )
        if change == "added" and was and was.fingerprint != entry.fingerprint:
            change = "reworded"
        paragraphs.append(Imported(entry, passage.text, change, was))
    merged = {f"{book}:{new.rpartition(':')[2]}" for _, new in same}
    present = set(ids)
    removed = [entry for entry in old.entries if entry.id not in present and entry.id not in merged]
    pending = _pending(old, paragraphs, removed, words if details.public else {})
    # Correcting the splitting of a book that nothing cites yet leaves nothing to review.
    if splitting.fingerprint != old.corrections and not _in_use(root, folder):
        pending = ()
    index = Index(
        old.file,
        tuple(each.entry for each in paragraphs),
        tuple(id for id in dict.fromkeys((*old.retired, *old.by_id)) if id not in present),
        pending,
        fingerprint_of([side.fingerprint for side in sides])[-12:],
        splitting.fingerprint,
        (rulebook.encoding or "") if any(each.is_text for each in rulebook.parts.values()) else "",
        rulebook.version,
        tuple(name for name, _ in rulebook.files),
    )
    unsure = {old.entries[at].id: [ids[each] for each in near] for at, near in pairing.unsure()}
    return Plan(
        root,
        folder,
        rulebook,
        document,
        details,
        known,
        splitting,
        old,
        index,
        paragraphs,
        removed,
        unsure,
        words,
    )


def _in_use(root: Path, folder: Path) -> bool:
    own = [folder / name for name in ("book.toml", INDEX_FILE, SPLITTING_FILE)]
    if (root / "rules" / folder.name).exists() or any(each not in own for each in folder.rglob("*.toml")):
        return True
    others = (*root.glob("rules/**/*.py"), *root.glob("specs/**/*.toml"))
    return any(f"{folder.name}:".encode() in each.read_bytes() for each in others if each.is_file())


def _check_id(book: str, folder: Path) -> None:
    """Refuse a new book's id that cannot name a Python package in rules/ and proofs/."""
    if re.fullmatch(r"[a-z][a-z0-9_]{0,39}", book) and not keyword.iskeyword(book):
        return
    if re.fullmatch(r"\w[\w-]{0,99}", book) and (folder / "book.toml").is_file():
        return
    like = slug(book or "rules").replace("-", "_")[:34]
    like = like if like[0].isalpha() and not keyword.iskeyword(like) else f"book_{like}"
    raise refusal(
        f"{book!r} cannot be a book's id, which also names its Python package.",
        f"Use up to 40 small letters, digits and `_`, starting with a letter: --book {like}",
    )


def _known_book(folder: Path) -> tuple[Details | None, Index]:
    problems: list[Problem] = []
    table = read_toml(folder / "book.toml", problems)
    refuse_later_format(table, table.get("format", int))
    public = table.choice("quote", ("private", "public")) == "public"
    details = Details(table.get("title", str) or folder.name, table.get("language", str) or "", public)
    index = read_index(folder, problems)
    if problems:
        raise Refusal(*problems)
    return details if (folder / "book.toml").exists() else None, index


def _language(asked: str | None, known: Details | None, folder: Path) -> str:
    language = asked or (known.language if known else "")
    if not language:
        books = [each.parent.name for each in folder.parent.glob("*/book.toml")]
        other = "".join(
            f" Or did you mean --book {each}?"
            for each in nearest(folder.name, books)
            if each[:3] == folder.name[:3]
        )
        raise refusal(
            f"`{folder.name}` is a new book, and its language is not given.",
            f"Add one, such as --language en.{other}",
        )
    if not LANGUAGE.fullmatch(language):
        raise refusal(f"{language!r} is not a language code.", "Write one such as en, de, fr or pt-BR.")
    if known and known.language and known.language != language:
        raise refusal(
            f"The book is in `{known.language}`, not `{language}`.",
            "For an official translation, add --translation. Or correct `language` in this file.",
            Place(folder / "book.toml"),
        )
    return language


def _title(document: Document, passages: Sequence[RawParagraph], book: str) -> str:
    first = document.blocks[0]
    only = sum(block.level == first.level for block in document.blocks) == 1
    if first.level and (only or not document.title):
        return first.text
    return document.title or book


def _side_of_passage(passage: RawParagraph) -> Side:
    fingerprint, words, signs = measure(passage.text)
    count = _count(passage.block.mark) if passage.block else ""
    return Side(fingerprint, passage.path, passage.number, words, signs, passage.text, count)


def _count(mark: str) -> str:
    return "".join(filter(str.isalnum, mark))


def _side_of_entry(entry: Entry, words: Mapping[str, str]) -> Side:
    text, count = words.get(entry.fingerprint), _count(entry.markup.mark)
    return Side(entry.fingerprint, entry.path, entry.number, entry.words, entry.signs, text, count)


def _entry(id: str, passage: RawParagraph, side: Side, markup: Markup) -> Entry:
    return Entry(
        id,
        passage.number,
        passage.heading,
        passage.line,
        side.words,
        side.fingerprint,
        side.signs,
        passage.path[:-1],
        passage.page,
        markup,
        passage.file,
    )


def _ids(
    book: str, old: Index, pairing: Pairing, passages: Sequence[RawParagraph], same: Sequence[tuple[str, str]]
) -> list[str]:
    kept = {new: old.entries[at].id for new, at in pairing.back.items()}
    # A paragraph that comes back before its removal was accepted is still the same paragraph.
    gone = [each.was for each in old.pending if each.change == "removed"]
    waiting: dict[object, list[str]] = {}
    for entry in gone:
        waiting.setdefault(_side_of_entry(entry, {}).identity, []).append(entry.id)
    for at, side in enumerate(pairing.new):
        if at not in kept and waiting.get(side.identity):
            kept[at] = waiting[side.identity].pop(0)
    taken = [id.partition(":")[2] for id in (*old.by_id, *old.retired)]
    names = give_names(passages, {at: id.partition(":")[2] for at, id in kept.items()}, taken)
    ids = [f"{book}:{name}" for name in names]

    positions = {entry.id: at for at, entry in enumerate(old.entries)}
    for pair in same:
        was, now = (f"{book}:{each.removeprefix(f'{book}:')}" for each in pair)
        lost = (
            [id for id in (*old.by_id, *(entry.id for entry in gone)) if id not in set(ids)]
            if was not in ids
            else []
        )
        if was not in lost:
            guess = "".join(f" Did you mean {each}?" for each in nearest(was, lost))
            raise refusal(
                f"{was} is not among the removed paragraphs.", f"Write --same REMOVED=ADDED.{guess}"
            )
        if now not in ids:
            raise refusal(f"This edition has no {now}.", f"Did you mean {nearest(now, ids)[0]}?")
        at = ids.index(now)
        ids[at] = was
        pairing.forward.pop(pairing.back.pop(at, -1), None)
        if was in positions:
            pairing.link(positions[was], at)
    return ids


def _pending(
    old: Index, paragraphs: Sequence[Imported], removed: Sequence[Entry], words: Mapping[str, str]
) -> tuple[Pending, ...]:
    """Return the changes that await review, each compared with the last accepted edition."""
    accepted = {each.was.id: each for each in old.pending}

    def since(entry: Entry) -> Pending:
        first = accepted.get(entry.id) or Pending("reworded", entry, old.edition)
        return replace(first, text=first.text or words.get(first.was.fingerprint, ""))

    pending = [
        replace(since(each.was), change="reworded")
        for each in paragraphs
        if each.was
        and (each.change == "reworded" or each.was.id in accepted)
        and reworded(_side_of_entry(since(each.was).was, {}), _side_of_entry(each.entry, {}))
    ]
    present = {each.entry.id for each in paragraphs}
    earlier = [each for each in old.pending if each.change == "removed" and each.was.id not in present]
    return (*pending, *earlier, *(replace(since(entry), change="removed") for entry in removed))
