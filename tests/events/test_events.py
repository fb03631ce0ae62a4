"""Events at the command line and in Python. Expected values come from the text and the house rules."""

from fractions import Fraction

import pytest
from small_project import commit
from support import edit, write_files

import aswritten
from aswritten.authoring.replacements import replacing
from aswritten.problems import Refusal
from aswritten.project.code import load_code
from aswritten.project.event_code import under_event
from aswritten.prover.fuzz.run_hypothesis import opinion_on

WINTER, WINTER_RULES = "specs/pond/events/winter.toml", "rules/pond/events/winter.py"


def test_every_caller_gets_the_replacement_and_only_with_the_flag(run):
    def ask(*words):
        return run("ask", *words, "--json").json

    slid = ask("jump_length", "roll=3", "in_reeds=no", "--event=winter")
    assert (slid["rule"], slid["value"], slid["paragraphs"][0]) == ("pond.jump_length", 4, "pond:1.1")
    assert [(each["id"], each["encoded"]) for each in slid["amendments"]][-1] == ("pond:winter.1", True)
    assert ask("jump_in_winter", "roll=3", "in_reeds=no", "--event=winter")["value"] == 4
    rests = ask("must_rest", "roll=3", "--event=winter")
    assert (rests["value"], rests["status"], rests["rulings"][0]["by"]) == (True, "settled", "The head judge")
    for flags in ([], ["--event=summer-fair"]):
        usual = run("ask", "must_rest", "roll=3", "--json", *flags)
        assert (usual.json["value"], usual.json["status"]) == (False, "depends_on_reading")
        assert "winter" not in usual.text.lower()
    assert ask("is_home", "squares=6", "--event=summer-fair")["value"] is True
    assert ask("is_home", "squares=6", "--event=winter")["value"] is False
    assert run("ask", "jump_in_winter").code == 2


def test_answers_name_the_event_and_carry_it(run):
    found = run("cite", "pond:1.2", "--event=winter", "--lang=de").out
    assert found.startswith("Veranstaltung: Winterpokal")
    assert "rutscht jeder Sprung" in found and "--event=winter" in found
    assert "bis zu 4 Felder" not in found, "that summary is of the rule that was replaced"
    steps = run("ask", "jump_length", "roll=6", "in_reeds=no", "--event=winter").out
    assert "1. Squares jumped, as in the book: 4" in steps and "2. Squares jumped: 5" in steps
    cited = run("cite", "pond:winter.1", "--event=winter", "--json").json["results"]
    assert [each["id"] for each in cited] == ["pond:1.1", "pond:1.2"]
    assert "event=winter" in cited[0]["link"]
    assert run("cite", "ice", "slides", "--event=winter", "--json").json["results"]
    assert run("cite", "ice", "slides", "--json").json["results"] == []


def test_python_holds_the_book_and_its_events_at_once(club):
    book, winter = aswritten.load(club), aswritten.load(club, event="winter")
    rests, usually_rests = winter.rules["pond.must_rest"], book.rules["pond.must_rest"]
    for _ in range(2):
        assert (rests(3), usually_rests(3)) == (True, False)
        assert [each.ask("jump_length", roll=6, in_reeds=True).value for each in (book, winter)] == [3, 4]
    chances = [
        {each.value: each.probability for each in one.odds("must_rest").outcomes} for one in (book, winter)
    ]
    assert [each[True] for each in chances] == [Fraction(1, 2), Fraction(2, 3)]
    assert winter.types["pond.Far"] is book.types["pond.Far"]
    with pytest.raises(Refusal, match="Did you mean winter"):
        aswritten.load(club, event="wintr")


def test_check_covers_each_event_and_proves_only_what_it_can_change(run):
    report = run("check", "--json")
    assert report.code == 0, report.text
    again = {each["id"]: {c["name"]: c["status"] for c in each["claims"]} for each in report.json["events"]}
    assert again["winter"]["pond.never_past_four"] == "refuted"
    assert "pond.the_bank_is_not_home" not in again["winter"]
    assert "pond.never_past_four" not in again["summer-fair"]
    assert again["summer-fair"]["pond.the_bank_is_not_home"] == "proved"
    assert {each["status"] for each in report.json["claims"]} == {"proved"}
    for words in (["check"], ["prove"]):
        under = run(*words, "--event=winter", "--json")
        assert under.code == 0
        assert [each["name"] for each in under.json["claims"] if each.get("given_up")] == [
            "pond.never_past_four"
        ]


def test_check_names_the_guarantee_that_a_house_rule_breaks(club, run):
    edit(club / WINTER, 'gives_up = ["never_past_four"]', "")
    report = run("check")
    assert report.code == 1
    assert f"{WINTER_RULES}:5" in report.out and "--event=winter" in report.out
    assert "The event winter breaks pond.never_past_four: No jump goes further than 4 squares." in report.out
    assert "It fails for roll=4, in_reeds=False." in report.out
    assert f'add "never_past_four" to `gives_up` in {WINTER}' in report.out
    codes = [
        run(*words).code
        for words in (["check", "--event=summer-fair"], ["prove"], ["prove", "--event=winter"])
    ]
    assert codes == [0, 0, 1]


