"""Whether an action, or a whole activation, is legal; and if not, why."""

from aswritten import because, rule

from .actions import (
    MAX_ACTIONS,
    Action,
    Actions,
    Plan,
    Verdict,
    actions_left,
    because_of_its_entry,
    limit_per_activation,
)
from .phase import Count
from .restrictions import (
    comes_too_late,
    is_barred_in_melee,
    is_engaged,
    is_stray_reload,
    must_reload,
    needs_loaded_weapons,
)


@rule(
    "activation:aktionsphase.2",
    "activation:bewegen.1",
    "activation:stationaer-bleiben.1",
    "activation:schiessen.1",
    "activation:schiessen-im-nahkampf.1",
    "activation:eine-psikraft-wirken.1",
    "activation:nachladen.1",
    "activation:deckung-suchen.1",
    "activation:angreifen.1",
    "activation:verteidigungsposition-einnehmen.1",
    "activation:rueckzug.1",
    "activation:spezial-faehigkeiten.1",
    "activation:verstaerkungen.1",
    permits=[Verdict.ALLOWED],
)
def may_take_action(
    action: Action,
    earlier: Actions,
    starts_engaged: bool,
    pistols_end_melee: bool,
    psychic_powers: Count,
    ability_uses: Count,
    acted_in_earlier_phase: bool,
) -> Verdict:
    """Whether a unit may take this action after the earlier ones of its activation, or why not.

    What an action needs on the table, such as cover to touch or an enemy in reach, has rules of its own.
    """
    if actions_left(earlier) == 0:
        because("activation:aktionsphase.2")
        return Verdict.NO_ACTIONS_LEFT
    if earlier.count(action) >= limit_per_activation(action, psychic_powers, ability_uses):
        because_of_its_entry(action)
        return Verdict.NO_USES_LEFT
    if Action.RETREAT in earlier or (action is Action.RETREAT and len(earlier) > 0):
        because("activation:rueckzug.1")
        return Verdict.RETREAT_STANDS_ALONE
    if comes_too_late(action, earlier, acted_in_earlier_phase):
        because_of_its_entry(action)
        return Verdict.MUST_COME_FIRST
    if action in (Action.MOVE, Action.CHARGE) and Action.STAY_STATIONARY in earlier:
        because("activation:stationaer-bleiben.1")
        return Verdict.STATIONARY
    if action in (Action.SHOOT_IN_MELEE, Action.RETREAT) and not starts_engaged:
        because_of_its_entry(action)
        return Verdict.NOT_ENGAGED_AT_THE_START
    if is_engaged(earlier, starts_engaged, pistols_end_melee) and is_barred_in_melee(action):
        because("activation:schiessen-im-nahkampf.1" if action is Action.SHOOT else "activation:rueckzug.1")
        return Verdict.ENGAGED
    if needs_loaded_weapons(action) and must_reload(earlier):
        because("activation:nachladen.1")
        return Verdict.MUST_RELOAD
    if is_stray_reload(action, earlier):
        because("activation:nachladen.1")
        return Verdict.RELOAD_ONLY_BETWEEN_SHOTS
    because_of_its_entry(action)
    if action is Action.SHOOT and Action.SHOOT in earlier:
        because("activation:nachladen.1")
    return Verdict.ALLOWED


@rule(
    "activation:aktionsphase.2",
    "activation:bewegen.1",
    "activation:stationaer-bleiben.1",
    "activation:schiessen.1",
    "activation:schiessen-im-nahkampf.1",
    "activation:eine-psikraft-wirken.1",
    "activation:nachladen.1",
    "activation:deckung-suchen.1",
    "activation:angreifen.1",
    "activation:verteidigungsposition-einnehmen.1",
    "activation:rueckzug.1",
    "activation:spezial-faehigkeiten.1",
    "activation:verstaerkungen.1",
    permits=[Verdict.ALLOWED],
)
def may_take_actions(
    actions: Plan,
    starts_engaged: bool,
    pistols_end_melee: bool,
    psychic_powers: Count,
    ability_uses: Count,
    acted_in_earlier_phase: bool,
) -> Verdict:
    """Whether these actions, in this order, make a legal activation; if not, the first thing wrong."""
    # The first action too many is refused, so none after it is looked at.
    for position, action in enumerate(actions[: MAX_ACTIONS + 1]):
        verdict = may_take_action(
            action,
            actions[:position],
            starts_engaged,
            pistols_end_melee,
            psychic_powers,
            ability_uses,
            acted_in_earlier_phase,
        )
        if verdict is not Verdict.ALLOWED:
            return verdict
    if is_stray_reload(None, actions):
        because("activation:nachladen.1")
        return Verdict.RELOAD_ONLY_BETWEEN_SHOTS
    because("activation:aktionsphase.2")
    for action in actions:
        because_of_its_entry(action)
    return Verdict.ALLOWED
