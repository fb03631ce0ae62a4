"""Puts a condition into words, from the book's labels and in the reader's language.

The words say exactly what the code says. Where that is not certain there are none, and the author gives
the condition a label.
"""

import ast
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum
from fractions import Fraction

from aswritten.authoring.annotations import parameter_hint
from aswritten.authoring.declarations import Rule, question_of, rule_of
from aswritten.authoring.readings import reading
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
    TextShape,
    TupleShape,
    parts,
)
from aswritten.authoring.signatures import signature_of
from aswritten.authoring.type_hints import shape_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.conditions.conjuncts import VARIABLE, Condition, Scope
from aswritten.i18n.format_values import Formatter
from aswritten.i18n.messages import mark
from aswritten.light_dataclass import dataclass

_IS, _IS_NOT = mark("{left} is {right}"), mark("{left} is not {right}")
_LESS, _AT_LEAST = mark("{left} is less than {right}"), mark("{left} is at least {right}")
_MORE, _AT_MOST = mark("{left} is more than {right}"), mark("{left} is at most {right}")
_RELATIONS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Eq: (_IS, _IS_NOT),
    ast.Is: (_IS, _IS_NOT),
    ast.NotEq: (_IS_NOT, _IS),
    ast.IsNot: (_IS_NOT, _IS),
    ast.Lt: (_LESS, _AT_LEAST),
    ast.GtE: (_AT_LEAST, _LESS),
    ast.Gt: (_MORE, _AT_MOST),
    ast.LtE: (_AT_MOST, _MORE),
}
"""The words for each comparison, and for its opposite."""
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
}
_OPERATORS: dict[type[ast.operator], str] = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×"}
_TOTALS: dict[object, str] = {
    sum: mark("the total of {items}"),
    min: mark("the least of {items}"),
    max: mark("the greatest of {items}"),
}


def in_words(condition: Condition, formatter: Formatter, *, states: int = 0) -> str | None:
    """Return the condition's label, or else its wording, or None if it is too intricate for one.

    `states` says how many of the function's first parameters are states of a machine.
    """
    labels = formatter.labels
    if label := labels.book.label("conditions", *condition.keys, language=labels.language):
        return label
    if not condition.traceable:
        return None
    try:
        writer = _Writer(formatter, condition.scope, _parameters(condition.scope, formatter, states))
        test = writer.clause(condition.test)
        if not condition.guards:
            return test.text
        guard = writer.joined([writer.clause(each) for each in condition.guards], every=True)
        return formatter.say("if {guard}, then {condition}", guard=guard.text, condition=test.enclosed)
    except (_Intricate, UnsupportedError):
        return None


class _Intricate(Exception):
    pass


@dataclass(frozen=True)
class _Phrase:
    text: str
    shape: Shape | None = None
    """This is None for a clause, and for the constant None."""
    compound: bool = False
    """Whether it needs brackets inside a longer phrase."""
    path: tuple[str, ...] | None = None
    """For a fact, these are the labels that lead to it."""
    number: int | Fraction | None = None
    """For a constant number, this is its value."""

    @property
    def enclosed(self) -> str:
        return f"({self.text})" if self.compound else self.text

    @property
    def inner(self) -> Shape | None:
        return self.shape.inner if isinstance(self.shape, OptionalShape) else self.shape


def _fact(formatter: Formatter, path: tuple[str, ...], shape: Shape) -> _Phrase:
    label = " › ".join(path) or formatter.say("state of the game")
    return _Phrase(formatter.say("“{text}”", text=label), shape, path=path)


