"""Reads the field of a result that `--of` names."""

from aswritten.ask.parse.fact_names import find_facts
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import OptionalShape, RecordShape, Shape


def result_field(speech: Speech, result: Shape, name: str) -> Fact:
    """Find a field of a record, or an item of a fixed tuple, by its name or its label."""
    inner = result.inner if isinstance(result, OptionalShape) else result
    whole = Fact((), result, Supplier.PLAYER, (inner.cls.__name__ if isinstance(inner, RecordShape) else "",))
    fields = whole.parts()
    for field in fields:
        fields += field.parts()
    if not fields:
        raise speech.say.refuse("The result has no fields.", "Leave out --of.")
    found = [each for each in find_facts(speech, whole, name) if each in fields]
    if len(found) != 1:
        raise speech.say.refuse(
            "“{typed}” is not one field of the result.",
            "Write one of: {choices}.",
            typed=name,
            choices=", ".join(each.name for each in found or fields),
        )
    return found[0]
