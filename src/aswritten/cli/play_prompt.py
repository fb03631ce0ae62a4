"""Asks for one step after another, and for each step's facts while they can still matter."""

from itertools import chain

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.evaluate.play import Game
from aswritten.ask.explain.fact_list import facts_in_words
from aswritten.ask.explain.play_log import (
    explain_choices,
    explain_others,
    explain_position,
    explain_refusal,
    explain_replay,
    explain_title,
    explain_turn,
)
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.parse.moves import read_step, with_more
from aswritten.ask.plays import Move, Script
from aswritten.authoring.facts import Fact
from aswritten.cli.options import show_refusal
from aswritten.cli.prompt import asked_for, read_line
from aswritten.cli.render.explanation import render
from aswritten.cli.screen import Screen
from aswritten.problems import Refusal

_UNDO = "-"


def play_with_prompts(screen: Screen, script: Script) -> int:
    game, say = Game(script), script.speech.say
    render(explain_title(script))
    screen.line(say("Enter skips a fact. Its effect then stays open."), style="dim")
    try:
        _take(screen, game, script.moves[0])
        while game.turns and _go_on(screen, game):
            pass
    except EOFError:
        screen.gap()
    if game.turns:
        render(explain_replay(script, game.turns))
    return 0 if game.turns else 1


def _go_on(screen: Screen, game: Game) -> bool:
    """Show where the play stands, and ask until it changes. Return False if the player leaves."""
    script, play, say = game.script, game.play(), game.script.speech.say
    render(explain_position(game.turns, game.end(), brief=False, fields=bool(play.over) or not play.steps))
    render(explain_choices(script, play, numbered=True))
    menu = {str(number): name for number, name in enumerate(play.available, 1)}
    while True:
        hint = say("Pick a step by its number or name.") if menu else ""
        keys = say("? shows more, {sign} takes the last step back, and Enter leaves.", sign=_UNDO)
        screen.line(f"{hint} {keys}", style="dim")
        if not (typed := read_line()):
            return False
        if typed == "?":
            render(explain_position(game.turns, game.end(), brief=False))
            render(chain(explain_others(script, play), explain_choices(script, play, numbered=True)))
            continue
        if typed == _UNDO and game.turns[1:]:
            game.undo()
            return True
        if typed == _UNDO:
            screen.line(say("No step has been taken."))
            continue
        first, _, rest = typed.partition(" ")
        try:
            move = read_step(script.speech, script.procedure, f"{menu.get(first, first)} {rest}")
            if _take(screen, game, move, is_offered=move.step.short_name in play.available):
                return True
        except Refusal as refused:
            show_refusal(refused, say, screen)


def _take(screen: Screen, game: Game, move: Move, *, is_offered: bool = True) -> bool:
    skipped: set[Fact] = set()
    is_confirmed = False
    while True:
        inquiry = game.inquiry(move)
        answer = ask(inquiry)
        # A fact that matters only under another reading is asked for too, since the play runs under all.
        wanted = {
            *answer.missing,
            *answer.provided,
            *(it for each in answer.alternatives for it in each.missing),
        }
        gaps = (gap for gap in move.situation.gaps() if gap.name in wanted and gap not in skipped)
        gap = None if answer.status == "not_applicable" else next(gaps, None)
        if gap is None:
            # A default may be the very reason why a step that some facts allow is refused.
            if is_confirmed or (answer.status == "not_applicable" and not is_offered):
                break
            move, is_confirmed = _with_defaults_confirmed(screen, inquiry, move), True
        elif told := asked_for(screen, inquiry.knowing(move.situation), gap)[1]:
            move = Move(move.step, told)
        else:
            skipped.add(gap)
    if refused := game.take(move):
        render(explain_refusal(game.script, len(game.turns), refused))
    else:
        render(explain_turn(game.turns, len(game.turns) - 1, brief=False))
    return refused is None


def _with_defaults_confirmed(screen: Screen, inquiry: Inquiry, move: Move) -> Move:
    say = inquiry.speech.say
    while assumed := facts_in_words(inquiry.knowing(move.situation), ["assumed"]):
        screen.line(assumed[0], hang=2, style="bold")
        screen.line(say("Type fact=value to change one, or press Enter."), style="dim")
        if not (typed := read_line()):
            break
        try:
            move = with_more(inquiry.speech, move, typed)
        except Refusal as refused:
            show_refusal(refused, say, screen)
    return move
