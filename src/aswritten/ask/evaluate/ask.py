"""Answers an inquiry. A value always comes from running the rule; Z3 only says which facts it needs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import field
from enum import Enum
from typing import TYPE_CHECKING, Any

from aswritten.ask.evaluate.certainty import Certainty, certainty_of_runs, citations_only
from aswritten.ask.evaluate.compare_readings import compare_readings
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.notes import amendments_on, in_language, notes_named
from aswritten.ask.results import Alternative, Answer, Firmness, Status, TraceStep, shapes_for
from aswritten.ask.speech import question_for
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.run import Call, Run
from aswritten.authoring.values import canonical
from aswritten.light_dataclass import dataclass

if TYPE_CHECKING:
    from aswritten.ask.evaluate.relevance import Mattering, Relevance

_WAITING: dict[Supplier, Status] = {
    Supplier.PLAYER: "needs_facts",
    Supplier.NOT_IN_TEXT: "text_silent",
    Supplier.JUDGE: "judge_decides",
}


@dataclass(frozen=True)
class _Result:
    applies: bool = True
    value: Any = field(default=None, compare=False)
    missing: tuple[str, ...] = ()
    key: Hashable = None
    """What is compared in place of the value."""


def ask(inquiry: Inquiry) -> Answer:
    gaps = inquiry.situation.gaps()
    if not (gaps or inquiry.has_history):
        return _decided(inquiry, None, None)
    from aswritten.ask.evaluate.relevance import relevance_of

    relevance = relevance_of(inquiry)
    if relevance is None:
        return _waiting(inquiry, gaps, False, (), [], citations_only(inquiry))
    if (needs := relevance.needs({})).gaps:
        ruled = [each for each in relevance.questions() if each in inquiry.ruled] if inquiry.ruled else []
        certainty = _certainty_of_terms(inquiry, relevance, decided=False)
        return _waiting(inquiry, needs.gaps, needs.certain, ruled, relevance.sure_calls(), certainty)
    return _decided(inquiry, relevance, needs)


def _certainty_of_terms(inquiry: Inquiry, relevance: "Relevance", *, decided: bool) -> Certainty:
    from aswritten.ask.evaluate.completions import certainty_of_terms

    return certainty_of_terms(inquiry, relevance, decided=decided)


def status_with(
    inquiry: Inquiry, certainty: Certainty, readings_differ: bool
) -> tuple[Firmness, tuple[str, ...]]:
    """Return the status of a result, and its notes. Other readings add theirs if no result differs."""
    presumed = certainty.grounds.presumed if readings_differ else certainty.ever_presumed
    if not all(map(inquiry.confirmation_of, presumed)):
        return "text_silent", presumed
    return "depends_on_reading" if readings_differ else "settled", presumed


def _decided(inquiry: Inquiry, relevance: "Relevance | None", needs: "Mattering | None") -> Answer:
    facts = inquiry.facts(needs.stand_ins if needs else {})
    questions = relevance.questions() if relevance else None
    runs: list[Run] = []

    def trial(changed: Readings) -> tuple[_Result, Iterable[type[Enum]]]:
        its = relevance.needs(changed) if relevance and changed else None
        if relevance and its and (its.gaps or (its.provided and relevance.may_cease_to_apply(changed))):
            return _Result(missing=tuple(gap.name for gap in its.gaps or its.provided)), questions or ()
        outcome = inquiry.run(inquiry.facts(its.stand_ins) if its else facts, changed)
        runs.append(outcome)
        consulted = map(type, outcome.readings) if questions is None else questions
        key = canonical(outcome.value, inquiry.rule.signature.result)
        return _Result(outcome.applies, outcome.value, key=key), consulted

    compared = compare_readings(inquiry, trial)
    outcome = runs[0]
    open_fact_names = {gap.path[0] for gap in inquiry.situation.gaps()}
    known = {name: value for name, value in facts.items() if name not in open_fact_names}
    calls = relevance.sure_calls() if relevance else outcome.calls
    cited = _cited(inquiry, [*outcome.calls, *calls])
    shapes = shapes_for(inquiry.rule)
    own_step = TraceStep(inquiry.rule.name, 0, known, outcome.value, inquiry.rule.cites, _shapes=shapes)
    certainty = (
        _certainty_of_terms(inquiry, relevance, decided=True)
        if relevance
        else certainty_of_runs(inquiry, facts, runs)
    )
    status, presumed = status_with(inquiry, certainty, bool(compared.others))
    notes = notes_named(inquiry.speech.catalogue, presumed, inquiry.speech.say)
    result = inquiry.result_in_words(outcome.applies, outcome.value)
    if compared.others and certainty.permitted is not None:
        say = inquiry.speech.say
        result = say("yes, under every reading") if certainty.permitted else say("no, under every reading")
    return Answer(
        rule=inquiry.rule.name,
        status=status if outcome.applies else "not_applicable",
        value=outcome.value,
        sentence=_sentence(inquiry, result),
        paragraphs=certainty.grounds.paragraphs,
        estimated=certainty.grounds.estimated,
        presumed=presumed,
        notes=notes,
        permitted=certainty.permitted,
        agreed=certainty.agreed,
        missing=(),
        provided=tuple(gap.name for gap in needs.provided) if needs else (),
        certain=True,
        assumed=assumed_facts(inquiry),
        readings=tuple(map(inquiry.in_force, compared.consulted)),
        rulings=rulings_followed(inquiry, compared.consulted, notes),
        amendments=amendments_on(inquiry.speech.catalogue, cited, inquiry.speech.say),
        unreviewed=inquiry.speech.catalogue.unreviewed(cited),
        alternatives=tuple(
            Alternative(
                readings,
                are_in_force(inquiry, readings),
                result.applies,
                result.value,
                result.missing,
                _shapes=shapes,
            )
            for readings, result in compared.others
        ),
        trace=(own_step, *_steps(calls)) if outcome.applies else (),
        _shapes=shapes,
    )


def _waiting(
    inquiry: Inquiry,
    gaps: Sequence[Fact],
    certain: bool,
    questions: Iterable[type[Enum]],
    calls: Sequence[Call],
    certainty: Certainty,
) -> Answer:
    cited = _cited(inquiry, calls)
    status = next(
        status for supplier, status in _WAITING.items() if any(gap.supplier is supplier for gap in gaps)
    )
    say, permitted = inquiry.speech.say, certainty.permitted
    notes = notes_named(inquiry.speech.catalogue, certainty.ever_presumed, say)
    result = say.name_of(status) if permitted is None else say("yes") if permitted else say("no")
    return Answer(
        rule=inquiry.rule.name,
        status=status,
        value=None,
        sentence=_sentence(inquiry, result),
        paragraphs=certainty.grounds.paragraphs,
        estimated=certainty.grounds.estimated,
        presumed=certainty.ever_presumed,
        notes=notes,
        permitted=permitted,
        agreed=certainty.agreed,
        missing=tuple(gap.name for gap in gaps),
        provided=(),
        certain=certain,
        assumed=assumed_facts(inquiry),
        readings=tuple(map(inquiry.in_force, questions)),
        rulings=rulings_followed(inquiry, questions, notes),
        amendments=amendments_on(inquiry.speech.catalogue, cited, inquiry.speech.say),
        unreviewed=inquiry.speech.catalogue.unreviewed(cited),
        alternatives=(),
        trace=tuple(_steps(calls)),
        _shapes=shapes_for(inquiry.rule),
    )


def _cited(inquiry: Inquiry, calls: Iterable[Call]) -> list[str]:
    return [*inquiry.rule.cites, *(id for call in calls for id in call.rule.cites)]


def _steps(calls: Iterable[Call]) -> list[TraceStep]:
    return [
        TraceStep(
            each.rule.name,
            each.depth + 1,
            each.facts,
            each.value,
            each.rule.cites,
            _shapes=shapes_for(each.rule),
        )
        for each in calls
        if each.returned
    ]


def _sentence(inquiry: Inquiry, result: str) -> str:
    sentence = inquiry.speech.say.pair(inquiry.speech.title(inquiry.rule), result)
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def assumed_facts(inquiry: Inquiry) -> dict[str, Any]:
    return {leaf.fact.name: leaf.value for leaf in inquiry.situation.leaves("assumed")}


def are_in_force(inquiry: Inquiry, readings: Iterable[Enum]) -> bool:
    return all(inquiry.in_force(type(each)) is each for each in readings)


def rulings_followed(
    inquiry: Inquiry, questions: Iterable[type[Enum]], notes: Iterable[Mapping[str, Any]]
) -> tuple[dict[str, str], ...]:
    speech = inquiry.speech
    confirmations = tuple(note["ruling"] for note in notes if note["ruling"])
    picked = tuple(
        {
            "question": ruling.question,
            "reading": ruling.reading,
            "by": ruling.by,
            "date": ruling.date.isoformat(),
            "why": in_language(
                ruling.why, speech.say.language, speech.about(question_for(inquiry.in_force(each))).book
            )
            or "",
        }
        for each in questions
        if not inquiry.is_open(each) and (ruling := inquiry.ruling_on(each))
    )
    return picked + confirmations
