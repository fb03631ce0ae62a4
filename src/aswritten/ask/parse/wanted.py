"""Reads the result that a player wants, which is written like a fact."""

from aswritten.ask.inquiry import Inquiry
from aswritten.ask.parse.fact_arguments import with_answer
from aswritten.ask.parse.value_text import boolean_written
from aswritten.ask.situation import Branch, KnownFacts, Leaf
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import BoolShape, EnumShape, FractionShape, IntShape, RecordShape, UnionShape
from aswritten.problems import Refusal

_PLAIN = (BoolShape, EnumShape, IntShape, FractionShape)


def read_wanted(inquiry: Inquiry, written: object) -> bool | Leaf | Branch:
    """Return the result with any fields left open, or True or False for one that permits or does not."""
    rule, speech = inquiry.rule, inquiry.speech
    shape = RecordShape(dict, (("want", rule.signature.result),), {})
    top = Fact((), shape, Supplier.PLAYER, (rule.short_name,))
    if isinstance(written, str) and written == speech.labels.none(rule.short_name):
        written = None
    permitted = boolean_written(speech.say, str(written)) if rule.permits else None
    # A text or a record could be read from "yes" too, but only a choice or a number is meant by it.
    inner = top.part("want").inner
    options = inner.options if isinstance(inner, UnionShape) else [inner]
    is_plain = str(written).isdigit() or all(isinstance(each, _PLAIN) for each in options)
    if permitted is not None and not is_plain:
        return permitted
    try:
        tree = with_answer(speech, KnownFacts(top), top.part("want"), written).tree()
    except Refusal:
        if permitted is None:
            raise
        return permitted
    assert isinstance(tree, Branch)
    return tree.parts[0]
