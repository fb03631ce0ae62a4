"""What one action demands of the others in the same activation. `earlier` are those before it."""

from enum import Enum, auto

from aswritten import because, presume, question, reading, rule

from .actions import Action, Actions


@question("activation:rueckzug.1", "activation:schiessen-im-nahkampf.1")
class MeleeLock(Enum):
    """Retreat and pistol fire suggest that melee bars Move, Shoot and Charge, but no sentence says so."""

    BARS_MOVE_SHOOT_AND_CHARGE = auto()
    BARS_NOTHING = auto()


@question("activation:nachladen.1", "activation:schiessen.1")
class LoneReload(Enum):
    """May a unit Reload other than between two Shoot actions?"""

    ALLOWED = auto()
    FORBIDDEN = auto()


@question("activation:schiessen-im-nahkampf.1", "activation:nachladen.1")
class MeleeShot(Enum):
    """Does shooting in melee count as a Shoot action when it comes to reloading?"""

    SEPARATE_ACTION = auto()
    COUNTS_AS_SHOOTING = auto()


@question("activation:verstaerkungen.1")
class ReinforceFirst(Enum):
    """Must Reinforce be the unit's first action of the activation, or of the game?"""

    OF_THE_ACTIVATION = auto()
    OF_THE_GAME = auto()


@rule("activation:stationaer-bleiben.1", "activation:verstaerkungen.1", permits=[False])
def comes_too_late(action: Action, earlier: Actions, acted_in_earlier_phase: bool) -> bool:
    """Stay Stationary and Reinforce can only be the unit's first action."""
    if action is not Action.STAY_STATIONARY:
        because("activation:verstaerkungen.1")
    if action is not Action.REINFORCE:
        because("activation:stationaer-bleiben.1")
    if action is Action.REINFORCE and reading(ReinforceFirst) is ReinforceFirst.OF_THE_GAME:
        return len(earlier) > 0 or acted_in_earlier_phase
    return action in (Action.STAY_STATIONARY, Action.REINFORCE) and len(earlier) > 0


@rule("activation:angreifen.1", "activation:schiessen-im-nahkampf.1", "activation:rueckzug.1")
def is_engaged(earlier: Actions, starts_engaged: bool, pistols_end_melee: bool) -> bool:
    """A Charge engages a unit. It gets free by Retreat, or when its pistols leave no opponent."""
    for action in reversed(earlier):
        if action is Action.CHARGE:
            because("activation:angreifen.1")
            return True
        if action is Action.RETREAT:
            because("activation:rueckzug.1")
            return False
        if action is Action.SHOOT_IN_MELEE and pistols_end_melee:
            because("activation:schiessen-im-nahkampf.1")
            return False
    because("activation:schiessen-im-nahkampf.1" if starts_engaged else "activation:angreifen.1")
    return starts_engaged


@rule("activation:rueckzug.1", "activation:schiessen-im-nahkampf.1", permits=[False])
def is_barred_in_melee(action: Action) -> bool:
    """On one reading, an engaged unit cannot Move, Shoot or Charge."""
    if action in (Action.SHOOT, Action.SHOOT_IN_MELEE):
        because("activation:schiessen-im-nahkampf.1")
    else:
        because("activation:rueckzug.1")
    if action in (Action.SHOOT_IN_MELEE, Action.RETREAT) or reading(MeleeLock) is MeleeLock.BARS_NOTHING:
        return False
    if action in (Action.MOVE, Action.SHOOT, Action.CHARGE):
        return True
    presume("activation:rueckzug.1/other-actions-in-melee")
    return False


@rule("activation:nachladen.1", "activation:schiessen-im-nahkampf.1")
def needs_loaded_weapons(action: Action) -> bool:
    """Shoot needs loaded weapons and empties them; on one reading, so does shooting in melee."""
    because("activation:nachladen.1")
    if action is Action.SHOOT_IN_MELEE:
        because("activation:schiessen-im-nahkampf.1")
        return reading(MeleeShot) is MeleeShot.COUNTS_AS_SHOOTING
    return action is Action.SHOOT


@rule("activation:nachladen.1", "activation:schiessen.1")
def must_reload(earlier: Actions) -> bool:
    """A unit that has shot in this activation must Reload before it shoots again."""
    empty = False
    for action in earlier:
        if action is Action.RELOAD:
            empty = False
        elif needs_loaded_weapons(action):
            empty = True
    because("activation:nachladen.1")
    return empty


@rule("activation:nachladen.1", "activation:schiessen.1", permits=[False])
def is_stray_reload(action: Action | None, earlier: Actions) -> bool:
    """On one reading, Reload stands only between two shots. No action means that the activation ends."""
    if action is Action.RELOAD:
        # The second shot needs an action of its own.
        stray = not (len(earlier) == 1 and must_reload(earlier))
    elif len(earlier) > 0 and earlier[-1] is Action.RELOAD:
        stray = action is None or not needs_loaded_weapons(action)
    else:
        stray = False
    because("activation:nachladen.1")
    return stray and reading(LoneReload) is LoneReload.FORBIDDEN
