"""When rounds begin and end, who acts first, and what happens when a player is away."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge

from aswritten import JudgesCall, because, presume, rule

SHORTEST_WAIT_IN_DAYS = 1
LONGEST_WAIT_IN_DAYS = 2


class Event(Enum):
    ATTACK = auto()
    END_SYMBOL = auto()
    OTHER_POST = auto()


class RoundChange(Enum):
    NOTHING_CHANGES = auto()
    FIRST_ROUND_BEGINS = auto()
    NEXT_ROUND_BEGINS = auto()
    LAST_ROUND_ENDS = auto()


class AbsentCharacter(Enum):
    MOVES_TO_COVER = auto()
    COVERING_FIRE_AT_MOST = auto()
    STAYS_WITHOUT_COVER = auto()


@rule("combat:kampfrunden.1")
def acts_first(
    posted_first: bool,
    special_situation: Annotated[bool, JudgesCall],
    won_contest: bool,
    contest_tied: bool = False,
) -> bool:
    """The first to post rolls first. Only in a special situation, such as a duel, does a contest decide."""
    if special_situation and contest_tied:
        presume("combat:kampfrunden.1/tie")
        return posted_first
    return won_contest if special_situation else posted_first


@rule("combat:kampfrunden.2", "combat:kampfrunden.1")
def round_change(event: Event, round_running: bool, fight_decided: bool) -> RoundChange:
    """An attack opens a round. The game master's symbol ends it, and opens the next if the fight goes on."""
    because("combat:kampfrunden.2")
    if event is Event.ATTACK and not round_running:
        return RoundChange.FIRST_ROUND_BEGINS
    if event is Event.END_SYMBOL and round_running:
        return RoundChange.LAST_ROUND_ENDS if fight_decided else RoundChange.NEXT_ROUND_BEGINS
    return RoundChange.NOTHING_CHANGES


@rule("combat:aktionspunkte.5")
def absent_player_is_skipped(
    days_waited: Annotated[Fraction, Ge(0)], game_master_waits: Annotated[bool, JudgesCall]
) -> bool:
    """The game master normally waits 1 day for a missing player, and may stretch that to 2."""
    if days_waited < SHORTEST_WAIT_IN_DAYS:
        return False
    return days_waited >= LONGEST_WAIT_IN_DAYS or not game_master_waits


@rule("combat:aktionspunkte.5")
def absent_character_does(in_cover: bool, cover_reachable: bool) -> AbsentCharacter:
    """A skipped player's character is moved into cover if possible, and at most gives covering fire there."""
    if in_cover:
        return AbsentCharacter.COVERING_FIRE_AT_MOST
    if cover_reachable:
        return AbsentCharacter.MOVES_TO_COVER
    presume("combat:aktionspunkte.5/no-cover")
    return AbsentCharacter.STAYS_WITHOUT_COVER
