"""What a unit that is falling back may do, and what destroys it."""

from enum import Enum, auto

from aswritten import because, question, reading, rule

from .engagement import Contact, counts_as_charged


class Shot(Enum):
    HEAVY_WEAPON = auto()
    FULL_RAPID_FIRE = auto()
    TWO_PISTOL_SHOTS = auto()
    OTHER = auto()


class Obstacle(Enum):
    NOTHING = auto()
    ENEMY_MODELS = auto()
    LAST_OPPONENT = auto()
    IMPASSABLE_TERRAIN = auto()
    FRIENDLY_MODELS = auto()


class Retreat(Enum):
    FALLS_BACK = auto()
    HALTS = auto()
    DESTROYED = auto()


class LastStand(Enum):
    FIGHTS_AND_RALLIES = auto()
    FIGHTS_BUT_STILL_FLEES = auto()
    DESTROYED = auto()


@question("assault:schiessen-beim-rueckzug.1")
class PistolsFallingBack(Enum):
    """May a model that is falling back fire a pistol twice?"""

    UNRESTRICTED = auto()
    LIKE_RAPID_FIRE = auto()


@question("assault:schiessen-beim-rueckzug.2")
class PassedTest(Enum):
    """Does a fleeing unit that is charged, and passes its test, stop falling back for good?"""

    RALLIES = auto()
    ONLY_FIGHTS = auto()


@question("assault:schiessen-beim-rueckzug.3", "assault:rueckzug.1", "assault:rueckzug.3")
class Detours(Enum):
    """May a unit that is falling back go round an obstacle inside its corridor?"""

    WITHIN_CORRIDOR = auto()
    STRAIGHT_LINE_ONLY = auto()


@question("assault:schiessen-beim-rueckzug.3")
class FriendsInTheWay(Enum):
    """What happens when friendly models block a unit that is falling back?"""

    PASSES_THROUGH = auto()
    HALTS_UNHARMED = auto()


@rule("assault:schiessen-beim-rueckzug.1", permits=[True])
def may_fire_falling_back(shot: Shot) -> bool:
    """A unit that is falling back may shoot, but not with heavy weapons or full rapid fire."""
    if shot is Shot.TWO_PISTOL_SHOTS:
        return reading(PistolsFallingBack) is PistolsFallingBack.UNRESTRICTED
    return shot is Shot.OTHER


@rule("assault:schiessen-beim-rueckzug.2", "assault:neu-gruppieren.2")
def must_test_leadership(falling_back: bool, contact: Contact) -> bool:
    """A fleeing unit that is charged tests its unmodified Leadership at once, even below half strength."""
    must_test = falling_back and counts_as_charged(contact)
    because("assault:schiessen-beim-rueckzug.2")
    if falling_back and contact is Contact.CONSOLIDATION:
        because("assault:neu-gruppieren.2")
    return must_test


@rule("assault:schiessen-beim-rueckzug.2")
def charged_while_falling_back(leadership_test_passed: bool) -> LastStand:
    """A fleeing unit that fails its test when charged is destroyed. Otherwise it fights as usual."""
    if not leadership_test_passed:
        return LastStand.DESTROYED
    if reading(PassedTest) is PassedTest.RALLIES:
        return LastStand.FIGHTS_AND_RALLIES
    return LastStand.FIGHTS_BUT_STILL_FLEES


@rule("assault:schiessen-beim-rueckzug.3")
def blocked_retreat(obstacle: Obstacle, way_round_in_corridor: bool) -> Retreat:
    """Impassable terrain, or any enemy but its last opponent, destroys a unit whose retreat it cuts short."""
    if obstacle in (Obstacle.NOTHING, Obstacle.LAST_OPPONENT):
        return Retreat.FALLS_BACK
    if way_round_in_corridor and reading(Detours) is Detours.WITHIN_CORRIDOR:
        return Retreat.FALLS_BACK
    if obstacle is not Obstacle.FRIENDLY_MODELS:
        return Retreat.DESTROYED
    return Retreat.FALLS_BACK if reading(FriendsInTheWay) is FriendsInTheWay.PASSES_THROUGH else Retreat.HALTS
