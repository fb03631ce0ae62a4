"""`aswritten play` and `Project.play`."""

import io
import shlex
import sys

import pytest
from play.race import RULES, edit
from support import write_files

import aswritten
from aswritten.problems import Refusal


def steps(*texts):
    return [word for text in texts for word in ("--step", text)]


def test_each_step_has_its_state_and_the_keys_of_an_answer(race, command):
    done = command("play race length=9 --json", *steps("jump roll=6", "rest", "jump roll=4"))
    play, asked = done.json, command("ask noise_of roll=2 --json").json
    assert (done.code, play["over"], play["status"], play["available"]) == (0, True, "settled", [])
    assert play["state"] == {"to_go": 0, "tired": False, "noise": 4}
    assert [
        (it["step"], it["choices"], it["state"]["to_go"], it["paragraphs"][0]) for it in play["steps"]
    ] == [
        ("jump", {"roll": 6}, 3, "pond:jumps.1"),
        ("rest", {}, 3, "pond:hello.1"),
        ("jump", {"roll": 4}, 0, "pond:jumps.1"),
    ]
    assert all(each.keys() == {"step", "choices", "state", *asked} for each in play["steps"])


@pytest.mark.parametrize(
    ("moves", "statuses"),
    [
        (["jump roll=5", "rest", "jump roll=2"], ["depends_on_reading", "settled", "settled"]),
        (["jump roll=1", "rest"], ["text_silent", "settled"]),
        (["jump", "rest"], ["needs_facts", "needs_facts"]),
    ],
)
def test_what_is_open_stays_open_for_as_long_as_it_matters(race, moves, statuses):
    assert [each.status for each in aswritten.load().play("race", length=20, steps=moves).steps] == statuses


def test_a_step_that_one_reading_forbids_is_never_settled_again(race):
    project, moves = aswritten.load(), ["jump roll=5", "jump roll=2", "rest"]
    refused = project.play("race", {"length": 20}, moves).stopped
    assert refused.step == "jump" and refused.answer.alternatives[1].applies
    play = project.play("race", {"length": 20}, moves, readings="Five.IS_FREE")
    assert (play.status, play.state.to_go) == ("depends_on_reading", 13)
    assert [each.applies for each in play.steps[-1].alternatives] == [False, True]


def test_a_fact_left_out_is_named_with_its_step_until_it_cannot_matter(race):
    project = aswritten.load()
    play = project.play("race", {"length": 7}, ["jump", "rest"])
    assert (play.state, play.steps[-1].missing) == ({"tired": False, "noise": 0}, ("step1.roll",))
    assert project.play("race", {"length": 7}, ["jump", "rest", ("jump", {"roll": 6})]).status == "settled"
    assert project.play("race", {"length": 6}, ["jump"]).over is None


def test_a_presumption_that_reached_a_condition_stays(race):
    edit(race / RULES, "assume(not race.tired)", "assume(race.noise < 4)")
    play = aswritten.load().play("race", {"length": 20}, ["jump roll=1", "jump roll=2", "rest"])
    assert (play.status, play.steps[-1].presumed) == ("text_silent", ("pond:jumps.1/splash",))


def test_the_text_shows_what_changed_and_what_can_follow(race, command):
    text = " ".join(command("play Wettlauf length=9", *steps("Ein Sprung Wurf=6")).out.split())
    assert "1. Jump Given: roll = 6 squares to go: 9 → 3 tired: no → yes" in text
    assert "Available • Rest --step 'rest' Not now • Jump Not met: “tired” is false. [jumps.1]" in text


@pytest.mark.parametrize(
    ("step", "code", "why"),
    [
        ("jump roll=1", 1, "“tired” is false"),
        ("jmup", 2, "Did you mean Jump?"),
        ("", 2, "There is no step"),
        ("rest roll=1", 2, "roll"),
        ("jump roll=7", 2, "7"),
    ],
)
def test_a_bad_step_is_named_and_the_earlier_ones_stand(race, command, step, code, why):
    words = steps("jump roll=6", step, "rest")
    done = command("play race length=9 --json", *words)
    assert (done.code, len(done.json["steps"]), done.json["state"]["to_go"]) == (code, 1, 3)
    assert done.json["stopped"]["number"] == 2 and why in done.json["stopped"]["why"]
    text = " ".join(command("play race length=9", *words).text.split())
    assert "1. Jump" in text and "Step 2" in text and why in text


def test_no_step_follows_the_end(race, command):
    done = command("play race length=2", *steps("jump roll=2", "rest"))
    assert done.code == 1 and "Step 2, “Rest”, is not available.\n  The play is over." in done.out


