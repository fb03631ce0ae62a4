"""`odds` of a procedure."""

from fractions import Fraction
from pathlib import Path

import pytest
from play.race import RULES, edit
from support import write_files

import aswritten
from aswritten.problems import Refusal

MORE = """
    from dataclasses import dataclass, replace
    from typing import Annotated

    from annotated_types import Interval, MaxLen

    from aswritten import Dice, assume, procedure

    D6 = Annotated[int, Dice(1, 6)]
    Coin = Annotated[int, Dice(1, 2)]
    Coins = Annotated[int, Interval(ge=0, le=8)]

    @dataclass(frozen=True)
    class Purse:
        coins: Coins
        bets: int = 0

    def purse(coins: Coins) -> Purse:
        return Purse(coins)

    def bet(now: Purse, stake: int, roll: D6) -> Purse:
        assume(1 <= stake <= min(now.coins, 4 - now.coins))
        return Purse(now.coins + (stake if roll >= 5 else -stake), now.bets + 1)

    def wait(now: Purse, hours: int) -> Purse:
        assume(hours > 3)
        return now

    Tosses = Annotated[tuple[Coin, ...], MaxLen(8), Dice.of(lambda now: now.coins)]

    def toss_all(now: Purse, tosses: Tosses) -> Purse:
        assume(len(tosses) == now.coins)
        return replace(now, coins=sum(1 for each in tosses if each == 2))

    def toss_up_to(now: Purse, tosses: Tosses, most: int) -> Purse:
        assume(len(tosses) <= most)
        return Purse(0)

    def luck(now: Purse, roll: D6) -> Purse:
        assume(roll > 1)
        return Purse(0)

    def tip(now: Purse, amount: int) -> Purse:
        return Purse(now.coins * amount % 5)

    def square(now: Purse, roll: D6) -> Purse:
        return Purse(now.coins if roll > 1 else 0, now.bets * now.bets + 2)

    def spree(now: Purse, roll: Annotated[int, Dice(1, 2, explodes=1)]) -> Purse:
        return Purse(now.coins + 1 if roll > 1 else 0)

    def is_decided(now: Purse) -> bool:
        return now.coins in (0, 4)

    gamble = procedure("pond:jumps.1", start=purse, steps=[bet], until=is_decided)
    dawdle = procedure("pond:jumps.1", start=purse, steps=[bet, wait], until=is_decided)
    thinning = procedure("pond:jumps.1", start=purse, steps=[toss_all], until=is_decided)
    capped = procedure("pond:jumps.1", start=purse, steps=[toss_up_to], until=is_decided)
    lucky = procedure("pond:jumps.1", start=purse, steps=[luck], until=is_decided)
    tipping = procedure("pond:jumps.1", start=purse, steps=[tip], until=is_decided)
    squaring = procedure("pond:jumps.1", start=purse, steps=[square], until=is_decided)
    spending = procedure("pond:jumps.1", start=purse, steps=[spree], until=is_decided)
    dithering = procedure("pond:jumps.1", start=purse, steps=[spree, wait], until=is_decided)
    endless = procedure("pond:jumps.1", start=purse, steps=[wait])
"""


@pytest.fixture
def project(race):
    known = Path(__file__).with_name("known_odds.py").read_text()
    return aswritten.load(write_files(race, {"rules/pond/known.py": known, "rules/pond/more.py": MORE}))


def ranges(odds):
    return {each.value: (each.least, each.most) for each in odds.outcomes}


@pytest.mark.parametrize(
    ("name", "won", "steps"), [("dying", "4761/8000", "1451/400"), ("pass_line", "244/495", "557/165")]
)
def test_a_game_without_choices_has_exact_odds(project, command, name, won, steps):
    odds = command(f"odds {name} --of fate --json").json
    outcomes = [(each["value"], each["probability"]) for each in odds["outcomes"]]
    assert outcomes == [("WON", won), ("LOST", str(1 - Fraction(won)))]
    assert (odds["mean_steps"], Fraction(odds["unending"]), odds["status"]) == (steps, 0, "settled")


def test_choices_give_a_least_and_a_most(project, command):
    odds = command("odds dash length=12 --of fate --json").json
    assert [(it["value"], it["probability"], it["least"], it["most"]) for it in odds["outcomes"]] == [
        ("WON", None, "129/512", "1555/2048"),
        ("LOST", None, "493/2048", "383/512"),
    ]
    assert "won: 129/512 (25.2%) to 1555/2048 (75.9%)" in command("odds dash length=12 --of fate").out


