"""Answers an inquiry. A value always comes from running the rule; Z3 only says which facts it needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any

from aswritten.ask.cite import amendments_on, in_language
from aswritten.ask.evaluate.compare_readings import compare_readings
from aswritten.ask.evaluate.deciding_paragraph import Precedents
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.results import Alternative, Answer, Status, TraceStep
from aswritten.ask.speech import question_for
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.marks import Supplier
from aswritten.authoring.run import Call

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
    value: Any = None
    missing: tuple[str, ...] = ()


def ask(inquiry: Inquiry) -> Answer:
    gaps = inquiry.situation.gaps()
    if not gaps:
        return _decided(inquiry, None, None)
    from aswritten.ask.evaluate.relevance import relevance_of

    relevance = relevance_of(inquiry)
    if relevance is None:
        return _waiting(inquiry, gaps, certain=False, questions=(), calls=[])
    if (needs := relevance.needs({})).gaps:
        ruled = [each for each in relevance.questions() if each in inquiry.ruled] if inquiry.ruled else []
        return _waiting(inquiry, needs.gaps, needs.certain, ruled, relevance.sure_calls())
    return _decided(inquiry, relevance, needs)


def _decided(inquiry: Inquiry, relevance: "Relevance | None", needs: "Mattering | None") -> Answer:
    facts = inquiry.facts(needs.stand_ins if needs else {})
    questions = relevance.questions() if relevance else None

    def trial(changed: Readings) -> tuple[_Result, Iterable[type[Enum]]]:
        its = relevance.needs(changed) if relevance and changed else None
        if relevance and its and (its.gaps or (its.provided and relevance.may_cease_to_apply(changed))):
            return _Result(missing=tuple(gap.name for gap in its.gaps or its.provided)), questions or ()
        outcome = inquiry.run(inquiry.facts(its.stand_ins) if its else facts, changed)
        consulted = map(type, outcome.readings) if questions is None else questions
        return _Result(outcome.applies, outcome.value), consulted

    compared, outcome = compare_readings(inquiry, trial), inquiry.run(facts, {})
    open_fact_names = {gap.path[0] for gap in inquiry.situation.gaps()}
    known = {name: value for name, value in facts.items() if name not in open_fact_names}
    calls = relevance.sure_calls() if relevance else outcome.calls
    cited = _cited(inquiry, [*outcome.calls, *calls])
    own_step = TraceStep(inquiry.rule.name, 0, known, outcome.value, inquiry.rule.cites)
    disputed = [id for readings, _ in compared.others for each in readings for id in question_for(each).cites]
    grounds = Precedents(inquiry).grounds(inquiry.rule, facts, _gap_paths(inquiry), disputed=disputed)
    return Answer(
        rule=inquiry.rule.name,
        status="not_applicable"
        if not outcome.applies
        else "depends_on_reading"
        if compared.others
        else "settled",
        value=outcome.value,
        sentence=_sentence(inquiry, inquiry.result_in_words(outcome.applies, outcome.value)),
        paragraphs=grounds.paragraphs,
        estimated=grounds.estimated,
        missing=(),
        provided=tuple(gap.name for gap in needs.provided) if needs else (),
        certain=True,
        assumed=assumed_facts(inquiry),
        readings=tuple(map(inquiry.in_force, compared.consulted)),
        rulings=rulings_followed(inquiry, compared.consulted),
        amendments=amendments_on(inquiry.speech.catalogue, cited, inquiry.speech.say),
        unreviewed=inquiry.speech.catalogue.unreviewed(cited),
        alternatives=tuple(
            Alternative(
                readings, are_in_force(inquiry, readings), result.applies, result.value, result.missing
            )
            for readings, result in compared.others
        ),
        trace=(own_step, *_steps(calls)) if outcome.applies else (),
    )


def _waiting(
    inquiry: Inquiry,
    gaps: Sequence[Fact],
    certain: bool,
    questions: Iterable[type[Enum]],
    calls: Sequence[Call],
) -> Answer:
    cited = _cited(inquiry, calls)
    status = next(
        status for supplier, status in _WAITING.items() if any(gap.supplier is supplier for gap in gaps)
    )
    grounds = Precedents(inquiry).grounds(
        inquiry.rule, inquiry.facts({}), _gap_paths(inquiry), decided=status != "needs_facts"
    )
    return Answer(
        rule=inquiry.rule.name,
        status=status,
        value=None,
        sentence=_sentence(inquiry, inquiry.speech.say.name_of(status)),
        paragraphs=grounds.paragraphs,
        estimated=grounds.estimated,
        missing=tuple(gap.name for gap in gaps),
        provided=(),
        certain=certain,
        assumed=assumed_facts(inquiry),
        readings=tuple(map(inquiry.in_force, questions)),
        rulings=rulings_followed(inquiry, questions),
        amendments=amendments_on(inquiry.speech.catalogue, cited, inquiry.speech.say),
        unreviewed=inquiry.speech.catalogue.unreviewed(cited),
        alternatives=(),
        trace=tuple(_steps(calls)),
    )


def _gap_paths(inquiry: Inquiry) -> list[FactPath]:
    return [gap.path for gap in inquiry.situation.gaps()]


def _cited(inquiry: Inquiry, calls: Iterable[Call]) -> list[str]:
    return [*inquiry.rule.cites, *(id for call in calls for id in call.rule.cites)]


def _steps(calls: Iterable[Call]) -> list[TraceStep]:
    return [
        TraceStep(each.rule.name, each.depth + 1, each.facts, each.value, each.rule.cites)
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


def rulings_followed(inquiry: Inquiry, questions: Iterable[type[Enum]]) -> tuple[dict[str, str], ...]:
    speech = inquiry.speech
    return tuple(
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
