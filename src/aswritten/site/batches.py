"""Groups the pages by what they are made from, so that a build can keep those of books that have not changed.

Books that name each other or share an event are one batch. When in doubt, a batch is larger or is not kept.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from aswritten.authoring.replacements import replacing
from aswritten.project.import_hook import PACKAGES
from aswritten.prover.code_digest import Fingerprint, Fingerprints
from aswritten.reference.contents import Contents
from aswritten.reference.events import EventContents
from aswritten.runtime.cache import digest
from aswritten.site.documents.reference import Document, Reference

_LIBRARIES = ("babel", "docutils", "jinja2", "pygments", "z3-solver")


@dataclass(frozen=True)
class Batch:
    books: tuple[str, ...]
    paths: list[str]
    key: str | None
    """A digest of all that the pages are made from, or None if they must be made afresh."""


def batches(reference: Reference, manual: str | None) -> list[Batch]:
    """Returns the batches, largest first. The one without books holds the pages that are about all."""
    contents, root = reference.contents, reference.contents.report.root
    files = {id: _files_of(root, id) for id in contents.books}
    prints: dict[str, list[Fingerprint | None]] = defaultdict(list)
    for book, found in _fingerprints(contents):
        prints[book].append(found)
    group_of = _groups(contents, files, prints)
    in_books = {file for own in files.values() for file in own}
    titles = [
        parts.view.title(book) for parts in reference.parts.values() for book in contents.books.values()
    ]
    shared = digest(
        *map(version, _LIBRARIES),
        repr((manual, contents.languages, list(contents.books), titles, list(contents.report.events))),
        _digest_of(root, (each for each in contents.code.files if each not in in_books)),
    )

    def key(books: tuple[str, ...]) -> str | None:
        code = [each for id in books for each in prints[id]]
        if not books or not all(code):
            return None
        written = _digest_of(root, (file for id in books for file in files[id]))
        quoted = (text for id in books for text in _quoted(contents, id))
        return digest(shared, written, *(each.digest for each in code if each), *quoted)

    paths: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path, document in reference.documents.items():
        paths[group_of.get(_book_of(document), ())].append(path)
    found_batches = [Batch(books, own, key(books)) for books, own in paths.items()]
    return sorted(found_batches, key=lambda each: -len(each.paths))


def _digest_of(root: Path, files: Iterable[Path]) -> str:
    """A project may move with its cache, as it does between the jobs of a pipeline."""
    return digest(*(f"{each.relative_to(root)} {sha256(each.read_bytes()).hexdigest()}" for each in files))


def _book_of(document: Document) -> str:
    contents = document.parts.contents
    book = contents.taking_part[0] if isinstance(contents, EventContents) else document.page.book
    return book.id if book else ""


def _files_of(root: Path, book: str) -> list[Path]:
    below = (file for part in ("specs", *PACKAGES) for file in (root / part / book).rglob("*"))
    modules = (root / part / f"{book}.py" for part in PACKAGES)
    return sorted(
        each
        for each in (*below, *modules)
        if each.suffix != ".pyc" and each.is_file() and os.access(each, os.R_OK)
    )


def _fingerprints(contents: Contents) -> Iterator[tuple[str, Fingerprint | None]]:
    """They cover what code takes from outside its book's folders, such as a library or a table in a file."""
    for report in (contents.report, *contents.report.events.values()):
        own = report is contents.report
        with replacing(report.code.replacements):
            prints = Fingerprints()
            for subject in (
                report.code.subjects.values() if own else (each.subject for each in report.reproved)
            ):
                yield contents.book_of(subject).id, prints.of(subject)


def _quoted(contents: Contents, book: str) -> Iterator[str]:
    own = contents.books[book]
    for id in own.paragraphs:
        yield repr((contents.quotes.get(id), [own.official_text(id, each) for each in own.official]))
    yield repr({language: each.headings for language, each in own.official.items()})


def _groups(
    contents: Contents, files: dict[str, list[Path]], prints: dict[str, list[Fingerprint | None]]
) -> dict[str, tuple[str, ...]]:
    """Maps each book to all that it is tied to, directly or not."""
    reports = (contents.report, *contents.report.events.values())
    ties = [{id for id, book in each.books.items() if book.event} for each in reports[1:]]
    if any(each.book not in files for report in reports for each in report.code.declarations.values()):
        ties.append(set(files))
    names = "|".join(map(re.escape, files))
    mention = re.compile(rf"""(?<![\w-])({names}):\S|["']({names})\.|(?:\.|import )({names})\b""")
    for id, own in files.items() if len(files) > 1 else ():
        texts = (each.read_text("utf-8", "replace") for each in own if each.suffix in (".py", ".toml"))
        ties.append({id, *("".join(found) for text in texts for found in mention.findall(text))})
        ties[-1] |= {contents.book_of(one).id for each in prints[id] if each for one in each.declarations}
    group_of = {id: {id} for id in files}
    for tie in ties:
        merged = {each for id in tie for each in group_of[id]}
        group_of |= dict.fromkeys(merged, merged)
    return {id: tuple(sorted(group)) for id, group in group_of.items()}
