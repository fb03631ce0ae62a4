"""Groups the pages by what they are made from, so that a build can keep those that an edit cannot reach.

Books that name each other or share an event are one batch. When in doubt, a batch is larger or is not kept.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from importlib.metadata import version
from itertools import starmap
from pathlib import Path

from aswritten.authoring.declarations import Claim, Procedure, Rule
from aswritten.authoring.replacements import replacing
from aswritten.authoring.signatures import place_of
from aswritten.light_dataclass import dataclass
from aswritten.project.import_hook import PACKAGES
from aswritten.prover.code_digest import Fingerprint, Fingerprints
from aswritten.reference.contents import Contents
from aswritten.reference.events import EventContents
from aswritten.runtime.cache import digest
from aswritten.site.documents.reference import Document, Reference
from aswritten.site.listings import without_bodies

_LIBRARIES = ("babel", "docutils", "jinja2", "pygments", "snowballstemmer", "z3-solver")


@dataclass(frozen=True)
class Batch:
    books: tuple[str, ...]
    paths: list[str]
    key: str | None
    """A digest of all that the pages are made from, or None if they must be made afresh."""
    page_keys: Callable[[], dict[str, str]]
    """Gives a digest for each page, which an edit inside a function changes only where that is read."""


def batches(reference: Reference, manual: str | None) -> list[Batch]:
    """Returns the batches, largest first. The one without books holds the pages that are about all."""
    contents, root = reference.contents, reference.contents.report.root
    files = {id: _files_of(root, id) for id in contents.books}
    prints: dict[str, list[Fingerprint | None]] = defaultdict(list)
    usual: dict[str, str] = {}
    for subject, found in _fingerprints(contents):
        prints[contents.book_of(subject).id].append(found)
        usual.setdefault(subject.name, found.digest if found else "")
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

    def part(read: Rule | Procedure | Path) -> str:
        if isinstance(read, Path):
            return _digest_of(root, [read])
        passage = reference.main.code.passage(read) if isinstance(read, Rule) else None
        return repr((usual[read.name], passage and (passage.first_line, passage.code)))

    def batch(books: tuple[str, ...], paths: list[str]) -> Batch:
        code = [each for id in books for each in prints[id]]
        if not books or not all(code):
            return Batch(books, paths, None, dict)
        own = [file for id in books for file in files[id]]
        quoted = digest(shared, *(text for id in books for text in _quoted(contents, id)))
        key = digest(quoted, _digest_of(root, own), *(each.digest for each in code if each))

        def page_keys() -> dict[str, str]:
            outline = digest(quoted, *_outlines(contents, own), *_verdicts(contents, books))
            read = {path: reference.documents[path].page.reads for path in paths}
            return {path: key if it is None else digest(outline, *map(part, it)) for path, it in read.items()}

        return Batch(books, paths, key, page_keys)

    paths: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path, document in reference.documents.items():
        paths[group_of.get(_book_of(document), ())].append(path)
    return sorted(starmap(batch, paths.items()), key=lambda each: -len(each.paths))


def words_key(contents: Contents) -> str:
    """Returns a digest of all that the books say, without their code."""
    root = contents.report.root
    files = (file for id in contents.books for file in _files_of(root, id))
    written = _digest_of(root, (each for each in files if each.is_relative_to(root / "specs")))
    quoted = (text for id in contents.books for text in _quoted(contents, id))
    return digest(*map(version, _LIBRARIES), written, *quoted)


def _outlines(contents: Contents, files: list[Path]) -> Iterator[str]:
    """Yields each file without the statements of its rules, claims and steps, which fingerprints cover."""
    code, root = contents.code, contents.report.root
    functions = [each.body for each in code.checked.values()]
    functions += [each for one in code.machines for each in (one.start, *one.steps, one.until) if each]
    lines = defaultdict(set)
    for place in map(place_of, functions):
        lines[place.file].add(place.line)
    for file in files:
        if file in lines:
            yield repr((file.relative_to(root).as_posix(), without_bodies(file, lines[file])))
        else:
            yield _digest_of(root, [file])


def _verdicts(contents: Contents, books: tuple[str, ...]) -> Iterator[str]:
    """Yields what a page may say of a rule or a claim whose code it does not read."""
    for name, verdict in contents.verdicts.items():
        if contents.book_of(verdict.subject).id in books:
            reached, case = [each.name for each in verdict.reaches], verdict.case
            questions = [(each.name, each.cites, kept) for each, kept in verdict.questions.items()]
            yield repr((name, verdict.status, verdict.paragraphs, reached, questions, case and case.readings))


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


def _fingerprints(contents: Contents) -> Iterator[tuple[Rule | Claim, Fingerprint | None]]:
    """They cover what code takes from outside its book's folders, such as a library or a table in a file."""
    for report in (contents.report, *contents.report.events.values()):
        own = report is contents.report
        with replacing(report.code.replacements):
            prints = Fingerprints()
            for subject in (
                report.code.subjects.values() if own else (each.subject for each in report.reproved)
            ):
                yield subject, prints.of(subject)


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
