from enum import Enum, auto
from typing import Annotated

from annotated_types import Interval

from aswritten import because, presume, rule


class Jump(Enum):
    ALLOWED = auto()
    TOO_FAR = auto()
    TOO_TIRED = auto()


@rule("pond:1.1", "pond:1.2", permits=[Jump.ALLOWED])
def may_jump(squares: Annotated[int, Interval(ge=0, le=12)], tired: bool) -> Jump:
    if tired:
        because("pond:1.2")
        if squares == 0:
            presume("pond:1.2/even-on-the-spot")
        return Jump.TOO_TIRED
    because("pond:1.1")
    if squares == 0:
        presume("pond:1.1/on-the-spot")
    return Jump.TOO_FAR if squares > 3 else Jump.ALLOWED
