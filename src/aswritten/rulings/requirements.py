"""Says why a rule does not apply, in labels rather than in Python where it can."""

import ast
import inspect
from enum import Enum, EnumType
from fractions import Fraction

from aswritten.authoring.declarations import rule_of
from aswritten.authoring.premises import UnmetPremiseError
from aswritten.authoring.readings import under
from aswritten.authoring.shapes import BoolShape
from aswritten.rulings.facts import Fact
from aswritten.rulings.inquiry import Inquiry

_SIGNS: dict[type[ast.cmpop], str] = {
    ast.Eq: "=",
    ast.Is: "=",
    ast.In: "∈",
    ast.NotEq: "≠",
    ast.IsNot: "≠",
    ast.Lt: "<",
    ast.LtE: "≤",
    ast.Gt: ">",
    ast.GtE: "≥",
}


def unmet_requirement(inquiry: Inquiry) -> str | None:
    """The source of the `require` that turns the facts away. With gaps it could be another one each time."""
    rule = inquiry.rule
    tree = ast.parse("".join(inspect.findsource(rule.body)[0]))
    lines = {line for _, _, line in rule.body.__code__.co_lines()}
    if not inquiry.situation.gaps():
        bound = inspect.BoundArguments(rule.signature.python, inquiry.facts({}))
        try:
            with under(*inquiry.readings.values()):
                rule.body(*bound.args, **bound.kwargs)
        except UnmetPremiseError as error:
            lines = {error.line}
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.lineno in lines)
    required = (each.args[0] for each in calls if each.args and ast.unparse(each.func).endswith("require"))
    return inquiry.speech.listed(_condition(inquiry, each) for each in required) or None


def _condition(inquiry: Inquiry, node: ast.expr, *, holds: bool = True) -> str:
    speech = inquiry.speech
    match node:
        case ast.UnaryOp(op=ast.Not()):
            return _condition(inquiry, node.operand, holds=not holds)
        case ast.BoolOp():
            texts = [_condition(inquiry, each, holds=holds) for each in node.values]
            texts = [f"({text})" if _is_compound(each) else text for text, each in zip(texts, node.values)]
            return f" {speech('and' if isinstance(node.op, ast.And) == holds else 'or')} ".join(texts)
        case ast.Compare() if all(type(each) in _SIGNS for each in node.ops):
            rest = (
                f" {_SIGNS[type(sign)]} {_operand(inquiry, each)}"
                for sign, each in zip(node.ops, node.comparators)
            )
            text = _operand(inquiry, node.left) + "".join(rest)
        case ast.Call() if (rule := rule_of(_constant(inquiry, node.func))) and isinstance(
            rule.signature.result, BoolShape
        ):
            return speech.stated(speech.title(rule), speech("yes" if holds else "no"))
        case _ if (fact := _fact(inquiry, node)) and isinstance(fact.shape, BoolShape):
            return speech.stated(speech.fact(fact), speech("yes" if holds else "no"))
        case _:
            text = ast.unparse(node)
    return text if holds else f"{speech('not')} ({text})"


def _is_compound(node: ast.expr) -> bool:
    return _is_compound(node.operand) if isinstance(node, ast.UnaryOp) else isinstance(node, ast.BoolOp)


def _operand(inquiry: Inquiry, node: ast.expr) -> str:
    speech, constant = inquiry.speech, _constant(inquiry, node)
    if fact := _fact(inquiry, node):
        return speech.fact(fact)
    if isinstance(node, ast.Tuple):
        return f"({speech.listed(_operand(inquiry, each) for each in node.elts)})"
    if isinstance(constant, Enum):
        return speech.labels.member(constant)
    if isinstance(constant, int | Fraction):
        return speech.number(constant)
    if isinstance(node, ast.Call) and (rule := rule_of(_constant(inquiry, node.func))):
        return speech.title(rule)
    return speech("none") if ast.unparse(node) == "None" else ast.unparse(node)


def _fact(inquiry: Inquiry, node: ast.expr) -> Fact | None:
    if isinstance(node, ast.Attribute) and (whole := _fact(inquiry, node.value)):
        return next((each for each in whole.parts() if each.path[-1] == node.attr), None)
    parameters = inquiry.situation.top.parts()
    return next((each for each in parameters if isinstance(node, ast.Name) and each.name == node.id), None)


def _constant(inquiry: Inquiry, node: ast.expr) -> object:
    body = inquiry.rule.body
    if isinstance(node, ast.Attribute) and isinstance(members := _constant(inquiry, node.value), EnumType):
        return getattr(members, node.attr, None)
    is_global = isinstance(node, ast.Name) and node.id not in body.__code__.co_varnames
    return body.__globals__.get(ast.unparse(node)) if is_global else None
