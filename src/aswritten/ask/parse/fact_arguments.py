"""Reads `fact=value` as players type it, or Python and JSON values, into a situation."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from enum import Enum, Flag
from fractions import Fraction
from typing import Any

from aswritten.ask.parse.fact_names import assignments, fact_named, find_facts, picked_by, variant_named
from aswritten.ask.parse.value_text import (
    bad_value,
    boolean_written,
    dice_written,
    die_pattern,
    is_none,
    plain_value,
)
from aswritten.ask.situation import (
    Blank,
    Branch,
    KnownFacts,
    Leaf,
    completed,
    has_fields,
    leaves_of,
)
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.marks import Dice
from aswritten.authoring.shapes import (
    AnyShape,
    Boxed,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TextShape,
    TupleShape,
    UnionShape,
    explodes,
    name_of,
    parts,
    walk,
)
from aswritten.authoring.type_hints import invalidity
from aswritten.authoring.values import CLASS_KEY
from aswritten.i18n.messages import mark
from aswritten.problems import Refusal, refusal
from aswritten.search.fuzzy_names import matching, spelling
from aswritten.terms.limits import MOST_ITEMS

Entries = Iterator[tuple[FactPath, Any]]
_MOST_VALUES = 20_000


class _Fields(dict[str, object]):
    """A JSON object, which also keeps a key that stands twice."""

    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read_situation(speech: Speech, top: Fact, written: Iterable[tuple[str, object]]) -> KnownFacts:
    for fact in top.parts():
        if (count := _fewest_values(fact.shape)) > _MOST_VALUES:
            raise speech.say.refuse(
                "{fact} holds {count} values or more, and the limit is {limit}.",
                "Declare a shorter list.",
                fact=fact.name,
                count=count,
                limit=_MOST_VALUES,
            )
    return _validated(speech, KnownFacts(top, _merged(speech, top, written)))


def _fewest_values(shape: Shape) -> int:
    if isinstance(shape, SequenceShape):
        return shape.shortest * _fewest_values(shape.item)
    return sum(map(_fewest_values, parts(shape))) if isinstance(shape, RecordShape | TupleShape) else 1


def with_answer(speech: Speech, situation: KnownFacts, gap: Fact, written: object) -> KnownFacts:
    return _validated(speech, situation.having(dict(_entries(speech, gap, written))))


def _validated(speech: Speech, situation: KnownFacts) -> KnownFacts:
    """Refuse a record that its own class does not accept, or a dict with too few or too many entries."""

    def check(node: Leaf | Branch) -> None:
        if isinstance(node, Leaf):
            return
        for part in node.parts:
            check(part)
        shape = node.fact.shape
        if isinstance(shape, RecordShape) and shape.keys:
            _need_length(
                speech,
                node.fact,
                shape,
                sum(isinstance(part, Branch) for part in node.parts),
                sum(isinstance(part, Leaf) and part.source == "open" for part in node.parts),
            )
        elif isinstance(shape, RecordShape):
            is_known = all(leaf.source != "open" for leaf in leaves_of(node))
            if is_known and (why := invalidity(completed(node, {}))):
                raise speech.say.refuse(
                    "The values of {fact} do not go together ({why}).",
                    "Change one of them.",
                    fact=node.fact.name,
                    why=why.partition(": ")[2] or why,
                )

    check(situation.tree())
    return situation


def _need_length(
    speech: Speech, fact: Fact, shape: RecordShape | SequenceShape | SetShape, count: int, open_ones: int = 0
) -> None:
    if count + open_ones < shape.shortest or (shape.longest is not None and count > shape.longest):
        cause = speech.say(
            "{fact} cannot have {n} entry.", plural="{fact} cannot have {n} entries.", fact=fact.name, n=count
        )
        raise refusal(cause, speech.say("It takes {lengths}.", lengths=speech.lengths(shape)))


def _merged(speech: Speech, whole: Fact, written: Iterable[tuple[str, object]]) -> dict[FactPath, Any]:
    entries: dict[FactPath, Any] = {}
    named: list[Fact] = []
    picked: list[Fact] = []
    pairs = [
        (name, value, picked_by(speech, whole, name, value))
        for name, value in _with_sets_joined(speech, whole, written)
    ]
    # A bare class, as in `effect=Hit`, says what the other names mean and leaves its fields to them.
    for variant in (variant for *_, variant in pairs if variant):
        picked.append(variant)
        entries[variant.path] = Blank.PRESENT
    for name, value in (pair[:2] for pair in pairs if not pair[2]):
        fact = fact_named(speech, whole, name, picked)
        for other in named:
            if all(mine == theirs for mine, theirs in zip(fact.path, other.path)):
                raise _given_twice(speech, max(fact, other, key=lambda each: len(each.name)))
        named.append(fact)
        entries.update(_entries(speech, fact, value))
    steps = [step for fact in (*named, *picked) for step in fact.lineage]
    for variant in (step for step in steps if step.is_variant):
        if variant.whole and (
            variant.whole in named or any(step.whole == variant.whole and step != variant for step in steps)
        ):
            raise _given_twice(speech, variant.whole)
    return entries


def _given_twice(speech: Speech, fact: Fact) -> Refusal:
    return speech.say.refuse("{fact} is given twice.", "Give it once.", fact=fact.name)


def _with_sets_joined(
    speech: Speech, whole: Fact, written: Iterable[tuple[str, object]]
) -> list[tuple[str, object]]:
    """Read `hand.1.rank=ACE hand.1.suit=CLUBS`, as a set of records is printed, as `hand=ACE-CLUBS`."""
    pairs: list[tuple[str, object]] = []
    sets: dict[str, dict[str, list[str]]] = {}
    for name, value in written:
        for number in re.finditer(r"\.([0-9]+)(?=\.|$)", name):
            if any(
                isinstance(each.inner, SetShape) for each in find_facts(speech, whole, name[: number.start()])
            ):
                sets.setdefault(name[: number.start()], {}).setdefault(number[1], []).extend(
                    str(value).split(";")
                )
                break
        else:
            pairs.append((name, value))
    for name, members in sets.items():
        is_open = any("?" in each for each in members.values())
        pairs.append((name, "?" if is_open else ["-".join(each) for each in members.values()]))
    return pairs


def _entries(speech: Speech, fact: Fact, written: Any) -> Entries:
    shape = fact.inner
    if isinstance(shape, Boxed) and written != "?":
        yield fact.path, Blank.PRESENT
        yield from _entries(speech, fact.part(0), written)
    elif isinstance(shape, EnumShape) and shape.index(written) is not None:
        yield fact.path, written
    elif isinstance(written, str):
        yield from _typed_entries(speech, fact, written if isinstance(shape, TextShape) else written.strip())
    elif written is None and isinstance(fact.shape, OptionalShape | AnyShape):
        yield fact.path, None
    elif isinstance(shape, AnyShape):
        yield fact.path, written
    elif isinstance(shape, RecordShape | UnionShape) and (variant := _variant_of(speech, fact, written)):
        yield from _entries(speech, variant, written)
    elif isinstance(shape, UnionShape):
        yield from _option_entries(speech, fact, written)
    elif isinstance(shape, RecordShape) and (isinstance(written, Mapping) or type(written) is shape.cls):
        fields = written if isinstance(written, Mapping) else shape.take(written)
        yield fact.path, Blank.PRESENT
        pairs = fields.pairs if isinstance(fields, _Fields) else fields.items()
        given = ((name_of(key), value) for key, value in pairs if shape.is_dict or key != CLASS_KEY)
        yield from _merged(speech, fact, given).items()
    elif isinstance(shape, EnumShape) and isinstance(written, list | dict):
        yield from _typed_entries(speech, fact, _member_name(written))
    elif isinstance(shape, SequenceShape) and isinstance(written, Mapping) and issubclass(shape.cls, Mapping):
        yield from _item_entries(speech, fact, list(written.items()), written)
    elif isinstance(written, list | tuple | Set | Flag):
        yield from _item_entries(speech, fact, list(written), written)
    elif isinstance(written, int | float | Fraction) and not isinstance(written, Enum):
        yield fact.path, plain_value(speech, fact, str(written))
    else:
        raise bad_value(speech, fact, written)


def _member_name(data: object) -> str:
    inside = data.values() if isinstance(data, dict) else data if isinstance(data, list) else None
    return name_of(data) if inside is None else "-".join(map(_member_name, inside))


def _variant_of(speech: Speech, fact: Fact, written: Any) -> Fact | None:
    """Return the variant that a record is an instance of, or that a JSON object names."""
    shape = fact.inner
    own = shape.cls.__name__ if isinstance(shape, RecordShape) else None
    if not isinstance(written, Mapping):
        return next(
            (
                each
                for each in fact.variants()
                if getattr(each.inner, "cls", None) is type(written) and isinstance(each.inner, RecordShape)
            ),
            None,
        )
    if (isinstance(shape, RecordShape) and shape.is_dict) or CLASS_KEY not in written:
        return None
    if own and spelling(str(written[CLASS_KEY])) in map(
        spelling, [own, *(speech.names_of_fact(fact) if fact.is_variant else ())]
    ):
        return None
    if variant := variant_named(speech, fact, str(written[CLASS_KEY])):
        return variant
    raise bad_value(speech, fact, written[CLASS_KEY])


def _option_entries(speech: Speech, fact: Fact, written: object) -> Entries:
    """Read a value by the first plain option that takes it, or else by the only record that does."""
    readings = []
    for option in fact.variants():
        with suppress(Refusal):
            entries = list(_entries(speech, option, written))
            if not isinstance(option.inner, RecordShape):
                return iter(entries)
            readings += [entries] if option.inner.fields else []
    if len(readings) != 1:
        raise bad_value(speech, fact, written)
    return iter(readings[0])


def _typed_entries(speech: Speech, fact: Fact, text: str) -> Entries:
    shape = fact.inner
    optional = isinstance(fact.shape, OptionalShape)
    is_member = isinstance(shape, EnumShape) and text in shape.named
    is_table = isinstance(shape, RecordShape) and bool(shape.keys)
    call = (
        re.fullmatch(r"([^(=]+)(?:\((.*)\))?", text) if isinstance(shape, RecordShape | UnionShape) else None
    )
    if text == "?":
        yield fact.path, Blank.UNKNOWN
        for part in [] if optional or is_table else fact.parts():
            yield from _typed_entries(speech, part, text)
    elif optional and is_none(text) and not is_member:
        yield fact.path, None
    elif isinstance(shape, TextShape):
        yield fact.path, text
    elif isinstance(shape, AnyShape):
        yield fact.path, int(text) if re.fullmatch("-?[0-9]{1,99}", text) else text
    elif isinstance(shape, IntShape) and (dice := dice_written(text)):
        yield fact.path, _named_dice(speech, fact, shape, dice, text)
    elif isinstance(shape, IntShape) and re.fullmatch(f"[0-9]*{die_pattern()}0+!?", text):
        raise bad_value(speech, fact, text, mark("{fact}={value}: a die needs at least one side."))
    elif not parts(shape) and not isinstance(shape, RecordShape | TupleShape):
        yield fact.path, plain_value(speech, fact, text)
    elif (data := _json(text)) is not None:
        yield from _entries(speech, fact, data)
    elif call and (variant := variant_named(speech, fact, call[1])):
        yield from _typed_entries(speech, variant, call[2]) if call[2] else [(variant.path, Blank.PRESENT)]
    elif isinstance(shape, UnionShape):
        yield from _option_entries(speech, fact, text)
    elif is_table and (not text or is_none(text)):
        yield fact.path, Blank.PRESENT
    elif isinstance(shape, RecordShape) and ("=" in text or (is_table and ":" in text)):
        assigned = _unbracketed(text if "=" in text else text.replace(":", "="))
        yield fact.path, Blank.PRESENT
        words = re.sub(r"[,;](?=[^,;=]*=)", " ", assigned).split()
        yield from _merged(speech, fact, assignments(speech, fact, words)).items()
    elif isinstance(shape, RecordShape) and optional and text != "1" and boolean_written(speech.say, text):
        yield fact.path, Blank.PRESENT
    else:
        yield from _item_entries(speech, fact, _items(speech, fact, _unbracketed(text)), text)


def _named_dice(speech: Speech, fact: Fact, shape: IntShape, dice: Dice, text: str) -> Dice | Blank:
    """Return the entry for dice that a player names. The size of a pool's dice may be the player's to say."""
    pool = fact.whole.inner if fact.whole and isinstance(fact.whole.inner, SequenceShape) else None
    if text.endswith("!") and not (explodes(shape) or (pool and explodes(pool))):
        raise speech.say.refuse(
            "{fact}={value}: the rule does not let these dice explode.",
            "Leave out the “!”, or mark them in the rule, as in Dice(1, 6, explodes=5).",
            fact=fact.name,
            value=text,
        )
    if shape.dice:
        if (dice.n, dice.sides) != (shape.dice.n, shape.dice.sides):
            raise bad_value(speech, fact, text, mark("{fact}={value}: the text gives other dice."))
        return Blank.PRESENT
    if not (pool or shape.decided):
        raise bad_value(speech, fact, text, mark("{fact}={value}: the text gives no die for this."))
    if (decided := shape.decided or (pool and pool.decided)) and dice.sides > 1:
        dice = replace(dice, explodes=decided.explodes)
    if not shape.holds(dice):
        raise bad_value(speech, fact, text)
    return dice


def _item_entries(speech: Speech, fact: Fact, items: Sequence[object], written: object) -> Entries:
    shape = fact.inner
    left_out = {part.path[-1] for part in fact.parts()[len(items) :]}
    may_be_left_out = shape.defaults.keys() if isinstance(shape, RecordShape) and items else set()
    if (
        (has_fields(shape) or isinstance(shape, TupleShape))
        and len(items) <= len(fact.parts())
        and left_out <= may_be_left_out
    ):
        yield fact.path, Blank.PRESENT
        for part, item in zip(fact.parts(), items):
            yield from _entries(speech, part, item)
        return
    if not isinstance(shape, SequenceShape | SetShape):
        raise bad_value(speech, fact, written)
    _need_length(speech, fact, shape, len(items))
    entries = [entry for n, item in enumerate(items) for entry in _entries(speech, fact.part(n), item)]
    if isinstance(shape, SequenceShape):
        yield from [(fact.path, len(items)), *entries]
        return
    members = frozenset(member for _, member in entries)
    if len(members) < len(items) or Blank.UNKNOWN in members:
        raise bad_value(speech, fact, written, mark("{fact}={value} must name each member, once."))
    yield fact.path, shape.build(members)


def _items(speech: Speech, fact: Fact, text: str) -> list[str]:
    shape = fact.inner
    item = shape.item if isinstance(shape, SequenceShape | SetShape) else None
    members = item.members if isinstance(item, EnumShape) else ()
    if matching(text, ((member, speech.names_of_member(member)) for member in members)):
        return [text]  # A label may hold a comma, or be "none".
    if not text or (item and is_none(text)):
        return []
    is_flag = isinstance(shape, SetShape) and issubclass(shape.cls, Flag)
    items = _split(text.replace("|", ";") if is_flag else text, ";")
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
    if isinstance(shape, RecordShape):
        return items
    repeats = list(map(_repeated, items))
    if (count := sum(n for _, n in repeats)) > MOST_ITEMS:
        _need_length(speech, fact, SequenceShape(shape, 0, getattr(shape, "longest", 0) or MOST_ITEMS), count)
    return [item for item, n in repeats for _ in range(n)]


def _repeated(item: str) -> tuple[str, int]:
    """Read a repetition: `3x4` is three items of 4, and `3d6` is three dice still to be rolled."""
    written = re.fullmatch(rf"([0-9]{{1,18}})(?:\s*[xX×*]\s*(.+)|({die_pattern()}[0-9]+!?))", item)
    return (written[2] or written[3], int(written[1])) if written else (item, 1)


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
