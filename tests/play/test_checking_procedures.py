"""What `check` and `prove` say of procedures and worked plays."""

import shlex

import pytest
from play.race import PLAYS, RULES, edit
from support import write_files

from aswritten.check.check_project import check_project, read_project


def told(race, *, running=True):
    report = check_project(race, hypothesis=False) if running else read_project(race)
    return [
        each.message
        for each in report.problems
        if "missing in" not in each.message and "accepted" not in each.message
    ]


def test_a_sound_procedure_is_proved_and_covers_its_paragraphs(race, command):
    report = command("check --json").json
    assert {(each["name"], each["kind"], each["status"], each["tested"]) for each in report["claims"]} == {
        ("pond.noise_of", "rule", "proved", "passed"),
        ("pond.race", "procedure", "proved", "passed"),
    }
    [book] = report["books"]
    assert report["ok"] and (book["uncovered"], book["procedures"], book["plays"]) == (0, 1, 1)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (PLAYS, "to_go = 2,", "to_go = 3,", "Step 1, jump(roll=6), gives to_go = 2, but the play expects 3."),
        (PLAYS, "available = false", "", "Step 2, jump(roll=1), is not available."),
        (PLAYS, "over = true", "over = false", "After the last step of the play, it is over."),
        (PLAYS, "length = 8 }\nstate = { to_go = 8", "length = 6 }\nstate = { to_go = 6", "Step 1,"),
        (
            PLAYS,
            '"hello.1"',
            '"jumps.1"',
            "Step 3, rest(), names pond:jumps.1, but is decided by pond:hello.1.",
        ),
        (PLAYS, "presumed = []", 'presumed = ["jumps.1/splash"]', "presumes nothing, but the play expects"),
        (RULES, "assume(not race.tired)", "pass", "is available, but the play expects that it is not"),
        (RULES, '    because("pond:hello.1")\n    return Race', "    return Race", "decides on_the_bank."),
    ],
)
def test_a_play_or_a_step_that_is_wrong(race, file, old, new, message):
    edit(race / file, old, new)
    [found] = told(race)
    assert message in found


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (PLAYS, '"race"', '"rase"', "There is no procedure 'rase'."),
        (PLAYS, 'step = "rest"', 'step = "nap"', "Step 3: pond.race has no step 'nap'."),
        (PLAYS, "roll = 6", "roll = 7", "Step 1: roll"),
        (PLAYS, "to_go = 2,", "togo = 2,", "Step 1: There is no field `state.togo`."),
        (
            PLAYS,
            "available = false",
            "available = false\nstate = {}",
            "Step 2 is not available, so it gives no",
        ),
        (PLAYS, '"hello.1"', '"hello.9"', "The play names pond:hello.9, and there is no such paragraph."),
        (RULES, '"pond:jumps.1", "pond:hello.1", start', '"pond:jumps.1", start', "pond.race does not cite"),
        (
            RULES,
            '"pond:hello.1", start',
            '"pond:hello.1", "pond:x.1", start',
            "pond.race cites pond:x.1, and",
        ),
    ],
)
def test_a_name_that_is_wrong(race, file, old, new, message):
    edit(race / file, old, new)
    found = told(race, running=False)
    assert found and all(message in each for each in found)


def test_a_complete_book_needs_a_play_and_labels(race):
    (race / PLAYS).unlink()
    edit(race / "specs/pond/book.toml", "format = 2", "format = 2\ncomplete = true")
    edit(race / "specs/pond/labels.toml", ', de = "Wettlauf"', "")
    messages = [each.message for each in read_project(race).problems]
    assert any("pond.race has no worked play" in each for each in messages)
    assert any("race is missing in de" in each for each in messages)


@pytest.mark.parametrize(
    ("body", "key"),
    [
        ("return race.to_go % 20 == 0", "race.to_go % 20 == 0"),
        ("left = race.to_go\n    return left == 0", "has_arrived(race)"),
    ],
)
def test_an_end_that_cannot_be_worded_needs_a_label(race, body, key):
    edit(race / RULES, "return race.to_go == 0", body)
    assert f"`{key}` is too intricate" in " ".join(told(race, running=False))
    edit(
        race / "specs/pond/labels.toml",
        "[facts]",
        f'[conditions]\n"{key}" = {{ en = "home", de = "am Ziel" }}\n[facts]',
    )
    assert told(race, running=False) == []


@pytest.mark.parametrize(
    ("condition", "is_stuck"),
    [("race.to_go != 3", True), ("race.noise != 0 or not race.tired", False), ("size == race.to_go", False)],
)
def test_a_dead_end_is_reported_only_if_a_play_gets_there(race, condition, is_stuck):
    (race / PLAYS).unlink()
    edit(
        race / RULES,
        "def rest(race: Race) -> Race:",
        f"def rest(race: Race, size: int) -> Race:\n    assume({condition})",
    )
    found = told(race)
    assert len(found) == is_stuck
    assert all(
        "can get stuck: after on_the_bank(" in each and "to_go=3, tired=True" in each for each in found
    )


CLAIMS = """
    from aswritten import always, invariant, machine
    from rules.pond.race import D6, Race, has_arrived, jump, on_the_bank, race, rest

    @always(race)
    def direct(now: Race) -> bool:
        return now.noise != 5 or now.tired

    def first() -> tuple[Race, int]:
        return on_the_bank(13), 0

    def leg(counted: tuple[Race, int], roll: D6) -> tuple[Race, int]:
        return jump(rest(counted[0]), roll), counted[1] + 1

    def done(counted: tuple[Race, int]) -> bool:
        return has_arrived(counted[0])

    @always(machine(start=first, steps=[leg], until=done))
    def wrapped(counted: tuple[Race, int]) -> bool:
        return counted[1] > 3 or not done(counted)

    @invariant
    def no_play(roll: D6) -> bool:
        on_the_bank(5)
        return jump(Race(9, False, 0), roll).to_go > 3
"""


def test_a_counterexample_prints_the_command_that_repeats_it(race, command):
    write_files(race, {"proofs/pond/race.py": CLAIMS.rstrip(" ")})
    reports = {each.split()[0]: each for each in command("prove").out.split("refuted  pond.")[1:]}
    assert "Play it" not in reports["no_play"]
    direct, wrapped = (
        command(
            "", *shlex.split(reports[name].partition("Play it: aswritten")[2].splitlines()[0]), "--json"
        ).json
        for name in ("direct", "wrapped")
    )
    assert (direct["state"]["noise"], direct["state"]["tired"]) == (5, False)
    assert wrapped["over"] and [each["step"] for each in wrapped["steps"]] == ["rest", "jump"] * 3


def test_a_step_that_can_fail_refutes_the_procedure(race, command):
    edit(race / RULES, "max(race.to_go - roll, 0)", "race.to_go - roll")
    done = command("prove")
    assert (
        done.code == 1
        and "refuted  pond.race" in done.out
        and "Play it: aswritten play pond.race" in done.out
    )
