import ast
import json
from pathlib import Path

import pytest
from small_project import make_pond, snapshot
from support import edit

from aswritten.cli.main import main
from aswritten.diff.equivalence import Comparison
from aswritten.mutate import run_mutants
from aswritten.mutate.mutants import mutants_of


def changes(source):
    namespace = {}
    exec(source, namespace)
    mutants = mutants_of(Path("rule.py"), source, namespace)
    for mutant in mutants:
        changed = mutant.applied_to(source)
        assert ast.dump(ast.parse(changed)) != ast.dump(ast.parse(source))
        assert changed.count("\n") == source.count("\n")
    return {mutant.after for mutant in mutants}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return -2", {"-1", "-3", "2"}),
        ("return a < b", {"a <= b", "a >= b"}),
        ("return ('é', a\n  + b)", {"a - b"}),
        ("return min(a, b)", {"max(a, b)"}),
        ("return a and not b", {"a or not b", "a", "not b", "b"}),
        ("return a if b else b", {"True", "False"}),
        ("return a in (a, b)", {"a not in (a, b)", "(a,)", "(b,)"}),
        ("a += b", {"a -= b"}),
        ("return [c for c in a if c]", {"True"}),
        ("match a:\n  case True | None: pass", {"False", "True", "None"}),
        ("require(a)", {"True"}),
        ("assert a < 3", set()),
    ],
)
def test_each_kind_of_change(body, expected):
    assert changes(f"def f(a, b):\n {body}\n") == expected


def test_types_and_defaults_are_left_alone_and_members_stay_apart():
    source = """
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated
from annotated_types import Le
Small = Annotated[int, Le(3)]
Maybe = Small | None
@dataclass(frozen=True)
class Frog:
    legs: Small = 2
class Size(IntEnum):
    SMALL = 1
    BIG = 2
def f(a: Annotated[int, Le(7)] = 5) -> Size:
    return Size.BIG
"""
    assert changes(source) == {"3", "Size.SMALL"}


def project(folder, rules, examples=(), claims=""):
    head = "from typing import Annotated\nfrom annotated_types import Interval\nfrom aswritten import *\n"
    rows = (
        f'[[example]]\nrule = "f"\nparagraph = "jumps.1"\nfacts.n = {n}\nresult = {json.dumps(result)}\n'
        for n, result in examples
    )
    files = {
        "rules/pond/jumps.py": f"{head}N = Annotated[int, Interval(ge=0, le=9)]\n{rules}",
        "proofs/pond/jumps.py": f"from rules.pond.jumps import *\n{claims}",
        "specs/pond/examples/jumps.toml": "".join(rows),
    }
    return make_pond(folder, **files)


@pytest.fixture
def mutate(monkeypatch, capsys, tmp_path):
    def run(*words):
        monkeypatch.chdir(tmp_path)
        status = main(["mutate", "--json", *words])
        return status, json.loads(capsys.readouterr().out)

    return run


def counts(report):
    (book,) = report["books"]
    return book["killed"], book["survived"], book["equivalent"], book["undecided"]


FAR = "@rule('pond:jumps.1')\ndef f(n: N) -> bool:\n    return n > 4\n"


def test_survivors_come_with_the_input_that_tells_them_apart(tmp_path, mutate):
    before = snapshot(project(tmp_path, FAR, [(0, False), (9, True)]))
    status, report = mutate()
    assert (status, counts(report)) == (1, (1, 3, 0, 0))
    told = {each["mutated"]: (each["example"], each["before"], each["after"]) for each in report["survivors"]}
    assert told == {
        "n >= 4": ({"n": 4}, False, True),
        "3": ({"n": 4}, False, True),
        "5": ({"n": 5}, True, False),
    }
    assert {(each["file"], each["line"]) for each in report["survivors"]} == {("rules/pond/jumps.py", 7)}
    assert snapshot(tmp_path) == before
    assert mutate("--at-least", "25")[0] == 0


def test_examples_at_the_threshold_catch_all(tmp_path, mutate):
    project(tmp_path, FAR, [(4, False), (5, True)])
    status, report = mutate("pond")
    assert (status, counts(report)) == (0, (4, 0, 0, 0))


