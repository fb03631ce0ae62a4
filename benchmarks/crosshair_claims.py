"""The six claims as CrossHair contracts. It ignores `Annotated`, so the bounds stand as preconditions."""

from prover.claims import speed
from prover.claims.speed import Act, Model

Ten = tuple[int, int, int, int, int, int, int, int, int, int]
Twelve = tuple[bool, bool, bool, bool, bool, bool, bool, bool, bool, bool, bool, bool]


def capped_doubling(strength: int, doubled: bool) -> bool:
    """
    pre: 1 <= strength <= 10
    post: _
    """
    return speed.capped_doubling(strength, doubled)


def twelve_events(harm: int, health: int, hits: Twelve) -> bool:
    """
    pre: 0 <= harm <= 3 and 0 <= health <= 5
    post: _
    """
    return speed.twelve_events(Model(harm, health), hits)


def two_shots_need_a_reload(plan: tuple[Act, Act, Act]) -> bool:
    """
    post: _
    """
    return speed.two_shots_need_a_reload(plan)


def ten_models_take_wounds(unit: Ten, hits: int) -> bool:
    """
    pre: all(0 <= wounds <= 3 for wounds in unit) and 0 <= hits <= 40
    post: _
    """
    return speed.ten_models_take_wounds(unit, hits)


def majority_of_ten(skills: Ten) -> bool:
    """
    pre: all(1 <= skill <= 10 for skill in skills)
    post: _
    """
    return speed.majority_of_ten(skills)


def one_failure_in_a_million(a: int, b: int, c: int) -> bool:
    """
    pre: 0 <= a <= 100 and 0 <= b <= 100 and 0 <= c <= 100
    post: _
    """
    return speed.one_failure_in_a_million(a, b, c)
