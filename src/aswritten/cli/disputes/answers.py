"""Shows an answer of `ask`: the ruling, how firm it is, the paragraph, and the steps."""

from collections.abc import Sequence

from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import RecordShape, SequenceShape
from aswritten.cli.disputes.paragraphs import Paragraphs
from aswritten.cli.disputes.pasting import Paste
from aswritten.cli.disputes.screen import Screen
from aswritten.cli.disputes.situations import (
    by_question,
    facts_in_words,
    reading_options,
    readings_in_words,
    rulings_in_words,
)
from aswritten.cli.disputes.steps import show_steps
from aswritten.rulings.answers import Alternative, Answer
from aswritten.rulings.asking import cases, result_in_words
from aswritten.rulings.facts import Fact
from aswritten.rulings.inquiry import Inquiry
from aswritten.rulings.requirements import unmet_requirement
from aswritten.rulings.typed_facts import nameable


class Ruling:
    def __init__(self, inquiry: Inquiry, answer: Answer) -> None:
        self._inquiry, self._answer, self._speech = inquiry, answer, inquiry.speech
        self._paragraphs = Paragraphs(inquiry.speech.library, inquiry.speech.language)

    def show(self, screen: Screen) -> None:
        inquiry, answer, speech = self._inquiry, self._answer, self._speech
        screen.line(answer.sentence, style="bold")
        if firmness := self._firmness():
            screen.line(firmness, style="green" if answer.status == "settled" else "yellow")
        for line in self._paragraphs.cautions(answer.amendments, answer.unreviewed):
            screen.line(line, style="red")
        for line in rulings_in_words(inquiry, answer.readings, answer.rulings):
            screen.line(line, indent=2, hang=2, style="yellow")
        for line in facts_in_words(inquiry, ["assumed"]):
            screen.line(line, hang=2)
        if answer.status == "settled" and inquiry.situation.gaps():
            screen.line(speech("rest cannot matter"))
        if answer.missing:
            screen.line(speech.pair(speech("turns on" if answer.certain else "may turn on"), ""))
            self._show_facts(
                screen, [each for gap in self._gaps(answer.missing) for each in _typed_parts(gap)]
            )
            for case in self._cases():
                screen.line(f"• {case}", indent=2, hang=2)
        for question, alternatives in by_question(inquiry, answer.alternatives).items():
            screen.gap()
            screen.line(question, style="bold")
            for each in alternatives:
                screen.line(f"• {self._alternative(each)}", indent=2, hang=2)
                if not each.in_force:
                    screen.line(reading_options(each.readings), indent=4, style="dim")
        self._paragraphs.show_grounds(screen, self._answer.paragraphs, self._answer.amendments)
        show_steps(screen, inquiry, answer)

    def show_needs(self, screen: Screen) -> None:
        """For a rule that was named with no facts at all."""
        inquiry, speech = self._inquiry, self._speech
        screen.line(speech.title(inquiry.rule), style="bold")
        screen.line(speech.pair(speech("rule takes"), ""))
        self._show_facts(screen, list(nameable(inquiry.situation.top)))
        if len(example := self._paragraphs.example_words(inquiry.rule.name)) == 3:
            example = inquiry.sample_words()
        screen.line(speech.pair(speech("for example"), ""))
        screen.command(example, indent=2)
        self._paragraphs.show_grounds(screen, inquiry.rule.cites[:1], self._answer.amendments)

    def paste(self, paste: Paste) -> None:
        inquiry, answer, speech = self._inquiry, self._answer, self._speech
        paste.headline(answer.sentence)
        if firmness := self._firmness():
            paste.plain(firmness)
        missing = [speech.pair(speech("turns on"), self._labels(answer.missing))] if answer.missing else []
        rulings = rulings_in_words(inquiry, answer.readings, answer.rulings)
        cautions = self._paragraphs.cautions(answer.amendments, answer.unreviewed)
        paste.items([*cautions, *facts_in_words(inquiry), *missing, *self._cases(), *rulings])
        for question, alternatives in by_question(inquiry, answer.alternatives).items():
            paste.plain(question)
            paste.items(list(map(self._alternative, alternatives)))
        self._paragraphs.paste_grounds(paste, answer.paragraphs, self._answer.amendments)

    def _firmness(self) -> str | None:
        answer, speech = self._answer, self._speech
        if answer.status == "not_applicable":
            condition = unmet_requirement(self._inquiry)
            return condition and speech.pair(speech("requires"), condition)
        if answer.status != "settled":
            return speech(answer.status) if answer.alternatives else None
        if self._paragraphs.cautions(answer.amendments, answer.unreviewed):
            return None
        amended = any(each["encoded"] for each in answer.amendments)
        return speech(
            "settled by ruling" if answer.rulings else "settled by amendment" if amended else "settled"
        )

    def _gaps(self, names: Sequence[str]) -> list[Fact]:
        return [gap for gap in self._inquiry.situation.gaps() if gap.name in names]

    def _labels(self, names: Sequence[str]) -> str:
        return self._speech.listed(map(self._speech.fact, self._gaps(names)))

    def _show_facts(self, screen: Screen, facts: Sequence[Fact]) -> None:
        speech = self._speech
        defaults = {leaf.fact: leaf.value for leaf in self._inquiry.situation.leaves("assumed")}
        for fact in facts:
            remarks = [] if fact.supplier is Supplier.PLAYER else [speech(fact.supplier.value)]
            if fact in defaults:
                remarks.append(speech("default", value=speech.value(fact.shape, defaults[fact])))
            remark = f" ({speech.listed(remarks)})" if remarks else ""
            screen.line(f"{fact.name}=…", indent=2, style="green")
            screen.line(speech.pair(speech.fact(fact), speech.accepts(fact.shape)) + remark, indent=4)
        for part in self._inquiry.situation.top.parts():
            listed = any(fact.path[:2] == (*part.path, 0) for fact in facts)
            if listed and isinstance(part.inner, SequenceShape) and part in self._inquiry.situation.gaps():
                screen.line(speech("numbered", count=part.inner.longest, name=part.name), indent=2)

    def _cases(self) -> list[str]:
        speech, lines = self._speech, []
        for facts, result in cases(self._inquiry, self._answer):
            stated = (
                speech.stated(speech.fact(fact), speech.value(fact.shape, value)) for fact, value in facts
            )
            lines.append(f"{speech.listed(stated)} → {result}")
        return lines

    def _alternative(self, alternative: Alternative) -> str:
        if alternative.missing:
            result = self._speech.pair(self._speech("turns on"), self._labels(alternative.missing))
        else:
            result = result_in_words(self._inquiry, alternative.applies, alternative.value)
        return f"{readings_in_words(self._inquiry, alternative.readings)} → {result}"


def _typed_parts(gap: Fact) -> list[Fact]:
    shape = gap.shape
    is_list_of_records = isinstance(shape, SequenceShape) and isinstance(shape.item, RecordShape)
    return list(nameable(gap.part(0))) if is_list_of_records else [gap]
