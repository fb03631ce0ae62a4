"""Says why a rule does not apply."""

import ast
import inspect
from collections.abc import Mapping

from aswritten.authoring.premises import UnmetPremiseError
from aswritten.authoring.readings import under
from aswritten.rulings.inquiry import Inquiry


class _ShowConstants(ast.NodeTransformer):
    """A player cannot look up `SAFE_RANGE`, but can read 50."""

    def __init__(self, names: Mapping[str, object]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._names.get(node.id)
        return ast.Constant(value) if node.id.isupper() and type(value) is int else node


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
    conditions = [
        ast.unparse(_ShowConstants(rule.body.__globals__).visit(each.args[0]))
        for each in calls
        if each.args and ast.unparse(each.func).endswith("require")
    ]
    return inquiry.speech.listed(conditions) or None
