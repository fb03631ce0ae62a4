import os
import random
import signal
import sys
import tomllib
from fractions import Fraction
from functools import cache
from itertools import combinations as combinations_of
from itertools import product

import pytest
from ask.pond import ERRATUM, RULING, TEXT
from support import PATIENCE, edit, environment, process_state, read_terminal, running, wait_for, write_files

import aswritten
from aswritten import under
from aswritten.problems import Refusal
from aswritten.solver.query import SolverAnswer


def flowed(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("line", "status", "value", "missing"),
    [
        ("punch force=6", "settled", 10, []),
        ("lead heron=4 frog=4 stride=0", "not_applicable", None, []),
        ("lead heron=6", "not_applicable", None, []),
        ("lead heron=4 stride=0", "needs_facts", None, ["frog"]),
        ("lead heron=5 stride=0", "settled", 1, []),
        ("lead heron=5", "needs_facts", None, ["stride"]),
        ("may_jump ground=swamp", "settled", False, []),
        ("may_jump distance=19 ground=grass", "settled", True, []),
        ("may_jump distance=31", "settled", False, []),
        ("may_jump distance=25 ground=grass", "needs_facts", None, ["frog.tired"]),
        ("may_jump distance=19", "needs_facts", None, ["ground"]),
        ("may_jump distance=20 tired=yes ground=grass", "depends_on_reading", True, []),
        ("may_jump distance=20 ground=grass", "depends_on_reading", True, []),
        ("hidden seen=no", "needs_facts", None, ["ground", "depth"]),
        ("hidden ground=swamp", "text_silent", None, ["seen", "depth"]),
        ("hidden ground=reeds", "judge_decides", None, ["seen"]),
        ("hidden ground=grass", "settled", False, []),
        ("weight frogs.2.size=2 frogs.1.size=1", "settled", 3, []),
        ("weight frogs.1.size=? rider.size=2", "needs_facts", None, ["frogs.1.size", "rider.tired"]),
        ("weight frogs= rider=?", "needs_facts", None, ["rider"]),
        ("flies_caught rolls=1,6", "settled", 1, []),
        ("flies_caught needed=3", "needs_facts", None, ["rolls"]),
        ("halvings size=8 spare=no", "settled", 3, []),
    ],
)
def test_each_status(pond, command, line, status, value, missing):
    result = command(f"ask {line} --json")
    assert (result.json["status"], result.json["value"], result.json["missing"]) == (status, value, missing)
    assert result.code == (1 if status == "not_applicable" else 0)
    for language, options in (("de", ""), ("fr", ""), ("en", "--format text")):
        shown = command(f"ask {line} --lang {language} {options}")
        assert shown.code == result.code
        assert options or max(map(len, shown.out.splitlines())) <= 60


@pytest.mark.slow
def test_partial_facts_agree_with_plain_enumeration(pond):
    project = aswritten.load()
    tangle, types = project.rules["pond.tangle"], project.types
    choices = {
        "a": [0, 1, 2],
        "b": [0, 1, 2],
        "lucky": [False, True],
        "bonus": [None, 0, 1, 2],
        "ground": list(types["pond.Ground"]),
    }
    combinations = list(product(types["pond.Ties"], types["pond.Limit"]))

    @cache
    def result(a, b, lucky, bonus, ground, readings):
        with under(*readings):
            return tangle(a, b, lucky, bonus, ground) if a <= b or lucky else "does not apply"

    def outcome(facts, readings=()):
        return result(*facts.values(), readings)

    chance, statuses = random.Random(5), set()
    for _ in range(90):
        known = {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.7}
        ranges = [[known[name]] if name in known else values for name, values in choices.items()]
        cases = [dict(zip(choices, values)) for values in product(*ranges)]
        applying = [case for case in cases if outcome(case) != "does not apply"]
        under_any = {outcome(case, readings) for case in applying for readings in combinations}
        pairs = [
            (one, other) for one, other in combinations_of(applying, 2) if outcome(one) != outcome(other)
        ]
        differences = [{name for name in choices if one[name] != other[name]} for one, other in pairs]
        answer = project.ask("tangle", known)
        statuses.add(answer.status)
        if pairs:
            assert answer.status == "needs_facts", known
            # Enough is asked for to fix the result, and nothing that never changes the outcome.
            assert all(names.intersection(answer.missing) for names in differences), known
            for name in answer.missing:
                changed = ((case, {**case, name: other}) for case in cases for other in choices[name])
                assert any(outcome(one) != outcome(other) for one, other in changed), known
        elif not applying:
            assert answer.status == "not_applicable"
        else:
            assert answer.value == outcome(applying[0])
            assert answer.status == ("settled" if len(under_any) == 1 else "depends_on_reading"), known
            assert bool(answer.provided) == (applying != cases), known
    assert len(statuses) == 4