def test_a_claim_catches_a_constant_through_an_alias_and_a_helper(tmp_path, mutate):
    rules = "from .limits import LIMIT as EDGE\ndef far(n):\n    return n > EDGE\n" + FAR.replace(
        "n > 4", "far(n)"
    )
    claim = "@invariant\ndef five_is_far(n: N) -> bool:\n    return f(n) == (n >= 5)\n"
    project(tmp_path, rules, claims=claim)
    (tmp_path / "rules/pond/limits.py").write_text("LIMIT = 4\nUNUSED = 7\n")
    assert counts(mutate()[1]) == (4, 0, 0, 0)


def test_a_constant_is_followed_through_a_module_outside_the_book(tmp_path, mutate):
    project(tmp_path, "from shared_limits import EDGE\n" + FAR.replace("n > 4", "n > EDGE"), [(5, True)])
    (tmp_path / "rules/pond/limits.py").write_text("LIMIT = 4\n")
    (tmp_path / "shared_limits.py").write_text("from rules.pond.limits import LIMIT\nEDGE = LIMIT\n")
    assert counts(mutate()[1]) == (2, 2, 0, 0)


def test_an_equivalent_mutant_is_set_aside(tmp_path, mutate):
    rules = "LOW, TOP = 2, 9\n" + FAR.replace("bool", "int").replace("n > 4", "n if n > LOW else LOW")
    project(tmp_path, rules, [(0, 2), (3, 3)])
    # `>=` picks the same number, and TOP is not used.
    assert counts(mutate()[1]) == (5, 0, 3, 0)


@pytest.mark.parametrize("declared", ["M", "Annotated[int, Interval(le=TOP)]"])
def test_a_bound_is_no_mutant(tmp_path, mutate, declared):
    rules = "TOP = 9\nM = Annotated[int, Interval(ge=0, le=TOP)]\n" + FAR.replace("n: N", f"n: {declared}")
    project(tmp_path, rules, [(4, False), (5, True), (9, True)])
    assert counts(mutate()[1]) == (4, 0, 0, 0)


def test_a_change_under_another_reading_is_not_equivalent(tmp_path, mutate):
    rules = (
        "from enum import Enum\n@question('pond:jumps.1')\nclass Edge(Enum):\n    OUT = 'o'\n    IN = 'i'\n"
        + FAR.replace("n > 4", "reading(Edge) is Edge.IN and n > 4")
    )
    project(tmp_path, rules, [(5, False)])
    survivor = next(each for each in mutate()[1]["survivors"] if each["mutated"] == "3")
    assert (survivor["example"], survivor["readings"]) == ({"n": 4}, {"Edge": "IN"})


def missed(report, line):
    return {
        each["mutated"]: each for each in report["survivors"] + report["undecided"] if each["line"] == line
    }


ONLY_FOR_A_BOOL = """@rule('pond:jumps.1')
def g(n: N) -> int:
    match n:
        case bool():
            return 7
    return n
"""


def test_a_branch_that_only_a_callers_bool_reaches_is_not_equivalent(tmp_path, mutate):
    project(tmp_path, ONLY_FOR_A_BOOL + FAR.replace("bool", "int").replace("n > 4", "g(n > 4)"))
    survivor = missed(mutate()[1], 9)["8"]
    assert (survivor["rule"], survivor["before"], survivor["after"]) == ("pond.f", 7, 8)


def test_a_branch_that_only_a_claims_bool_reaches_is_not_equivalent(tmp_path, mutate):
    project(tmp_path, ONLY_FOR_A_BOOL)
    without = counts(mutate()[1])
    project(tmp_path, ONLY_FOR_A_BOOL, claims="@invariant\ndef seven() -> bool:\n    return g(True) == 7\n")
    assert (without, counts(mutate()[1])) == ((0, 0, 2, 0), (2, 0, 0, 0))


