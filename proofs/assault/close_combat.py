"""What holds at each stage of a close combat."""

from aswritten import always
from rules.assault.allocation import each_save_once
from rules.assault.close_combat import close_combat
from rules.assault.combat_state import Combat, Stage, blows_of, dice_to_roll, other, unit_of
from rules.assault.pursuit import RoundEnd
from rules.assault.saving import save_dice

BEFORE_CONTACT = (Stage.TERRAIN_ROLL, Stage.LEADERSHIP_TEST, Stage.CHARGE_MOVE)


def stage_fits_the_rolls(combat: Combat) -> bool:
    stage, blows, volley = combat.stage, blows_of(combat), combat.volley
    if volley is not None:
        due = Stage.SAVES if save_dice(volley) > 0 else Stage.NO_SAVES
        fits = stage is due if volley.saves_are_due else stage is Stage.ALLOCATION and volley.waiting > 0
        return fits and dice_to_roll(combat) == 0 and each_save_once(volley.groups)
    if blows.attacks > 0:
        return stage is Stage.TO_HIT and blows.rerolls + blows.wounds == 0
    if blows.hits + blows.rerolls > 0:
        return stage is (Stage.TO_WOUND if blows.hits > 0 else Stage.REROLLS)
    return stage is (Stage.ALLOCATION if blows.rending_wounds + blows.wounds > 0 else Stage.ATTACKS)


@always(close_combat)
def no_stage_is_skipped(combat: Combat) -> bool:
    """A group rolls to hit, then to wound, and only then are its wounds allocated and saved."""
    stage, strikers, charger, defender = combat.stage, combat.strikers, combat.charger, combat.defender
    if stage in BEFORE_CONTACT:
        return combat.charge is not None and combat == Combat(stage, charge=combat.charge)
    if stage is Stage.OVER:
        return True
    if charger is None or defender is None or not (charger.groups and defender.groups):
        return False
    if stage in (Stage.MORALE, Stage.PURSUIT):
        return not (charger.wiped_out or defender.wiped_out) and charger.losses != defender.losses
    if stage is Stage.CONSOLIDATION:
        return combat.round_end in (RoundEnd.LOSER_WIPED_OUT, RoundEnd.LOSER_ESCAPES)
    if stage in (Stage.PILE_IN, Stage.RESULT):
        return True
    if strikers is None or strikers.group_number > len(unit_of(combat, strikers.side).groups):
        return False
    has_a_target = stage is not Stage.ATTACKS or unit_of(combat, other(strikers.side)).can_be_hit
    return has_a_target and stage_fits_the_rolls(combat)
