"""Reads `fact=value` as players type it, or Python and JSON values, into a situation."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any

from aswritten.ask.parse.value_text import (
    bad_value,
    boolean_written,
    dice_written,
    die_pattern,
    is_none,
    plain_value,
)
from aswritten.ask.situation import Blank, KnownFacts, nameable
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.shapes import (
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    TupleShape,
    parts,
    walk,
)
from aswritten.i18n.messages import mark
from aswritten.problems import refusal
from aswritten.search.fuzzy_names import matching, spelling, suggestion_among

Entries = Iterator[tuple[FactPath, Any]]


class _Fields(dict[str, object]):
    """A JSON object, which also keeps a key that stands twice."""

    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read_situation(speech: Speech, top: Fact, written: Iterable[tuple[str, object]]) -> KnownFacts:
    return KnownFacts(top, _merged(speech, top, written))


def with_answer(speech: Speech, situation: KnownFacts, gap: Fact, written: object) -> KnownFacts:
    return situation.having(dict(_entries(speech, gap, written)))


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


def find_facts(speech: Speech, whole: Fact, name: str) -> list[Fact]:
    """Find each fact that a name can mean. A field may stand without its record; the nearest wins."""
    if found := _steps(speech, whole, re.sub(r"\[(\d+)\]", r".\1", name.strip())):
        return found
    records = [part for part in whole.parts() if isinstance(part.inner, RecordShape)]
    return [fact for record in records for fact in find_facts(speech, record, name)]


def _steps(speech: Speech, whole: Fact, name: str) -> list[Fact]:
    if found := _step(speech, whole, name):
        return found
    return [
        fact
        for dot in re.finditer(r"\.", name)
        for part in _step(speech, whole, name[: dot.start()])
        for fact in _steps(speech, part, name[dot.end() :])
    ]


def _step(speech: Speech, whole: Fact, name: str) -> list[Fact]:
    shape = whole.inner
    if isinstance(shape, RecordShape):
        return matching(name, ((part, speech.names_of_fact(part)) for part in whole.parts()))
    if isinstance(shape, TupleShape | SequenceShape) and re.fullmatch("[0-9]{1,9}", name):
        longest = len(shape.items) if isinstance(shape, TupleShape) else shape.longest or 0
        return [whole.part(int(name) - 1)] if 1 <= int(name) <= longest else []
    return []


def _fact_named(speech: Speech, whole: Fact, name: str) -> Fact:
    found = find_facts(speech, whole, name)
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


def _merged(speech: Speech, whole: Fact, written: Iterable[tuple[str, object]]) -> dict[FactPath, Any]:
    entries: dict[FactPath, Any] = {}
    named: list[Fact] = []
    for name, value in written:
        fact = _fact_named(speech, whole, name)
        for other in named:
            if all(mine == theirs for mine, theirs in zip(fact.path, other.path)):
                raise speech.say.refuse(
                    "{fact} is given twice.", "Give it once.", fact=max(fact.name, other.name, key=len)
                )
        named.append(fact)
        entries.update(_entries(speech, fact, value))
    return entries


def _entries(speech: Speech, fact: Fact, written: Any) -> Entries:
    shape = fact.inner
    if isinstance(written, str):
        yield from _typed_entries(speech, fact, written.strip())
    elif written is None and isinstance(fact.shape, OptionalShape):
        yield fact.path, None
    elif isinstance(shape, RecordShape) and isinstance(written, shape.cls | Mapping):
        fields = (
            written
            if isinstance(written, Mapping)
            else {name: getattr(written, name) for name, _ in shape.fields}
        )
        yield fact.path, Blank.PRESENT
        pairs = fields.pairs if isinstance(fields, _Fields) else fields.items()
        yield from _merged(speech, fact, ((str(name), value) for name, value in pairs)).items()
    elif isinstance(written, list | tuple | set | frozenset):
        yield from _item_entries(speech, fact, list(written), written)
    elif isinstance(shape, EnumShape) and isinstance(written, shape.cls):
        yield fact.path, written
    elif isinstance(written, int | float | Fraction) and not isinstance(written, Enum):
        yield fact.path, plain_value(speech, fact, str(written))
    else:
        raise bad_value(speech, fact, written)


def _typed_entries(speech: Speech, fact: Fact, text: str) -> Entries:
    shape = fact.inner
    optional = isinstance(fact.shape, OptionalShape)
    is_member = isinstance(shape, EnumShape) and text in shape.cls.__members__
    if text == "?":
        yield fact.path, Blank.UNKNOWN
        for part in [] if optional else fact.parts():
            yield from _typed_entries(speech, part, text)
    elif optional and is_none(text) and not is_member:
        yield fact.path, None
    elif isinstance(shape, IntShape) and (dice := dice_written(text)):
        if shape.dice is None:
            raise bad_value(speech, fact, text, mark("{fact}={value}: the text gives no die for this."))
        if dice != shape.dice:
            raise bad_value(speech, fact, text, mark("{fact}={value}: the text gives other dice."))
        yield fact.path, Blank.PRESENT
    elif not parts(shape) and not isinstance(shape, RecordShape | TupleShape):
        yield fact.path, plain_value(speech, fact, text)
    elif (data := _json(text)) is not None:
        yield from _entries(speech, fact, data)
    elif isinstance(shape, RecordShape) and "=" in text:
        words = re.sub(r"[,;](?=[^,;=]*=)", " ", _unbracketed(text)).split()
        yield fact.path, Blank.PRESENT
        yield from _merged(speech, fact, assignments(speech, fact, words)).items()
    elif isinstance(shape, RecordShape) and optional and text != "1" and boolean_written(speech.say, text):
        yield fact.path, Blank.PRESENT
    else:
        yield from _item_entries(speech, fact, _items(speech, fact, _unbracketed(text)), text)


def _item_entries(speech: Speech, fact: Fact, items: Sequence[object], written: object) -> Entries:
    shape = fact.inner
    left_out = {part.path[-1] for part in fact.parts()[len(items) :]}
    may_be_left_out = shape.defaults.keys() if isinstance(shape, RecordShape) and items else set()
    if (
        isinstance(shape, RecordShape | TupleShape)
        and len(items) <= len(fact.parts())
        and left_out <= may_be_left_out
    ):
        yield fact.path, Blank.PRESENT
        for part, item in zip(fact.parts(), items):
            yield from _entries(speech, part, item)
        return
    if not isinstance(shape, SequenceShape | SetShape):
        raise bad_value(speech, fact, written)
    if len(items) < shape.shortest or (shape.longest is not None and len(items) > shape.longest):
        cause = speech.say(
            "{fact} cannot have {n} entry.",
            plural="{fact} cannot have {n} entries.",
            fact=fact.name,
            n=len(items),
        )
        raise refusal(cause, speech.say("It takes {lengths}.", lengths=speech.lengths(shape)))
    entries = [entry for n, item in enumerate(items) for entry in _entries(speech, fact.part(n), item)]
    if isinstance(shape, SequenceShape):
        yield from [(fact.path, len(items)), *entries]
        return
    members = frozenset(member for _, member in entries)
    if len(members) < len(items) or Blank.UNKNOWN in members:
        raise bad_value(speech, fact, written, mark("{fact}={value} must name each member, once."))
    yield fact.path, members


def _items(speech: Speech, fact: Fact, text: str) -> list[str]:
    shape = fact.inner
    item = shape.item if isinstance(shape, SequenceShape | SetShape) else None
    members = item.members if isinstance(item, EnumShape) else ()
    if matching(text, ((member, speech.names_of_member(member)) for member in members)):
        return [text]  # A label may hold a comma, or be "none".
    if not text or (item and is_none(text)):
        return []
    items = _split(text, ";")
    if len(items) == 1 and not (item and parts(item)):
        if re.search(r"\d,\d", text) and any(isinstance(each, FractionShape) for each in walk(shape)):
            raise speech.say.refuse(
                "In {fact}={value}, a comma could be a decimal one.",
                "Separate with `;`: '2,5;3' or '2,5;'.",
                fact=fact.name,
                value=text,
            )
        items = _split(text, ",")
    if len(items) > 1 and not items[-1]:
        items.pop()
    return items if isinstance(shape, RecordShape) else [copy for each in items for copy in _repeated(each)]


def _repeated(item: str) -> list[str]:
    """Expand a repetition: `3x4` is three items of 4, and `3d6` is three dice still to be rolled."""
    written = re.fullmatch(rf"([0-9]{{1,3}})(?:\s*[xX×*]\s*(.+)|({die_pattern()}[0-9]+))", item)
    return [written[2] or written[3]] * int(written[1]) if written else [item]


def _split(text: str, separator: str) -> list[str]:
    """Split a text at each separator that is outside brackets."""
    items, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter == separator and depth <= 0:
            items.append("")
        else:
            items[-1] += letter
    return [item.strip() for item in items]


def _unbracketed(text: str) -> str:
    enclosed = (
        text[:1] + text[-1:] in ("()", "[]", "{}") and len(_split(text, ";")) == len(_split(text, ",")) == 1
    )
    return text[1:-1].strip() if enclosed else text


def _json(text: str) -> object:
    try:
        return (
            json.loads(text, parse_float=str, object_pairs_hook=_Fields) if text[:1] in ("[", "{") else None
        )
    except (ValueError, RecursionError):
        return None
