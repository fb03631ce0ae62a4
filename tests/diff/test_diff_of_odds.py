import json

from small_project import commit, make_pond
from support import write_files

from aswritten.cli.main import main

RULES = """
from typing import Annotated
from annotated_types import Interval, Len, MaxLen
from aswritten import Dice, rule

@rule("pond:jumps.1")
def hits(roll: Annotated[int, Dice(1, 6)], cover: bool) -> bool:
    return roll >= (NEEDED if cover else 3)

@rule("pond:jumps.1")
def harm(rolls: Annotated[list[Annotated[int, Dice(1, SIDES)]], Len(10, 10)]) -> int:
    return sum(rolls)

@rule("pond:jumps.1")
def high(roll: Annotated[int, Dice(1, 6)]) -> bool:
    return HALF

Frogs = Annotated[int, Interval(ge=1, le=2)]
Pool = Annotated[list[Annotated[int, Dice(1, 2)]], MaxLen(20)]

@rule("pond:jumps.1")
def croaks(frogs: Frogs, rolls: Annotated[Pool, Dice.of(lambda frogs: SIDES + frogs - frogs)]) -> int:
    return rolls.count(1)

@rule("pond:jumps.1")
def hops(frogs: Frogs, rolls: Annotated[Pool, Dice.of(lambda frogs: min(frogs, SIDES))]) -> int:
    return rolls.count(1)
"""


def rules(needed, sides, half):
    text = RULES.replace("NEEDED", needed).replace("SIDES", sides).replace("HALF", half)
    return {"rules/pond/rolls.py": text}


def test_diff_says_how_the_odds_move(tmp_path, isolated, monkeypatch, capsys):
    commit(write_files(make_pond(tmp_path), rules("4", "6", "roll > 3")))
    monkeypatch.chdir(write_files(tmp_path, rules("6", "8", "roll < 4")))

    def printed(*words):
        assert main(["diff", "HEAD", *words]) == 0
        return capsys.readouterr().out

    found = {each["name"]: each for each in json.loads(printed("--json"))["rules"]}
    assert found["pond.hits"]["odds"]["outcomes"] == [
        {"value": True, "applies": True, "before": "1/2", "after": "1/6"},
        {"value": False, "applies": True, "before": "1/2", "after": "5/6"},
    ]
    harm = found["pond.harm"]
    assert (harm["change"], harm["odds"]["mean_before"], harm["odds"]["mean_after"]) == (
        "signature",
        "35",
        "45",
    )
    croaks = found["pond.croaks"]["odds"]
    assert (croaks["mean_before"], croaks["mean_after"]) == ("3", "4")
    assert found["pond.hops"]["change"] == "equivalent"
    assert found["pond.reach"]["odds"] is None
    text = " ".join(printed().split())
    assert "With roll still to roll, the odds move: True 50.0% -> 16.7%" in text
    assert "mean 35.00 -> 45.00" in text and "the odds stay." in text
    notes = printed("--format", "markdown", "--lang", "en")
    assert "- yes: 50.0% → 16.7%" in notes and "- Mean: 35.00 → 45.00" in notes


def test_diff_tells_the_rolls_that_are_cut_off(tmp_path, isolated, monkeypatch, capsys):
    def wild(explodes):
        head = RULES.partition("@rule")[0] + '@rule("pond:jumps.1")\n'
        roll = f"Annotated[int, Dice(1, 2, explodes={explodes})]"
        return {"rules/pond/rolls.py": f"{head}def wild(roll: {roll}) -> bool:\n    return roll % 3 > 0\n"}

    def printed(*words):
        assert main(["diff", "HEAD", *words]) == 0
        return " ".join(capsys.readouterr().out.split())

    commit(write_files(make_pond(tmp_path), wild(1)))
    monkeypatch.chdir(write_files(tmp_path, wild(2)))
    [odds] = (each["odds"] for each in json.loads(printed("--json"))["rules"] if each["name"] == "pond.wild")
    # Two highest faces in a row, and three.
    assert (odds["cut_off_before"], odds["cut_off_after"]) == ("1/4", "1/8")
    assert "explodes further 25.0% -> 12.5%" in printed()
    assert "than is followed: 25.0% → 12.5%" in printed("--format", "markdown", "--lang", "en")
