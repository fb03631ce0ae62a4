"""Python as it is first written gets the right verdicts, or all its refusals."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from aswritten.cli.render.verdict_report import verdict_lines
from aswritten.prover.code_digest import Fingerprints
from aswritten.prover.decide import prove
from random_programs.loading import load

DRAFTS = Path(__file__).with_name("first_drafts")
GAMES = json.loads((DRAFTS / "games" / "expected.json").read_text())
# The edit that makes each construct's claim false.
TWINS = {
    "cached_helper": ("<= 5", "<= 4"),
    "counter": ("<= 5", "<= 4"),
    "float_multiplier": ("0.5", "1.5"),
    "floor_of_half": ("math.floor", "math.ceil"),
    "getattr_by_name": (">= 0", "> 0"),
    "infinity": ("(math.inf", "(-math.inf"),
    "initiative_skips_nobody": ("i in order for", "i in order[:9] for"),
    "itertools_product": (">= 39", ">= 40"),
    "local_append": ("<= 2", "<= 1"),
    "local_list_plus_equals": ("<= 2", "<= 1"),
    "local_set_add": ("add(Kind.FIRE)", "add(Kind.COLD)"),
    "nested_def": ("<= amount", "< amount"),
    "next_first_match": ("leaves and not teleports", "leaves"),
    "recursion_on_constants": ("good == 3", "good == 2"),
    "require_after_assignment": ("return roll", "return 12 // (roll - 12)"),
    "table_of_lambdas": ("roll == 20", "roll == 19"),
    "walrus": ("rest <= damage", "rest < damage"),
    "while_bounded": ("<= 5", "<= 4"),
}
HEAD = """\
import copy, itertools
from collections import Counter, defaultdict
from functools import cache
Big = Annotated[int, Interval(ge=0, le=10**9)]
"""


def verdict_of(text, name="subject"):
    return prove([load(text)[name]], cache=None, parallel=False)[0]


def claim(body, before=""):
    body = textwrap.indent(body, "    ")
    return f"{HEAD}{before}\n@invariant\ndef subject(n: Big, m: Big, p: Hand) -> bool:\n{body}\n"


def marked(text):
    return [number for number, line in enumerate(text.splitlines(), 1) if line.endswith("# here")]


@pytest.mark.parametrize("file", GAMES)
def test_a_game_gets_its_verdicts(file):
    text = (DRAFTS / "games" / file).read_text()
    assert {name: verdict_of(text, name).status for name in GAMES[file]} == GAMES[file]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.soak] * name.startswith("initiative")) for name in TWINS]
)
def test_a_construct_is_proved_and_its_false_twin_refuted(name):
    text = (DRAFTS / "constructs" / f"{name}.py").read_text()
    assert verdict_of(text, name).status == "proved"
    assert verdict_of(text.replace(*TWINS[name]), name).status == "refuted"


WIDE = {
    "digits": ("count = 0\nwhile n:\n    n //= 10\n    count += 1\nreturn count <= %s", 10, 9),
    "keys": (
        "seen = defaultdict(int)\nfor k in (n, m, n):\n    seen[k] += 1\nreturn max(seen.values()) <= %s",
        3,
        2,
    ),
    "a set of pairs": ("return len({(n, m), (m, n), (n, n)}) >= %s", 1, 2),
    "halves": ("return int(n / 2) + math.ceil(n * 0.5) + round(m / 3) <= n + (m + %s) // 3", 1, 0),
}


@pytest.mark.parametrize("name", WIDE)
def test_numbers_up_to_a_billion_are_decided(name):
    body, true, false = WIDE[name]
    assert verdict_of(claim(body.replace("%s", str(true)))).status == "proved"
    assert verdict_of(claim(body.replace("%s", str(false)))).status == "refuted"


REFUSED = {
    "a loop with no end": claim("while True:  # here\n    n += 1"),
    "a loop that can miss its end": claim("while n:  # here\n    n -= 2\nreturn True"),
    "a loop that grows its list": claim(
        "xs = [n]\nwhile xs:  # here\n    if xs.pop() > 3:\n        xs += [n, m]"
    ),
    "a recursion with no end": claim("return on(n)", "def on(k):\n    return on(k + 1)  # here"),
    "a deep recursion": claim(
        "return f(n) > 0", "def f(k):\n    return k < 2 or f(k - 1) + f(k - 2)  # here"
    ),
    "a billion rows": claim("return all(itertools.product(range(1000), repeat=3))  # here"),
    "a billion items": claim(
        "r = range(1000)\nreturn all(a + b + c >= 0 for a in r for b in r for c in r)  # here"
    ),
    "a global": claim("STEPS[0] = n  # here\nreturn True"),
    "a default": claim(
        "return f() == 1", "def f(seen=[]):\n    seen.append(1)  # here\n    return len(seen)"
    ),
    "a rule's argument, made by its caller": claim(
        "return f([n])",
        "@rule()\ndef f(xs: Annotated[list[int], MaxLen(1)]) -> bool:\n    return xs.pop() >= 0  # here",
    ),
    "a variable that outlives the call": claim(
        "return step() == 1",
        "def make(k=0):\n    def step():\n        nonlocal k\n        k += 1  # here\n"
        "        return k  # here\n    return step\nstep = make()",
    ),
    "the list of a loop": claim("xs = list(p)\nfor k in xs:  # here\n    xs.remove(k)\nreturn not xs"),
    "a cached list": claim(
        "f().append(1)  # here\nreturn not f()  # here", "@cache\ndef f():\n    return []"
    ),
    "a cached reading": claim("return f() is f()", "@cache\ndef f():\n    return reading(Edge)  # here"),
    "a third, multiplied": claim("return n / 49 * 49 == n  # here"),
    "a float past its digits": claim("return n * m * 1.0 == n * m  # here"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_not_modelled_is_refused_at_its_line(name):
    verdict = verdict_of(REFUSED[name])
    assert verdict.status == "unsupported"
    assert [each.place.line for each in verdict.refusals] == marked(REFUSED[name])


def test_a_state_that_holds_one_list_twice_is_refused():
    text = f"""{HEAD}