def test_a_bold_gambler_does_best_and_a_timid_one_is_ruined_as_in_the_textbook(project):
    timid = Fraction(1 - 2**2, 1 - 2**4)
    assert ranges(project.odds("gamble", coins=2, of="coins"))[4] == (timid, Fraction(1, 3))
    fixed = project.odds("gamble", {"coins": 2, "bet.stake": 1}, of="coins")
    assert (fixed.outcomes[1].probability, fixed.mean_steps, fixed.dice) == (
        timid,
        Fraction(18, 5),
        ("bet.roll",),
    )


def test_a_play_may_never_end(project):
    odds = project.odds("dawdle", coins=2, of="coins")
    assert ranges(odds)[4] == (0, Fraction(1, 3))
    assert (odds.unending, odds.least_unending, odds.most_unending, odds.mean_steps) == (None, 0, 1, None)
    stuck = project.odds("gamble", {"coins": 1, "bet.stake": 2}, of="coins")
    assert (stuck.outcomes, stuck.unending) == ((), 1)


def test_the_state_can_decide_how_many_dice_are_rolled(project):
    # The later of two coins to show tails: 2 + 2 - 4/3 tosses.
    assert project.odds("thinning", coins=2).mean_steps == Fraction(8, 3)


def test_a_play_in_which_a_die_explodes_too_often_is_cut_off(project, command):
    # Each roll is 1 with chance 1/2, 3 with chance 1/4, and else cut off.
    odds = project.odds("spending", coins=2, of="coins")
    assert [each.probability for each in odds.outcomes] == [Fraction(5, 8), Fraction(1, 16)]
    assert (odds.cut_off, odds.unending, odds.mean_steps, odds.mean) == (Fraction(5, 16), 0, None, None)
    assert "Not in the chart: 5/16" in command("odds spending coins=2").out
    assert "Not in the chart: at most 5/16" in command("odds dithering coins=2").out


@pytest.mark.parametrize("mark", ["NotInText", "JudgesCall"])
@pytest.mark.parametrize(
    ("body", "open_status"),
    [
        ("return Purse(4 * (roll > 3 + cover))", "text_silent"),
        ("assume(not cover); return Purse(4 * (roll > 3))", "text_silent"),
        ("return Purse(4 * (roll > 3 + (cover and now.coins > 2)))", "settled"),
    ],
)
def test_a_fact_that_is_no_players_choice_leaves_the_odds_unsettled(race, command, mark, body, open_status):
    more = f"""
    from aswritten import {mark}
    def raid(now: Purse, roll: D6, cover: Annotated[bool, {mark}]) -> Purse:
        {body}
    raiding = procedure("pond:jumps.1", start=purse, steps=[raid], until=is_decided)
    """
    project = aswritten.load(write_files(race, {"rules/pond/more.py": MORE + more}))
    assert project.odds("raiding", coins=2).status == open_status
    assert ("text omits" in command("odds raiding coins=2").out) == (open_status == "text_silent")
    fixed = project.odds("raiding", {"coins": 2, "raid.cover": False})
    assert (fixed.status, fixed.outcomes[0].probability) == ("settled", Fraction(1, 2))


def test_readings_and_presumptions_show(race):
    edit(
        race / RULES,
        "    return replace(race, tired",
        "    assume(race.tired)\n    return replace(race, tired",
    )
    project = aswritten.load()
    odds = project.odds("race", length=1, of="tired")
    assert [each.outcomes[0].probability for each in odds.alternatives] == [Fraction(1, 3), Fraction(1, 6)]
    assert (odds.status, odds.presumed) == ("text_silent", ("pond:jumps.1/splash",))


@pytest.mark.parametrize(
    ("name", "facts", "why"),
    [
        ("gamble", {}, "coins: 0 to 8"),
        ("squaring", {"coins": 1}, "too much work"),
        ("endless", {"coins": 1}, "has no end"),
        ("lucky", {"coins": 1}, "turns on its dice"),
        ("capped", {"coins": 2}, "toss_up_to.most=…"),
        ("tipping", {"coins": 1}, "tip.amount=…"),
        ("gamble", {"coins": 2, "of": "bets"}, r"most values: bets \("),
    ],
)
def test_what_has_no_odds_is_refused_with_the_cause(project, monkeypatch, name, facts, why):
    monkeypatch.setattr("aswritten.ask.evaluate.procedure_odds.MOST_STATES", 200)
    with pytest.raises(Refusal, match=why):
        project.odds(name, **facts)
