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
from aswritten.ask.situation import KnownFacts, holds_records
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import EnumShape, OptionalShape, RecordShape, SequenceShape
from aswritten.cli.options import show_refusal
from aswritten.cli.screen import Screen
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
        _show_question(screen, inquiry, gap)
        try:
            typed = _read()
        except EOFError:
            screen.gap()
            break
        if not (typed or inquiry.situation.entries or skipped):
            break
        if typed in ("", "?"):
            skipped.add(gap)
            continue
        try:
            inquiry = inquiry.knowing(_told(inquiry, gap, typed))
        except Refusal as refused:
            show_refusal(
                _briefly(refused) if isinstance(gap.shape, EnumShape) else refused,
                inquiry.speech.say,
                screen,
            )
            continue
        answer = ask(inquiry)
    screen.gap()
    return inquiry, answer


def _read() -> str:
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


def _show_question(screen: Screen, inquiry: Inquiry, gap: Fact) -> None:
    speech, shape = inquiry.speech, gap.shape
    if isinstance(shape, EnumShape):
        screen.line(speech.say.pair(speech.fact(gap), ""), style="bold")
        for number, member in enumerate(shape.members, 1):
            screen.line(f"{number}) {speech.labels.member(member)}", indent=2, hang=3)
        return
    accepts = speech.accepts(shape)
    if isinstance(gap.inner, SequenceShape) and holds_records(gap.inner):
        accepts = speech.say("how many entries? {lengths}", lengths=speech.lengths(gap.inner))
    elif isinstance(gap.inner, RecordShape):
        accepts = speech.say("is there one? yes or no")
    screen.line(speech.say.pair(speech.fact(gap), accepts), hang=2, style="bold")


def _told(inquiry: Inquiry, gap: Fact, typed: str) -> KnownFacts:
    shape = gap.shape
    written: object = typed
    number = int(typed) if re.fullmatch("[0-9]{1,3}", typed) else None
    if isinstance(shape, EnumShape) and number and number <= len(shape.members):
        written = shape.members[number - 1]
    elif holds_records(gap.inner) and number is not None:
        written = [{}] * number
    elif (
        isinstance(shape, OptionalShape)
        and isinstance(shape.inner, RecordShape)
        and boolean_written(inquiry.speech.say, typed) is False
    ):
        written = None
    return with_answer(inquiry.speech, inquiry.situation, gap, written)