def test_other_bad_input(race, command):
    with pytest.raises(Refusal, match="10000 steps at most"):
        aswritten.load().play("race", {"length": 9}, iter(lambda: "rest", None))
    with pytest.raises(Refusal, match="Step 1: 3 is not a step"):
        aswritten.load().play("race", {"length": 9}, [3])
    assert command("play race length=9", *steps("rest") * 50_000).code == 2
    assert "expected one argument" in command("play race --step").err
    assert "pond.race" in command("play rase").err
    assert "`aswritten play pond.race`" in command("ask race").err
    assert "`aswritten ask pond.noise_of`" in command("play noise_of").err


def test_a_long_play_with_an_open_reading_stays_small(race):
    edit(race / RULES, "tired=False, noise=0", "noise=(race.noise * 3 + race.tired) % 7")
    play = aswritten.load().play("race", {"length": 20}, ["jump roll=5", *["rest"] * 40])
    noise = 5
    for _ in range(40):
        noise = (noise * 3 + 1) % 7
    assert (play.status, play.state.noise) == ("depends_on_reading", noise)


def test_an_event_replaces_a_rule_within_a_step(race, command):
    house_rule = """
        from aswritten import rule
        from rules.pond.race import D6, Squares, noise_of

        @rule("pond:jumps.1", replaces=noise_of)
        def muffled(roll: D6) -> Squares:
            return 0
    """
    files = {"specs/pond/events/winter.toml": 'title = "Winter"', "rules/pond/events/winter.py": house_rule}
    write_files(race, files)
    for event, noise in (("", 4), ("--event winter", 0), ("", 4)):
        play = command(f"play race length=4 --step 'jump roll=4' --json {event}").json
        assert play["state"]["noise"] == noise
    odds = command("odds race length=1 --of noise --json --event winter").json
    assert [(each["value"], each["most"]) for each in odds["outcomes"]] == [(0, "1")]


def test_cite_and_the_bare_command_find_a_procedure(race, command):
    assert command("cite Wettlauf --json").json["results"][0]["procedures"] == ["pond.race"]
    assert "aswritten play pond.race" in command("cite pond:jumps.1").out
    assert command("play --json").json == {"procedures": [{"name": "pond.race", "title": "Race"}]}


def test_on_a_terminal_it_asks_and_prints_the_command_that_repeats_the_play(race, command, monkeypatch):
    edit(race / RULES, "def rest(race: Race)", "def rest(race: Race, for_long: bool = False)")
    typed = io.StringIO("9\n1\n8\n6\n?\njump\n-\n1 roll=4\nRest\nfor long=maybe\nfor long=yes\n\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    text = command("play race").out
    assert "Step 2, “Jump”, is not available." in text and text.count("Not now") == 1
    repeat = shlex.split(text.partition("To repeat this play:")[2].replace("\\\n", ""))
    assert repeat == [
        "aswritten",
        "play",
        "pond.race",
        "length=9",
        "--step=jump roll=4",
        "--step=rest for_long=yes",
    ]


@pytest.mark.parametrize(
    ("old", "new", "second"),
    [
        ("max(race.to_go - roll, 0), tired, noise_of(roll)", "race.to_go, roll == 6, 0", "jump roll=2"),
        ("tired=False, noise=0", "to_go=5, tired=False, noise=0", "rest"),
    ],
)
def test_a_fact_left_out_that_could_forbid_a_later_step_is_a_proviso(race, command, old, new, second):
    edit(race / RULES, old, new)
    text = " ".join(command("play race length=3", *steps("jump", second)).out.split())
    assert "Provided that: each step is available with the facts left out (step1.roll)" in text


def test_an_amendment_that_only_the_end_reads_is_a_caution(race, command):
    amendment = (
        'id = "late.1"\nkind = "erratum"\ndate = 2026-01-01\nauthor = "The designer"\namends = "hello.1"'
    )
    write_files(
        race, {"specs/pond/amendments.toml": f'[[amendment]]\n{amendment}\ntext = "Go past the bank."'}
    )
    edit(race / RULES, '"pond:jumps.1", "pond:hello.1", start', '"pond:jumps.1", start')
    edit(race / RULES, '    because("pond:hello.1")\n', "")
    edit(race / RULES, "def has_arrived", '@rule("pond:hello.1")\ndef has_arrived')
    assert "late.1" in command("play race length=3").out


def test_a_text_in_the_state_is_carried_along(race):
    edit(race / RULES, "    noise: Squares\n", '    noise: Squares\n    mood: str = "eager"\n')
    edit(race / RULES, "noise=0", 'noise=0, mood="calm" if race.mood == "eager" else "bored"')
    play = aswritten.load().play("race", {"length": 9}, ["rest", "rest"])
    assert [each.state.mood for each in (play.start, *play.steps)] == ["eager", "calm", "bored"]