@pytest.mark.soak
def test_a_house_rule_that_breaks_a_step_of_a_procedure_is_found(club, run):
    edit(club / WINTER_RULES, "+ 1\n", "+ 20\n")
    edit(club / "proofs/pond/claims.py", "@always(race)\n", "")
    assert run("check", "--event=summer-fair").code == 0
    report = run("check")
    assert (
        report.code == 1
        and "The event winter breaks pond.race" in report.out
        and "`gives_up`" not in report.out
    )


def test_plays_and_chances_follow_the_event(club, run):
    hop = ["play", "race", "--step=hop roll=6", "--json"]
    assert [run(*hop, *flag).json["state"] for flag in ([], ["--event=winter"])] == [
        {"squares": 4},
        {"squares": 5},
    ]
    twice = ["play", "race", "--step=hop roll=3", "--step=hop roll=3", "--json"]
    assert [run(*twice, *flag).json["over"] for flag in (["--event=summer-fair"], [])] == [True, False]
    claim = """
        from aswritten import chance
        from rules.pond.jumping import D6, jump_length

        @chance(at_most=0.5)
        def long_jumps_are_rare(roll: D6) -> bool:
            return jump_length(roll, False) >= 4
    """
    write_files(club, {"proofs/pond/odds.py": claim})
    problems = [each["message"] for each in run("check", "--json").json["problems"]]
    assert problems == ["The event winter breaks pond.long_jumps_are_rare."]


@pytest.mark.soak
def test_an_event_has_claims_and_examples_of_its_own(club, run):
    claim = """
        from aswritten import invariant
        from rules.pond.jumping import D6, jump_length

        @invariant
        def always_slides(roll: D6, in_reeds: bool) -> bool:
            return jump_length(roll, in_reeds) >= 2
    """
    write_files(club, {"proofs/pond/events/winter.py": claim})
    assert run("ask", "jump_length", "roll=6", "in_reeds=no", "--event=winter", "--save").code == 0
    assert "result = 5" in (club / WINTER).read_text()
    assert run("check").code == 0
    assert run("prove", "proofs/pond/events/winter.py").code == 0
    edit(club / WINTER, "result = 5", "result = 4")
    assert "The example expects 4" in run("check").out


def test_diff_tells_players_what_plays_differently(club, run):
    found = run("diff", "--event=winter", "--json").json
    changes = {each["name"]: each["change"] for each in found["rules"]}
    assert changes == {
        "pond.jump_length": "differs",
        "pond.must_rest": "differs",
        "pond.is_home": "equivalent",
        "pond.race": "differs",
    }
    jump = next(each for each in found["rules"] if each["name"] == "pond.jump_length")
    assert (jump["example"], jump["before"], jump["after"]) == ({"roll": 6, "in_reeds": False}, 4, 5)
    notes = run("diff", "--event=winter", "--format=markdown").out
    for words in ("Winter cup", "slides 1 square", "In the book: 4", "At this event: 5", "How far is far?"):
        assert words in notes
    assert "No jump goes further" in notes.partition("No longer guaranteed")[2]
    assert "dried up" not in notes and run("diff").code == 2
    commit(club)
    edit(club / WINTER_RULES, "+ 1\n", "+ 2\n")
    jump = run("diff", "HEAD", "--event=winter", "--json").json["rules"][0]
    assert (jump["before"], jump["after"]) == (5, 6)


def test_a_ruling_alone_is_a_difference(club, run):
    ruling = 'title = "Strict"\n[[ruling]]\nquestion = "Far"\nreading = "THREE"\n'
    ruling += 'by = "The judge"\ndate = 2026-01-01\nwhy = "Frogs tire."'
    write_files(club, {"specs/pond/events/strict.toml": ruling})
    (rule,) = (
        each for each in run("diff", "--event=strict", "--json").json["rules"] if each["change"] == "differs"
    )
    assert (rule["example"], rule["before"], rule["after"]) == ({"roll": 3}, False, True)


TWICE = '\n\n@rule("pond:winter.1", replaces=jump_length)\n'
TWICE += "def again(roll: D6, in_reeds: bool) -> int:\n    return 1\n"
IMPORT = "import D6, jump_length\n"
LAST = "in_reeds) + 1\n"


