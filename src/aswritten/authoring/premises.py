"""`require` narrows a rule's inputs; `assume` narrows a claim's or a step's."""

import sys
from types import CodeType


class UnmetPremiseError(ValueError):
    def __init__(self, word: str) -> None:
        caller = sys._getframe(2)
        self.word = word
        self.code: CodeType = caller.f_code
        self.line = caller.f_lineno
        super().__init__(f"the facts do not meet `{word}` in {self.code.co_name}, line {self.line}")


def require(condition: object) -> None:
    """In a rule: the rule applies only where the condition holds, and callers must satisfy it."""
    if not condition:
        raise UnmetPremiseError("require")


def assume(condition: object) -> None:
    """Directly in a claim, a start or a step: cases where this is false are left out."""
    if not condition:
        raise UnmetPremiseError("assume")
