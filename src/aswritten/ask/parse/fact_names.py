"""Finds the facts that players name, by their names in the code or by their labels."""

import re
from collections.abc import Iterable, Sequence

from aswritten.ask.situation import (
    nameable,
)
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import (
    RecordShape,
    SequenceShape,
    TupleShape,
    UnionShape,
)
from aswritten.search.fuzzy_names import matching, spelling, suggestion_among


def assignments(speech: Speech, whole: Fact, words: Sequence[str]) -> list[tuple[str, str]]:
    """Pair names with values, although the shell has split them at spaces: `length of jump=50 cm`."""
    pairs: list[tuple[str, str]] = []
    loose: list[str] = []

    def finish_value(rest: Sequence[str]) -> None:
        if rest and not pairs:
            raise speech.say.refuse(
                "“{words}” is not a fact.",
                "Write each as fact=value. The facts are: {facts}.",
                words=" ".join(rest),
                facts=_listed(speech, whole),
            )
        if rest:
            pairs[-1] = pairs[-1][0], " ".join([pairs[-1][1], *rest])

    for word in words:
        name, equals, value = word.partition("=")
        if not equals:
            loose.append(word)
            continue
        loose += [name] if name else []
        starts = (n for n in range(len(loose)) if find_facts(speech, whole, " ".join(loose[n:])))
        start = next(starts, max(0, len(loose) - 1) if pairs else 0)
        finish_value(loose[:start])
        pairs.append((" ".join(loose[start:]), value))
        loose = []
    finish_value(loose)
    return pairs


def find_facts(speech: Speech, whole: Fact, name: str, picked: Sequence[Fact] = ()) -> list[Fact]:
    """Find each fact that a name can mean. A field may stand without its record; the nearest wins.

    `picked` holds the variants that are known to be meant.
    """
    if found := _steps(speech, whole, re.sub(r"\[(\d+)\]", r".\1", name.strip()), picked):
        return found
    parts = [part for each in _meant(whole, picked) for part in each.parts()]
    records = [part for part in parts if isinstance(part.inner, RecordShape | UnionShape)]
    return [fact for record in records for fact in find_facts(speech, record, name, picked)]


def _meant(whole: Fact, picked: Sequence[Fact]) -> list[Fact]:
    """Return the variants of a fact whose fields a name can mean, or else the fact itself."""
    own = [each for each in picked if each.path[:-1] == whole.path]
    return own[:1] or (whole.variants() if isinstance(whole.inner, UnionShape) else [whole])


def _steps(speech: Speech, whole: Fact, name: str, picked: Sequence[Fact]) -> list[Fact]:
    if found := _step(speech, whole, name, picked):
        return found
    return [
        fact
        for dot in re.finditer(r"\.", name)
        for part in _step(speech, whole, name[: dot.start()], picked)
        for fact in _steps(speech, part, name[dot.end() :], picked)
    ]


def _step(speech: Speech, whole: Fact, name: str, picked: Sequence[Fact]) -> list[Fact]:
    shape = whole.inner
    if isinstance(shape, RecordShape | UnionShape):
        records = [each for each in _meant(whole, picked) if isinstance(each.inner, RecordShape)]
        fields = [part for each in records for part in each.parts()]
        return _among(speech, name, fields) or _among(speech, name, whole.variants())
    if isinstance(shape, TupleShape | SequenceShape) and re.fullmatch("[0-9]{1,9}", name):
        longest = len(shape.items) if isinstance(shape, TupleShape) else shape.longest or 0
        return [whole.part(int(name) - 1)] if 1 <= int(name) <= longest else []
    return []


def _among(speech: Speech, name: str, facts: Iterable[Fact]) -> list[Fact]:
    return matching(name, ((each, speech.names_of_fact(each)) for each in facts))


def fact_named(speech: Speech, whole: Fact, name: str, picked: Sequence[Fact]) -> Fact:
    found = find_facts(speech, whole, name, picked)
    if len(found) == 1:
        return found[0]
    if found:
        raise speech.say.refuse(
            "“{typed}” can mean several things.",
            "Write one of: {choices}.",
            typed=name,
            choices=", ".join(each.name for each in found),
        )
    near = suggestion_among(name, _names(speech, whole), speech.say)
    raise speech.say.refuse(
        "The rule has no fact “{name}”.",
        "{near} Its facts are: {facts}.",
        name=name,
        near=near,
        facts=_listed(speech, whole),
    )


def _names(speech: Speech, whole: Fact) -> list[list[str]]:
    return [
        [fact.name, *(speech.names_of_fact(fact)[1:] if isinstance(fact.path[-1], str) else ())]
        for fact in nameable(whole)
    ]


def _listed(speech: Speech, whole: Fact) -> str:
    return speech.say.listed(
        f"{name} ({labels[0]})" if labels and spelling(labels[0]) != spelling(name) else name
        for name, *labels in _names(speech, whole)
    ) or speech.say("none")


def picked_by(speech: Speech, whole: Fact, name: str, value: object) -> Fact | None:
    """Return the variant that an assignment such as `effect=Hit` picks."""
    facts = find_facts(speech, whole, name) if isinstance(value, str) and value[:1].isalpha() else []
    return variant_named(speech, facts[0], str(value)) if len(facts) == 1 else None


def variant_named(speech: Speech, fact: Fact, name: str) -> Fact | None:
    found = _among(
        speech, name.strip(), (each for each in fact.variants() if isinstance(each.inner, RecordShape))
    )
    return found[0] if len(found) == 1 else None
