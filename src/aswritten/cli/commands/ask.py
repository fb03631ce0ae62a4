"""Rule on a situation, and say whether the text
really settles it.

  aswritten ask power_fist_strength strength=6
  aswritten ask tunnels.risks_ricochet distance=45cm

Name a rule alone to see its facts and an example;
`aswritten cite` finds the rule from your words.
Give what you know: only facts that can change the
result are asked for. Facts and values may be their
labels, in any language and letter case.

  yes ja oui     2.5 2,5 5/2     4+     50cm '6"'
  unit.size=5    rolls='3;5;6'   groups.2.count=4"""

import argparse
import sys

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.evaluate.details import details_of
from aswritten.ask.explain.answer import explain_answer, explain_needs
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.parse.build_inquiry import inquiry_from_words
from aswritten.ask.results import Answer, Way, with_ways
from aswritten.cli.options import add_situation, answering
from aswritten.cli.render.explanation import render
from aswritten.cli.screen import Screen
from aswritten.cli.terminal import print_json
from aswritten.i18n.messages import Messages
from aswritten.problems import Place
from aswritten.project.catalogue import Catalogue
from aswritten.project.root import find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_situation(parser)
    parser.add_argument("--want", metavar="VALUE", help="find the fewest changes that give this result")
    parser.add_argument("--save", action="store_true", help="keep the situation as a worked example")


def run(arguments: argparse.Namespace) -> int:
    return answering(arguments, _ask)


def _ask(arguments: argparse.Namespace, catalogue: Catalogue, say: Messages) -> int:
    if arguments.save and find_root() is None:
        raise say.refuse(
            "The bundled books cannot be changed.", "Make a copy with `aswritten init DIR --book ID`."
        )
    words = [arguments.rule, *arguments.facts]
    inquiry = inquiry_from_words(catalogue, words, arguments.reading, say, arguments.book)
    ways = None if arguments.want is None else _ways(inquiry, arguments.want)
    answer = ask(inquiry) if ways is None else with_ways(ask(inquiry), ways)
    if answer.status == "needs_facts" and ways is None and not (arguments.json or arguments.format):
        if not inquiry.situation.entries:
            render(explain_needs(inquiry, answer))
        if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
            from aswritten.cli.prompt import with_prompts

            inquiry, answer = with_prompts(Screen(), inquiry, answer)
        if not (inquiry.situation.entries or arguments.save):
            return 0
    saved = _save(inquiry, answer) if arguments.save else None
    if arguments.json:
        print_json({**answer.to_json(), **({"saved": saved} if arguments.save else {})})
    else:
        details = details_of(inquiry, answer)
        render(explain_answer(inquiry, answer, details, ways, brief=bool(arguments.format)), arguments.format)
    if arguments.save:
        Screen(sys.stderr).line(
            inquiry.speech.say("Saved as an example in {file}.", file=saved)
            if saved
            else inquiry.speech.say("The book has this example already.")
        )
    if saved and answer.estimated:
        Screen(sys.stderr).line(
            inquiry.speech.say(
                "Its paragraph, {id}, is an estimate: please check it.", id=answer.paragraphs[0]
            )
        )
    return 1 if answer.status == "not_applicable" else 0


def _ways(inquiry: Inquiry, want: str) -> list[Way]:
    from aswritten.ask.evaluate.ways import ways_to
    from aswritten.ask.parse.wanted import read_wanted

    return ways_to(inquiry, read_wanted(inquiry, want))


def _save(inquiry: Inquiry, answer: Answer) -> str | None:
    from aswritten.ask.save_example import save_example

    file = save_example(inquiry, answer)
    return Place(file).path_from(inquiry.speech.catalogue.root) if file else None
