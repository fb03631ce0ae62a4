"""Reads the result that a player wants, which is written like a fact."""

from aswritten.ask.inquiry import Inquiry
from aswritten.ask.parse.fact_arguments import with_answer
from aswritten.ask.parse.value_text import boolean_written
from aswritten.ask.situation import Branch, KnownFacts, Leaf
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import RecordShape
from aswritten.problems import Refusal


def read_wanted(inquiry: Inquiry, written: object) -> bool | Leaf | Branch:
    """Return the result with any fields left open, or True or False for one that permits or does not."""
    rule, speech = inquiry.rule, inquiry.speech
    shape = RecordShape(dict, (("want", rule.signature.result),), {})
    top = Fact((), shape, Supplier.PLAYER, (rule.short_name,))
    if isinstance(written, str) and written == speech.labels.none(rule.short_name):
        written = None
    try:
        tree = with_answer(speech, KnownFacts(top), top.part("want"), written).tree()
    except Refusal:
        if rule.permits and (permitted := boolean_written(speech.say, str(written))) is not None:
            return permitted
        raise
    assert isinstance(tree, Branch)
    return tree.parts[0]