def test_a_branch_that_only_a_subclass_reaches_is_not_equivalent(tmp_path, mutate):
    rules = """from dataclasses import dataclass
@dataclass(frozen=True)
class Frog:
    n: N
@dataclass(frozen=True)
class Toad(Frog):
    pass
@rule('pond:jumps.1')
def g(frog: Frog) -> int:
    match frog:
        case Toad():
            return 7
    return frog.n
"""
    project(tmp_path, rules + FAR.replace("bool", "int").replace("n > 4", "g(Toad(n))"))
    assert set(missed(mutate()[1], 16)) == {"6", "8"}


def test_a_constant_is_followed_into_a_table_that_is_filled_on_import(tmp_path, mutate):
    rules = (
        "EDGE = 4\nTABLE = {}\ndef fill():\n    TABLE['edge'] = EDGE\nfill()\nCOPY = tuple(TABLE.values())\n"
        "@rule('pond:jumps.1')\ndef g(n: N) -> int:\n    return EDGE - EDGE\n"
    )
    project(tmp_path, rules + FAR.replace("n > 4", "n > sum(COPY)"))
    assert {each["rule"] for each in missed(mutate()[1], 5).values()} == {"pond.f"}


def test_a_mutant_that_is_too_large_is_blamed_and_not_the_rule(tmp_path, mutate):
    project(tmp_path, FAR.replace("n > 4", "n > sum(n for _ in range(1_000_000 // 1_000_000))"))
    (reason,) = [each["reason"] for each in mutate()[1]["undecided"] if "*" in each["mutated"]]
    assert reason.startswith("This mutant of pond.f cannot be proved.") and "limit" in reason


def test_what_z3_cannot_decide_counts_against_the_book(tmp_path, mutate, monkeypatch):
    project(tmp_path, FAR, [(0, False), (9, True)])
    monkeypatch.setattr(run_mutants, "compare", lambda *_: Comparison("unknown"))
    status, report = mutate()
    assert (status, counts(report)) == (1, (1, 0, 0, 3))


@pytest.mark.parametrize("lacking", [(), ("os.fork", "signal.setitimer", "signal.SIGVTALRM")])
def test_an_unproved_rule_is_never_equivalent_and_an_endless_one_is_stopped(
    tmp_path, mutate, monkeypatch, lacking
):
    for name in lacking:
        monkeypatch.delattr(name)
    monkeypatch.setattr(run_mutants, "_SECONDS", 0.3)
    body = "    while n > 0:\n        n -= 1\n    return n\n"
    project(tmp_path, f"@rule('pond:jumps.1', unproved='loops')\ndef f(n: N) -> int:\n{body}", [(3, 0)])
    report = mutate()[1]
    assert counts(report) == (7, 0, 0, 0)
    edit(tmp_path / "specs/pond/examples/jumps.toml", "n = 3", "n = 0")
    assert counts(mutate()[1]) == (3, 0, 0, 4)


@pytest.mark.parametrize(
    ("rules", "examples", "claims", "told"),
    [
        (FAR, [(4, True)], "", "The example expects True"),
        (FAR, [], "@invariant\ndef wrong(n: N) -> bool:\n    return f(n)\n", "pond.wrong is refuted"),
        (FAR, [], "import nothing\n", "fails to import"),
        ("", [], "", "no rule to mutate"),
    ],
)
def test_a_book_that_fails_already_gets_no_score(tmp_path, mutate, rules, examples, claims, told):
    project(tmp_path, rules, examples, claims)
    status, report = mutate()
    assert (status, counts(report)) == (1, (0, 0, 0, 0))
    assert told in report["problems"][0]["message"]


@pytest.mark.parametrize("words", [["../x"], ["--at-least", "101"], [""]])
def test_a_wrong_call_is_refused(tmp_path, mutate, words):
    make_pond(tmp_path)
    assert mutate(*words)[0] == 2


def test_the_text_shows_the_change_and_a_command_to_try(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(project(tmp_path, FAR, [(0, False), (5, True)]))
    assert main(["mutate"]) == 1
    out = capsys.readouterr().out
    assert "- n > 4\n  + n >= 4\n  Tell them apart: aswritten ask pond.f n=4\n" in out
    assert "pond: 50% caught" in out
