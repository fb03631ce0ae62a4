"""Settles which dice are to be rolled where other facts decide that, and asks for what is missing."""

from collections.abc import Sequence
from typing import Any

from aswritten.ask.inquiry import Inquiry
from aswritten.ask.situation import Branch, Leaf, dice_of
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.shapes import IntShape, SequenceShape, walk
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.dice.faces import decided
from aswritten.problems import refusal


def with_decided_dice(inquiry: Inquiry) -> Inquiry:
    """Return the inquiry in which each open fact that is marked `Dice.of` has the dice that this gives it."""
    entries: dict[FactPath, Any] = {}
    gaps, nodes = inquiry.situation.gaps(), [inquiry.situation.tree()]
    for node in nodes:
        nodes += node.parts if isinstance(node, Branch) else ()
        fact = node.fact
        unrolled = (
            [gap for gap in gaps if gap.path[: len(fact.path)] == fact.path] if fact.shape.decided else []
        )
        # Dice that the player has named stand.
        if not fact.shape.decided or all(map(dice_of, unrolled)):
            continue
        if needed := [gap for gap in gaps if gap.path[0] in fact.shape.decided.reads]:
            raise inquiry.speech.say.refuse(
                "Other facts decide which dice are rolled for {fact}.",
                "Add:\n{facts}",
                fact=fact.name,
                facts=asked_for(inquiry, needed),
            )
        try:
            shape = decided(fact.shape, fact.name, inquiry.facts({}))
        except UnsupportedError as error:
            raise refusal(error.construct, error.instead, inquiry.rule.place) from None
        if isinstance(shape, IntShape):
            entries[fact.path] = shape.dice or 0
        elif isinstance(shape, SequenceShape):
            if isinstance(node, Leaf):
                entries[fact.path], unrolled = shape.shortest, list(map(fact.part, range(shape.shortest)))
            if isinstance(shape.item, IntShape) and shape.item.dice:
                entries |= {gap.path: shape.item.dice for gap in unrolled if not dice_of(gap)}
    return inquiry.knowing(inquiry.situation.having(entries))


def asked_for(inquiry: Inquiry, gaps: Sequence[Fact]) -> str:
    speech, lines = inquiry.speech, []
    for gap in gaps:
        dice = next((each.dice for each in walk(gap.shape) if isinstance(each, IntShape) and each.dice), None)
        hint = speech.accepts(gap.shape)
        if dice and isinstance(gap.inner, SequenceShape):
            count = min(max(3, gap.inner.shortest), gap.inner.longest or 1)
            die = speech.dice(dice) if isinstance(gap.inner.item, IntShape) else "?"
            pool = f"{count}{die}" if dice.n == 1 and die != "?" else f"{count}x{die}"
            hint = speech.say("say how many dice, as in {example}", example=f"{gap.name}={pool}")
        elif dice and isinstance(gap.inner, IntShape):
            hint = speech.either(speech.dice(dice), speech.say("none"))
        lines += [f"  {gap.name}", f"    {speech.say.pair(speech.fact(gap), hint)}"]
    return "\n".join(lines)