def test_where_z3_cannot_tell_it_asks(pond, command, monkeypatch):
    monkeypatch.setattr("aswritten.ask.evaluate.relevance.solve", lambda _: SolverAnswer("unknown", {}))
    answer = command("ask flies_caught rolls=6,5 --json").json
    assert (answer["status"], answer["missing"], answer["certain"]) == ("needs_facts", ["needed"], False)


def test_an_unproved_rule_asks_for_every_fact(pond, command):
    answer = command("ask halvings size=8 --json").json
    assert (answer["status"], answer["missing"], answer["certain"]) == ("needs_facts", ["spare"], False)


def test_the_ruling_comes_first_then_the_paragraph_then_the_steps(pond, command):
    shown = command("ask may_jump distance=22,5 tired=ja ground=grass --lang de").out
    assert shown.startswith("Sprung erlaubt: nein.\nDer Text ist hier eindeutig.\n")
    parts = [
        "Angenommen: frog (size = 1)",
        "„Ein Frosch",
        "(pond:7.1)",
        "Weite des Sprungs = 22,5 cm",
        "1. Reach: 20 cm",
    ]
    positions = [flowed(shown).index(each) for each in parts]
    assert positions == sorted(positions)


def test_steps_never_show_a_made_up_fact(pond, command):
    [own] = command("ask may_jump distance=19 ground=grass --json").json["trace"]
    assert own["facts"] == {"distance": "19", "ground": "GRASS"}
    [reach] = command("ask may_jump tired=yes ground=grass --json").json["trace"]
    assert reach == {
        "rule": "pond.reach",
        "depth": 1,
        "facts": {"tired": True},
        "value": "20",
        "paragraphs": ["pond:7.1"],
    }


def parted(result):
    return [(each["readings"], each["value"], each["missing"]) for each in result.json["alternatives"]]


def test_each_reading_is_shown_with_its_result(pond, command):
    line = "ask may_jump distance=20 ground=grass"
    included = ({"Limit": "INCLUDED"}, True, [])
    assert parted(command(f"{line} tired=yes --json")) == [included, ({"Limit": "EXCLUDED"}, False, [])]
    assert parted(command(f"{line} --json")) == [included, ({"Limit": "EXCLUDED"}, None, ["frog.tired"])]
    assert "The limit is out of reach → no" in command(f"{line} tired=yes").out


def test_readings_that_part_only_together_are_found(pond, command):
    result = command("ask tangle a=0 b=0 lucky=no bonus=none ground=swamp --json")
    assert parted(result) == [({"Ties": "HERON", "Limit": "EXCLUDED"}, 1, [])]


@pytest.mark.parametrize(
    "reading", ["Limit.EXCLUDED", "pond.Limit.EXCLUDED", "limit=excluded", "Die Grenze zählt nicht"]
)
def test_trying_a_reading_settles_nothing(pond, command, reading):
    answer = command("ask may_jump distance=20 tired=yes ground=grass --json --reading", reading).json
    assert (answer["status"], answer["value"]) == ("depends_on_reading", False)


def test_a_ruling_is_followed_and_named(own_pond, command):
    line = "ask may_jump distance=20 tired=yes ground=grass"
    assert command(f"{line} --json").json["value"] is True
    write_files(own_pond, {"specs/pond/rulings.toml": RULING})
    answer = command(f"{line} --json").json
    assert (answer["status"], answer["value"], answer["rulings"][0]["by"]) == ("settled", False, "Head judge")
    for shown in (line, f"{line} --format text", line.replace("ask", "odds"), line.replace("tired=yes", "")):
        assert "Ruling by Head judge, 2026-03-14" in flowed(command(shown).out)
    assert command("ask punch force=1 --json").json["rulings"] == []
    against = flowed(command(f"{line} --reading Limit.INCLUDED").out)
    assert against.startswith("Jump allowed: yes.")
    assert "departs from the ruling by Head judge" in against


@pytest.mark.parametrize(("old", "new"), [('"Limit"', '"Limits"'), ("EXCLUDED", "EXCLUDE")])
def test_a_ruling_that_names_nothing_is_refused(own_pond, command, old, new):
    write_files(own_pond, {"specs/pond/rulings.toml": RULING.replace(old, new)})
    result = command("ask may_jump distance=20 tired=yes ground=grass")
    assert result.code == 2
    assert "rulings.toml:1" in result.err
    assert f"Did you mean {old.strip(chr(34))}?" in result.err


