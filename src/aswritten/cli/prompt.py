"""Asks for missing facts one at a time, and only while each can still change the result."""

import re
import signal
from dataclasses import replace

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.evaluate.details import sure_no
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.parse.fact_arguments import with_answer
from aswritten.ask.parse.value_text import boolean_written
from aswritten.ask.results import Answer
from aswritten.ask.situation import KnownFacts, has_fields, holds_records
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import EnumShape, OptionalShape, RecordShape, SequenceShape, UnionShape, parts
from aswritten.cli.options import show_refusal
from aswritten.cli.screen import Screen
from aswritten.i18n.format_values import MOST_LISTED
from aswritten.problems import Refusal


def with_prompts(screen: Screen, inquiry: Inquiry, answer: Answer) -> tuple[Inquiry, Answer]:
    skipped: set[Fact] = set()
    if not _next_gap(inquiry, answer, skipped):
        return inquiry, answer
    screen.gap()
    if inquiry.situation.entries:
        screen.line(inquiry.speech.say("Some facts are missing. Enter skips one."), style="dim")
    else:
        screen.line(
            inquiry.speech.say("Answer here for a ruling (? skips a fact), or press Enter to leave."),
            style="dim",
        )
    while gap := _next_gap(inquiry, answer, skipped):
        try:
            typed, told = asked_for(screen, inquiry, gap)
        except EOFError:
            screen.gap()
            break
        if not (typed or inquiry.situation.entries or skipped):
            break
        if told is None:
            skipped.add(gap)
            continue
        inquiry = inquiry.knowing(told)
        answer = ask(inquiry)
    screen.gap()
    return inquiry, answer


def asked_for(screen: Screen, inquiry: Inquiry, gap: Fact) -> tuple[str, KnownFacts | None]:
    """Ask until the answer fits. Return what was typed, and the facts with it, or None if it was skipped."""
    while True:
        _show_question(screen, inquiry, gap)
        if (typed := read_line()) in ("", "?"):
            return typed, None
        try:
            return typed, _told(inquiry, gap, typed)
        except Refusal as refused:
            speech = inquiry.speech
            show_refusal(_briefly(refused) if _menu(speech, gap) else refused, speech.say, screen)


def read_line() -> str:
    # Z3 puts Python's handler back in a way that restarts a read, so that Ctrl-C would seem dead.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    return input("> ").strip()


def _next_gap(inquiry: Inquiry, answer: Answer, skipped: set[Fact]) -> Fact | None:
    if answer.permitted is False or sure_no(inquiry, answer):
        return None
    gaps = (gap for gap in inquiry.situation.gaps() if gap.name in answer.missing and gap not in skipped)
    return next((gap for gap in gaps if gap.supplier is Supplier.PLAYER), None)


def _briefly(refused: Refusal) -> Refusal:
    """Drop the remedy, since the prompt lists the choices again."""
    return Refusal(*(replace(each, remedy="") for each in refused.problems))


def _menu(speech: Speech, gap: Fact) -> list[tuple[str, object]]:
    """Return the numbered answers for a fact, each with its label. Numbers stand for themselves."""
    shape = gap.shape
    if (
        isinstance(shape, EnumShape)
        and len(shape.members) <= MOST_LISTED
        and not any(map(str.isdigit, shape.names))
    ):
        return [(speech.member(each), each) for each in shape.members]
    records = [each for each in parts(shape) if isinstance(each, RecordShape)]
    if isinstance(shape, UnionShape) and len(records) == len(shape.options):
        return [(speech.labels.kind(each.cls), each.cls.__name__) for each in records]
    return []


def _show_question(screen: Screen, inquiry: Inquiry, gap: Fact) -> None:
    speech = inquiry.speech
    label = f"{speech.fact(gap)} ({hint})" if (hint := speech.hint(gap.shape)) else speech.fact(gap)
    if menu := _menu(speech, gap):
        screen.line(speech.say.pair(label, ""), style="bold")
        for number, (text, _) in enumerate(menu, 1):
            screen.line(f"{number}) {text}", indent=2, hang=3)
        return
    accepts = speech.accepts(gap.shape)
    if isinstance(gap.inner, SequenceShape) and _is_counted(gap):
        accepts = speech.say("how many entries? {lengths}", lengths=speech.lengths(gap.inner))
    elif has_fields(gap.inner):
        accepts = speech.say("is there one? yes or no")
    screen.line(speech.say.pair(label, accepts), hang=2, style="bold")


def _is_counted(gap: Fact) -> bool:
    """Tell whether it is a list whose items are asked for one by one."""
    shape = gap.inner
    return holds_records(shape) or (isinstance(shape, SequenceShape) and isinstance(shape.item, UnionShape))


def _told(inquiry: Inquiry, gap: Fact, typed: str) -> KnownFacts:
    written: object = typed
    number = int(typed) if re.fullmatch("[0-9]{1,3}", typed) else None
    if number and number <= len(menu := _menu(inquiry.speech, gap)):
        written = menu[number - 1][1]
    elif _is_counted(gap) and number is not None:
        written = [{} if holds_records(gap.inner) else "?"] * number
    elif (
        isinstance(gap.shape, OptionalShape)
        and has_fields(gap.inner)
        and boolean_written(inquiry.speech.say, typed) is False
    ):
        written = None
    return with_answer(inquiry.speech, inquiry.situation, gap, written)
