import json

import pytest
from small_project import commit, make_pond, snapshot
from support import aswritten, edit, write_files

from aswritten.cli.main import main

HEAD = """
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from fractions import Fraction
from typing import Annotated, Any, NamedTuple
from annotated_types import Interval, MaxLen, Unit
from aswritten import *

def upto(high):
    return Annotated[int, Interval(ge=0, le=high)]
"""


def enum(name, members, decorator=""):
    return f"{decorator}\nclass {name}(Enum):\n" + "".join(f"    {each} = auto()\n" for each in members)


def asked(name, members):
    return enum(name, members, "@question('pond:jumps.1')")


def record(name, *fields):
    return f"@dataclass(frozen=True)\nclass {name}:\n" + "".join(f"    {each}\n" for each in fields)


def rule(signature, result, prelude=""):
    return f"{prelude}\n@rule('pond:jumps.1')\ndef NAME{signature}:\n    return {result}\n"


def bounded(high, result):
    return rule("(n: Small) -> int", result, f"Small = upto({high})")


def on_enum(members, result):
    return rule("(e: E) -> bool", result, enum("E", members))


def reads(members, result, name="Q"):
    return rule("() -> bool", result, asked(name, members))


def differs(example, before, after):
    return {"change": "differs", "example": example, "before": before, "after": after}


SAME, SIGNATURE = {"change": "equivalent", "example": None}, {"change": "signature", "example": None}
EVERY_KIND = (
    "f: Fraction, s: frozenset[E], t: Annotated[tuple[E, ...], MaxLen(2)], o: tuple[int, bool] | None"
)
CLASSES = (
    "class I(IntEnum):\n    A = 5\nclass P(NamedTuple):\n    a: int\n"
    "@dataclass(frozen=True, slots=True, kw_only=True)\nclass R:\n    p: P = P(1)\n"
)
DERIVED = "class R:\n    def __init__(self, a: int):\n        self.b: int = {}\n"
DEFAULTS = "r: R = R(), n: I = I.A, s: frozenset[I] = frozenset(I)"
LIST = "(items: Annotated[tuple[E, ...], MaxLen({})]) -> bool"
CHECK = "def __post_init__(self): assert self.a {} self.b"

