"""`require` narrows a rule's inputs; `assume` narrows a claim's or a step's."""

import sys
from types import CodeType, FrameType
from typing import Any

_STEPS = "__aswritten_steps__"


class UnmetPremiseError(ValueError):
    def __init__(self, word: str) -> None:
        caller = sys._getframe(2)
        self.word = word
        self.code: CodeType = caller.f_code
        self.line = caller.f_lineno
        self.in_step = word == "assume" and caller.f_code in caller.f_globals.get(_STEPS, ())
        super().__init__(f"the facts do not meet `{word}` in {self.code.co_name}, line {self.line}")


def mark_as_step(function: Any, procedure: object) -> None:
    """Let the `assume` of a procedure's start or step also turn away the claim or step that calls it."""
    function.__globals__.setdefault(_STEPS, {}).setdefault(function.__code__, []).append(procedure)


def procedures_of(frame: FrameType) -> list[Any]:
    """The procedures whose start or step is running in this frame."""
    return list(frame.f_globals.get(_STEPS, {}).get(frame.f_code, ()))


def is_step(function: object) -> bool:
    return getattr(function, "__code__", None) in getattr(function, "__globals__", {}).get(_STEPS, ())


def require(condition: object) -> None:
    """In a rule: the rule applies only where the condition holds, and callers must satisfy it."""
    if not condition:
        raise UnmetPremiseError("require")


def assume(condition: object) -> None:
    """Directly in a claim, a start or a step: cases where this is false are left out."""
    if not condition:
        raise UnmetPremiseError("assume")
