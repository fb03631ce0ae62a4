"""Tells whether a result is one that its rule's `permits=` lists."""

from typing import Any

from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import RecordShape, Shape
from aswritten.authoring.values import canonical


def judged_shape(rule: Rule) -> Shape | None:
    """Return the type of the result, or of its field, that `permits` is about. None if there is none."""
    shape = rule.signature.result
    if not (rule.permits and rule.permits.field):
        return shape if rule.permits else None
    return dict(shape.fields).get(rule.permits.field) if isinstance(shape, RecordShape) else None


def is_listed(rule: Rule, judged: Any) -> bool:
    shape = judged_shape(rule)
    assert rule.permits
    return any(canonical(judged, shape) == canonical(each, shape) for each in rule.permits.results)


def is_permitted(rule: Rule, result: Any) -> bool | None:
    """Return None if the rule does not say."""
    if not (rule.permits and judged_shape(rule)):
        return None
    if (field := rule.permits.field) and isinstance(shape := rule.signature.result, RecordShape):
        result = shape.take(result)[field]
    return is_listed(rule, result)
