"""Explains an answer of `ask`: the result, how firm it is, the deciding paragraph, and the steps."""

from collections.abc import Sequence
from dataclasses import replace

from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Command, Sentence, items
from aswritten.ask.explain.changes import explain_ways
from aswritten.ask.explain.fact_list import (
    by_question,
    facts_in_words,
    idle_readings,
    missing_in_words,
    notes_in_words,
    reading_options,
    readings_in_words,
    rulings_in_words,
)
from aswritten.ask.explain.paragraph import Paragraphs
from aswritten.ask.explain.require import requirement_in_words
from aswritten.ask.explain.to_command import ask_words
from aswritten.ask.explain.trace import explain_steps
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Alternative, Answer, AnswerDetails, Way
from aswritten.ask.situation import dice_of, holds_records, nameable
from aswritten.ask.suggest_example import examples_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import RecordShape, SequenceShape
from aswritten.authoring.values import canonical, facts_to_json
from aswritten.i18n.summaries import summary_of


def explain_needs(inquiry: Inquiry, answer: Answer) -> Blocks:
    """List the facts of a rule that was named without any, and give an example."""
    speech, say, rule = inquiry.speech, inquiry.speech.say, inquiry.rule
    yield Sentence(speech.title(rule), "strong")
    if summary := summary_of(speech.labels, say, rule.short_name, rule.summary, rule.signature.parameters):
        yield Sentence(summary)
    yield Sentence(say.pair(say("The rule takes"), ""))
    yield from _facts_to_type(inquiry, list(nameable(inquiry.situation.top)))
    worked = examples_of(speech.catalogue, rule.name)
    facts = worked[0].facts if worked else facts_to_json(rule.signature.parameters, inquiry.facts({}))
    yield Sentence(
        say.pair(say("For example"), (speech.labels.example(worked[0].name) or "") if worked else "")
    )
    yield Command(ask_words(rule.name, facts, (), speech.catalogue.event, yes_no=(say("yes"), say("no"))), 2)
    yield from Paragraphs(speech.catalogue, say).grounds(rule.cites[:1], answer.amendments)


def explain_answer(
    inquiry: Inquiry, answer: Answer, details: AnswerDetails, ways: Sequence[Way] | None, *, brief: bool
) -> Blocks:
    """Explain an answer in full or, with `brief`, in the short form for a forum or a chat."""
    speech, say = inquiry.speech, inquiry.speech.say
    paragraphs = Paragraphs(speech.catalogue, say, brief)
    cautions = paragraphs.cautions(answer.amendments, answer.unreviewed)
    has_proviso = bool(answer.provided) or _only_reason_is_open(answer, details)
    condition = requirement_in_words(inquiry) if has_proviso or answer.status == "not_applicable" else ""
    headline = (
        say.pair(speech.title(inquiry.rule), f"{details.sure_no}.") if details.sure_no else answer.sentence
    )
    yield Sentence(headline, "strong", kind="headline")
    yield from explain_status(inquiry, answer, details, cautions, condition, brief=brief)
    yield from () if ways is None else explain_ways(inquiry, ways)
    yield from paragraphs.grounds(answer.paragraphs, answer.amendments, estimated=answer.estimated)
    yield from () if brief else explain_steps(inquiry, details)


def explain_status(
    inquiry: Inquiry,
    answer: Answer,
    details: AnswerDetails,
    cautions: Sequence[str],
    condition: str,
    *,
    brief: bool,
) -> Blocks:
    """Say how firm an answer is, and what is open. `condition` words what it may not meet."""
    speech, say = inquiry.speech, inquiry.speech.say
    is_presumed = any(not note["ruling"] for note in answer.notes)
    if is_presumed and (_only_reason_is_open(answer, details) or not answer.missing):
        yield Sentence(say("The text does not settle this: it rests on a presumption."), "doubtful")
    yield from items(notes_in_words(say, answer.notes), "doubtful", 2)
    if answer.status == "settled" or (_only_reason_is_open(answer, details) and not is_presumed):
        yield from () if cautions else [Sentence(_how_settled(inquiry, answer), "firm")]
    elif answer.status == "not_applicable":
        yield from (
            [Sentence(say.pair(say("It applies only where"), condition), "doubtful")] if condition else ()
        )
    elif answer.alternatives and answer.permitted is not None:
        yield Sentence(say("Only the reason depends on the reading."))
    elif answer.alternatives:
        yield Sentence(say("The text does not settle this: it depends on the reading."), "doubtful")
    yield from items(_sure_fields(inquiry, answer), "firm")
    if condition and (answer.provided or _only_reason_is_open(answer, details)):
        yield from items([say.pair(say("Provided that"), condition)], "doubtful")
    yield from items(cautions, "alarming")
    idle = [] if answer.missing or inquiry.has_history else idle_readings(inquiry, answer.readings)
    yield from items([*rulings_in_words(inquiry, answer.readings, answer.rulings), *idle], "doubtful", 2)
    if not inquiry.has_history:
        yield from items(facts_in_words(inquiry, ["given", "assumed"] if brief else ["assumed"]))
    for fact, value, other in details.doubtful_defaults:
        instead = say("but with {fact}", fact=f"{fact.name}={speech.value(fact.shape, value)}")
        yield from items([f"{instead} → {_in_words(inquiry, other)}"], "doubtful", 2, "• ")
    if answer.status == "settled" and inquiry.situation.gaps() and not (answer.provided or brief):
        yield Sentence(say("No other fact can change the result."))
    if answer.missing:
        yield from _missing(inquiry, answer, details, brief)
    for question, alternatives in by_question(inquiry, answer.alternatives).items():
        yield from (GAP, Sentence(question, "strong"))
        for each in alternatives:
            yield from items([_alternative(inquiry, answer, each, alternatives)], indent=2, marker="• ")
            if not (each.in_force or brief):
                yield Sentence(reading_options(each.readings), "aside", 4)


