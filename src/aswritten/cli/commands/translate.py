"""Send a book's texts to a translator as a PO file, and take the translation back.

  aswritten translate pond --lang fr --export fr.po
  aswritten translate pond --lang fr --export jumping.po --section Jumping
  aswritten translate pond --lang fr --import fr.po

The file holds the restatements or the public text, with notes, labels, amendments and rulings.
"""

import argparse
import sys
from pathlib import Path

from aswritten.check.translations.reviewed import read_reviewed
from aswritten.cli.render.problem_groups import print_grouped
from aswritten.cli.terminal import print_json, print_line, print_problems
from aswritten.problems import Place, Problem, Refusal, refusal
from aswritten.project.code import Code, load_code
from aswritten.project.root import book_folders, need_root
from aswritten.project.sections import HeadingPath, Sections
from aswritten.project.sources import verify_source
from aswritten.project.specs import read_book
from aswritten.runtime.files import holds, write_atomically, write_lock
from aswritten.texts.blocks import describe_places
from aswritten.translate.export_po import Exchange, export_entries
from aswritten.translate.import_po import plan_po_import
from aswritten.translate.po_file import po_text, read_po
from aswritten.translate.remarks import read_remarks
from aswritten.translate.segments import language_in, segments_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("book", metavar="BOOK", help="the book's id")
    parser.add_argument("--lang", metavar="L", required=True, help="the language to translate into")
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--export", dest="out", metavar="FILE.po", type=Path, help="write a PO file")
    way.add_argument("--import", dest="file", metavar="FILE.po", type=Path, help="take in a PO file")
    parser.add_argument(
        "--section", metavar="HEADING", action="append", default=[], help="export only this one; repeatable"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="report what --import would do, and write nothing"
    )


def run(arguments: argparse.Namespace) -> int:
    root = need_root()
    if arguments.file and arguments.section:
        raise refusal("--section is only for --export.", "Leave it out: every entry of the file is taken.")
    if arguments.out and arguments.dry_run:
        raise refusal(
            "--dry-run is only for --import.", "Leave it out: an export changes nothing in the book."
        )
    with write_lock(root / "specs"):
        exchange, code = _read(root, arguments.book, arguments.lang)
        if arguments.out:
            _export(exchange, code, arguments.out, _sections(exchange, arguments.section), arguments.json)
        else:
            _import(exchange, arguments.file, root, as_json=arguments.json, dry_run=arguments.dry_run)
    return 0


def _read(root: Path, id: str, written: str) -> tuple[Exchange, Code]:
    problems: list[Problem] = []
    book = read_book(book_folders(root, [id])[id], problems)
    language, reviewed, code = (
        language_in(book, written),
        read_reviewed(book, problems),
        load_code(root, [id]),
    )
    # Whatever a faulty file hides would count as no longer in the book.
    if problems := [each for each in (*problems, *code.problems) if not each.warning]:
        raise Refusal(*problems)
    quotes = verify_source(root, book.folder, book.index).quotes if book.public else {}
    segments = segments_of(book, code, quotes, language)
    return Exchange(book, language, segments, reviewed, *read_remarks(book.folder, language)), code


def _sections(exchange: Exchange, headings: list[str]) -> list[HeadingPath]:
    found = list(map(Sections(exchange.book.index).find, headings))
    if problems := [each for each in found if isinstance(each, Problem)]:
        raise Refusal(*problems)
    return [each for each in found if not isinstance(each, Problem)]


def _export(exchange: Exchange, code: Code, file: Path, sections: list[HeadingPath], as_json: bool) -> None:
    export = export_entries(exchange, code, sections)
    if file.exists() and (file.stat().st_size or not file.is_file()):
        _protect(exchange, file)
    try:
        write_atomically(file, po_text(export.entries).encode())
    except OSError as error:
        cause = f"The file cannot be written: {error.strerror}."
        raise refusal(cause, "Check its name and the permissions.", Place(file)) from None
    live = [each for each in export.entries[1:] if not each.obsolete]
    fuzzy, untranslated = sum(each.fuzzy for each in live), sum(not each.msgstr for each in live)
    if as_json:
        counts = {"entries": len(live), "fuzzy": fuzzy, "untranslated": untranslated}
        print_json({"ok": True, "file": str(file), **counts, "withheld": export.withheld})
    else:
        print_line(f"Wrote {file}. Entries: {len(live):,} ({untranslated:,} untranslated, {fuzzy:,} fuzzy).")
    if export.withheld:
        state = "differs from the import" if exchange.book.public else "is private"
        message = (
            f"Paragraphs were left out, since they have no restatement and the text {state}: "
            f"{len(export.withheld):,}, from {export.withheld[0]} on."
        )
        remedy = "Restate them in paragraphs.toml or, if you may publish the text, import it with --public."
        print_problems([Problem(None, message, remedy, warning=True)], None, sys.stderr)


def _protect(exchange: Exchange, file: Path) -> None:
    """Refuse to overwrite anything but a PO file whose translations and comments the book has taken."""
    remedy = "Import it first, or export to another file."
    try:
        entries = read_po(file, exchange.language)
        plan_po_import(exchange, entries, file)
    except Refusal:
        cause = f"The file exists, and is no PO file of `{exchange.book.id}` in {exchange.language}."
        raise refusal(cause, "Export to another file.", Place(file)) from None
    if entry := next((each for each in entries if exchange.lacks(each)), None):
        raise refusal("The file has work that the book has not taken.", remedy, Place(file, entry.line))


def _import(exchange: Exchange, file: Path, root: Path, *, as_json: bool, dry_run: bool) -> None:
    plan = plan_po_import(exchange, read_po(file, exchange.language), file)
    written = [path for path, data in plan.files.items() if not (dry_run or holds(path, data))]
    for path in written:
        write_atomically(path, plan.files[path])
    names = [Place(path).path_from(root) for path in written]
    if as_json:
        warnings = [each.to_json(root) for each in plan.warnings]
        print_json({"ok": True, **plan.outcomes, "written": names, "warnings": warnings})
        return
    print_grouped(plan.warnings, root, more="--json")
    for name, what in (("changed", "Changed"), ("kept", "Kept, since the book's wording is newer")):
        if plan.outcomes[name]:
            print_line(f"{describe_places(what, '', plan.outcomes[name])}.")
    print_line(", ".join(f"{len(ids):,} {name}" for name, ids in plan.outcomes.items() if ids) + ".")
    print_line(f"Wrote {', '.join(names)}." if names else "Nothing was changed.")
