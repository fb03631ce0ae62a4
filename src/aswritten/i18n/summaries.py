"""Gives a rule's summary in the reader's language."""

import re
from collections.abc import Collection

from aswritten.i18n.messages import Messages
from aswritten.project.labels import Labels


def summary_of(labels: Labels, say: Messages, rule: str, docstring: str, facts: Collection[str]) -> str:
    """Return the summary, with labels for the facts and rules that it names in backticks.

    The docstring is the English summary. For other readers the result is empty until it is translated.
    """

    def label(found: re.Match[str]) -> str:
        name = found[1]
        if name in facts:
            return say("“{text}”", text=labels.fact(rule, name))
        return say("“{text}”", text=labels.rule(name)) if ("rules", name) in labels.book.labels else found[0]

    return re.sub(r"`(\w+)`", label, labels.summary(rule) or (docstring if say.spoken == "en" else ""))
