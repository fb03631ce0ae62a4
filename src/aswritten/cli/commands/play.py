"""Go through a procedure step by step.

  aswritten play
  aswritten play pond.race length=9
  aswritten play pond.race length=9 \\
    --step 'jump roll=5' --step rest

Without a name it lists the procedures. On a terminal
and without --step it asks; Enter leaves. Facts are
written as for `aswritten ask`. What a step leaves
open stays open for as long as it can matter."""

import argparse
import sys
from itertools import chain
from pathlib import Path

from aswritten.ask.evaluate.play import play_through
from aswritten.ask.explain.play_log import (
    explain_choices,
    explain_others,
    explain_position,
    explain_refusal,
    explain_title,
    explain_turn,
)
from aswritten.ask.notes import need_book
from aswritten.ask.parse.moves import procedure_in_words, read_script
from aswritten.cli.options import add_common, add_readings, answering, show_refusal
from aswritten.cli.render.explanation import render
from aswritten.cli.screen import Screen
from aswritten.cli.terminal import print_json
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("procedure", metavar="PROCEDURE", nargs="?", help="its name or title")
    parser.add_argument("facts", metavar="FACT=VALUE", nargs="*", default=[], help="the facts of the start")
    parser.add_argument(
        "--step", action="append", default=[], metavar="'STEP FACT=VALUE…'", help="take this step next"
    )
    parser.set_defaults(repeated="step")
    add_readings(parser)
    add_common(parser)


def run(arguments: argparse.Namespace) -> int:
    return answering(arguments, _play if arguments.procedure else _list)


def _list(arguments: argparse.Namespace, catalogue: Catalogue, say: Messages) -> int:
    need_book(catalogue, arguments.book, say)
    titles = {
        each.name: Labels(catalogue.books[each.book], say.language).procedure(each.short_name)
        for each in catalogue.declared("procedure", arguments.book)
    }
    screen = Screen()
    if arguments.json:
        print_json({"procedures": [{"name": name, "title": title} for name, title in titles.items()]})
    elif not titles:
        screen.line(say("These books have no procedure."))
    for name, title in {} if arguments.json else titles.items():
        screen.line(title, style="bold")
        screen.command(["aswritten", "play", name], indent=2)
    return 0 if titles else 1


def _play(arguments: argparse.Namespace, catalogue: Catalogue, say: Messages) -> int:
    name, facts = procedure_in_words(catalogue, [arguments.procedure, *arguments.facts], say, arguments.book)
    script = read_script(catalogue, name, facts, arguments.step, arguments.reading, say, arguments.book)
    on_terminal = sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()
    if on_terminal and not (arguments.step or arguments.json or arguments.format):
        from aswritten.cli.play_prompt import play_with_prompts

        return play_with_prompts(Screen(), script)
    game, stopped = play_through(script)
    play, brief = game.play(stopped), bool(arguments.format)
    bad_input = script.unread[1] if script.unread and stopped and not stopped.answer else None
    if arguments.json:
        problems = [each.to_json(Path.cwd()) for each in bad_input.problems] if bad_input else []
        print_json({**play.to_json(), **({"ok": False, "problems": problems} if problems else {})})
    else:
        blocks = chain(
            explain_title(script),
            *(explain_turn(game.turns, number, brief=brief) for number in range(len(game.turns))),
            explain_position(game.turns, game.end(), brief=brief) if game.turns else (),
            explain_choices(script, play, numbered=False) if game.turns and not (brief or stopped) else (),
            explain_others(script, play) if game.turns and not (brief or stopped) else (),
            explain_refusal(script, len(game.turns), stopped) if stopped and not bad_input else (),
        )
        render(blocks, arguments.format)
    if bad_input:
        errors = Screen(sys.stderr)
        errors.line(
            say("Step {n} cannot be read. The steps before it stand.", n=len(game.turns)), style="red"
        )
        show_refusal(bad_input, say, errors)
    return 2 if bad_input else 1 if stopped else 0
