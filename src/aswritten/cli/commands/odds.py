"""Give the exact chance of each result of a rule,
or of each way in which a procedure ends.

  aswritten odds assault.pursuit_catches
  aswritten odds tunnel_collapses total_modifier=-4

Dice that you leave out are rolled. Other facts are
written as for `aswritten ask`. For a pool, say how
many dice: rolls=3d6, or rolls='6;d6;d6' where one
has been rolled.

A procedure is played to its end. Its steps' other
facts are the players' choices, unless you fix one
as step.fact=value."""

import argparse

from aswritten.ask.evaluate.odds import odds
from aswritten.ask.parse.build_inquiry import inquiry_from_words
from aswritten.ask.parse.result_field import result_field
from aswritten.ask.parse.rule_names import names_a_procedure
from aswritten.cli.options import add_situation, answering
from aswritten.cli.terminal import print_json
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import Catalogue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_situation(parser)
    parser.add_argument("--of", metavar="FIELD", help="give the odds of one field of the result")


def run(arguments: argparse.Namespace) -> int:
    return answering(arguments, _odds)


def _odds(arguments: argparse.Namespace, catalogue: Catalogue, say: Messages) -> int:
    words = [arguments.rule, *arguments.facts]
    if names_a_procedure(catalogue, words, say, arguments.book):
        return _of_procedure(arguments, words, catalogue, say)
    inquiry = inquiry_from_words(catalogue, words, arguments.reading, say, arguments.book)
    field = (
        None
        if arguments.of is None
        else result_field(inquiry.speech, inquiry.rule.signature.result, arguments.of)
    )
    chances = odds(inquiry, field)
    if arguments.json:
        print_json(chances.to_json())
    else:
        from aswritten.ask.explain.distribution import explain_odds
        from aswritten.cli.render.explanation import render

        render(explain_odds(inquiry, chances, field, brief=bool(arguments.format)), arguments.format)
    return 0 if any(each.applies for each in chances.outcomes) else 1


def _of_procedure(
    arguments: argparse.Namespace, words: list[str], catalogue: Catalogue, say: Messages
) -> int:
    from aswritten.ask.evaluate.procedure_odds import procedure_odds
    from aswritten.ask.explain.endings import explain_endings
    from aswritten.ask.parse.moves import procedure_in_words, read_for_odds
    from aswritten.cli.render.explanation import render

    name, facts = procedure_in_words(catalogue, words, say, arguments.book)
    script = read_for_odds(catalogue, name, facts, arguments.reading, say, arguments.book)
    state = script.procedure.moves[0].signature.result
    field = None if arguments.of is None else result_field(script.speech, state, arguments.of)
    chances = procedure_odds(script, field)
    if arguments.json:
        print_json(chances.to_json())
    else:
        render(explain_endings(script, chances, field, brief=bool(arguments.format)), arguments.format)
    return 0
