"""One attempt to bring a tunnel down, from the weapons to the models that it buries."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import assume, because, procedure

from .collapse import (
    Collapse,
    Coverage,
    Weapons,
    collapse_modifier,
    destroyed_by_collapse,
    may_attempt_collapse,
    tunnel_collapses,
    tunnel_save,
)
from .firing import SaveModifier
from .regions import Region
from .ricochet import TwoD6

Models = Annotated[int, Ge(0)]


class Stage(Enum):
    SAVE = auto()
    TEMPLATE = auto()
    OVER = auto()


@dataclass(frozen=True)
class Attempt:
    stage: Stage
    outcome: Collapse | None
    total_modifier: SaveModifier
    save_needed: int | None
    models_destroyed: Models = 0


def aim_at_a_tunnel(weapons: Weapons, region: Region = Region.SMALL_TUNNEL) -> Attempt:
    because("tunnels:regles-d-environnement.3")
    if not may_attempt_collapse(region):
        return Attempt(Stage.OVER, Collapse.NOT_A_SMALL_TUNNEL, 0, None)
    total = collapse_modifier(weapons)
    return Attempt(Stage.SAVE, None, total, tunnel_save(total))


def roll_the_save(attempt: Attempt, save_roll: TwoD6) -> Attempt:
    because("tunnels:regles-d-environnement.3")
    assume(attempt.stage is Stage.SAVE)
    if tunnel_collapses(attempt.total_modifier, save_roll):
        return replace(attempt, stage=Stage.TEMPLATE, outcome=Collapse.COLLAPSES, save_needed=None)
    return replace(attempt, stage=Stage.OVER, outcome=Collapse.HOLDS, save_needed=None)


def place_the_template(attempt: Attempt, wholly_under: Models = 0, partly_under: Models = 0) -> Attempt:
    because("tunnels:regles-d-environnement.4")
    assume(attempt.stage is Stage.TEMPLATE)
    under = ((wholly_under, Coverage.WHOLLY_UNDER), (partly_under, Coverage.PARTLY_UNDER))
    destroyed = sum(models for models, coverage in under if models > 0 and destroyed_by_collapse(coverage))
    return replace(attempt, stage=Stage.OVER, models_destroyed=destroyed)


def is_over(attempt: Attempt) -> bool:
    return attempt.stage is Stage.OVER


collapse = procedure(
    "tunnels:regles-d-environnement.3",
    "tunnels:regles-d-environnement.4",
    start=aim_at_a_tunnel,
    steps=[roll_the_save, place_the_template],
    until=is_over,
)
