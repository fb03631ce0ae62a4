"""Shows the answer of `odds`: fractions, percentages and bars."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from aswritten.ask.ask import result_in_words
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.odds import dice_of, mean_of
from aswritten.ask.results import Odds, Outcome
from aswritten.authoring.facts import Fact
from aswritten.cli.render.fact_list import (
    by_question,
    facts_in_words,
    idle_readings,
    missing_in_words,
    readings_in_words,
    rulings_in_words,
)
from aswritten.cli.render.paragraph import Paragraphs
from aswritten.cli.render.paste import Paste
from aswritten.cli.screen import Screen, one_line

_SHORTEST_BAR, _LONGEST_BAR = 12, 40
_EIGHTHS = " ▏▎▍▌▋▊▉"


class Chart:
    def __init__(self, inquiry: Inquiry, odds: Odds) -> None:
        self._inquiry, self._odds, self._speech = inquiry, odds, inquiry.speech
        self._paragraphs = Paragraphs(inquiry.speech.catalogue, inquiry.speech.say)

    def show(self, screen: Screen) -> None:
        inquiry, odds, speech = self._inquiry, self._odds, self._speech
        screen.line(speech.title(inquiry.rule), style="bold")
        self._show_rows(screen, odds.outcomes)
        for line in self._remarks():
            screen.line(line, hang=2)
        if odds.alternatives:
            screen.line(
                speech.say("The text does not settle this: it depends on the reading."), style="yellow"
            )
        for question, alternatives in by_question(inquiry, odds.alternatives).items():
            screen.gap()
            screen.line(question, style="bold")
            for each in alternatives:
                screen.line(f"• {readings_in_words(inquiry, each.readings)}", hang=2)
                if each.missing:
                    screen.line(missing_in_words(inquiry, each.missing), indent=2)
                elif each.outcomes == odds.outcomes:
                    screen.line(speech.say("as above"), indent=2, style="dim")
                else:
                    self._show_rows(screen, each.outcomes)
        self._paragraphs.show_grounds(screen, odds.paragraphs[:1], odds.amendments)
        for line in self._further():
            screen.line(line, indent=2, hang=2, style="dim")

    def paste(self, paste: Paste) -> None:
        inquiry, odds, speech = self._inquiry, self._odds, self._speech
        paste.headline(speech.title(inquiry.rule))
        paste.items(self._in_words(odds.outcomes))
        for line in self._remarks():
            paste.plain(line)
        for question, alternatives in by_question(inquiry, odds.alternatives).items():
            paste.plain(
                f"{speech.say('The text does not settle this: it depends on the reading.')} {question}"
            )
            paste.items(
                [
                    f"{readings_in_words(inquiry, each.readings)} → "
                    + (
                        missing_in_words(inquiry, each.missing)
                        if each.missing
                        else speech.say.listed(self._in_words(each.outcomes))
                    )
                    for each in alternatives
                ]
            )
        self._paragraphs.paste_grounds(paste, odds.paragraphs[:1], odds.amendments)
        paste.items(self._further())

    def _further(self) -> list[str]:
        """The paragraph that is shown is only the first that the rule cites."""
        ids = [each.id for each in self._paragraphs.citations(self._odds.paragraphs)][1:]
        return [f"{self._speech.say('See also')} {', '.join(ids)}"] if ids else []

    def _remarks(self) -> list[str]:
        inquiry, odds, speech = self._inquiry, self._odds, self._speech
        dice = Counter(
            (speech.fact(_pool_of(gap)), its)
            for gap in inquiry.situation.gaps()
            if gap.name in odds.dice and (its := dice_of(gap))
        )
        rolled = [
            f"{label} ({f'{count} × ' * (count > 1)}{speech.dice(its)})"
            for (label, its), count in dice.items()
        ]
        return [
            speech.say.pair(speech.say("Rolled"), speech.say.listed(rolled))
            if rolled
            else speech.say("No die that is still to be rolled changes the result."),
            *self._paragraphs.cautions(odds.amendments, odds.unreviewed),
            *facts_in_words(inquiry),
            *rulings_in_words(inquiry, odds.readings, odds.rulings),
            *idle_readings(inquiry, odds.readings),
        ]

    def _rows(self, outcomes: Sequence[Outcome]) -> list[tuple[str, str, str]]:
        return [
            (
                one_line(result_in_words(self._inquiry, each.applies, each.value)),
                str(each.probability),
                self._percent(each.probability),
            )
            for each in outcomes
        ]

    def _in_words(self, outcomes: Sequence[Outcome]) -> list[str]:
        return [
            self._speech.say.pair(label, f"{fraction} ({percent})")
            for label, fraction, percent in self._rows(outcomes)
        ]

    def _show_rows(self, screen: Screen, outcomes: Sequence[Outcome]) -> None:
        rows = self._rows(outcomes)
        labels, fractions, percents = (max(map(len, column)) for column in zip(*rows))
        room = screen.width - (fractions + percents + 8)
        beside = labels + _SHORTEST_BAR <= room
        longest = min(_LONGEST_BAR, room - labels if beside else room)
        likeliest = max(each.probability for each in outcomes)
        for (label, fraction, percent), outcome in zip(rows, outcomes):
            if not beside:
                screen.line(label, indent=2, hang=2)
            bar = _bar(outcome.probability / likeliest * max(0, longest), screen)
            start = label.ljust(labels) if beside else ""
            screen.exactly(f"  {start}  {fraction:>{fractions}}  {percent:>{percents}}  {bar}".rstrip())
        if len(outcomes) > 1 and (mean := mean_of(outcomes)) is not None:
            exact = self._speech.number(mean)
            about = f" ≈ {self._speech.number(round(mean, 2))}" if "/" in exact else ""
            screen.line(self._speech.say.pair(self._speech.say("Mean"), exact + about), indent=2)

    def _percent(self, probability: Fraction) -> str:
        """Only what is impossible or certain reads as 0 or 100."""
        tenths = int(probability * 1000 + Fraction(1, 2))
        sign = "<" if tenths == 0 else ">" if tenths == 1000 and probability < 1 else ""
        tenths = min(999, max(1, tenths)) if sign else tenths
        point = self._speech.say(".", context="decimal point")
        return self._speech.say("{number}%", number=f"{sign}{tenths // 10}{point}{tenths % 10}")


def _pool_of(die: Fact) -> Fact:
    return replace(die, path=die.path[:-1]) if isinstance(die.path[-1], int) else die


def _bar(length: Fraction, screen: Screen) -> str:
    if not screen.has_unicode:
        return "#" * round(length)
    whole, eighths = divmod(round(length * 8), 8)
    return "█" * whole + _EIGHTHS[eighths]