FAULTS = [
    (
        WINTER_RULES,
        "in_reeds: bool",
        "wet: bool",
        ":5",
        "it takes (roll, wet), not (roll, in_reeds)",
        True,
    ),
    (WINTER_RULES, LAST, LAST + TWICE, ":11", "already replaces pond.jump_length, at rules/", True),
    (
        WINTER_RULES,
        IMPORT,
        f'{IMPORT[:-1]}, LIMITS\nLIMITS["jump"] = 6\n',
        ":1",
        "would change the book",
        True,
    ),
    (
        WINTER,
        '"never_past_four"',
        '"never_past_four", "the_bank_is_not_home"',
        ":3",
        "still holds",
        False,
    ),
]
MORE_FAULTS = [
    (WINTER, 'nicht an." }\n', 'nicht an." }\ngives_up = ["x"]\n', ":20", "Move it to the top", True),
    (WINTER_RULES, "roll: D6", "roll: int", ":5", "its `roll` is", True),
    (WINTER_RULES, "in_reeds: bool", "in_reeds: bool = False", ":5", "the default False, not no", True),
    (WINTER_RULES, "-> int", "-> bool", ":5", "its result is", True),
    (
        WINTER_RULES,
        "replaces=jump_length",
        'replaces="jump_length"',
        ":5",
        "takes a @rule function",
        True,
    ),
    (WINTER_RULES, "pond:winter.1", "pond:summer.1", ":5", "no such paragraph", False),
    (WINTER, '"never_past_four"', '"never_past_for"', ":3", "Did you mean never_past_four?", False),
    (WINTER, '"never_past_four"', '"never_past_four", "must_rest"', ":3", "which is a rule", False),
    (WINTER, '"1.2"]', '"1.7"]', ":5", "amends pond:1.7, and there is no such", False),
    (WINTER, 'id = "winter.1"', 'id = "faq.1"', ":6", "Two amendments have the id", True),
    (WINTER, 'reading = "FOUR"', 'reading = "FIVE"', ":14", "FIVE", True),
    (WINTER, "Sprung 1 Feld", "Sprung 2 Felder", ":12", "other figures in de", False),
    (WINTER, "title = {", "titel = {", ":1", "Did you mean `title`?", True),
]


@pytest.mark.parametrize(
    ("file", "old", "new", "place", "words", "stops_ask"),
    [*FAULTS, *(pytest.param(*each, marks=pytest.mark.soak) for each in MORE_FAULTS)],
)
def test_a_fault_in_an_event_is_placed_and_leaves_the_book_alone(
    club, run, file, old, new, place, words, stops_ask
):
    edit(club / file, old, new)
    report = run("check", "--event=winter", "--json")
    found = [each for each in report.json["problems"] if words in f"{each['message']} {each['remedy']}"]
    assert report.code == 1 and found, report.text
    assert f"{found[0]['file']}:{found[0]['line']}" == file + place and found[0]["remedy"]
    facts = ["ask", "jump_length", "roll=6", "in_reeds=no", "--json"]
    assert run(*facts, "--event=winter").code == 2 * stops_ask
    usual = run(*facts)
    assert (usual.json["value"], usual.err) == (4, "")


@pytest.mark.parametrize("words", ["cite reeds", "ask is_home", "odds must_rest", "prove", "check", "diff"])
def test_an_unknown_event_is_refused(run, words):
    refused = run(*words.split(), "--event=wintr")
    assert refused.code == 2 and "Did you mean winter?" in refused.err and "specs/pond/events/" in refused.err


def test_a_result_that_was_computed_on_import_cannot_miss_the_event(club, run):
    edit(club / "rules/pond/jumping.py", "@dataclass", "BEST = jump_length(6, False)\n\n\n@dataclass")
    refused = run("ask", "is_home", "squares=1", "--event=winter")
    assert refused.code == 2 and "rules/pond/jumping.py:41" in refused.err and "imported" in refused.err
    assert run("check", "--event=summer-fair").code == 0


@pytest.mark.soak
def test_a_replacement_needs_its_event_and_a_game_may_have_event_cards(club, run):
    cards = 'from aswritten import rule\n\n@rule("pond:2.2")\n'
    cards += "def flood(level: int) -> bool:\n    return level > 2\n"
    write_files(club, {"rules/pond/events/cards.py": cards})
    assert run("ask", "flood", "level=3", "--json").json["value"] is True
    (club / WINTER).unlink()
    assert f"Describe the event in {WINTER}." in run("check").out


@pytest.mark.soak
def test_one_event_cannot_borrow_the_rule_of_another(club, run):
    file = club / "rules/pond/events/summer_fair.py"
    edit(file, "import jumping\n", "import jumping\nfrom rules.pond.events.winter import jump_in_winter\n")
    edit(file, ">= 6", ">= jump_in_winter(6, False)")
    assert "which belongs to the event winter" in run("check", "--event=summer-fair").out


def test_the_books_test_inputs_are_run_again_under_the_event(club, monkeypatch):
    code = load_code(club)
    claim = code.claims["pond.never_past_four"]
    usual = opinion_on(claim, [])
    assert usual.outcome == "passed"
    monkeypatch.delattr("hypothesis.given")
    for event, outcome in (("winter", "failed"), ("summer-fair", "passed")):
        with replacing(under_event(code, event).replacements):
            assert opinion_on(claim, [], usual.draws).outcome == outcome
