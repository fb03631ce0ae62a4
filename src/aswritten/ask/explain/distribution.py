"""Explains an answer of `odds`: the chance of each result, the dice, and the paragraph."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from aswritten.ask.explain.blocks_of_text import GAP, Bar, Blocks, Chart, Sentence, items
from aswritten.ask.explain.fact_list import (
    by_question,
    facts_in_words,
    idle_readings,
    missing_in_words,
    notes_in_words,
    readings_in_words,
    rulings_in_words,
)
from aswritten.ask.explain.paragraph import Paragraphs
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Chance, Odds, mean_of
from aswritten.ask.situation import dice_of
from aswritten.i18n.messages import Messages


def explain_odds(inquiry: Inquiry, odds: Odds, *, brief: bool) -> Blocks:
    """Explain odds in full or, with `brief`, in the short form for a forum or a chat."""
    say = inquiry.speech.say
    paragraphs = Paragraphs(inquiry.speech.catalogue, say, brief)
    yield Sentence(inquiry.speech.title(inquiry.rule), "strong", kind="headline")
    yield from items(_in_words(inquiry, odds.outcomes)) if brief else _chart(inquiry, odds.outcomes)
    remarks = [
        _rolled(inquiry, odds),
        *paragraphs.cautions(odds.amendments, odds.unreviewed),
        *facts_in_words(inquiry, ["given", "assumed"]),
        *rulings_in_words(inquiry, odds.readings, odds.rulings),
        *idle_readings(inquiry, odds.readings),
    ]
    yield from map(Sentence, remarks) if brief else items(remarks)
    if odds.status == "text_silent":
        yield Sentence(say("The text does not settle this: it rests on a presumption."), "doubtful")
    yield from items(notes_in_words(inquiry.speech.say, odds.notes), "doubtful", 2)
    if odds.alternatives:
        yield Sentence(say("The text does not settle this: it depends on the reading."), "doubtful")
    for question, alternatives in by_question(inquiry, odds.alternatives).items():
        yield from (GAP, Sentence(question, "strong"))
        for each in alternatives:
            readings = readings_in_words(inquiry, each.readings)
            missing = missing_in_words(inquiry, each.missing) if each.missing else ""
            if brief:
                yield from items([f"{readings} → {missing or say.listed(_in_words(inquiry, each.outcomes))}"])
                continue
            yield from items([readings], marker="• ")
            if missing or each.outcomes == odds.outcomes:
                yield Sentence(missing or say("as above"), None if missing else "aside", 2)
            else:
                yield from _chart(inquiry, each.outcomes)
    yield from paragraphs.grounds(odds.paragraphs, odds.amendments, estimated=odds.estimated)


def _rolled(inquiry: Inquiry, odds: Odds) -> str:
    """Name the dice that were rolled. Those of one pool are counted, not listed."""
    speech, say = inquiry.speech, inquiry.speech.say
    pools = Counter(
        (speech.fact(gap.whole if gap.whole and isinstance(gap.path[-1], int) else gap), dice)
        for gap in inquiry.situation.gaps()
        if gap.name in odds.dice and (dice := dice_of(gap))
    )
    if not pools:
        return say("No die that is still to be rolled changes the result.")
    rolled = (f"{label} ({f'{n} × ' * (n > 1)}{speech.dice(dice)})" for (label, dice), n in pools.items())
    return say.pair(say("Rolled"), say.listed(rolled))


def _bars(inquiry: Inquiry, outcomes: Sequence[Chance]) -> list[Bar]:
    labels = (inquiry.result_in_words(each.applies, each.value) for each in outcomes)
    chances = (each.probability for each in outcomes)
    return [
        Bar(label, chance, _percent(inquiry.speech.say, chance)) for label, chance in zip(labels, chances)
    ]


def _in_words(inquiry: Inquiry, outcomes: Sequence[Chance]) -> list[str]:
    say = inquiry.speech.say
    return [say.pair(bar.label, f"{bar.probability} ({bar.percent})") for bar in _bars(inquiry, outcomes)]


def _chart(inquiry: Inquiry, outcomes: Sequence[Chance]) -> Blocks:
    speech = inquiry.speech
    yield Chart(_bars(inquiry, outcomes))
    if len(outcomes) > 1 and (mean := mean_of(outcomes)) is not None:
        exact = speech.number(mean)
        about = f" ≈ {speech.number(round(mean, 2))}" if "/" in exact else ""
        yield Sentence(speech.say.pair(speech.say("Mean"), exact + about), indent=2)


def _percent(say: Messages, probability: Fraction) -> str:
    """Round to a tenth of a percent. Only what is impossible or certain reads as 0 or 100."""
    tenths = int(probability * 1000 + Fraction(1, 2))
    sign = "<" if tenths == 0 else ">" if tenths == 1000 and probability < 1 else ""
    tenths = min(999, max(1, tenths)) if sign else tenths
    return say("{number}%", number=f"{sign}{tenths // 10}{say('.', context='decimal point')}{tenths % 10}")