# Each is a file of its own, before and after. Where a situation is expected, it is the only one.
CASES = {
    "untouched": (bounded(9, "n + 1"), bounded(9, "n + 1"), SAME),
    "rewritten": (bounded(9, "n + n"), bounded(9, "2 * n"), SAME),
    "threshold": (bounded(9, "min(n, 8)"), bounded(9, "min(n, 9)"), differs({"n": 9}, 8, 9)),
    "wider": (bounded(9, "n"), bounded(12, "n"), SIGNATURE),
    "narrower": (bounded(9, "n"), bounded(5, "min(n, 5)"), SIGNATURE),
    "wider_and_changed": (bounded(9, "n"), bounded(12, "min(n, 8)"), differs({"n": 9}, 9, 8)),
    "now_fails": (bounded(9, "0"), bounded(9, "0 // (n - 3)"), differs({"n": 3}, 0, {"status": "fails"})),
    "now_required": (
        bounded(9, "n"),
        bounded(9, "n").replace("    return", "    require(n != 4)\n    return"),
        differs({"n": 4}, 4, {"status": "not_applicable"}),
    ),
    "reordered": (on_enum("ABC", "e is E.A"), on_enum("CAB", "e is E.A"), SAME),
    "reordered_and_stricter": (
        rule("(r: R) -> int", "r.a", record("R", "a: int", "b: int", CHECK.format("<="))),
        rule("(r: R) -> int", "r.a", record("R", "b: int", "a: int", CHECK.format("<"))),
        SIGNATURE,
    ),
    "reordered_and_as_strict": (
        rule("(r: R) -> int", "r.a", record("R", "a: int", "b: upto(3)", CHECK.format("<"))),
        rule("(r: R) -> int", "r.a", record("R", "b: upto(3)", "a: int", CHECK.format("<"))),
        SAME,
    ),
    "same_position": (
        on_enum("AB", "e is E.A"),
        on_enum("BA", "e is E.B or True"),
        differs({"e": "B"}, False, True),
    ),
    "member_added": (on_enum("AB", "e is E.B"), on_enum("XAB", "e is E.B"), SIGNATURE),
    "member_added_and_changed": (
        on_enum("AB", "e is E.B"),
        on_enum("XAB", "e is E.X"),
        differs({"e": "B"}, True, False),
    ),
    "result_reordered": (
        rule("() -> E", "E.A", enum("E", "AB")),
        rule("() -> E", "E.A", enum("E", "XBA")),
        SAME,
    ),
    "result_moved": (
        rule("() -> E", "E.A", enum("E", "AB")),
        rule("() -> E", "E.B", enum("E", "BA")),
        differs({}, "A", "B"),
    ),
    **{
        f"undeclared_{name}": (
            *(rule("() -> Any", each, enum("E", "AB") + enum("F", "AB")) for each in results),
            differs({}, shown, shown),
        )
        for name, results, shown in [
            ("enums", ("E.A", "F.A"), "A"),
            ("enum_and_text", ("E.A", "'A'"), "A"),
            ("members", ("{E.A}", "{F.A}"), ["A"]),
            ("keys", ("{E.A: 1}", "{F.A: 1}"), {"A": 1}),
            ("items", ("(E.A, 1)", "(F.A, 1)"), ["A", 1]),
            ("list_and_tuple", ("[1]", "(1,)"), [1]),
        ]
    },
    "undeclared_and_reordered": (
        *(rule("() -> Any", "[E.A, {E.B}, {E.A: 1}]", enum("E", each)) for each in ("AB", "BA")),
        SAME,
    ),
    "now_declared": (*(rule(f"() -> {each}", "E.A", enum("E", "AB")) for each in ("Any", "E")), SAME),
    "result_renamed": (*(rule(f"() -> {each}", f"{each}.A", enum(each, "AB")) for each in "EF"), SAME),
    "fields_reordered": (
        rule("(r: R) -> int", "r.a - r.b", record("R", "a: int", "b: int")),
        rule("(r: S) -> int", "r.a - r.b", record("S", "b: int", "a: int")),
        SAME,
    ),
    "set_reordered": (
        rule("(s: frozenset[E]) -> frozenset[E]", "s - {E.A}", enum("E", "AB")),
        rule("(s: frozenset[E]) -> frozenset[E]", "s - {E.A}", enum("E", "BA")),
        SAME,
    ),
    "list_reordered": (
        rule(LIST.format(2), "E.B in items", enum("E", "AB")),
        rule(LIST.format(2), "E.B in items", enum("E", "BA")),
        SAME,
    ),
    "list_longer": (
        rule(LIST.format(2), "items.count(E.B) > 1", enum("E", "AB")),
        rule(LIST.format(3), "items.count(E.B) > 2", enum("E", "BA")),
        differs({"items": ["B", "B"]}, True, False),
    ),
    "now_optional": (
        rule("(a: bool) -> int", "1"),
        rule("(a: bool) -> int | None", "None if a else 1"),
        differs({"a": True}, 1, None),
    ),
    "first_text": (
        rule("(a: bool) -> str | None", "None"),
        rule("(a: bool) -> str | None", "'x' if a else None"),
        differs({"a": True}, None, "x"),
    ),
    "texts_now_listed": (
        rule("(s: str) -> str", "s if s == 'x' else 'y'"),
        rule("(s: str) -> str", "'x' if s == 'x' else 'y'"),
        SAME,
    ),
    "listed_text_changed": (
        rule("(s: str) -> str", "'y' if s == 'z' else 'x' if s == 'x' else 'y'"),
        rule("(s: str) -> str", "s if s in ('x', 'z') else 'y'"),
        differs({"s": "z"}, "y", "z"),
    ),
    "now_a_fraction": (
        rule("(a: bool) -> int", "int(a) // 2"),
        rule("(a: bool) -> Fraction", "Fraction(int(a), 2)"),
        differs({"a": True}, 0, "1/2"),
    ),
    "fact_added": (
        rule("(a: bool) -> bool", "a"),
        rule("(a: bool, b: bool = False) -> bool", "a or b"),
        {**differs({"a": False, "b": True}, False, True), "change": "signature"},
    ),
    "fact_added_and_changed": (
        rule("(a: bool) -> bool", "a"),
        rule("(b: bool = True, a: bool = True) -> bool", "a and not b"),
        differs({"a": True, "b": True}, True, False),
    ),
    "idle_fact_added": (rule("(a: bool) -> bool", "a"), rule("(a: bool, b: int) -> bool", "a"), SIGNATURE),
    "fact_lost": (
        rule("(a: bool, e: E | None) -> bool", "a or e is E.B", enum("E", "AB")),
        rule("(a: bool) -> bool", "a"),
        {**differs({"a": False}, True, False), "change": "signature"},
    ),
    "field_added_and_changed": (
        rule("(r: R) -> bool", "r.a", record("R", "a: bool")),
        rule("(r: R) -> bool", "r.a or r.b == 2", record("R", "a: bool", "b: int = 2")),
        differs({"r": {"a": False, "b": 2}}, False, True),
    ),
    "result_field_added": (
        rule("() -> R", "R(1)", record("R", "a: int")),
        rule("() -> R", "R(1, 5)", record("R", "a: int", "b: int = 0")),
        SIGNATURE,
    ),
    "facts_of_every_kind": (
        rule(f"({EVERY_KIND}) -> bool", "False", enum("E", "AB")),
        rule(f"({EVERY_KIND}) -> bool", "(2 * f, s, t, o) == (1, {E.B}, (E.B,), (2, True))", enum("E", "BA")),
        differs({"f": "1/2", "s": ["B"], "t": ["B"], "o": [2, True]}, False, True),
    ),
    "fact_renamed": (rule("(a: bool) -> bool", "a"), rule("(b: bool) -> bool", "b"), SIGNATURE),
    "default_changed": (
        rule("(a: bool = True) -> bool", "a"),
        rule("(a: bool = False) -> bool", "a"),
        SIGNATURE,
    ),
    "unit_changed": (
        rule("() -> Annotated[int, Unit('cm')]", "1"),
        rule("() -> Annotated[int, Unit('in')]", "1"),
        SIGNATURE,
    ),
    "same_number_as_a_fraction": (rule("() -> int", "1"), rule("() -> Fraction", "Fraction(1)"), SIGNATURE),
    "field_default_changed": (
        rule("(r: R) -> int", "r.a", record("R", "a: int = 1")),
        rule("(r: R) -> int", "r.a", record("R", "a: int = 2")),
        SIGNATURE,
    ),
    "defaults_of_every_kind": (*[rule(f"({DEFAULTS}) -> int", "r.p.a + n", CLASSES)] * 2, SAME),
    "other_result": (rule("() -> bool", "True"), rule("() -> int", "1"), SIGNATURE),
    "readings_reordered": (reads("ABC", "reading(Q) is Q.B"), reads("ACB", "reading(Q) is Q.B"), SAME),
    "other_default": (
        reads("AB", "reading(Q) is Q.B"),
        reads("BA", "reading(Q) is Q.B"),
        differs({}, False, True),
    ),
    "ruled": (reads("AB", "reading(Q) is Q.B"), reads("AB", "reading(Q) is Q.B"), differs({}, False, True)),
    "other_reading_changed": (
        reads("ABC", "reading(Q) is Q.B"),
        reads("ABC", "reading(Q) is not Q.A"),
        differs({}, False, True),
    ),
    "reading_added": (reads("AB", "reading(Q) is Q.B"), reads("AXB", "reading(Q) is not Q.A"), SIGNATURE),
    "question_added": (
        rule("() -> bool", "False"),
        reads("AB", "reading(Q) is Q.B"),
        differs({}, False, True),
    ),
    "question_renamed": (
        reads("AB", "reading(Q) is Q.B"),
        reads("AB", "reading(Q2) is Q2.B", "Q2"),
        SIGNATURE,
    ),
    "unproved": (
        rule("() -> int", "len('a')").replace("')\ndef", "', unproved='text')\ndef"),
        rule("() -> int", "1"),
        {"change": "unknown"},
    ),
    "derived_alike": (*[rule("(r: R) -> int", "r.b", DERIVED.format("a + 1"))] * 2, SAME),
    "derived_otherwise": (
        *(rule("(r: R) -> int", "r.b", DERIVED.format(each)) for each in ("a + 1", "a + 2")),
        {"change": "unknown"},
    ),
    "derived_from_another_constant": (
        *(rule("(r: R) -> int", "r.b", f"K = {k}\n" + DERIVED.format("a + K")) for k in (1, 2)),
        {"change": "unknown"},
    ),
    "added": ("", bounded(9, "n"), {"change": "added"}),
    "removed": (bounded(9, "n"), "", {"change": "removed"}),
}


