"""Claims about range."""

from aswritten import assume, invariant
from rules.combat.attacks import Metres, Range, RangeResult, attack_at_range, range_modifier

BEST_TO_WORST = (RangeResult.IN_RANGE, RangeResult.PENALISED, RangeResult.FAILS, RangeResult.IMPOSSIBLE)


@invariant
def moving_closer_never_hurts(
    nearer: Metres,
    farther: Metres,
    weapon_range: Range,
    aiming_aid: bool,
    game_master_allows: bool,
    aimed_throw: bool,
) -> bool:
    """Moving closer never makes the range worse for an attack, if the game master rules the same way."""
    assume(nearer <= farther)
    near = attack_at_range(nearer, weapon_range, aiming_aid, game_master_allows, aimed_throw)
    far = attack_at_range(farther, weapon_range, aiming_aid, game_master_allows, aimed_throw)
    return BEST_TO_WORST.index(near) <= BEST_TO_WORST.index(far)


@invariant
def no_clean_unaided_shot_past_100_metres(
    distance: Metres, weapon_range: Range, game_master_allows: bool
) -> bool:
    """Without an aiming aid, a shot past 100 metres is at -2 if it is rolled at all."""
    assume(distance > 100)
    result = attack_at_range(distance, weapon_range, aiming_aid=False, game_master_allows=game_master_allows)
    return result in (RangeResult.FAILS, RangeResult.IMPOSSIBLE) or range_modifier(result) == -2
