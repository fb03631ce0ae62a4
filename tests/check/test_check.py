"""`aswritten check` on a small project: what passes, and how each kind of fault is reported."""

import shutil
import signal
import subprocess
import sys

import pytest
from support import aswritten, edit, environment, running, write_files

from aswritten.check.check_project import check_project
from aswritten.prover import decide, function_claims
from aswritten.solver.query import SolverAnswer

TEXT = """
    # Jumping

    A frog jumps up to 3 squares.

    # Diving

    A frog holds its breath for 2 turns.

    # Welcome

    Have fun in the pond.
"""
FILES = {
    "rules/pond/__init__.py": "",
    "rules/pond/frogs.py": '''
        from enum import Enum, auto
        from typing import Annotated
        from annotated_types import Interval
        from aswritten import question, reading, rule

        Squares = Annotated[int, Interval(ge=0, le=9)]
        LONGEST_JUMP = 3

        @question("pond:jumping.1")
        class Standing(Enum):
            IS_A_JUMP = auto()
            IS_NO_JUMP = auto()

        @rule("pond:jumping.1")
        def may_jump(squares: Squares) -> bool:
            """A frog jumps up to 3 squares."""
            return squares <= LONGEST_JUMP and (squares > 0 or reading(Standing) is Standing.IS_A_JUMP)
    ''',
    "proofs/pond/__init__.py": "",
    "proofs/pond/frogs.py": '''
        from aswritten import invariant
        from rules.pond.frogs import Squares, may_jump

        @invariant
        def no_jump_exceeds_three(squares: Squares) -> bool:
            """No jump is longer than 3 squares."""
            return squares <= 3 or not may_jump(squares)
    ''',
    "specs/pond/paragraphs.toml": '["welcome.1"]\nno_rule = "flavour"\n',
    "specs/pond/examples/frogs.toml": """
        [[example]]
        rule = "may_jump"
        paragraph = "jumping.1"
        facts = { squares = 3 }
        result = true
    """,
}
RULES, PROOFS = "rules/pond/frogs.py", "proofs/pond/frogs.py"
PARAGRAPHS, EXAMPLES = "specs/pond/paragraphs.toml", "specs/pond/examples/frogs.toml"
RULING = '[[ruling]]\nquestion = "{}"\nreading = "{}"\nby = "The judge"\ndate = 2026-01-01\nwhy = "So."\n'
AMENDMENT = '[[amendment]]\nid = "{}"\nkind = "faq"\ndate = 2026-01-01\nauthor = "Club"\namends = "{}"\ntext = "So."\n'
MACHINE = """
from aswritten import always, assume, machine
def start() -> int:
    return 0
def hop(at: int, squares: Squares) -> int:
    assume(may_jump(squares))
    return at + squares
def go_back(at: int) -> int:
    assume(at < 0)
    return at - 1
@always(machine(start=start, steps=[hop, go_back]))
def never_behind(at: int) -> bool:
    return at >= 0
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pond")
    write_files(
        folder,
        {"specs/pond/book.toml": 'format = 1\ntitle = "Pond"\nlanguage = "en"\n', "sources/p.md": TEXT},
    )
    assert aswritten("import", "sources/p.md", "--book", "pond", "--language", "en", cwd=folder).code == 0
    return write_files(folder, FILES)


@pytest.fixture
def pond(original, tmp_path):
    return shutil.copytree(original, tmp_path / "pond")


def append(file, text):
    file.write_text((file.read_text() if file.exists() else "") + text)


def test_a_sound_project_passes_and_is_counted(pond):
    result = aswritten("check", "--json", cwd=pond / "rules")
    assert (result.code, result.json["ok"], result.json["problems"]) == (0, True, [])
    claims = [(each["name"], each["kind"], each["status"], each["tested"]) for each in result.json["claims"]]
    assert claims == [
        ("pond.may_jump", "rule", "proved", "passed"),
        ("pond.no_jump_exceeds_three", "invariant", "proved", "passed"),
    ]
    (book,) = result.json["books"]
    counts = {
        "paragraphs": 3,
        "encoded": 1,
        "not_rules": 1,
        "uncovered": 1,
        "rules": 1,
        "questions": 1,
        "examples": 1,
        "procedures": 0,
        "plays": 0,
        "not_yet": 0,
    }
    assert book == {"id": "pond", **counts, "languages": book["languages"], "source": "verified"}
    assert not (pond / "rules" / ".hypothesis").exists()


def test_a_failure_tells_claim_input_call_and_paragraph(pond):
    edit(pond / RULES, "JUMP = 3", "JUMP = 5")
    result = aswritten("check", cwd=pond, GITHUB_ACTIONS="true", GITHUB_WORKSPACE=pond.parent)
    assert result.code == 1
    assert [" ".join(line.split()) for line in result.out.splitlines()[:6]] == [
        "refuted pond.no_jump_exceeds_three proofs/pond/frogs.py:4",
        "No jump is longer than 3 squares.",
        "Fails for squares=4",
        "pond.may_jump(squares=4) = True rules/pond/frogs.py:14",
        "cites pond:jumping.1 (Jumping, line 3)",
        "Try it: aswritten ask pond.may_jump squares=4",
    ]
    (annotation,) = [line for line in result.out.splitlines() if line.startswith("::")]
    assert annotation.startswith(
        "::error file=pond/proofs/pond/frogs.py,line=4,title=refuted%3A pond.no_jump"
    )
    assert "%0A  Fails for squares=4" in annotation


FAULTS = {
    "a misspelt citation": (RULES, '@rule("pond:jumping.1")', '@rule("pond:jumpng.1")', 14, "Did you mean pond:jumping.1?"),
    "an empty citation": (RULES, '@rule("pond:jumping.1")', '@rule("")', 14, "an empty id"),
    "no citation": (RULES, '@rule("pond:jumping.1")', "@rule()", 14, "cites no paragraph"),
    "a citation without its book": (RULES, '@rule("pond:jumping.1")', '@rule("diving.1")', 14, "mean pond:diving.1?"),
    "another book's paragraph": (RULES, '@question("pond:', '@question("lake:', 9, "no such paragraph"),
    "a decorator without brackets": (RULES, '@rule("pond:jumping.1")', "@rule", 14, "in brackets"),
    "a duplicate name": (PROOFS, "def no_jump_exceeds_three", "def may_jump", 4, "already taken"),
    "a failing import": (PROOFS, "import Squares,", "import Sqares,", 2, "ImportError"),
    "a syntax error": (RULES, "JUMP = 3", "JUMP = = 3", 7, "SyntaxError"),
    "an exit on import": (RULES, "JUMP = 3", "JUMP = exit(0)", 7, "SystemExit"),
    "a missing annotation": (RULES, "squares: Squares", "squares", 15, "no type annotation for `squares`"),
    "malformed TOML": (PARAGRAPHS, '"flavour"', "flavour", 2, "not valid TOML"),
    "an entry for no paragraph": (PARAGRAPHS, "welcome.1", "welcome.2", 1, "Did you mean pond:welcome.1?"),
    "a broken see_also": (PARAGRAPHS, "no_rule", 'see_also = ["divng.1"]\nno_rule', 2, "mean pond:diving.1?"),
    "a wrong example": (EXAMPLES, "true", "false", 5, "expects False, but pond.may_jump(squares=3) gives True"),
    "an example out of range": (EXAMPLES, "= 3", "= 12", 4, "int 0..9"),
    "an example of no rule": (EXAMPLES, "may_jump", "may_jmp", 2, "Did you mean may_jump?"),
    "an example of no paragraph": (EXAMPLES, "jumping.1", "jumping.2", 3, "no such paragraph"),
    "a question that never matters": (RULES, "squares > 0 or", "squares >= 0 or", 9, "never matters"),
    "a ruling on no question": ("specs/pond/rulings.toml", "", RULING.format("Standin", "X"), 1, "mean Standing?"),
    "a ruling of no reading": ("specs/pond/rulings.toml", "", RULING.format("Standing", "X"), 1, "IS_A_JUMP, IS_NO"),
    "an amendment of nothing": ("specs/pond/amendments.toml", "", AMENDMENT.format("faq.1", "x.1"), 1, "no such"),
    "an amendment with a paragraph's id": (
        "specs/pond/amendments.toml", "", AMENDMENT.format("diving.1", "jumping.1"), 1, "is a paragraph's",
    ),
    "a step that is never taken": (PROOFS, "", MACHINE, 15, "go_back can never be taken"),
    "a rule of no book": ("rules/lake/a.py", "", 'from aswritten import rule\n@rule("pond:diving.1")\ndef a() -> int: return 2', 2, "no book"),
    "a changed digit": ("sources/p.md", "up to 3", "up to 4", 3, "pond:jumping.1 differs from the edition that was imported. It is cited by pond.may_jump"),
}  # fmt: skip


def introduce(pond, fault):
    file, old, new, *_ = FAULTS[fault]
    (pond / file).parent.mkdir(exist_ok=True)
    edit(pond / file, old, new) if old else append(pond / file, new)


def assert_reported(problems, fault):
    file, _, _, line, words = FAULTS[fault]
    found = [each for each in problems if words in f"{each['message']} {each['remedy']}"]
    assert [(each["file"], each["line"]) for each in found] == [(file, line)], problems
    assert found[0]["remedy"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_with_file_line_cause_and_remedy(pond, fault):
    introduce(pond, fault)
    report = check_project(pond, hypothesis=False)
    assert not report.ok
    assert_reported(report.to_json()["problems"], fault)


def test_one_run_reports_every_fault(pond):
    faults = ["a misspelt citation", "a failing import", "a missing annotation", "malformed TOML"]
    for fault in faults:
        introduce(pond, fault)
    result = aswritten("check", "--json", cwd=pond)
    assert result.code == 1
    for fault in faults:
        assert_reported(result.json["problems"], fault)


@pytest.mark.parametrize("command", ["check", "prove"])
def test_nothing_to_check_is_no_pass(pond, command):
    for folder in ("rules", "proofs", "specs/pond/examples"):
        shutil.rmtree(pond / folder)
    result = aswritten(command, cwd=pond)
    assert result.code == 1 and "no rule and no claim" in result.out


@pytest.mark.parametrize("words", [["check"], ["prove"], ["prove", "absent.py"], ["check", "--wach"]])
def test_a_wrong_call_exits_with_2(tmp_path, words):
    result = aswritten(*words, "--json", cwd=tmp_path)
    assert result.code == 2 and result.json["problems"][0]["remedy"]


def test_a_complete_book_needs_every_paragraph_and_an_example_of_each_rule(pond):
    append(pond / "specs/pond/book.toml", "complete = true\n")
    (pond / EXAMPLES).unlink()
    messages = " ".join(each.message for each in check_project(pond, hypothesis=False).problems)
    assert "pond:diving.1 is uncovered" in messages and "pond.may_jump has no worked example" in messages


def test_the_readings_part_at_the_smallest_situation(pond):
    parting = check_project(pond, hypothesis=False).partings["pond.Standing"]
    assert (parting.facts, [run.value for run in parting.runs.values()]) == ({"squares": 0}, [True, False])


def test_a_claim_that_follows_from_its_types_is_warned_of(pond):
    edit(pond / PROOFS, "squares <= 3 or not may_jump(squares)", "squares <= 9")
    report = check_project(pond, hypothesis=False)
    assert report.ok and "types alone" in report.to_json()["warnings"][0]["message"]


def test_a_narrowed_reading_is_reported(pond):
    edit(
        pond / PROOFS,
        "import invariant",
        "import assume, invariant, reading\nfrom rules.pond.frogs import Standing",
    )
    edit(pond / PROOFS, "    return", "    assume(reading(Standing) is Standing.IS_NO_JUMP)\n    return")
    shown = aswritten("prove", PROOFS, cwd=pond).out
    assert "For all squares: int 0..9" in shown and "Only under Standing.IS_NO_JUMP" in shown


@pytest.mark.parametrize(
    ("body", "status"), [("squares ** 0.5 < 2", "unproved"), ("1 / (squares - 7) < 0", "refuted")]
)
def test_an_unproved_rule_is_tested_and_its_claims_are_unsupported(pond, body, status):
    edit(pond / RULES, '@rule("pond:jumping.1")', '@rule("pond:jumping.1", unproved="It uses floats.")')
    edit(pond / RULES, "squares <= LONGEST_JUMP", body)
    rule, claim = check_project(pond).verdicts.values()
    assert (rule.status, claim.status) == (status, "unsupported")
    assert status == "unproved" or rule.case.facts == {"squares": 7}


def test_hypothesis_overrules_a_wrong_proof(pond, monkeypatch):
    edit(pond / RULES, "JUMP = 3", "JUMP = 5")
    append(pond / PROOFS, MACHINE.replace("at >= 0", "at < 4"))
    monkeypatch.setattr(decide, "_decide", lambda *_: decide.Finding("proved"))
    _, claim, play = check_project(pond).verdicts.values()
    assert (claim.status, claim.tested, claim.case.facts) == ("refuted", "failed", {"squares": 4})
    assert (play.status, play.case.facts) == ("refuted", {"at": 4})


def test_too_few_valid_inputs_is_a_reported_skip(pond):
    edit(pond / PROOFS, "import invariant", "import assume, invariant")
    edit(pond / PROOFS, "(squares: Squares)", "(squares: Squares, a: int, b: int)")
    edit(pond / PROOFS, "    return", "    assume(a == 7 * b + 12_345 and b > 999)\n    return")
    result = aswritten("check", cwd=pond)
    assert result.code == 0 and "1 skipped by Hypothesis" in result.out


def test_an_example_that_does_not_replay_is_a_fault_and_no_verdict(pond, monkeypatch):
    monkeypatch.setattr(function_claims, "solve", lambda *_, **__: SolverAnswer("sat"))
    report = check_project(pond, hypothesis=False)
    assert not report.ok and {each.status for each in report.verdicts.values()} == {"fault"}


def test_a_docstring_cannot_steer_the_terminal(pond):
    edit(pond / RULES, "JUMP = 3", "JUMP = 5")
    edit(pond / PROOFS, "No jump is", r"No \x1b[2J jump is")
    assert r"No \x1b[2J jump" in aswritten("prove", cwd=pond).out


def test_watch_checks_again_on_save(pond):
    def next_run():
        lines = []
        while not (line := process.stdout.readline()).startswith("Watching"):
            assert line, lines
            lines.append(line)
        return lines[-1]

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with running("check", "--watch", cwd=pond, **pipes) as process:
        assert next_run().startswith("Passed")
        edit(pond / RULES, "JUMP = 3", "JUMP = 5")
        assert next_run().startswith("Failed")
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130


def run_pytest(folder, *words):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *words]
    return subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True)


@pytest.mark.slow
def test_pytest_collects_each_rule_and_claim(pond):
    edit(pond / RULES, "JUMP = 3", "JUMP = 5")
    done = run_pytest(pond, "-n", "2", "--junitxml", "report.xml")
    assert "1 failed, 1 passed" in done.stdout and "Fails for squares=4" in done.stdout
    assert 'name="pond.no_jump_exceeds_three"' in (pond / "report.xml").read_text()
    assert "1 passed, 1 deselected" in run_pytest(pond, RULES, PROOFS, "-k", "may_jump").stdout


def test_pytest_fails_on_a_file_that_does_not_import(pond):
    introduce(pond, "a failing import")
    done = run_pytest(pond)
    assert done.returncode != 0 and "proofs/pond/frogs.py:2: The file fails to import" in done.stdout