def test_an_amendment_on_any_paragraph_of_the_rule_is_shown(own_pond, command):
    write_files(own_pond, {"specs/pond/amendments.toml": ERRATUM})
    for facts in ("ground=swamp", "ground=grass"):
        for line in (
            f"ask may_jump distance=1 tired=no {facts}",
            f"odds may_jump distance=1 tired=no {facts}",
        ):
            assert "Erratum (Rules committee, 2026-04-01)" in flowed(command(line).out)


def test_a_judges_call_shows_the_result_either_way(pond, command):
    shown = flowed(command("ask hidden ground=reeds").out)
    assert "the judge decides" in shown
    assert "• seen = yes → no • seen = no → yes" in shown


def test_a_rule_that_does_not_apply_says_why(pond, command):
    assert "“frog” is more than “heron”" in command("ask lead heron=4 frog=4 stride=0").out
    assert "„a“ ist höchstens „b“ oder „lucky“ trifft zu" in flowed(
        command("ask tangle a=2 b=1 lucky=no --lang de").out
    )


def test_only_the_part_of_a_requirement_that_is_false_is_said(own_pond, command):
    condition = "require(not (ground is Ground.SWAMP or frog.tired) and punch(5) >= MOST_FORCE)"
    first_line = "if ground is Ground.SWAMP:\n        return False"
    edit(own_pond / "rules/pond/play.py", first_line, f"{condition}\n    {first_line}")
    for facts in ("distance=1 tired=yes ground=grass", "tired=yes ground=grass"):
        shown = flowed(command(f"ask may_jump {facts} --lang de").out)
        assert "„Boden“ ist nicht „Großer Schlamm“ und „frog › müde“ trifft nicht zu" in shown
        assert "ist mindestens 10" not in shown


@pytest.mark.parametrize("new", ["8.2 Energiefäuste verdoppeln die Wucht bis höchstens 12.", ""])
def test_a_rule_on_a_changed_paragraph_is_not_called_settled(own_pond, command, new):
    text = TEXT.replace("8.2 Energiefäuste verdoppeln die Wucht bis höchstens 10.", new)
    write_files(own_pond, {"second.md": text})
    assert command("import second.md --book pond").code == 0
    assert command("ask punch force=6 --json").json["unreviewed"] == ["pond:8.2"]
    for line in ("ask punch force=6", "odds punch force=6", "ask punch force=6 --format text"):
        assert "a new edition changed or removed pond:8.2" in flowed(command(line).out)
    assert "settles" not in command("ask punch force=6").out
    assert "edition" in command("cite pond:8.2 --format text").out.splitlines()[-1]


@pytest.mark.parametrize("rule", ["may_jump", "weight", "trail", "tangle"])
def test_with_no_facts_it_shows_the_needs_and_an_example_that_runs(pond, command, rule):
    shown = command(f"ask {rule}").out
    assert "The rule takes:" in shown
    [example] = [line for line in shown.replace("\\\n", "").splitlines() if "aswritten ask" in line]
    assert command(example.replace("aswritten", ""), "--json").json["missing"] == []


def test_save_keeps_an_example_once(own_pond, command):
    write_files(own_pond, {"specs/pond/rulings.toml": RULING})
    file = own_pond / "specs/pond/examples/saved.toml"
    assert command("ask may_jump ground=swamp --save").code == 2
    assert not file.exists()
    for _ in range(2):
        assert command("ask may_jump distance=2,5 tired=yes ground=reeds --save").code == 0
    file.write_text("# Überprüft\n" + file.read_text(), encoding="utf-16")
    assert command("ask lead heron=2 frog=1 stride=0 --save").code == 1
    assert file.read_text(encoding="utf-8").startswith("# Überprüft\n")
    assert tomllib.loads(file.read_text(encoding="utf-8"))["example"] == [
        {
            "rule": "may_jump",
            "paragraph": "7.1",
            "facts": {"distance": "5/2", "frog": {"tired": True, "size": 1}, "ground": "REEDS"},
            "readings": ["Limit.EXCLUDED"],
            "result": True,
        },
        {"rule": "lead", "paragraph": "9.1", "facts": {"heron": 2, "frog": 1, "stride": 0}, "applies": False},
    ]


@pytest.mark.parametrize("content", ["[[example\n", "example = []\n"])
def test_save_leaves_a_file_alone_that_it_would_break(own_pond, command, content):
    file = write_files(own_pond / "specs/pond/examples", {"saved.toml": content}) / "saved.toml"
    assert command("ask punch force=2 --save").code == 2
    assert file.read_text() == content


