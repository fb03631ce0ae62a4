"""Runs `import --translation`, which pairs an official translation with a book that is already there."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aswritten.cli.render.problem_groups import print_grouped
from aswritten.cli.terminal import print_json, print_line
from aswritten.problems import Place, Problem, Refusal, refusal
from aswritten.project.books import Book
from aswritten.project.root import book_folders
from aswritten.project.sections import shown
from aswritten.project.sources import verify_source
from aswritten.project.specs import read_book
from aswritten.runtime.files import holds, write_atomically
from aswritten.texts.blocks import passages
from aswritten.texts.readers.folders import gather
from aswritten.texts.readers.formats import read_document
from aswritten.translate.official_import import OfficialImport, plan_official
from aswritten.translate.segments import language_in

_LISTED = 20
_GIST = 60


def import_translation(root: Path, arguments: argparse.Namespace, same: Sequence[tuple[str, str]]) -> int:
    problems: list[Problem] = []
    book = read_book(book_folders(root, [arguments.book])[arguments.book], problems)
    if problems:
        raise Refusal(*problems)
    language = _language(book, arguments)
    rulebook = gather([file.absolute() for file in arguments.files], language, arguments.encoding)
    file, document = rulebook.path, read_document(rulebook)
    quotes = verify_source(root, book.folder, book.index).quotes
    plan = plan_official(book, quotes, language, file, list(passages(document.blocks)), same)
    remedy = "Compare with the book. If the meaning is lost, write it out in the file and import again."
    doubts = [(each.cause, each.file, each.line) for each in document.doubts]
    doubts += ((cause, each.file, each.line) for each in document.blocks for cause in each.doubts)
    unsure = (
        Problem(Place(file / name, line), f"{cause}.", remedy, warning=True)
        for cause, name, line in dict.fromkeys(doubts)
    )
    plan = replace(plan, warnings=[*plan.warnings, *unsure])
    for path, data in {} if arguments.dry_run else plan.files.items():
        if not holds(path, data):
            write_atomically(path, data)
    if arguments.json:
        print_json(
            _json(plan, book, quotes, language, root)
            | {"left_out": document.left_out, "written": not arguments.dry_run}
        )
        return 0
    print_grouped(plan.warnings, root, more="--json", stream=sys.stderr)
    for each in document.left_out:
        print_line(f"left out  {each}")
    _print(plan, quotes, everything=arguments.dry_run)
    kept = "with its text" if book.public else "and its text in sources/, since the book is private"
    written = f"Wrote {Place(plan.official.file).path_from(root)}, {kept}."
    print_line("Nothing was written." if arguments.dry_run else written)
    return 0


def _language(book: Book, arguments: argparse.Namespace) -> str:
    for flag in ("title", "split", "join", "heading", "text"):
        if getattr(arguments, flag):
            raise refusal(f"--{flag} is not for a translation.", "Correct its pairing with --same ID=LINE.")
    if arguments.public and not book.public:
        message = f"A translation is as private as its book, and `{book.id}` is private."
        raise refusal(message, "Leave --public out, or first import the original with it.")
    language = language_in(book, arguments.language) if arguments.language else book.language
    if language == book.language:
        message = f"A translation needs another language than the book's, which is `{language}`."
        raise refusal(message, "Give it with --language.")
    return language


def _json(
    plan: OfficialImport, book: Book, quotes: Mapping[str, str], language: str, root: Path
) -> dict[str, object]:
    return {
        "ok": True,
        "book": book.id,
        "language": language,
        "paired": [
            {
                "id": id,
                "line": it.line,
                "text": it.text,
                "original": quotes.get(id),
                "by_order": id in plan.by_order,
            }
            for id, it in plan.official.paragraphs.items()
        ],
        "untranslated": [each.id for each in plan.untranslated],
        "unpaired": [
            {"line": each.line, "heading": each.heading, "text": each.text} for each in plan.unpaired
        ],
        "problems": [each.to_json(root) for each in plan.warnings],
    }


def _print(plan: OfficialImport, quotes: Mapping[str, str], *, everything: bool) -> None:
    paired = plan.official.paragraphs
    for id, each in paired.items() if everything else ():
        print_line(f"{'by order' if id in plan.by_order else 'paired':14}{id}  {_gist(quotes.get(id, ''))}")
        print_line(f"{'':{16 + len(id)}}{_gist(each.text or '')}")
    lists = (
        [
            f"untranslated  {each.id}  ({shown(each.path[-2:])}, line {each.line})"
            for each in plan.untranslated
        ],
        [f"unpaired      line {each.line}  {_gist(each.text)}" for each in plan.unpaired],
    )
    for lines in lists:
        for line in lines if everything else lines[:_LISTED]:
            print_line(line)
        if not everything and lines[_LISTED:]:
            print_line(f"and {len(lines) - _LISTED:,} more, which --dry-run lists")
    print_line(f"{len(paired):,} paired, {len(lists[0]):,} untranslated, {len(lists[1]):,} unpaired")
    if plan.by_order and not everything:
        print_line(
            f"Paired by their order alone: {len(plan.by_order):,}. --dry-run shows each beside its original."
        )
    if plan.unpaired and plan.untranslated:
        print_line("To pair two of them, import again with --same ID=LINE.")


def _gist(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _GIST else f"{text[: _GIST - 3]}..."
