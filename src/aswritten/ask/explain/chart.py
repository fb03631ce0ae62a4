"""Turns chances into a chart that stays short however many outcomes there are."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby

from aswritten.ask.explain.blocks_of_text import Bar, Blocks, Chart, Sentence
from aswritten.ask.results import Chance
from aswritten.ask.speech import Speech
from aswritten.i18n.messages import Messages

MOST_BARS = 30
_TAIL = Fraction(1, 1000)

Label = Callable[[Chance], str]


def chart(speech: Speech, outcomes: Sequence[Chance], label: Label, mean: Fraction | None) -> Blocks:
    say, bars = speech.say, _bars(speech.say, outcomes, label)
    yield Chart(bars, (say("exactly"), say("at least")) if any(bar.at_least for bar in bars) else None)
    if mean is not None and outcomes[0].probability < 1:
        exact = speech.number(mean) if _is_short(mean) else ""
        text = exact if exact and "/" not in exact else f"{exact} ≈ {speech.number(round(mean, 2))}".lstrip()
        yield Sentence(say.pair(say("Mean"), text), indent=2)
    if len(bars) < len(outcomes) or not bars[0].fraction:
        yield Sentence(say("--json has the exact fraction of each result."), "aside", 2)


def in_words(say: Messages, outcomes: Sequence[Chance], label: Label) -> list[str]:
    return [
        say.pair(bar.label, f"{bar.fraction} ({bar.percent})" if bar.fraction else bar.percent)
        for bar in _bars(say, outcomes, label)
    ]


def _bars(say: Messages, outcomes: Sequence[Chance], label: Label) -> list[Bar]:
    groups, bars = _grouped(outcomes), []
    chances = [sum((each.probability for each in group), Fraction(0)) for group in groups]
    short = all(map(_is_short, chances))
    for (first, *more), chance in zip(groups, chances):
        if not more:
            name = label(first)
        elif first.at_least is None:
            name = say("{n} other result", plural="{n} other results", n=1 + len(more))
        else:
            name = say("{low} to {high}", low=label(first), high=label(more[-1]))
        at_least = percent(say, first.at_least) if first.at_least and len(groups) > 2 else ""
        bars.append(Bar(name, chance, str(chance) if short else "", percent(say, chance), at_least))
    return bars


def _is_short(fraction: Fraction) -> bool:
    return fraction.denominator < 10**9


def _grouped(outcomes: Sequence[Chance]) -> list[list[Chance]]:
    """Give each outcome a bar if they are few. Else numbers go in ranges, and rare results together."""
    if len(outcomes) <= MOST_BARS:
        return [[each] for each in outcomes]
    numbers = [each for each in outcomes if each.at_least is not None]
    if not numbers:
        likeliest = sorted(range(len(outcomes)), key=lambda at: -outcomes[at].probability)[: MOST_BARS - 1]
        rare = [each for at, each in enumerate(outcomes) if at not in likeliest]
        return [*([outcomes[at]] for at in sorted(likeliest)), rare]
    whole = numbers[0].at_least or 0
    middle = [
        each.value
        for each in numbers
        if each.at_least and min(each.at_least, whole - each.at_least + each.probability) >= _TAIL * whole
    ]
    low, high, width = middle[0], middle[-1], 1
    while (high - low) // width >= MOST_BARS - 2:
        width = width * 5 // 2 if str(width)[0] == "2" else width * 2

    def place(each: Chance) -> object:
        return max(-1, min((each.value - low) // width, (high - low) // width + 1))

    ranges = [list(group) for _, group in groupby(numbers, place)]
    return ranges + [[each] for each in outcomes if each.at_least is None]


def percent(say: Messages, probability: Fraction) -> str:
    """Round to a tenth of a percent. Only what is impossible or certain reads as 0 or 100."""
    tenths = int(probability * 1000 + Fraction(1, 2))
    sign = "<" if tenths == 0 and probability else ">" if tenths == 1000 and probability < 1 else ""
    tenths = min(999, max(1, tenths)) if sign else tenths
    return say("{number}%", number=f"{sign}{tenths // 10}{say('.', context='decimal point')}{tenths % 10}")