def test_a_rule_file_that_fails_to_import_is_reported_at_its_line(own_pond, command):
    edit(own_pond / "rules/pond/limits.py", "10", "TEN")
    result = command("ask punch force=2")
    assert (result.code, "limits.py:1" in result.err) == (2, True)


def test_the_project_takes_python_values_and_typed_ones(pond):
    project = aswritten.load(pond / "specs")
    frog, ground = project.types["pond.Frog"], project.types["pond.Ground"]
    assert project.rules["pond.punch"](4) == 8
    answer = project.ask(
        "may_jump", distance=Fraction(20), frog=frog(tired=True), ground=ground.GRASS, lang="fr"
    )
    assert (answer.status, answer.value, answer.sentence) == (
        "depends_on_reading",
        True,
        "Saut autorisé : oui.",
    )
    typed = {"distance": "20 cm", "frog.tired": "ja", "ground": "grass"}
    assert project.ask("may_jump", typed, readings=[project.types["pond.Limit"].EXCLUDED]).value is False
    for wrong in (True, 11, None, 2.5, ground.GRASS, [1], {"a": 1}):
        with pytest.raises(Refusal):
            project.ask("punch", force=wrong)
    with pytest.raises(Refusal):
        aswritten.load(pond / "nowhere")


@pytest.fixture
def typing(monkeypatch):
    """Answers prompts in this process, which is much quicker than a real terminal."""

    def will_type(*answers):
        left = iter(answers)
        monkeypatch.setattr("builtins.input", lambda _: next(left))
        for stream in (sys.stdin, sys.stdout):
            monkeypatch.setattr(stream, "isatty", lambda: True)

    return will_type


def on_a_terminal(words, typed, **variables):
    pty = pytest.importorskip("pty")

    ours, theirs = pty.openpty()
    variables = environment(TERM="xterm", **variables)
    with running(*words.split(), stdin=theirs, stdout=theirs, env=variables) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = read_terminal(ours)
        assert process.wait() == 0
    return shown.decode()


def test_a_terminal_is_asked_only_while_a_fact_can_matter(pond):
    shown = on_a_terminal("ask may_jump ground=grass", "far\n12\n", NO_COLOR="1")
    assert shown.count("length of the jump: a number") == 2
    assert "tired: yes or no" not in shown
    assert "Jump allowed: yes." in shown
    assert "\x1b" not in shown


def test_a_prompt_can_be_skipped_and_takes_a_number_for_a_choice(pond):
    shown = on_a_terminal("ask may_jump tired=no", "\n3\n")
    assert "\x1b[1mJump allowed: no." in shown


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ctrl_c_leaves_a_prompt(pond):
    ours, theirs = os.openpty()
    with running("ask", "may_jump", "ground=grass", stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while not shown.endswith(b"> "):
            shown += os.read(ours, 4096)
        # Python misses a signal that comes between writing the prompt and starting to read.
        wait_for(lambda: process_state(process.pid) == "S")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=PATIENCE) == 130
    os.close(ours)


def test_a_rule_named_alone_on_a_terminal_offers_to_ask(pond, command, typing):
    typing("", "4")
    left = command("ask punch").out
    assert "The rule takes:" in left
    assert "Force of the punch: " not in left
    assert "Force of the punch: 8." in command("ask punch").out


def test_a_list_of_records_is_asked_for_entry_by_entry(pond, command, typing):
    typing("2", "yes", "no")
    shown = command("ask weight rider=?").out
    assert "how many entries? 0 to 2" in shown
    assert "Weight: 3." in shown


def test_an_erratum_that_no_rule_follows_is_not_called_settled(own_pond, command):
    write_files(own_pond, {"specs/pond/amendments.toml": ERRATUM})
    line = "ask may_jump distance=1 tired=no ground=swamp"
    for shown in (line, f"{line} --format text", line.replace("ask", "odds")):
        assert "no rule follows the amendment pond:erratum.1" in flowed(command(shown).out)
    assert "settles" not in command(line).out
    edit(
        own_pond / "rules/pond/play.py", '"pond:7.1", "pond:7.2"', '"pond:7.1", "pond:7.2", "pond:erratum.1"'
    )
    assert "The text settles this, as amended." in command(line).out
    [amendment] = command(f"{line} --json").json["amendments"]
    assert (amendment["author"], amendment["date"], amendment["encoded"]) == (
        "Rules committee",
        "2026-04-01",
        True,
    )
