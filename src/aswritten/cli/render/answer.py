"""Shows an answer of `ask`: the ruling, how firm it is, the paragraph, and the steps."""

from collections.abc import Sequence
from dataclasses import replace

from aswritten.ask.ask import result_in_words
from aswritten.ask.explain_require import requirement_in_words
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.odds import dice_of
from aswritten.ask.parse.fact_arguments import nameable
from aswritten.ask.parse.to_command import ask_words
from aswritten.ask.results import Alternative, Answer
from aswritten.ask.suggest_example import examples_of
from aswritten.ask.what_if import cases, doubtful_defaults, sure_verdict
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import RecordShape, SequenceShape
from aswritten.authoring.values import to_json
from aswritten.cli.render.fact_list import (
    by_question,
    facts_in_words,
    idle_readings,
    missing_in_words,
    reading_options,
    readings_in_words,
    rulings_in_words,
)
from aswritten.cli.render.paragraph import Paragraphs
from aswritten.cli.render.paste import Paste
from aswritten.cli.render.trace import show_steps
from aswritten.cli.screen import Screen


class Ruling:
    def __init__(self, inquiry: Inquiry, answer: Answer) -> None:
        self._inquiry, self._answer, self._speech = inquiry, answer, inquiry.speech
        self._paragraphs = Paragraphs(inquiry.speech.catalogue, inquiry.speech.say)
        self._verdict = sure_verdict(inquiry, answer)
        """A no, where the missing facts can change only the reason."""

    def show(self, screen: Screen) -> None:
        inquiry, answer, speech = self._inquiry, self._answer, self._speech
        screen.line(self._headline(), style="bold")
        if firmness := self._firmness():
            screen.line(firmness, style="green" if answer.status == "settled" or self._verdict else "yellow")
        for line in self._proviso():
            screen.line(line, hang=2, style="yellow")
        for line in self._paragraphs.cautions(answer.amendments, answer.unreviewed):
            screen.line(line, style="red")
        for line in self._rulings():
            screen.line(line, indent=2, hang=2, style="yellow")
        for line in facts_in_words(inquiry, ["assumed"]):
            screen.line(line, hang=2)
        for line in self._doubtful_defaults():
            screen.line(f"• {line}", indent=2, hang=2, style="yellow")
        if answer.status == "settled" and inquiry.situation.gaps() and not answer.provided:
            screen.line(speech.say("No other fact can change the result."))
        if answer.missing:
            self._show_missing(screen)
        for question, alternatives in by_question(inquiry, answer.alternatives).items():
            screen.gap()
            screen.line(question, style="bold")
            for each in alternatives:
                screen.line(f"• {self._alternative(each, alternatives)}", indent=2, hang=2)
                if not each.in_force:
                    screen.line(reading_options(each.readings), indent=4, style="dim")
        self._paragraphs.show_grounds(
            screen, answer.paragraphs, answer.amendments, estimated=answer.estimated
        )
        show_steps(screen, inquiry, answer)

    def show_needs(self, screen: Screen) -> None:
        """For a rule that was named with no facts at all."""
        inquiry, speech = self._inquiry, self._speech
        screen.line(speech.title(inquiry.rule), style="bold")
        screen.line(speech.say.pair(speech.say("The rule takes"), ""))
        self._show_facts(screen, list(nameable(inquiry.situation.top)))
        worked = examples_of(speech.catalogue, inquiry.rule.name)
        example = ask_words(
            inquiry.rule.name,
            worked[0].facts if worked else to_json(inquiry.facts({})),
            yes_no=(speech.say("yes"), speech.say("no")),
        )
        screen.line(speech.say.pair(speech.say("For example"), ""))
        screen.command(example, indent=2)
        self._paragraphs.show_grounds(screen, inquiry.rule.cites[:1], self._answer.amendments)

    def paste(self, paste: Paste) -> None:
        inquiry, answer = self._inquiry, self._answer
        paste.headline(self._headline())
        if firmness := self._firmness():
            paste.plain(firmness)
        missing = [missing_in_words(inquiry, answer.missing)] if answer.missing and not self._verdict else []
        rulings = self._rulings()
        cautions = self._paragraphs.cautions(answer.amendments, answer.unreviewed)
        facts = [*facts_in_words(inquiry), *self._doubtful_defaults()]
        paste.items([*self._proviso(), *cautions, *facts, *missing, *self._cases(), *rulings])
        for question, alternatives in by_question(inquiry, answer.alternatives).items():
            paste.plain(question)
            paste.items([self._alternative(each, alternatives) for each in alternatives])
        self._paragraphs.paste_grounds(
            paste, answer.paragraphs, answer.amendments, estimated=answer.estimated
        )

    def _headline(self) -> str:
        speech = self._speech
        if self._verdict is None:
            return self._answer.sentence
        return speech.say.pair(speech.title(self._inquiry.rule), f"{self._verdict}.")

    def _rulings(self) -> list[str]:
        answer = self._answer
        idle = [] if answer.missing else idle_readings(self._inquiry, answer.readings)
        return [*rulings_in_words(self._inquiry, answer.readings, answer.rulings), *idle]

    def _proviso(self) -> list[str]:
        condition = self._answer.provided and requirement_in_words(self._inquiry)
        return [self._speech.say.pair(self._speech.say("Provided that"), condition)] if condition else []

    def _firmness(self) -> str | None:
        answer, speech = self._answer, self._speech
        if answer.status == "not_applicable":
            condition = requirement_in_words(self._inquiry)
            return condition and speech.say.pair(speech.say("It applies only where"), condition)
        if answer.status != "settled" and not self._verdict:
            return (
                speech.say("The text does not settle this: it depends on the reading.")
                if answer.alternatives
                else None
            )
        if self._paragraphs.cautions(answer.amendments, answer.unreviewed):
            return None
        amended = any(each["encoded"] for each in answer.amendments)
        if answer.rulings:
            return speech.say("Settled, with the ruling below.")
        return (
            speech.say("The text settles this, as amended.")
            if amended
            else speech.say("The text settles this.")
        )

    def _show_missing(self, screen: Screen) -> None:
        answer, speech = self._answer, self._speech
        gaps = [gap for gap in self._inquiry.situation.gaps() if gap.name in answer.missing]
        opening = (
            speech.say("It turns on")
            if answer.certain
            else speech.say("It could not be ruled out that these matter")
        )
        screen.line(speech.say.pair(speech.say("Only the reason turns on") if self._verdict else opening, ""))
        self._show_facts(screen, [each for gap in gaps for each in _typed_parts(gap)])
        for case in self._cases():
            screen.line(f"• {case}", indent=2, hang=2)
        if all(map(dice_of, gaps)):
            screen.line(speech.say("For the chances, put `odds` in place of `ask`."), style="dim")

    def _show_facts(self, screen: Screen, facts: Sequence[Fact]) -> None:
        speech = self._speech
        defaults = {leaf.fact: leaf.value for leaf in self._inquiry.situation.leaves("assumed")}
        for fact in facts:
            remarks = [] if fact.supplier is Supplier.PLAYER else [speech.say.name_of(fact.supplier.value)]
            if fact in defaults:
                remarks.append(
                    speech.say("if not given: {value}", value=speech.value(fact.shape, defaults[fact]))
                )
            remark = f" ({speech.say.listed(remarks)})" if remarks else ""
            screen.line(f"{fact.name}=…", indent=2, style="green")
            label = speech.fact(fact, alone=True)
            screen.line(speech.say.pair(label, speech.accepts(fact.shape)) + remark, indent=4)
        for part in self._inquiry.situation.top.parts():
            listed = any(fact.path[:2] == (*part.path, 0) for fact in facts)
            if listed and isinstance(part.inner, SequenceShape) and part in self._inquiry.situation.gaps():
                screen.line(
                    speech.say(
                        "Up to {count} of {name}: number them {name}.1, {name}.2, …",
                        count=part.inner.longest,
                        name=part.name,
                    ),
                    indent=2,
                )

    def _cases(self) -> list[str]:
        speech, lines = self._speech, []
        for facts, result in cases(self._inquiry, self._answer):
            stated = (
                speech.stated(speech.fact(fact), speech.value(fact.shape, value))
                for fact, value in facts.items()
            )
            lines.append(f"{speech.say.listed(stated)} → {result}")
        return lines

    def _doubtful_defaults(self) -> list[str]:
        speech = self._speech
        return [
            speech.say("but with {fact}", fact=f"{fact.name}={speech.value(fact.shape, value)}")
            + f" → {result}"
            for fact, value, result in doubtful_defaults(self._inquiry, self._answer)
        ]

    def _alternative(self, alternative: Alternative, beside: Sequence[Alternative]) -> str:
        """Of a record, only the fields in which the readings part."""
        inquiry, shape, value = self._inquiry, self._inquiry.rule.signature.result, alternative.value
        values = [self._answer.value, *(each.value for each in beside)]
        if alternative.missing:
            result = missing_in_words(inquiry, alternative.missing)
        elif isinstance(shape, RecordShape) and None not in values:
            parting = [each for each in shape.fields if len({getattr(one, each[0]) for one in values}) > 1]
            result = self._speech.value(replace(shape, fields=tuple(parting)), value)
        else:
            result = result_in_words(inquiry, alternative.applies, value)
        return f"{readings_in_words(inquiry, alternative.readings)} → {result}"


def _typed_parts(gap: Fact) -> list[Fact]:
    shape = gap.shape
    is_list_of_records = isinstance(shape, SequenceShape) and isinstance(shape.item, RecordShape)
    return list(nameable(gap.part(0))) if is_list_of_records else [gap]
