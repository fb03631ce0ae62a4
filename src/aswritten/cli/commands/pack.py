"""Check the project, then make a PDF to hand out to players.

It has a cover with a QR code to the site, what differs at the event, the rulings, the open questions,
quick-reference tables, and procedures as numbered steps.

  aswritten pack --event winter --lang en --beside de --paper a5 --out winter.pdf
"""

import re
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from aswritten.cli.terminal import print_json, print_line, print_problems
from aswritten.problems import Place, Problem, refusal
from aswritten.project.books import Book, books_under
from aswritten.project.root import book_folders, bundled_root, find_root
from aswritten.project.specs import read_books
from aswritten.runtime.files import write_atomically
from aswritten.runtime.progress import progress

_CHAPTERS = ("differences", "rulings", "errata", "questions", "tables", "procedures")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.pdf", help="where to write it")
    parser.add_argument("--book", metavar="ID", help="this book (default: the only one, or the event's)")
    parser.add_argument("--event", metavar="ID", help="as it is played at this event")
    parser.add_argument("--lang", metavar="L", help="in this language (default: the book's)")
    parser.add_argument("--beside", metavar="L", help="with this language side by side")
    parser.add_argument(
        "--paper", type=str.lower, choices=("a4", "a5", "letter"), default="a4", help="(default: a4)"
    )
    parser.add_argument(
        "--without",
        nargs="+",
        action="extend",
        default=[],
        choices=_CHAPTERS,
        help="leave these chapters out",
    )
    parser.add_argument("--site", metavar="URL", help="where the site is (default: `site` in book.toml)")
    parser.add_argument("--fonts", type=Path, action="append", default=[], metavar="DIR", help="more fonts")
    parser.add_argument("--with-quotes", action="store_true", help="include the words of private texts")


def run(arguments: Namespace) -> int:
    _need_sound_call(arguments)
    root, out = find_root() or bundled_root(), arguments.out.resolve()
    books = _books(root, arguments.book, arguments.event)
    languages, site = _languages(books, arguments.lang, arguments.beside), arguments.site or books[0].site
    if site and not re.match(r"https?://", site):
        raise refusal(
            "The site's address does not start with https://.", f"Write https://{site.rpartition('://')[2]}"
        )
    if site and not re.fullmatch(r"https?://[!-~]{1,400}|https?://\S{1,100}", site):
        raise refusal("The site's address does not fit a QR code.", "Give a shorter one, without spaces.")
    from aswritten.check.check_project import check_project
    from aswritten.cli.render.verdict_report import print_report
    from aswritten.pack.assemble import build_pack

    report = check_project(root, [each.id for each in books], event=arguments.event)
    if report.ok:
        with progress("Typesetting", None):
            pdf = build_pack(
                report,
                languages,
                event=arguments.event,
                site=site,
                paper=arguments.paper,
                without=arguments.without,
                with_quotes=arguments.with_quotes,
                font_folders=arguments.fonts,
            )
        try:
            write_atomically(out, pdf)
        except OSError as error:
            raise refusal(f"{out} cannot be written: {error.strerror}.", "Give --out another file.") from None
    warnings = [] if site or not report.ok else [_no_code(books[0])]
    if report.ok and arguments.with_quotes:
        warnings += (_quoted(each, bool(report.sources[each.id].quotes)) for each in books if not each.public)
    if arguments.json:
        report.problems += warnings
        print_json({**report.to_json(), "out": str(out) if report.ok else None})
    elif report.ok:
        print_problems(warnings, root, sys.stderr)
        print_line(f"Wrote {out}", "green")
    else:
        print_report(report)
        print_line("The pack was not made.", "red")
    return 0 if report.ok else 1


def _need_sound_call(arguments: Namespace) -> None:
    if not (find_spec("typst") and find_spec("segno")):
        raise refusal(
            "Making a pack needs the extra `print`.",
            "Run `pip install typst segno`, which is all that aswritten[print] adds.",
        )
    if arguments.out.suffix.lower() != ".pdf" or arguments.out.is_dir():
        raise refusal(f"{arguments.out} is not the name of a PDF file.", "Give one, as in --out pack.pdf.")
    for folder in arguments.fonts:
        if not folder.is_dir():
            raise refusal(f"There is no folder {folder}.", "Give --fonts a folder of .ttf or .otf files.")


def _books(root: Path, wanted: str | None, event: str | None) -> list[Book]:
    known = book_folders(root, [] if wanted is None else [wanted])
    books = [each for id, each in books_under(read_books(root, []), event).items() if id in known]
    if event is not None and not (books := [each for each in books if each.event]):
        raise refusal(f"The book {wanted} takes no part in the event {event}.", "Leave out --book.")
    if event is None and books[1:]:
        raise refusal("The project has several books.", f"Name one with --book: {', '.join(known)}.")
    return books


def _languages(books: list[Book], first: str | None, second: str | None) -> list[str]:
    known = list(dict.fromkeys(each for book in books for each in book.languages))
    languages = [books[0].language if first is None else first, *([] if second is None else [second])]
    for language in languages:
        if language not in known:
            remedy = f"Choose among {', '.join(known)}, or add it to `languages`."
            raise refusal(
                f"The book is not published in {language!r}.", remedy, Place(books[0].folder / "book.toml")
            )
    if len(set(languages)) < len(languages):
        raise refusal(f"The pack would have {second} beside itself.", "Name the first language with --lang.")
    return languages


def _no_code(book: Book) -> Problem:
    message = "The cover has no QR code, since the site's address is not known."
    remedy = 'Add site = "https://…" here, or give --site.'
    return Problem(Place(book.folder / "book.toml"), message, remedy, warning=True)


def _quoted(book: Book, at_hand: bool) -> Problem:
    if at_hand:
        return Problem(
            None, f"The pack may quote the private text of {book.id}.", "Do not publish it.", warning=True
        )
    return Problem(None, f"There is no text to quote for {book.id}.", "Put it into sources/.", warning=True)
