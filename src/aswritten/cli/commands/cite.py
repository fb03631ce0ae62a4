"""Find the paragraph that settles a dispute.

Give a paragraph's id, a rule's name, a heading,
or your own words in any language of the books.

  aswritten cite can I charge after shooting
  aswritten cite Energiefaust --lang de
  aswritten cite "l'unité peut-elle charger ?"
  aswritten cite assault:spezialwaffen.1

Each paragraph comes with an `aswritten ask` line
for its rules: put in your own facts and run it, or
leave them out and be asked. With `odds` in place
of `ask`, the dice that you leave out are rolled."""

import argparse
import sys
from functools import partial
from importlib.util import find_spec

from aswritten.ask.cite import USUAL_COUNT, cite, why_nothing
from aswritten.ask.explain.paragraph import Paragraphs
from aswritten.ask.explain.search_results import explain_found
from aswritten.cli.options import add_common, answering
from aswritten.cli.render.explanation import render
from aswritten.cli.screen import Screen
from aswritten.cli.terminal import print_json
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import Catalogue

_EXTRA = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="WORDS", nargs="+", help="what to look for")
    parser.add_argument("--limit", type=int, metavar="N", help=f"show N paragraphs (default: {USUAL_COUNT})")
    parser.add_argument(
        "-m",
        "--by-meaning",
        action="store_true",
        help="also match English by meaning, with a model that is downloaded once (24 MB)",
    )
    add_common(parser)


def run(arguments: argparse.Namespace) -> int:
    return answering(arguments, _cite, runs_rules=False)


def _cite(arguments: argparse.Namespace, catalogue: Catalogue, say: Messages) -> int:
    query = " ".join(arguments.words)
    limit = 1 if arguments.format and arguments.limit is None else arguments.limit
    search = partial(_by_meaning, catalogue, say) if arguments.by_meaning else None
    found = cite(catalogue, query, say, arguments.book, limit, search)
    if arguments.json:
        print_json({"results": [each.to_json() for each in found]})
    if not found:
        Screen(sys.stderr if arguments.json else None).line(
            why_nothing(catalogue, query, say, arguments.book)
        )
        return 1
    if not arguments.json:
        paragraphs = Paragraphs(catalogue, say, brief=bool(arguments.format))
        render(explain_found(paragraphs, found, query), arguments.format)
    return 0


def _by_meaning(catalogue: Catalogue, say: Messages, query: str, book: str | None) -> list[str]:
    if not all(map(find_spec, _EXTRA)):
        raise say.refuse(
            "--by-meaning needs the extra `meaning`, which is not installed.",
            "Leave the flag out, or run: pip install {packages}",
            packages=" ".join(_EXTRA),
        )
    from aswritten.search.meaning import MeaningSearch

    return MeaningSearch(catalogue, say, partial(Screen(sys.stderr).line, style="dim")).rank(query, book)