def write_cases(folder, side):
    for name, case in CASES.items():
        source = HEAD + case[side].replace("NAME", name).replace("Q", f"Q_{name}")
        write_files(folder, {f"rules/pond/{name}.py": source})


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    repository = tmp_path_factory.mktemp("repository")
    root = make_pond(repository / "club" / "rules project")
    write_cases(root, 0)
    (repository / ".gitattributes").write_text("*.py export-ignore\n")
    commit(repository)
    write_cases(root, 1)
    ruling = (
        '[[ruling]]\nquestion = "Q_ruled"\nreading = "B"\nby = "Judge"\ndate = 2026-01-01\nwhy = "Darum."\n'
    )
    write_files(root, {"specs/pond/rulings.toml": ruling})
    before = snapshot(repository)
    result = aswritten("diff", "HEAD", "--json", cwd=root / "rules")
    assert result.code == 0, result.text
    assert snapshot(repository) == before
    return {each["name"]: each for each in result.json["rules"]}


@pytest.mark.parametrize("name", CASES)
def test_how_a_rule_changed(compared, name):
    expected = CASES[name][2]
    assert {key: compared[f"pond.{name}"][key] for key in expected} == expected


def test_notes_say_what_changed_in_a_signature(compared):
    assert compared["pond.wider"]["notes"] == ["n was int 0..9 and is now int 0..12."]
    assert compared["pond.member_added"]["notes"] == ["e gained X."]
    assert compared["pond.field_default_changed"]["notes"] == [
        "r.a had the default 1 and now has the default 2."
    ]
    assert compared["pond.idle_fact_added"]["notes"] == ["The facts gained b."]
    ruled = compared["pond.ruled"]
    assert (ruled["readings_before"], ruled["readings_after"]) == ({"Q_ruled": "A"}, {"Q_ruled": "B"})


