"""Which models take part in a fight, and whether a charge began it."""

from enum import Enum, auto

from aswritten import because, presume, question, reading, rule

from .profile import Inches

ENGAGEMENT_RANGE = 2


class Contact(Enum):
    """How a unit came to fight in this round."""

    OWN_CHARGE = auto()
    ENEMY_CHARGE = auto()
    PURSUIT = auto()
    CONSOLIDATION = auto()
    CONTINUED_FIGHT = auto()


@question(
    "assault:treffen.3",
    "assault:verluste-und-ruestungswuerfe.2",
    "assault:schiessen-in-und-aus-den-nahkampf.1",
    "assault:charaktermodelle-im-nahkampf.4",
)
class TwoInches(Enum):
    """From what are the 2" measured?"""

    FROM_ENEMY = auto()
    FROM_FRIEND_IN_CONTACT = auto()


@question("assault:treffen.3")
class EngagedWhen(Enum):
    """May a model still strike when casualties have left it out of range?"""

    AT_START = auto()
    WHEN_STRIKING = auto()


@rule("assault:treffen.3", "assault:verluste-und-ruestungswuerfe.2")
def is_engaged(distance_to_enemy: Inches, distance_to_friend_in_contact: Inches | None) -> bool:
    """Only a model in base contact or within 2" can be hit and wounded, or strike back."""
    because("assault:verluste-und-ruestungswuerfe.2")
    because("assault:treffen.3")
    if reading(TwoInches) is TwoInches.FROM_ENEMY:
        return distance_to_enemy <= ENGAGEMENT_RANGE
    return distance_to_enemy == 0 or (
        distance_to_friend_in_contact is not None and distance_to_friend_in_contact <= ENGAGEMENT_RANGE
    )


@rule("assault:treffen.3", permits=[True])
def may_strike_after_casualties(engaged_at_start: bool, engaged_now: bool) -> bool:
    """Only engaged models strike, which earlier casualties may or may not change."""
    if engaged_now and not engaged_at_start:
        presume("assault:treffen.3/no-latecomers")
    return engaged_at_start and (engaged_now or reading(EngagedWhen) is EngagedWhen.AT_START)


@rule(
    "assault:schiessen-in-und-aus-den-nahkampf.1",
    "assault:schiessen-in-und-aus-den-nahkampf.2",
    permits=[True],
)
def may_shoot_or_be_shot(distance_to_enemy: Inches, distance_to_friend_in_contact: Inches | None) -> bool:
    """In a fighting unit, only the models that are not engaged may shoot and be shot at."""
    if is_engaged(distance_to_enemy, distance_to_friend_in_contact):
        because("assault:schiessen-in-und-aus-den-nahkampf.1")
        return False
    because("assault:schiessen-in-und-aus-den-nahkampf.2")
    return True


@rule("assault:attacken.2", "assault:vorstuermen.1", "assault:neu-gruppieren.2")
def counts_as_charging(contact: Contact) -> bool:
    """Catching a fleeing unit is no charge, and neither is consolidating into an enemy."""
    if contact is Contact.PURSUIT:
        because("assault:vorstuermen.1")
    elif contact is Contact.CONSOLIDATION:
        because("assault:neu-gruppieren.2")
    else:
        because("assault:attacken.2")
    return contact is Contact.OWN_CHARGE


@rule("assault:deckung.1", "assault:vorstuermen.1", "assault:neu-gruppieren.2")
def counts_as_charged(contact: Contact) -> bool:
    """A unit counts as charged only in the phase of an enemy's real charge."""
    if contact is Contact.PURSUIT:
        because("assault:vorstuermen.1")
    elif contact is Contact.CONSOLIDATION:
        because("assault:neu-gruppieren.2")
    else:
        because("assault:deckung.1")
    return contact is Contact.ENEMY_CHARGE
