"""Reads from a book of format 1 which results mean no. Later formats declare that with `permits=`."""

import re
from enum import Enum

from aswritten.authoring.shapes import EnumShape
from aswritten.i18n.messages import Messages
from aswritten.project.labels import Labels


def refusals_by_label(labels: Labels, say: Messages, shape: EnumShape) -> dict[str, list[Enum]]:
    """Group the members whose labels differ only in the reason, as "no, too far" and "no, blocked" do."""
    words = say("no not forbidden impossible", context="first words of a label that means no")
    negative = "|".join(map(re.escape, words.split()))
    by_verdict: dict[str, list[Enum]] = {}
    for member in (each for each in shape.members if isinstance(each, Enum)):
        # A yes is never sure: "yes, if the roll suffices" states a condition, not a reason.
        if written := re.match(f"(?i)((?:{negative})\\b[^,]*),", labels.member(member)):
            by_verdict.setdefault(written[1], []).append(member)
    return {verdict: members for verdict, members in by_verdict.items() if members[1:]}
