"""Defensive fire. It is no `Action`, so it costs none and needs none to be left."""

from enum import Enum, auto

from aswritten import presume, rule

from .markers import Attack, counts_as_attacked


class Moment(Enum):
    BEFORE_THE_ATTACK = auto()
    RIGHT_AFTER = auto()
    LATER = auto()


class ReactionVerdict(Enum):
    ALLOWED = auto()
    NOT_DEFENDING = auto()
    NOT_CHARGED = auto()
    ONLY_PISTOLS = auto()
    ONLY_AT_THE_ATTACKER = auto()
    WRONG_MOMENT = auto()


@rule("activation:verteidigungsposition-einnehmen.2", permits=[ReactionVerdict.ALLOWED])
def may_react(
    defending: bool, attack: Attack, with_pistols: bool, at_the_attacker: bool, moment: Moment
) -> ReactionVerdict:
    """A defending unit may fire all its pistols once at its attacker, right after the charge move.

    That attack ends the defensive position, so the next attacker draws no fire.
    """
    if not defending:
        return ReactionVerdict.NOT_DEFENDING
    if not counts_as_attacked(attack):
        return ReactionVerdict.NOT_CHARGED
    if not with_pistols:
        return ReactionVerdict.ONLY_PISTOLS
    if not at_the_attacker:
        return ReactionVerdict.ONLY_AT_THE_ATTACKER
    if attack is not Attack.CHARGE:
        presume("activation:verteidigungsposition-einnehmen.2/right-after-any-attack")
    if moment is not Moment.RIGHT_AFTER:
        return ReactionVerdict.WRONG_MOMENT
    return ReactionVerdict.ALLOWED
