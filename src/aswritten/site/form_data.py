"""Describes a rule's form in one language, which is all that the browser needs besides the terms."""

from collections.abc import Callable, Mapping, Set
from typing import Any

from aswritten.authoring.declarations import Procedure, Question, Rule
from aswritten.authoring.marks import Supplier
from aswritten.authoring.replacements import is_replaced
from aswritten.authoring.shapes import (
    BoolShape,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
    walk,
)
from aswritten.authoring.variants import variants_of
from aswritten.conditions.conjuncts import conditions_of
from aswritten.conditions.wording import in_words
from aswritten.i18n.format_values import Formatter
from aswritten.i18n.units import spellings_of, unit_after
from aswritten.project.books import Amendment
from aswritten.project.urls import paragraph_address
from aswritten.reference.addresses import address, entries, link_name, reading_key
from aswritten.reference.localised import LocalisedView
from aswritten.site.export_terms import Export, call_key

Json = dict[str, Any]


def form_data(
    view: LocalisedView, rule: Rule, exported: Export, version_of: Callable[[Rule], str | None]
) -> Json:
    """Returns the form as JSON. Its addresses are relative to the language's folder."""
    contents = view.contents
    # The terms of one rule's result can have another shape in each call, with fewer texts or classes.
    usual = dict(reversed(exported.results))
    return {
        "name": rule.name,
        "version": exported.version,
        "requires": [in_words(each, view.wording(rule)) for each in conditions_of(rule.body)],
        "rules": {
            call_key(each): rule_data(view, each, usual[each], version_of(each))
            for each in (rule, *exported.called)
        },
        "callResults": call_results(view, exported, usual),
        "questions": [question_data(view, rule, each) for each in contents.questions_of(rule)],
        "amendments": {
            each.id: amendment_data(view, each, contents.overturning(rule, *exported.called))
            for each in contents.amendments_for(rule, *exported.called)
        },
        "paragraphs": {id: paragraph_data(view, rule, id) for id, _ in exported.data["paragraphs"]},
        "notes": {id: note_data(view, id) for id, _ in exported.data["presumed"]},
    }


def call_results(view: LocalisedView, exported: Export, usual: Mapping[Rule, Shape]) -> dict[int, Json]:
    """Returns the shape of each call's result that is not the usual one for its rule, by position."""
    results = enumerate(exported.results[1:])
    return {at: _result(view, rule, shape) for at, (rule, shape) in results if shape != usual[rule]}


def rule_data(view: LocalisedView, rule: Rule, result: Shape, version: str | None) -> Json:
    wording, signature = view.wording(rule), rule.signature
    given = [at for at, shape in enumerate(signature.parameters.values()) if _same_record(shape, result)]
    title, page = view.title(rule), address(view.contents, rule)
    if is_replaced(rule):
        # An empty `event` leads out of the event.
        title, page, version = view.say("{rule}, as in the book", rule=title), f"{page}?event=", None
    return {
        "title": title,
        "version": version,
        "readingKeys": {each.name: reading_key(rule, each) for each in view.contents.questions_of(rule)},
        "address": page,
        "cites": [[name, paragraph_address(id)] for name, id in view.references(rule.cites)],
        "amendments": [each.id for each in view.contents.amendments_for(rule)],
        "facts": fields_data(wording, rule.short_name, signature.parameters, signature.defaults),
        "result": _result(view, rule, result),
        "changes": given[0] if len(given) == 1 else None,
    }


def _result(view: LocalisedView, rule: Rule, shape: Shape) -> Json:
    return shape_data(view.wording(rule), shape, rule.short_name, _variants_in(rule.signature.result))


def _variants_in(declared: Shape) -> set[type]:
    """Returns the classes whose values are written with the name of their class."""
    variants = (each for part in walk(declared) for each in variants_of(part).values())
    return {each.cls for each in variants if isinstance(each, RecordShape) and not each.is_dict}


def _same_record(given: Shape, result: Shape) -> bool:
    a, b = (each.inner if isinstance(each, OptionalShape) else each for each in (given, result))
    return (
        isinstance(a, RecordShape) and isinstance(b, RecordShape) and (a.cls, a.fields) == (b.cls, b.fields)
    )


def paragraph_data(view: LocalisedView, rule: Rule | Procedure, id: str) -> Json:
    """A paragraph that the rule cites is printed on its page, so it needs no text here."""
    paragraph = view.contents.paragraphs[id]
    text = None if paragraph in view.contents.cited(rule.cites) else view.restatement(paragraph)
    amended = {"amended": True} if any(it.kind != "faq" for it in view.contents.amendments_to[id]) else {}
    return {"name": view.reference(id), "address": paragraph_address(id), "text": text, **amended}


def note_data(view: LocalisedView, id: str) -> Json:
    book, paragraph = view.contents.books[id.partition(":")[0]], id.rpartition("/")[0]
    ruling = book.confirmations.get(id)
    return {
        "text": view.text(book.notes[id], book),
        "paragraph": view.reference(paragraph),
        "address": paragraph_address(paragraph),
        "confirmed": ruling and {"by": ruling.by, "date": view.say.date(ruling.date)},
    }


