"""Defines what `play` starts from, and what it returns. `to_json` gives what it prints with `--json`."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.results import Answer, Status
from aswritten.ask.situation import KnownFacts, completed, leaves_of
from aswritten.ask.speech import Speech
from aswritten.authoring.declarations import Procedure, Step
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import RecordShape
from aswritten.light_dataclass import dataclass
from aswritten.problems import Refusal

MOST_STEPS = 10_000


@dataclass(frozen=True)
class Move:
    """The start or a step, with what is known of its facts."""

    step: Step
    situation: KnownFacts

    @property
    def choices(self) -> dict[Fact, Any]:
        """The facts that were given. One that is known only in part stands as those parts."""
        found: dict[Fact, Any] = {}
        for node in getattr(self.situation.tree(), "parts", ()):
            leaves = list(leaves_of(node))
            if any(leaf.source == "open" for leaf in leaves):
                found |= {leaf.fact: leaf.value for leaf in leaves if leaf.source == "given"}
            elif not leaves or any(leaf.source == "given" for leaf in leaves):
                found[node.fact] = completed(node, {})
        return found


def facts_of_step(step: Step, *, takes_state: bool) -> Fact:
    """The parameters that a player gives, as one record."""
    parameters = tuple(step.signature.parameters.items())[takes_state:]
    defaults = {
        name: step.signature.defaults[name] for name, _ in parameters if name in step.signature.defaults
    }
    return Fact((), RecordShape(dict, parameters, defaults), Supplier.PLAYER, (step.short_name,))


@dataclass(frozen=True)
class Script:
    """A play as a player gave it."""

    speech: Speech
    procedure: Procedure
    ruled: Readings
    tried: Readings
    moves: tuple[Move, ...]
    """The start, and the steps up to the first that could not be read."""
    unread: tuple[str, Refusal] | None = None
    """That step as it was given, and what is wrong with it."""


@dataclass(frozen=True, kw_only=True)
class PlayedStep(Answer):
    """`paragraphs` and `trace` are this step's own. The other keys are about the whole play so far."""

    step: str
    choices: Mapping[str, Any]
    state: Any
    """Under the readings in force. Where facts are missing, a dict of the fields that they leave fixed."""


@dataclass(frozen=True)
class Turn:
    """A move that was made, with what its explanation needs."""

    move: Move
    inquiry: Inquiry
    answer: PlayedStep
    proviso: str
    """Its conditions on facts that were left out, in words."""


@dataclass(frozen=True)
class Unavailable:
    step: str
    why: str
    paragraphs: tuple[str, ...] = ()
    answer: Answer | None = field(default=None, repr=False)
    """It tells whether another reading would allow the step, and what was presumed."""

    def to_json(self) -> dict[str, Any]:
        answer = self.answer.to_json() if self.answer else {}
        more = {key: answer.get(key, []) for key in ("presumed", "alternatives")}
        return {"step": self.step, "why": self.why, "paragraphs": list(self.paragraphs), **more}


@dataclass(frozen=True)
class Play:
    procedure: str
    state: Any
    over: bool | None
    """None where missing facts decide it."""
    status: Status
    """How firm the state and `over` are, or `not_applicable` where the play was stopped."""
    available: tuple[str, ...]
    """The steps that some facts allow now, under the readings in force."""
    unavailable: tuple[Unavailable, ...]
    start: PlayedStep | None
    """None where the play cannot begin."""
    steps: tuple[PlayedStep, ...]
    stopped: Unavailable | None
    """The first step that could not be taken. It would have followed `steps`."""

    def to_json(self) -> dict[str, Any]:
        moves = [each.to_json() for each in (self.start, *self.steps) if each]
        return {
            "procedure": self.procedure,
            "state": moves[-1]["state"] if moves else None,
            "over": self.over,
            "status": self.status,
            "available": list(self.available),
            "unavailable": [each.to_json() for each in self.unavailable],
            "start": moves[0] if moves else None,
            "steps": moves[1:],
            "stopped": self.stopped and {"number": len(moves), **self.stopped.to_json()},
        }
