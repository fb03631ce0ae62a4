"""Explains a play: what each step changed and why, where it stands now, and which steps can follow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from aswritten.ask.explain.answer import explain_status
from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Command, Sentence, items
from aswritten.ask.explain.fact_list import facts_in_words, notes_in_words, reading_options
from aswritten.ask.explain.paragraph import Paragraphs
from aswritten.ask.explain.to_command import play_words
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.plays import Play, Script, Turn, Unavailable, facts_of_step
from aswritten.ask.results import Answer, AnswerDetails
from aswritten.ask.situation import nameable
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import RecordShape, Shape
from aswritten.authoring.values import canonical

_NO_DETAILS = AnswerDetails(None, [], [], [], False)
_OPEN = object()


def explain_title(script: Script) -> Blocks:
    labels, name = script.speech.labels, script.procedure.short_name
    yield Sentence(labels.procedure(name), "strong", kind="headline")
    yield from items(filter(None, [labels.summary(name)]))


def explain_turn(turns: Sequence[Turn], number: int, *, brief: bool) -> Blocks:
    """Say what one move changed, and on which paragraph it rests."""
    turn, earlier = turns[number], turns[number - 1] if number else None
    speech, answer = turn.inquiry.speech, turn.answer
    say, own = speech.say, turn.inquiry.knowing(turn.move.situation)
    title = speech.title(turn.inquiry.rule)
    yield GAP
    yield Sentence(
        f"{number}. {title}" if number else say.pair(say("Start", context="of a play"), title), "strong"
    )
    yield from items(facts_in_words(own, ["given", "assumed"]), indent=2)
    if earlier:
        unchanged = [] if answer.missing else [say("nothing changes")]
        yield from items(list(_changes(earlier, turn)) or unchanged, "firm", 2)
    if turn.proviso:
        yield from items([say.pair(say("Provided that"), turn.proviso)], "doubtful", 2)
    if answer.status != "settled":
        yield from items([f"({say.name_of(answer.status)})"], "doubtful", 2)
    for citation in Paragraphs(speech.catalogue, say).citations(answer.paragraphs[:1]):
        if not brief and (words := citation.text or citation.quote):
            yield Sentence(" ".join(words.split()), "aside", 2, "gist")
    yield from items([_ids(speech, answer.paragraphs)], "aside", 2)


def explain_position(
    turns: Sequence[Turn], end: tuple[Inquiry, Answer] | None, *, brief: bool, fields: bool = True
) -> Blocks:
    """Give the state, or without `fields` only say how firm it is."""
    last = turns[-1]
    speech, inquiry, answer = last.inquiry.speech, last.inquiry, replace(last.answer, agreed=None)
    say = speech.say
    yield GAP
    if fields:
        yield Sentence(say("The play is over.") if end and end[1].value else say("State"), "strong")
        known = ((label, text) for label, (value, text) in _fields(last).items() if value is not None)
        yield from items((speech.stated(*each) for each in known), indent=2)
    answers = [*(turn.answer for turn in turns), *([end[1]] if end else [])]
    amendments = {each["id"]: each for one in answers for each in one.amendments}
    unreviewed = dict.fromkeys(id for one in answers for id in one.unreviewed)
    cautions = Paragraphs(speech.catalogue, say).cautions(amendments.values(), unreviewed)
    is_end_open = bool(end and end[1].status != "settled" and answer.status == "settled")
    if end and is_end_open:
        yield Sentence(say("Whether the play is over is not settled."), "doubtful")
    shown = end if end and is_end_open else (inquiry, answer)
    # A fact that one step left out can also forbid a later step, or end the play before it.
    allowing = say(
        "each step is available with the facts left out ({facts})", facts=", ".join(shown[1].provided)
    )
    provisos = say.listed([*dict.fromkeys(turn.proviso for turn in turns if turn.proviso), allowing])
    yield from explain_status(*shown, _NO_DETAILS, cautions, provisos, brief=brief)


def explain_refusal(script: Script, number: int, refused: Unavailable) -> Blocks:
    say, title = script.speech.say, script.speech.labels.step(refused.step)
    yield GAP
    yield Sentence(
        say("Step {n}, “{step}”, is not available.", n=number, step=title)
        if number
        else say("The play cannot begin."),
        "alarming",
    )
    yield from items([refused.why], indent=2)
    yield from _doubts(script, refused)
    yield from Paragraphs(script.speech.catalogue, say).grounds(refused.paragraphs, ())


def explain_choices(script: Script, play: Play, *, numbered: bool) -> Blocks:
    """List the steps that can follow."""
    speech, say = script.speech, script.speech.say
    steps = {step.short_name: step for step in script.procedure.moves[1:]}
    if play.over:
        return
    yield from (GAP, Sentence(say("Available") if play.available else say("No step is available."), "strong"))
    for number, name in enumerate(play.available, 1):
        yield Sentence(
            speech.labels.step(name), indent=2, kind="item", marker=f"{number}) " if numbered else "• "
        )
        facts = [f"{fact.name}=…" for fact in nameable(facts_of_step(steps[name], takes_state=True))]
        yield from () if numbered else [Sentence(f"--step '{' '.join([name, *facts])}'", "aside", 4)]


def explain_others(script: Script, play: Play) -> Blocks:
    """List the steps that cannot follow, with the reason why not."""
    speech, say = script.speech, script.speech.say
    if play.over:
        return
    yield from [Sentence(say("Not now"), "strong")] if play.unavailable else ()
    for each in play.unavailable:
        yield from items([speech.labels.step(each.step)], indent=2, marker="• ")
        yield from items([f"{each.why} {_ids(speech, each.paragraphs[:1])}"], "aside", 4)
        yield from _doubts(script, each)


def explain_replay(script: Script, turns: Sequence[Turn]) -> Blocks:
    start, *steps = (turn.answer.to_json() for turn in turns)
    readings = [f"{type(each).__name__}.{each.name}" for each in script.tried.values()]
    moves = [(each["step"], each["choices"]) for each in steps]
    yield from (GAP, Sentence(script.speech.say.pair(script.speech.say("To repeat this play"), "")))
    yield Command(
        play_words(script.procedure.name, start["choices"], moves, readings, script.speech.catalogue.event), 2
    )


def _ids(speech: Speech, ids: Sequence[str]) -> str:
    return f"[{', '.join(id.removeprefix(f'{speech.book.id}:') for id in ids)}]"


def _doubts(script: Script, refused: Unavailable) -> Blocks:
    """Say what a refusal rests on that the text does not settle."""
    say, answer = script.speech.say, refused.answer
    if answer is None:
        return
    allowing = (each.readings for each in answer.alternatives if each.applies)
    hints = (
        say("Another reading can allow it: {reading}", reading=reading_options(each)) for each in allowing
    )
    yield from items([*hints, *notes_in_words(say, answer.notes)], "doubtful", 4)


def _changes(before: Turn, after: Turn) -> Iterator[str]:
    old, new, say = _fields(before), _fields(after), after.inquiry.speech.say
    old = {**dict.fromkeys(_records(old, new), (object(), "…")), **old}
    for label, (value, text) in new.items():
        was, old_text = old.get(label, (None, ""))
        if was != value:
            yield say.pair(label, f"{old_text} → {text}" if was is not None else text)


def _records(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[str]:
    """The labels that stood for a record's fields before, and for one value now."""
    return (label for label in new if label not in old and any(it.startswith(f"{label}, ") for it in old))