def _only_reason_is_open(answer: Answer, details: AnswerDetails) -> bool:
    return bool(answer.missing) and (answer.permitted is not None or details.sure_no is not None)


def _sure_fields(inquiry: Inquiry, answer: Answer) -> list[str]:
    """Word the fields of a record that are certain, where others are not."""
    shape, speech = inquiry.rule.signature.result, inquiry.speech
    if not (answer.agreed and isinstance(shape, RecordShape) and (answer.missing or answer.alternatives)):
        return []
    result = Fact((), shape, Supplier.PLAYER, (shape.cls.__name__,))
    shown = [name for name, _ in shape.fields if name in answer.agreed]
    lacking = {name for name in shown if name in shape.omissible and answer.agreed[name] is None}
    if not (parts := [(result.part(name), answer.agreed[name]) for name in shown if name not in lacking]):
        return []
    stated = (speech.stated(speech.fact(part), speech.fact_value(part, value)) for part, value in parts)
    return [speech.say.pair(speech.say("In every case"), speech.say.listed(stated))]


def _how_settled(inquiry: Inquiry, answer: Answer) -> str:
    say = inquiry.speech.say
    if answer.rulings:
        return say("Settled, with the ruling below.")
    amended = any(each["encoded"] for each in answer.amendments)
    return say("The text settles this, as amended.") if amended else say("The text settles this.")


def _missing(inquiry: Inquiry, answer: Answer, details: AnswerDetails, brief: bool) -> Blocks:
    speech, say = inquiry.speech, inquiry.speech.say
    gaps = [gap for gap in inquiry.situation.gaps() if gap.name in answer.missing]
    only_reason = _only_reason_is_open(answer, details)
    if not brief:
        opening = say("It turns on") if answer.certain else say("It could not be ruled out that these matter")
        yield Sentence(say.pair(say("Only the reason turns on") if only_reason else opening, ""))
        parts = (nameable(gap.part(0)) if holds_records(gap.shape) else [gap] for gap in gaps)
        yield from _facts_to_type(inquiry, [fact for each in parts for fact in each])
    elif not only_reason:
        yield from items([missing_in_words(inquiry, answer.missing)])
    for facts, other in details.cases:
        stated = (speech.stated(speech.fact(fact), speech.fact_value(fact, facts[fact])) for fact in facts)
        yield from items([f"{say.listed(stated)} → {_in_words(inquiry, other)}"], indent=2, marker="• ")
    if all(map(dice_of, gaps)) and not (brief or inquiry.has_history):
        yield Sentence(say("For the chances, put `odds` in place of `ask`."), "aside")


def _facts_to_type(inquiry: Inquiry, facts: Sequence[Fact]) -> Blocks:
    speech, say = inquiry.speech, inquiry.speech.say
    defaults = {leaf.fact: leaf.value for leaf in inquiry.situation.leaves("assumed")}
    for fact in facts:
        remarks = [] if fact.supplier is Supplier.PLAYER else [say.name_of(fact.supplier.value)]
        if fact in defaults:
            remarks.append(say("if not given: {value}", value=speech.value(fact.shape, defaults[fact])))
        remarks += filter(None, [speech.hint(fact.shape)])
        remark = f" ({say.listed(remarks)})" if remarks else ""
        yield Sentence(f"{fact.name}=…", "firm", 2)
        yield Sentence(say.pair(speech.fact(fact, alone=True), speech.accepts(fact.shape)) + remark, indent=4)
    for part in inquiry.situation.top.parts():
        listed = any(fact.path[:2] == (*part.path, 0) for fact in facts)
        if listed and isinstance(part.inner, SequenceShape) and part in inquiry.situation.gaps():
            count, name = part.inner.longest, part.name
            hint = say("Up to {count} of {name}: number them {name}.1, {name}.2, …", count=count, name=name)
            yield Sentence(hint, indent=2)


def _in_words(inquiry: Inquiry, answer: Answer) -> str:
    say = inquiry.speech.say
    if answer.missing:
        return say.name_of(answer.status)
    words = inquiry.result_in_words(answer.status != "not_applicable", answer.value)
    if answer.status == "text_silent":
        return f"{words} ({say.name_of(answer.status)})"
    return say("{result} (depends on the reading)", result=words) if answer.alternatives else words


def _alternative(inquiry: Inquiry, answer: Answer, this: Alternative, beside: Sequence[Alternative]) -> str:
    """Word the result under other readings. Of a record, give only the fields in which the results differ."""
    shape, values = inquiry.rule.signature.result, [answer.value, *(each.value for each in beside)]
    if this.missing:
        result = missing_in_words(inquiry, this.missing)
    elif (
        isinstance(shape, RecordShape) and not shape.is_dict and all(type(one) is shape.cls for one in values)
    ):
        differing = [
            each
            for each in shape.fields
            if len({canonical(getattr(one, each[0]), each[1]) for one in values}) > 1
        ]
        result = inquiry.speech.value(replace(shape, fields=tuple(differing)), this.value)
    else:
        result = inquiry.result_in_words(this.applies, this.value)
    return f"{readings_in_words(inquiry, this.readings)} → {result}"
