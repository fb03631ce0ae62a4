"""The moves after a round: piling in where the fight goes on, consolidating where it is over."""

from enum import Enum, auto
from fractions import Fraction

from aswritten import because, rule

from .profile import Inches
from .pursuit import RoundEnd


class FirstToPileIn(Enum):
    ACTIVE_PLAYER = auto()
    OTHER_PLAYER = auto()
    NOBODY = auto()


class Transport(Enum):
    NO_TRANSPORT = auto()
    OPEN_TOPPED = auto()
    CLOSED = auto()


class Consolidation(Enum):
    ALLOWED = auto()
    NOT_FREE_TO_MOVE = auto()
    TOO_FAR = auto()
    CLOSED_TRANSPORT = auto()


@rule(
    "assault:nahkampfergebnis.1",
    "assault:nahkampfergebnis.2",
    "assault:vorstuermen.1",
    "assault:vorstuermen.2",
)
def fight_goes_on(round_end: RoundEnd) -> bool:
    """The fight goes on after a draw, or when the loser holds or is caught."""
    if round_end in (RoundEnd.DRAW, RoundEnd.LOSER_HOLDS):
        because("assault:nahkampfergebnis.1")
        return True
    if round_end is RoundEnd.LOSER_CAUGHT:
        because("assault:vorstuermen.1")
        return True
    because("assault:vorstuermen.2" if round_end is RoundEnd.LOSER_ESCAPES else "assault:nahkampfergebnis.2")
    return False


@rule("assault:nahkampfergebnis.3", "assault:vorstuermen.1")
def pile_in_move(round_end: RoundEnd, distance_to_enemy: Inches) -> Inches:
    """Where the fight goes on, each model must move up to 6" towards contact, whatever the terrain."""
    because("assault:nahkampfergebnis.3")
    return min(distance_to_enemy, Fraction(6)) if fight_goes_on(round_end) else Fraction(0)


@rule("assault:nahkampfergebnis.3")
def who_piles_in_first(active_player_must_move: bool, other_player_must_move: bool) -> FirstToPileIn:
    """If both sides have models out of base contact, the player whose turn it is moves first."""
    if active_player_must_move:
        return FirstToPileIn.ACTIVE_PLAYER
    return FirstToPileIn.OTHER_PLAYER if other_player_must_move else FirstToPileIn.NOBODY


@rule(
    "assault:neu-gruppieren.1",
    "assault:neu-gruppieren.3",
    "assault:nahkampfergebnis.2",
    "assault:vorstuermen.2",
    permits=[Consolidation.ALLOWED],
)
def may_consolidate(round_end: RoundEnd, distance: Inches, transport: Transport) -> Consolidation:
    """A winner rid of its enemy may move up to 3" over any terrain, but board only an open vehicle."""
    if transport is not Transport.NO_TRANSPORT:
        because("assault:neu-gruppieren.3")
    if round_end not in (RoundEnd.LOSER_ESCAPES, RoundEnd.LOSER_WIPED_OUT):
        because("assault:neu-gruppieren.1")
        return Consolidation.NOT_FREE_TO_MOVE
    if distance > 3:
        because("assault:neu-gruppieren.1")
        return Consolidation.TOO_FAR
    if transport is not Transport.NO_TRANSPORT:
        because("assault:neu-gruppieren.3")
        return Consolidation.CLOSED_TRANSPORT if transport is Transport.CLOSED else Consolidation.ALLOWED
    because("assault:vorstuermen.2" if round_end is RoundEnd.LOSER_ESCAPES else "assault:nahkampfergebnis.2")
    because("assault:neu-gruppieren.1")
    return Consolidation.ALLOWED


@rule("assault:neu-gruppieren.1", "assault:neu-gruppieren.2", permits=[Consolidation.ALLOWED])
def may_consolidate_into_enemy(round_end: RoundEnd, distance_to_enemy: Inches) -> Consolidation:
    """A consolidation may end in base contact with another unit. That is no charge."""
    verdict = may_consolidate(round_end, distance_to_enemy, Transport.NO_TRANSPORT)
    if verdict is Consolidation.ALLOWED:
        because("assault:neu-gruppieren.2")
    return verdict