def _parameters(scope: Scope, formatter: Formatter, states: int) -> dict[str, _Phrase]:
    """Name each parameter. The fields of a single state go by their own labels, unless a choice has one."""
    say, labels, owner = formatter.say, formatter.labels, scope.function.__name__
    shapes = signature_of(scope.function, with_result=False).parameters
    names = [labels.fact(owner, name) for name in list(shapes)[states:]]
    if len(set(names)) < len(names):
        raise _Intricate
    roots: list[tuple[str, ...]] = (
        [(say("before the step"),), (say("after the step"),)]
        if states > 1
        else [(say("state of the game"),)] * states
    )
    first = next(iter(shapes.values()), None)
    if states == 1 and isinstance(first, RecordShape):
        fields = {labels.fact(first.cls.__name__, name) for name, _ in first.fields}
        roots = [()] if fields.isdisjoint(names) else roots
    paths = [*roots, *((name,) for name in names)]
    return {name: _fact(formatter, path, shape) for path, (name, shape) in zip(paths, shapes.items())}


def _is_number(shape: Shape | None) -> bool:
    return isinstance(shape, IntShape | FractionShape)


@dataclass(frozen=True)
class _Writer:
    formatter: Formatter
    scope: Scope
    facts: Mapping[str, _Phrase]
    """The parameters, and the variable of an enclosing `any` or `all`."""
    in_loop: bool = False

    def joined(self, clauses: Sequence[_Phrase], *, every: bool) -> _Phrase:
        if len(clauses) == 1:
            return clauses[0]
        word = self.formatter.say("and") if every else self.formatter.say("or")
        return _Phrase(f" {word} ".join(each.enclosed for each in clauses), compound=True)

    def clause(self, node: ast.expr, *, holds: bool = True) -> _Phrase:
        """Word a condition or, without `holds`, its opposite."""
        say = self.formatter.say
        match node:
            case ast.Name() if node.id in self.scope.bindings:
                return self.clause(self.scope.bindings[node.id], holds=holds)
            case ast.UnaryOp(op=ast.Not()):
                return self.clause(node.operand, holds=not holds)
            case ast.BoolOp():
                clauses = [self.clause(each, holds=holds) for each in node.values]
                return self.joined(clauses, every=isinstance(node.op, ast.And) == holds)
            case ast.Compare():
                links = zip([node.left, *node.comparators], node.ops, node.comparators)
                return self.joined([self._comparison(*link, holds) for link in links], every=holds)
            case ast.Call(args=[ast.GeneratorExp() as items], keywords=[]) if not self.in_loop:
                return self._quantified(self.scope.constant(node.func), items, holds)
        what = self._operand(node)
        if not isinstance(what.shape, BoolShape):
            raise _Intricate
        return _Phrase(
            say("{what} is true", what=what.text) if holds else say("{what} is false", what=what.text)
        )

    def _comparison(self, first: ast.expr, sign: ast.cmpop, second: ast.expr, holds: bool) -> _Phrase:
        left, kind = self._operand(first), type(sign)
        if kind in (ast.In, ast.NotIn):
            return self._membership(left, second, holds == (kind is ast.In))
        right = self._operand(second)
        if kind in _MIRRORED and not (_is_number(left.inner) and _is_number(right.inner)):
            raise _Intricate
        # Two equal numbers or records need not be the same object.
        if kind in (ast.Is, ast.IsNot) and not any(
            isinstance(each.inner, EnumShape | None) for each in (left, right)
        ):
            raise _Intricate
        if left.number is not None:
            left, right, kind = right, left, _MIRRORED.get(kind, kind)
        words = _RELATIONS[kind][not holds]
        return _Phrase(self.formatter.say(words, left=left.text, right=self._measured(right, left)))

    def _membership(self, item: _Phrase, whole: ast.expr, holds: bool) -> _Phrase:
        say, constant = self.formatter.say, self.scope.constant(whole)
        if isinstance(whole, ast.Tuple | ast.List | ast.Set):
            texts = [self._measured(self._operand(each), item) for each in whole.elts]
        elif isinstance(constant, tuple | frozenset):
            texts = [self._measured(self._constant(each), item) for each in constant]
            texts = texts if isinstance(constant, tuple) else sorted(texts)
        elif isinstance((fact := self._operand(whole)).inner, SequenceShape | SetShape):
            words = mark("{item} is among {items}") if holds else mark("{item} is not among {items}")
            return _Phrase(say(words, item=item.text, items=fact.text))
        else:
            raise _Intricate
        if not texts:
            raise _Intricate
        if len(texts) == 1:
            return _Phrase(say(_IS if holds else _IS_NOT, left=item.text, right=texts[0]))
        words = mark("{item} is {some} or {last}") if holds else mark("{item} is neither {some} nor {last}")
        return _Phrase(say(words, item=item.text, some=", ".join(texts[:-1]), last=texts[-1]), compound=True)

    def _quantified(self, called: object, items: ast.GeneratorExp, holds: bool) -> _Phrase:
        say = self.formatter.say
        match items.generators:
            case [ast.comprehension(target=ast.Name(id=name), iter=source, ifs=[])] if (
                called is any or called is all
            ):
                whole = self._operand(source)
            case _:
                raise _Intricate
        hides_a_name = name in {*self.facts, *self.scope.bindings, *self.scope.rebound, *self.scope.outer}
        if hides_a_name or not isinstance(whole.inner, SequenceShape | SetShape):
            raise _Intricate
        entry = _fact(self.formatter, (say("entry"),), whole.inner.item)
        inside = replace(self, facts={**self.facts, name: entry}, in_loop=True).clause(items.elt, holds=holds)
        words = (
            mark("for at least one entry of {items}, {condition}")
            if (called is any) == holds
            else mark("for every entry of {items}, {condition}")
        )
        return _Phrase(say(words, items=whole.text, condition=inside.enclosed), compound=True)

    def _operand(self, node: ast.expr) -> _Phrase:
        match node:
            case ast.Name() if node.id in self.scope.rebound:
                raise _Intricate
            case ast.Name() if node.id in self.facts:
                return self.facts[node.id]
            case ast.Name() if node.id in self.scope.bindings:
                value = self._operand(self.scope.bindings[node.id])
                # A list or an object that the function made may have been changed since.
                if not (isinstance(value.inner, BoolShape | EnumShape) or _is_number(value.inner)):
                    raise _Intricate
                return value
            case ast.Name() | ast.Attribute() if (constant := self.scope.constant(node)) is not VARIABLE:
                return self._constant(constant)
            case ast.Constant():
                return self._constant(node.value)
            case ast.UnaryOp(op=ast.USub()) if (number := self._operand(node.operand).number) is not None:
                return self._constant(-number)
            case ast.Attribute():
                return self._field(node)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                left, right = self._operand(node.left), self._operand(node.right)
                if _is_number(left.inner) and _is_number(right.inner):
                    text = f"{left.enclosed} {_OPERATORS[type(node.op)]} {right.enclosed}"
                    return _Phrase(text, FractionShape(), compound=True)
            case ast.Call():
                return self._call(node)
        raise _Intricate

    def _field(self, node: ast.Attribute) -> _Phrase:
        labels = self.formatter.labels
        whole = self._operand(node.value)
        if not isinstance(record := whole.inner, RecordShape) or whole.path is None:
            raise _Intricate
        path, fields = whole.path, dict(record.fields)
        if node.attr in fields:
            own = labels.fact(record.cls.__name__, node.attr)
            if [labels.fact(record.cls.__name__, name) for name in fields].count(own) > 1:
                raise _Intricate
            return _fact(self.formatter, (*path, own), fields[node.attr])
        getter = getattr(getattr(record.cls, node.attr, None), "fget", None)
        label, shape = self._helper(getter)
        return _fact(self.formatter, (*path, label), shape)

    def _helper(self, function: object) -> tuple[str, Shape]:
        """Return the label that the author gave a helper or a property under [facts], and its result."""
        if inspect.isfunction(function):
            labels, name = self.formatter.labels, function.__name__
            keys = f"{self.scope.function.__name__}.{name}", name
            if label := labels.book.label("facts", *keys, language=labels.language):
                typed = "return" in function.__annotations__
                return label, shape_of(parameter_hint(function, "return")) if typed else BoolShape()
        raise _Intricate

    def _constant(self, value: object) -> _Phrase:
        say = self.formatter.say
        if value is None:
            return _Phrase(say("“{text}”", text=say("none")))
        if isinstance(value, bool):
            return _Phrase(say("yes") if value else say("no"), BoolShape())
        if isinstance(value, Enum):
            label = self.formatter.labels.member(value)
            # A label that two members share would name both.
            if list(map(self.formatter.labels.member, type(value))).count(label) == 1:
                return _Phrase(say("“{text}”", text=label), EnumShape(type(value), (value,)))
        elif isinstance(value, str):
            return _Phrase(say("“{text}”", text=self.formatter.labels.member(value)), TextShape())
        elif isinstance(value, int | Fraction):
            return _Phrase(self.formatter.number(value), FractionShape(), number=value)
        raise _Intricate

    def _measured(self, value: _Phrase, beside: _Phrase) -> str:
        """Give a constant number the unit of what it is compared with."""
        unit = beside.inner.unit if beside.inner and value.number is not None else None
        return value.text + self.formatter.unit(unit)

    def _call(self, node: ast.Call) -> _Phrase:
        say, labels, called = self.formatter.say, self.formatter.labels, self.scope.constant(node.func)
        if rule := rule_of(called):
            return self._rule(rule, node)
        if node.keywords:
            raise _Intricate
        if called is reading and (question := question_of(self.scope.constant(node.args[0]))):
            text = say("the reading of “{question}”", question=labels.question(question.short_name))
            return _Phrase(text, EnumShape(question.readings, tuple(question.readings)))
        values = [self._operand(each) for each in node.args]
        first = values[0].inner if len(values) == 1 else None
        if called is Fraction and values and None not in (numbers := [each.number for each in values]):
            return self._constant(Fraction(*numbers))  # type: ignore[arg-type]
        if called is len and isinstance(first, SequenceShape | SetShape):
            return _Phrase(say("the number of entries in {items}", items=values[0].text), IntShape(), True)
        if words := next((words for builtin, words in _TOTALS.items() if builtin is called), None):
            entries = set(parts(first)) if isinstance(first, SequenceShape | TupleShape) else set()
            if len(entries) == 1 and _is_number(entry := entries.pop()):
                return _Phrase(say(words, items=values[0].text), entry, compound=True)
            if called is not sum and values[1:] and all(_is_number(each.inner) for each in values):
                listed = f"({say.listed(each.text for each in values)})"
                return _Phrase(say(words, items=listed), FractionShape())
        label, shape = self._helper(called)
        listed = say.listed(each.text for each in values)
        return _Phrase(say("“{text}”", text=label) + (f" ({listed})" if values else ""), shape)

    def _rule(self, rule: Rule, node: ast.Call) -> _Phrase:
        """Name a rule's result. A fact that is passed on under the same label goes without saying."""
        say, labels, signature = self.formatter.say, self.formatter.labels, rule.signature
        if rule.book not in (labels.book.id, None) or any(each.arg is None for each in node.keywords):
            raise _Intricate
        passed = dict(zip(signature.parameters, node.args)) | {each.arg: each.value for each in node.keywords}
        stated = []
        for name, shape in signature.parameters.items():
            parameter = _fact(self.formatter, (labels.fact(rule.short_name, name),), shape)
            if name in passed:
                value = self._operand(passed[name])
            else:
                value = self._constant(signature.defaults.get(name, VARIABLE))
            if value.path != parameter.path:
                stated.append(f"{parameter.text} = {self._measured(value, parameter)}")
        title = say("“{text}”", text=labels.rule(rule.short_name))
        text = say("{rule} (with {facts})", rule=title, facts=say.listed(stated)) if stated else title
        return _Phrase(text, signature.result)