@pytest.fixture
def pond(tmp_path, monkeypatch):
    make_pond(tmp_path)
    caller = "\n@rule('pond:jumps.1')\ndef crosses(ground: Ground) -> bool:\n    return reach(ground) >= 4\n"
    with (tmp_path / "rules/pond/jumps.py").open("a") as file:
        file.write(caller)
    commit(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_constant_changes_its_callers_and_a_verdict(pond, capsys):
    edit(pond / "rules/pond/jumps.py", "FULL_JUMP = 3", "FULL_JUMP = 4")
    assert main(["diff", "HEAD", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    crosses = report["rules"][1]
    assert (crosses["example"], crosses["before"], crosses["after"]) == ({"ground": "BANK"}, False, True)
    assert crosses["through"] == ["pond.reach"]
    assert report["claims"] == [{"name": "pond.never_far", "before": "proved", "after": "refuted"}]
    assert main(["diff", "HEAD"]) == 0
    out = capsys.readouterr().out
    assert "aswritten ask pond.crosses ground=BANK" in out
    assert "pond.never_far was proved and is now refuted" in out


def test_errata_speak_the_players_language_and_keep_text_as_text(pond, capsys):
    edit(pond / "rules/pond/jumps.py", "else FULL_JUMP", "else FULL_JUMP + 2")
    edit(pond / "specs/pond/labels.toml", "Sprungweite", "Weite *<b>*")
    assert main(["diff", "HEAD", "--format", "markdown"]) == 0
    out = capsys.readouterr().out
    assert (
        "### Weite \\*\\<b\\>\\* (Sprünge)\n\nZum Beispiel: Boden: Ufer\n\n- Bisher: 3\n- Jetzt: 5\n" in out
    )
    assert "## Nicht mehr garantiert\n\n- Kein Sprung geht weiter als 3 Felder." in out


def test_errata_quote_a_new_house_rule_and_show_a_worked_example(pond, capsys):
    edit(pond / "rules/pond/jumps.py", "FULL_JUMP = 3", "FULL_JUMP = 2")
    edit(pond / "specs/pond/examples/jumps.toml", "BANK", "REEDS")
    (pond / "specs/pond/amendments.toml").write_text(
        '[[amendment]]\nid = "club.1"\nkind = "house_rule"\ndate = 2026-01-02\nauthor = "Club"\n'
        'amends = "jumps.1"\ntext = { de = "Nur 2 Felder.", en = "Only 2 squares." }\n'
    )
    assert main(["diff", "HEAD", "--format", "markdown", "--lang", "en"]) == 0
    out = capsys.readouterr().out
    assert "- Jumps (Club, 2026-01-02): Only 2 squares.\n" in out
    assert "### Reach (Jumps)\n\nFor example: ground: reeds\n\n- Before: 2\n- Now: 1\n" in out


@pytest.mark.parametrize("revision", ["nowhere", "HEAD~3", "", "HEAD..HEAD", "HEAD:rules", "^HEAD"])
def test_an_unknown_revision_is_refused(pond, capsys, revision):
    assert main(["diff", revision]) == 2
    assert f"Git knows no revision {revision!r}" in capsys.readouterr().err


def test_before_the_project_began_every_rule_is_added(tmp_path, monkeypatch, capsys):
    commit(write_files(tmp_path, {"notes.txt": "Ideas"}))
    monkeypatch.chdir(make_pond(tmp_path / "game"))
    assert main(["diff", "HEAD", "--json"]) == 0
    assert [each["change"] for each in json.loads(capsys.readouterr().out)["rules"]] == ["added"]


def test_a_project_without_history_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(make_pond(tmp_path))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert main(["diff", "HEAD"]) == 2
    assert "git init" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "good", "bad", "told"),
    [
        ("rules/pond/jumps.py", "FULL_JUMP = 3", "FULL_JUMP = three", "fails to import"),
        ("specs/pond/book.toml", "format = 1", "format = 3", "Upgrade aswritten"),
    ],
)
def test_a_broken_side_is_refused_not_taken_for_added_or_removed_rules(pond, capsys, file, good, bad, told):
    edit(pond / file, good, bad)
    assert main(["diff", "HEAD"]) == 2
    assert told in capsys.readouterr().err
    commit(pond)
    edit(pond / file, bad, good)
    assert main(["diff", "HEAD"]) == 2
    err = capsys.readouterr().err
    assert told in err
    assert f"HEAD:{file}:" in err


def test_changed_marks_are_noted_though_no_result_changes(tmp_path, isolated, monkeypatch, capsys):
    commit(make_pond(tmp_path))
    edit(tmp_path / "rules/pond/jumps.py", "import rule", "import because, rule")
    edit(tmp_path / "rules/pond/jumps.py", "    return FULL", '    because("pond:jumps.1")\n    return FULL')
    monkeypatch.chdir(tmp_path)
    assert main(["diff", "HEAD"]) == 0
    assert "equivalent pond.reach Its marks changed: + because pond:jumps.1." in " ".join(
        capsys.readouterr().out.split()
    )


@pytest.mark.parametrize(
    ("condition", "noted"), [("ground is Ground.BANK", True), ("ground is not Ground.BANK", False)]
)
def test_a_mark_under_another_condition_is_noted(tmp_path, isolated, monkeypatch, capsys, condition, noted):
    file = make_pond(tmp_path) / "rules/pond/jumps.py"
    edit(file, "import rule", "import presume, rule")
    marked = '    if ground is Ground.REEDS:\n        presume("pond:jumps.1/reeds")\n    return FULL'
    edit(file, "    return FULL", marked)
    commit(tmp_path)
    edit(file, "if ground is Ground.REEDS:", f"if {condition}:")
    monkeypatch.chdir(tmp_path)
    assert main(["diff", "HEAD"]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert ("in other situations than before: pond:jumps.1/reeds." in out) is noted