def amendment_data(view: LocalisedView, amendment: Amendment, unfollowed: list[str]) -> Json:
    book = view.contents.books[amendment.id.partition(":")[0]]
    kind = view.say.name_of(amendment.kind)
    return {
        "heading": f"{kind} · {amendment.author} · {view.say.date(amendment.date)}",
        "paragraph": view.reference(amendment.amends),
        "address": paragraph_address(amendment.amends),
        "text": view.text(amendment.text, book),
        "unfollowed": amendment.id in unfollowed,
    }


def question_data(view: LocalisedView, rule: Rule | Procedure, question: Question) -> Json:
    ruling = view.contents.ruling_on(question)
    return {
        "name": question.name,
        "key": reading_key(rule, question),
        "label": view.title(question),
        "address": address(view.contents, question),
        "members": [[each.name, view.reading(question, each)] for each in question.readings],
        "inForce": view.contents.in_force(question).name,
        "ruling": ruling and {"by": ruling.by, "date": view.say.date(ruling.date)},
    }


def fields_data(
    wording: Formatter,
    owner: str,
    shapes: Mapping[str, Shape],
    defaults: Mapping[str, object],
    named: Set[type] | None = None,
) -> list[Json]:
    return [
        {
            "name": name,
            "label": wording.labels.fact(owner, name),
            "shape": shape_data(wording, shape, name, named),
            **({"preset": list(entries(shape, defaults[name], ""))} if name in defaults else {}),
        }
        for name, shape in shapes.items()
    ]


def shape_data(wording: Formatter, shape: Shape, name: str = "", named: Set[type] | None = None) -> Json:
    """`name` is that of the fact, field or rule whose labels apply. `named` classes get a title."""
    hint = {"hint": text} if (text := wording.hint(shape)) else {}
    mark = {} if shape.supplier is Supplier.PLAYER else {"mark": shape.supplier.value}
    return {**_unmarked(wording, shape, name, named), **mark, **hint}


def _unmarked(wording: Formatter, shape: Shape, name: str, named: Set[type] | None) -> Json:
    match shape:
        case BoolShape():
            return {"kind": "bool"}
        case IntShape():
            dice = shape.dice
            roll: Json = {"dice": {**vars(dice), "name": wording.dice(dice)}} if dice else {}
            roll |= {"rolled": True} if dice or shape.decided else {}
            return {
                "kind": "int",
                **_number(wording, shape),
                **roll,
                **({"step": str(shape.step)} if shape.step > 1 else {}),
            }
        case FractionShape():
            strict = {"aboveLow": shape.above_low, "belowHigh": shape.below_high}
            return {"kind": "fraction", **_number(wording, shape), **strict}
        case EnumShape():
            return {"kind": "enum", "members": _members(wording, shape)}
        case OptionalShape():
            return {
                "kind": "optional",
                "inner": shape_data(wording, shape.inner, name, named),
                "none": wording.labels.none(name),
            }
        case RecordShape():
            return _record(wording, shape, named)
        case UnionShape():
            options = variants_of(shape)
            shapes = [shape_data(wording, each, name, named) for each in shape.options]
            for option, json in zip(shape.options, shapes):
                if named is None and isinstance(option, RecordShape) and not option.is_dict:
                    json["title"] = wording.labels.kind(option.cls)
            members = [
                [
                    key,
                    wording.labels.kind(each.cls) if isinstance(each, RecordShape) else wording.bounds(each),
                ]
                for key, each in options.items()
            ]
            return {"kind": "union", "members": members, "options": shapes}
        case TupleShape():
            return {"kind": "tuple", "items": [shape_data(wording, each, "", named) for each in shape.items]}
        case SequenceShape():
            items = {
                "item": shape_data(wording, shape.item, name, named)
                | ({"rolled": True} if shape.decided and shape.decided.sides else {}),
                "itemLabel": wording.labels.item(name),
            }
            return {"kind": "sequence", **items, **_size(wording, shape)}
        case SetShape():
            return {"kind": "set", "members": _members(wording, shape.item), **_size(wording, shape)}
    return {"kind": "text"}


def _record(wording: Formatter, shape: RecordShape, named: Set[type] | None) -> Json:
    lacking = {} if shape.keys else dict.fromkeys(shape.omissible)
    fields = fields_data(
        wording, shape.cls.__name__, dict(shape.fields), {**lacking, **shape.defaults}, named
    )
    for field, (name, _) in zip(fields, shape.fields):
        field.update(name=link_name(name), label=wording.field_label(shape, name))
        field.update({"omissible": True} if name in shape.omissible else {})
    is_named = not shape.is_dict and (shape.cls in (named or ()) or not fields)
    title = {"title": wording.labels.kind(shape.cls)} if is_named else {}
    size = {"size": _size(wording, shape)} if shape.keys and wording.limits(shape) else {}
    return {"kind": "record", "fields": fields, **title, **size}


def _number(wording: Formatter, shape: IntShape | FractionShape) -> Json:
    # The bounds are text, since JavaScript's numbers are not exact.
    low, high = (end if end is None else str(end) for end in (shape.low, shape.high))
    units = {"unit": wording.unit(shape.unit), "spellings": spellings_of(unit_after(shape))}
    return {"low": low, "high": high, "limits": wording.limits(shape), **units}


def _size(wording: Formatter, shape: RecordShape | SequenceShape | SetShape) -> Json:
    return {"shortest": shape.shortest, "longest": shape.longest, "limits": wording.limits(shape)}


def _members(wording: Formatter, shape: EnumShape) -> list[list[str]]:
    return [[link_name(name), wording.member(member)] for name, member in zip(shape.names, shape.members)]