Rows = Annotated[list[Annotated[list[Small], MaxLen(1)]], MaxLen(2)]
def start() -> Rows:
    return [[0]] * 2
def mark(rows: Rows) -> Rows:
    rows = copy.deepcopy(rows)
    for row in rows[:1]:
        row[:] = [1]
    return rows
@always(machine(start=start, steps=[mark]))
def subject(rows: Rows) -> bool:
    return rows[1:] != [[1]]
"""
    assert verdict_of(text).reason.message == "The state holds one object in two places."


@pytest.mark.parametrize(
    ("first", "joined", "holds", "status"),
    [
        ("[]", "[*units, ORC]", False, "unsupported"),
        ("[ORC]", "copy.deepcopy([*units, ORC])", False, "unsupported"),
        ("[ORC]", "[*units, copy.copy(ORC)]", True, "proved"),
        ("[]", "[Monster(3), ORC]", True, "proved"),
    ],
)
def test_a_global_that_two_moves_put_into_the_state_is_refused(first, joined, holds, status):
    text = f"""{HEAD}
@dataclass
class Monster:
    wounds: int
ORC = Monster(3)
Units = Annotated[list[Monster], MaxLen(2)]
def start() -> Units:
    return {first}
def turn(units: Units) -> Units:
    if len(units) < 2:
        return {joined}
    units = copy.deepcopy(units)
    units[0].wounds = 0
    return units
@always(machine(start=start, steps=[turn]))
def subject(units: Units) -> bool:
    return len(units) < 2 or units[1].wounds == 3
"""
    verdict = verdict_of(text)
    machine = verdict.subject.machine
    (turn,) = machine.steps
    assert (verdict.subject.body(turn(turn(turn(machine.start())))), verdict.status) == (holds, status)


MANY = """
@rule()
def subject(xs: list[int], ys: Annotated[list[int], MaxLen(3)]) -> int:  # here
    ys.append(1)  # here
    k = len(ys) * 0.1  # here
    if k > 2:
        print(k)  # here
    for x in xs:
        with open("x"):  # here
            pass
    return k + len(xs) / 3 * 3
"""


def test_one_run_gives_every_refusal_with_what_to_write():
    verdict = verdict_of(MANY)
    listed = verdict.to_json(None)
    assert [each["line"] for each in listed["refusals"]] == marked(MANY)
    assert listed["message"] == listed["refusals"][0]["message"]
    shown = "\n".join(verdict_lines(verdict, None, {}))
    for remedy in ("xs: Annotated[list[int], MaxLen(", "ys = copy.deepcopy(ys)", "Fraction(1, 10)"):
        assert remedy in shown


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("IT = [[0]] * 2", "IT = [[0], [0]]"),
        ("IT = 0.5", "IT = 0.25"),
        ("IT = (lambda: 1, lambda: 2)[0]", "IT = (lambda: 1, lambda: 2)[1]"),
        ("IT = Counter((1,))", "IT = {1: 1}"),
        ("IT = defaultdict(int)", "IT = defaultdict(list)"),
        ("K = 1\n@cache\ndef IT():\n    return K", "K = 2\n@cache\ndef IT():\n    return K"),
    ],
)
def test_a_fingerprint_sees_what_a_body_reads(first, second):
    same, again, other = (
        Fingerprints().of(load(claim("return bool(copy.deepcopy(IT))", each))["subject"]).digest
        for each in (first, first, second)
    )
    assert same == again != other


@pytest.mark.parametrize("module", ["ask.evaluate.certainty", "site.export_terms", "reference.bands"])
def test_whatever_translates_a_rule_can_unroll_its_loops(module):
    code = f"import aswritten.{module}\nfrom aswritten.terms.limits import meter\nassert meter.can_hold"
    subprocess.run([sys.executable, "-c", code], check=True)
