"""Explains the odds of a procedure: how it ends, how long it takes, and what choices can make of it."""

from dataclasses import replace
from fractions import Fraction

from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Sentence, items
from aswritten.ask.explain.chart import MOST_BARS, chart, in_words, percent
from aswritten.ask.explain.distribution import cut_off_in_words
from aswritten.ask.explain.fact_list import (
    by_question,
    facts_in_words,
    idle_readings,
    notes_in_words,
    readings_in_words,
    rulings_in_words,
)
from aswritten.ask.explain.paragraph import Paragraphs
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.plays import Script
from aswritten.ask.results import Chance, OtherEndings, ProcedureOdds, mean_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import RecordShape
from aswritten.authoring.values import canonical
from aswritten.i18n.messages import Messages


def explain_endings(script: Script, odds: ProcedureOdds, field: Fact | None, *, brief: bool) -> Blocks:
    speech, say, start = script.speech, script.speech.say, script.moves[0]
    inquiry = Inquiry(speech, start.step, start.situation, script.ruled, script.tried)
    paragraphs, title = (
        Paragraphs(speech.catalogue, say, brief),
        speech.labels.procedure(script.procedure.short_name),
    )
    yield Sentence(say.pair(title, speech.fact(field)) if field else title, "strong", kind="headline")
    yield from _endings(script, odds, field, brief)
    fixed = [
        say.pair(speech.labels.step(move.step.short_name), text)
        for move in script.moves[1:]
        for text in facts_in_words(inquiry.knowing(move.situation), ["given"])
    ]
    held = [name for name in odds.assumed if name not in {it.fact.name for it in start.situation.leaves()}]
    yield from items(
        [
            *paragraphs.cautions(odds.amendments, odds.unreviewed),
            *facts_in_words(inquiry, ["given", "assumed"]),
            *fixed,
            *([say.pair(say("Held at their defaults"), ", ".join(held))] if held else []),
            *rulings_in_words(inquiry, odds.readings, odds.rulings),
            *idle_readings(inquiry, odds.readings),
        ]
    )
    if not all(map(inquiry.confirmation_of, odds.presumed)):
        yield Sentence(say("The text does not settle this: it rests on a presumption."), "doubtful")
    elif odds.status == "text_silent":
        yield Sentence(
            say("A step can turn on a fact that the text omits or leaves to the judge."), "doubtful"
        )
    yield from items(notes_in_words(say, odds.notes), "doubtful", 2)
    if odds.alternatives:
        yield Sentence(say("The text does not settle this: it depends on the reading."), "doubtful")
    for question, alternatives in by_question(inquiry, odds.alternatives).items():
        yield from (GAP, Sentence(question, "strong"))
        for each in alternatives:
            yield from items([readings_in_words(inquiry, each.readings)], marker="• ")
            yield from (
                [Sentence(say("as above"), "aside", 2)]
                if each.in_force
                else _endings(script, each, field, brief)
            )
    yield from paragraphs.grounds(odds.paragraphs, odds.amendments)


def _endings(script: Script, odds: ProcedureOdds | OtherEndings, field: Fact | None, brief: bool) -> Blocks:
    speech, say, shape = script.speech, script.speech.say, script.procedure.moves[0].signature.result

    if isinstance(shape, RecordShape) and not shape.is_dict and not field and odds.outcomes[1:]:
        # What all endings share would bury what tells them apart.
        ends = [shape.take(each.value) for each in odds.outcomes]
        differing = [each for each in shape.fields if len({canonical(end[each[0]]) for end in ends}) > 1]
        shape = replace(shape, fields=tuple(differing))

    def label(each: Chance) -> str:
        return speech.fact_value(field, each.value) if field else speech.value(shape, each.value)

    if any(each.probability is None for each in odds.outcomes):
        shown = sorted(odds.outcomes, key=lambda each: -each.most)[:MOST_BARS]
        rows = (say.pair(label(it), _between(say, it.least, it.most)) for it in odds.outcomes if it in shown)
        yield from items(rows, indent=2)
        if len(shown) < len(odds.outcomes):
            yield Sentence(say("--json has the exact fraction of each result."), "aside", 2)
        yield Sentence(
            say("That is the least and the most that the players' choices can make of it."), indent=2
        )
    elif odds.outcomes:
        value = mean_of(odds.outcomes)
        yield from (
            items(in_words(say, odds.outcomes, label))
            if brief
            else chart(speech, odds.outcomes, label, value)
        )
    elif not odds.most_unending:
        yield Sentence(say("The play cannot begin."), indent=2)
    if odds.cut_off:
        # It is what the rest leaves over, so choices can move it only if they move some of that.
        is_sure = odds.unending is not None and all(each.probability is not None for each in odds.outcomes)
        yield from items([cut_off_in_words(say, odds.cut_off, is_sure=is_sure)], indent=2)
    if odds.most_unending:
        never = _between(say, odds.least_unending, odds.most_unending)
        yield from items([say.pair(say("It never ends"), never)], "doubtful", 2)
    if odds.least_steps is not None and odds.most_steps is not None:
        low, high = (speech.number(round(each, 2)) for each in (odds.least_steps, odds.most_steps))
        mean = low if low == high else say("{low} to {high}", low=low, high=high)
        yield from items([say.pair(say("Mean number of steps"), mean)], indent=2)


def _between(say: Messages, least: Fraction, most: Fraction) -> str:
    def one(chance: Fraction) -> str:
        if chance.denominator == 1:
            return say("{number}%", number=100 * chance)
        return f"{chance} ({percent(say, chance)})" if chance.denominator < 10**9 else percent(say, chance)

    return one(least) if least == most else say("{low} to {high}", low=one(least), high=one(most))
