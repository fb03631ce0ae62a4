"""Explains an answer of `odds`: the chance of each result, the dice, and the paragraph."""

from collections import Counter
from fractions import Fraction

from aswritten.ask.dice_to_roll import with_decided_dice
from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Sentence, items
from aswritten.ask.explain.chart import chart, in_words, percent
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
from aswritten.ask.results import Chance, Odds
from aswritten.ask.situation import dice_of
from aswritten.authoring.facts import Fact
from aswritten.i18n.messages import Messages


def explain_odds(inquiry: Inquiry, odds: Odds, field: Fact | None, *, brief: bool) -> Blocks:
    """Explain odds in full or, with `brief`, in the short form for a forum or a chat."""
    speech, say = inquiry.speech, inquiry.speech.say

    def label(each: Chance) -> str:
        if field and each.applies:
            return speech.fact_value(field, each.value)
        return inquiry.result_in_words(each.applies, each.value)

    paragraphs = Paragraphs(inquiry.speech.catalogue, say, brief)
    title = speech.title(inquiry.rule)
    yield Sentence(say.pair(title, speech.fact(field)) if field else title, "strong", kind="headline")
    if brief:
        yield from items(in_words(say, odds.outcomes, label))
    else:
        yield from chart(speech, odds.outcomes, label, odds.mean)
    lacks_mean = bool(odds.cut_off) and odds.mean is None and all(each.at_least for each in odds.outcomes)
    remarks = [
        _rolled(with_decided_dice(inquiry), odds),
        *[cut_off_in_words(say, odds.cut_off)] * bool(odds.cut_off),
        *[say("No mean is given, since it cannot be worked out for those rolls.")] * lacks_mean,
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
                yield from items(
                    [f"{readings} → {missing or say.listed(in_words(say, each.outcomes, label))}"]
                )
                continue
            yield from items([readings], marker="• ")
            if missing or (each.outcomes, each.mean) == (odds.outcomes, odds.mean):
                yield Sentence(missing or say("as above"), None if missing else "aside", 2)
            else:
                yield from chart(speech, each.outcomes, label, each.mean)
    yield from paragraphs.grounds(odds.paragraphs, odds.amendments, estimated=odds.estimated)


def cut_off_in_words(say: Messages, chance: Fraction, *, is_sure: bool = True) -> str:
    exact = f"{chance} ({percent(say, chance)})" if chance.denominator < 10**12 else percent(say, chance)
    exact = exact if is_sure else say("at most {end}", end=exact)
    return say("Not in the chart: {chance}, where a die explodes more often than is followed.", chance=exact)


def _rolled(inquiry: Inquiry, odds: Odds) -> str:
    """Name the dice that the odds are about. Those of one pool are counted, not listed."""
    speech, say = inquiry.speech, inquiry.speech.say
    names = set(odds.dice)
    pools = Counter(
        (
            speech.fact(next((it.whole for it in gap.lineage if isinstance(it.path[-1], int)), None) or gap),
            dice,
        )
        for gap in inquiry.situation.gaps()
        if gap.name in names and (dice := dice_of(gap))
    )
    if not pools:
        return say("No die that is still to be rolled changes the result.")
    rolled = (f"{label} ({f'{n} × ' * (n > 1)}{speech.dice(dice)})" for (label, dice), n in pools.items())
    return say.pair(say("Still to roll"), say.listed(rolled))
