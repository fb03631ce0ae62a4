"""Rules on a situation. A value always comes from running the rule; Z3 only says which facts it needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from aswritten.authoring.marks import Supplier
from aswritten.checking.running import Call
from aswritten.rulings.answers import Alternative, Answer, Status, Step
from aswritten.rulings.citing import amendments_on, in_language
from aswritten.rulings.deciding import Precedents
from aswritten.rulings.facts import Fact, few_values
from aswritten.rulings.inquiry import Inquiry, Readings
from aswritten.rulings.partings import part
from aswritten.rulings.speech import question_for

if TYPE_CHECKING:
    from aswritten.rulings.relevance import Relevance

_WAITING: dict[Supplier, Status] = {
    Supplier.PLAYER: "needs_facts",
    Supplier.NOT_IN_TEXT: "text_silent",
    Supplier.JUDGE: "judge_decides",
}
_MOST_CASES = 8


@dataclass(frozen=True)
class _Result:
    applies: bool = True
    value: Any = None
    missing: tuple[str, ...] = ()


def ask(inquiry: Inquiry) -> Answer:
    gaps, relevance = inquiry.situation.gaps(), None
    if gaps:
        from aswritten.rulings.relevance import relevance_of

        relevance = relevance_of(inquiry)
        if relevance is None:
            return _waiting(inquiry, gaps, certain=False, questions=inquiry.ruled, calls=[])
        if (mattering := relevance.gaps({})).gaps:
            ruled = [each for each in relevance.questions() if each in inquiry.ruled] if inquiry.ruled else []
            return _waiting(inquiry, mattering.gaps, mattering.certain, ruled, relevance.sure_calls())
    return _decided(inquiry, relevance)


def _decided(inquiry: Inquiry, relevance: "Relevance | None") -> Answer:
    facts = inquiry.facts({})
    questions = relevance.questions() if relevance else None

    def trial(changed: Readings) -> tuple[_Result, Iterable[type[Enum]]]:
        if relevance and changed and (gaps := relevance.gaps(changed).gaps):
            return _Result(missing=tuple(gap.name for gap in gaps)), questions or ()
        outcome = inquiry.run(facts, changed)
        return _Result(outcome.applies, outcome.value), map(
            type, outcome.readings
        ) if questions is None else questions

    parted, outcome = part(inquiry, trial), inquiry.run(facts, {})
    open_fact_names = {gap.path[0] for gap in inquiry.situation.gaps()}
    known = {name: value for name, value in facts.items() if name not in open_fact_names}
    calls = relevance.sure_calls() if relevance else outcome.calls
    cited = _cited(inquiry, [*outcome.calls, *calls])
    own_step = Step(inquiry.rule.name, 0, known, outcome.value, inquiry.rule.cites)
    return Answer(
        rule=inquiry.rule.name,
        status="not_applicable"
        if not outcome.applies
        else "depends_on_reading"
        if parted.others
        else "settled",
        value=outcome.value,
        sentence=_sentence(inquiry, result_in_words(inquiry, outcome.applies, outcome.value)),
        paragraphs=_paragraphs(inquiry, decided=True),
        missing=(),
        certain=True,
        assumed=assumed_facts(inquiry),
        readings=tuple(map(inquiry.in_force, parted.consulted)),
        rulings=rulings_followed(inquiry, parted.consulted),
        amendments=amendments_on(inquiry.speech.library, cited, inquiry.speech.language),
        unreviewed=inquiry.speech.library.unreviewed(cited),
        alternatives=tuple(
            Alternative(
                readings, are_in_force(inquiry, readings), result.applies, result.value, result.missing
            )
            for readings, result in parted.others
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
    return Answer(
        rule=inquiry.rule.name,
        status=status,
        value=None,
        sentence=_sentence(inquiry, inquiry.speech(status)),
        paragraphs=_paragraphs(inquiry, decided=status != "needs_facts"),
        missing=tuple(gap.name for gap in gaps),
        certain=certain,
        assumed=assumed_facts(inquiry),
        readings=tuple(map(inquiry.in_force, questions)),
        rulings=rulings_followed(inquiry, questions),
        amendments=amendments_on(inquiry.speech.library, cited, inquiry.speech.language),
        unreviewed=inquiry.speech.library.unreviewed(cited),
        alternatives=(),
        trace=tuple(_steps(calls)),
    )


def _paragraphs(inquiry: Inquiry, *, decided: bool) -> tuple[str, ...]:
    gaps = [gap.path for gap in inquiry.situation.gaps()]
    return Precedents(inquiry).paragraphs(inquiry.rule, inquiry.facts({}), gaps, decided=decided)


def _cited(inquiry: Inquiry, calls: Iterable[Call]) -> list[str]:
    return [*inquiry.rule.cites, *(id for call in calls for id in call.rule.cites)]


def _steps(calls: Iterable[Call]) -> list[Step]:
    return [
        Step(each.rule.name, each.depth + 1, each.facts, each.value, each.rule.cites)
        for each in calls
        if each.returned
    ]


def _sentence(inquiry: Inquiry, result: str) -> str:
    sentence = inquiry.speech.pair(inquiry.speech.title(inquiry.rule), result)
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def result_in_words(inquiry: Inquiry, applies: bool, value: object) -> str:
    return (
        inquiry.speech.value(inquiry.rule.signature.result, value)
        if applies
        else inquiry.speech("not_applicable")
    )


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
                ruling.why, speech.language, speech.about(question_for(inquiry.in_force(each))).book
            )
            or "",
        }
        for each in questions
        if not inquiry.is_open(each) and (ruling := inquiry.ruling_on(each))
    )


def cases(inquiry: Inquiry, answer: Answer) -> list[tuple[list[tuple[Fact, Any]], str]]:
    """Where the missing facts have only a few values: the result for each, so that one command is enough."""
    gaps = [gap for gap in inquiry.situation.gaps() if gap.name in answer.missing]
    choices = [few_values(gap.shape, _MOST_CASES) or [] for gap in gaps]
    if not gaps or prod(map(len, choices)) > _MOST_CASES:
        return []
    found = []
    for values in product(*choices):
        case = inquiry.knowing(
            inquiry.situation.having({gap.path: value for gap, value in zip(gaps, values)})
        )
        ruled = ask(case)
        words = result_in_words(case, ruled.status != "not_applicable", ruled.value)
        if ruled.missing:
            return []
        found.append(
            (
                list(zip(gaps, values)),
                inquiry.speech("by this reading", result=words) if ruled.alternatives else words,
            )
        )
    return found