def _fields(turn: Turn) -> dict[str, tuple[object, str]]:
    """For the label of each part of the state, its value to compare and in words.

    Records are opened up. None and an empty list compare as None.
    """
    speech, answer, shape = turn.inquiry.speech, turn.answer, turn.inquiry.rule.signature.result
    found: dict[str, tuple[object, str]] = {}

    def add(fact: Fact, value: Any) -> None:
        if _is_plain_record(record := fact.inner) and value is not None and value is not _OPEN:
            assert isinstance(record, RecordShape)
            known = value if isinstance(value, Mapping) else record.take(value)
            for part in fact.parts():
                add(part, known.get(str(part.path[-1]), _OPEN))
            return
        label = speech.fact(fact) if fact.path else speech.say("State")
        label += f" ({fact.name})" if label in found else ""
        if value is _OPEN:
            found[label] = _OPEN, "?"
        else:
            found[label] = (
                None if value in (None, (), []) else canonical(value),
                speech.fact_value(fact, value),
            )

    owner = shape.cls.__name__ if isinstance(shape, RecordShape) else ""
    is_open = answer.missing and not _is_plain_record(shape)
    add(Fact((), shape, Supplier.PLAYER, (owner,)), _OPEN if is_open else answer.state)
    return found


def _is_plain_record(shape: Shape) -> bool:
    return isinstance(shape, RecordShape) and not shape.keys and bool(shape.fields)
