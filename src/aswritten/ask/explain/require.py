"""Says why a rule does not apply, in labels rather than in Python."""

import ast
import inspect
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from enum import Enum, EnumType
from fractions import Fraction

from aswritten.ask.inquiry import Inquiry
from aswritten.authoring.declarations import rule_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import BoolShape, SequenceShape, SetShape
from aswritten.i18n.messages import mark

_SIGNS: dict[type[ast.cmpop], str] = {
    ast.Eq: "=",
    ast.Is: "=",
    ast.In: "∈",
    ast.NotIn: "∉",
    ast.NotEq: "≠",
    ast.IsNot: "≠",
    ast.Lt: "<",
    ast.LtE: "≤",
    ast.Gt: ">",
    ast.GtE: "≥",
}
_OPERATORS: dict[type[ast.operator], str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "×", ast.Div: "/"}
_CALLS = {
    "any": mark("{condition} (in at least one of the {items})"),
    "all": mark("{condition} (in each of the {items})"),
    "len": mark("count ({of})"),
    "sum": mark("total ({of})"),
    "min": mark("least ({of})"),
    "max": mark("greatest ({of})"),
}


def requirement_in_words(inquiry: Inquiry, lines: Set[int | None]) -> str | None:
    """Word the condition of each `require` on these lines of the rule's source."""
    if not lines:
        return None
    rule = inquiry.rule
    tree = ast.parse("".join(inspect.findsource(rule.body)[0]))
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.lineno in lines)
    required = (each.args[0] for each in calls if each.args and ast.unparse(each.func).endswith("require"))
    writer = _ConditionWriter(inquiry, {each.name: each for each in inquiry.situation.top.parts()})
    return inquiry.speech.say.listed(map(writer.condition, required)) or None


@dataclass(frozen=True)
class _ConditionWriter:
    inquiry: Inquiry
    facts: Mapping[str, Fact]
    """The facts in scope, by the name of their variable."""

    def condition(self, node: ast.expr, *, holds: bool = True) -> str:
        speech = self.inquiry.speech
        match node:
            case ast.UnaryOp(op=ast.Not()):
                return self.condition(node.operand, holds=not holds)
            case ast.BoolOp():
                texts = [self.condition(each, holds=holds) for each in node.values]
                texts = [
                    f"({text})" if _is_compound(each) else text for text, each in zip(texts, node.values)
                ]
                word = speech.say("and") if isinstance(node.op, ast.And) == holds else speech.say("or")
                return f" {word} ".join(texts)
            case ast.Compare():
                signs = (_SIGNS[type(sign)] for sign in node.ops)
                rest = (f" {sign} {self.operand(each)}" for sign, each in zip(signs, node.comparators))
                text = self.operand(node.left) + "".join(rest)
            case ast.Call(
                func=ast.Name(id="any" | "all" as kind),
                args=[
                    ast.GeneratorExp(
                        generators=[ast.comprehension(target=ast.Name(id=name), ifs=[]) as loop]
                    ) as each
                ],
            ) if (whole := self._fact(loop.iter)) and isinstance(whole.inner, SequenceShape | SetShape):
                inner = replace(self, facts={**self.facts, name: whole.part(0)}).condition(each.elt)
                text = speech.say(_CALLS[kind], items=speech.fact(whole), condition=inner)
            case _ if self._is_a_label(node):
                return speech.stated(self.operand(node), speech.value(BoolShape(), holds))
            case _:
                text = self.operand(node)
        return text if holds else f"{speech.say('not')} ({text})"

    def operand(self, node: ast.expr) -> str:
        speech, constant = self.inquiry.speech, self._constant(node)
        if fact := self._fact(node):
            # Of an item in a loop, the list has been named already.
            return speech.fact(fact, alone=0 in fact.path)
        if isinstance(constant, Enum):
            return speech.labels.member(constant)
        if isinstance(constant, int | Fraction):
            return speech.number(constant)
        match node:
            case ast.Constant(value=None):
                return speech.say("none")
            case ast.Tuple() | ast.List() | ast.Set():
                return f"({speech.say.listed(map(self.operand, node.elts))})"
            case ast.BinOp() if type(node.op) in _OPERATORS:
                left, right = (
                    f"({self.operand(each)})" if isinstance(each, ast.BinOp) else self.operand(each)
                    for each in (node.left, node.right)
                )
                return f"{left} {_OPERATORS[type(node.op)]} {right}"
            case ast.Call(func=ast.Name(id="len" | "sum" | "min" | "max" as name), keywords=[]):
                return speech.say(_CALLS[name], of=speech.say.listed(map(self.operand, node.args)))
            case ast.Call() if rule := rule_of(self._constant(node.func)):
                return speech.title(rule)
        if name_of_helper := self._helper(node):
            return speech.labels.fact(self.inquiry.rule.short_name, name_of_helper)
        return ast.unparse(node)

    def _is_a_label(self, node: ast.expr) -> bool:
        if fact := self._fact(node):
            return isinstance(fact.shape, BoolShape)
        if isinstance(node, ast.Call) and (rule := rule_of(self._constant(node.func))):
            return isinstance(rule.signature.result, BoolShape)
        return False

    def _helper(self, node: ast.expr) -> str | None:
        """Return the name of the author's own function, method or property that a node uses, if any."""
        called = node.func if isinstance(node, ast.Call) else node
        if isinstance(called, ast.Attribute) and (whole := self._fact(called.value)) and whole.parts():
            return called.attr
        return ast.unparse(called) if inspect.isfunction(self._constant(called)) else None

    def _fact(self, node: ast.expr) -> Fact | None:
        if isinstance(node, ast.Attribute) and (whole := self._fact(node.value)):
            return next((each for each in whole.parts() if each.path[-1] == node.attr), None)
        return self.facts.get(node.id) if isinstance(node, ast.Name) else None

    def _constant(self, node: ast.expr) -> object:
        body = self.inquiry.rule.body
        if isinstance(node, ast.Attribute) and isinstance(members := self._constant(node.value), EnumType):
            return getattr(members, node.attr, None)
        is_global = isinstance(node, ast.Name) and node.id not in body.__code__.co_varnames
        return body.__globals__.get(ast.unparse(node)) if is_global else None


def _is_compound(node: ast.expr) -> bool:
    return _is_compound(node.operand) if isinstance(node, ast.UnaryOp) else isinstance(node, ast.BoolOp)
