"""`because`, `presume` and `permits`: what a run and the terms make of them, and what `check` says."""

from itertools import product

import pytest
from small_project import make_pond

from aswritten.authoring.run import run
from aswritten.check.check_project import check_project
from aswritten.compiler.ground_terms import ground_terms
from aswritten.compiler.grounds import Grounds, grounds_of
from aswritten.compiler.program import program_of
from aswritten.project.code import load_code
from aswritten.site.export_terms import export
from aswritten.terms.evaluate import evaluate

pytestmark = pytest.mark.usefixtures("isolated")

HEAD = """
from aswritten import because, presume, require, rule
J, H, NOTE = "pond:jumps.1", "pond:hello.1", "pond:jumps.1/spot"

@rule(J)
def guess(a: bool) -> bool:
    if a:
        presume(NOTE)
    return a

@rule(H)
def plain(a: bool) -> bool:
    return a

@rule(J, H)
def marked(a: bool) -> bool:
    because(H if a else J)
    return not a

def helper(a):
    if a:
        because(H)
"""
J, H, NOTE = "pond:jumps.1", "pond:hello.1", "pond:jumps.1/spot"
PARAGRAPHS = """
["hello.1"]
de = "Eine Begrüßung."
["jumps.1"]
de = "Ein Frosch springt."
[["jumps.1".notes]]
id = "spot"
de = "Auf der Stelle?"
"""


def pond(folder, body, *, decorator="J, H", version=2, **files):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    replaced = {
        "specs/pond/book.toml": f'format = {version}\ntitle = "Teich"\nlanguage = "de"\n',
        "specs/pond/paragraphs.toml": PARAGRAPHS,
        "specs/pond/labels.toml": "",
        "specs/pond/examples/jumps.toml": "",
        "proofs/pond/jumps.py": "",
        "rules/pond/jumps.py": f"{HEAD}\n@rule({decorator})\ndef top(a: bool, b: bool) -> bool:\n{lines}",
    }
    make_pond(folder, **replaced | files)
    return folder


@pytest.mark.parametrize(
    ("body", "facts", "paragraphs", "estimated", "presumed"),
    [
        ("because(J)\nhelper(a)\nreturn b", (True, True), [H, J], False, []),
        ("helper(a)\nreturn b", (False, True), [J, H], True, []),
        ("x = plain(a)\nbecause(J)\nreturn x", (True, True), [J], False, []),
        ("because(J)\nreturn plain(a)", (True, True), [J, H], False, []),
        ("return marked(a)", (True, True), [H], False, []),
        ("return not marked(a)", (True, True), [J, H], True, []),
        ("return plain(a)", (True, True), [J, H], True, []),
        ("if not a:\n    because(H)\nrequire(a)\nbecause(J)\nreturn b", (False, True), [H], False, []),
        ("presume(NOTE)\nbecause(H)\nreturn b", (True, True), [H], False, [NOTE]),
        ("x = guess(a)\nbecause(H)\nreturn x if b else False", (True, True), [H], False, [NOTE]),
        ("x = guess(a)\nbecause(H)\nreturn x if b else False", (True, False), [H], False, []),
        ("because(J)\nreturn guess(a) and b", (True, False), [J], False, []),
        ("because(J)\nreturn plain(guess(a))", (True, False), [J, H], False, [NOTE]),
        ("because(J)\nx, y = guess(a), guess(b)\nreturn x or y", (True, True), [J], False, [NOTE]),
        ("because(J)\nx, y = guess(a), guess(b)\nreturn x and y", (True, False), [J], False, []),
        ("because(J)\nguess(a)\nreturn b", (True, False), [J], False, []),
    ],
)
def test_a_run_and_the_terms_give_the_defined_grounds(tmp_path, body, facts, paragraphs, estimated, presumed):
    rule = load_code(pond(tmp_path, body)).rules["pond.top"]

    def by_running(values):
        return grounds_of(rule, values, run(rule, values), {})

    assert by_running(dict(zip("ab", facts))) == Grounds(tuple(paragraphs), estimated, tuple(presumed))
    terms = ground_terms(rule, program_of(rule), {})
    for a, b in product([False, True], repeat=2):
        values = {"a": a, "b": b}
        listed, notes = (
            tuple(dict.fromkeys(id for id, term in each if evaluate([term], values)[0]))
            for each in (terms.paragraphs, terms.presumed)
        )
        assert Grounds(listed, evaluate([terms.estimated], values)[0], notes) == by_running(values)


def test_marks_leave_the_version_of_a_rule_alone(tmp_path):
    body = "MARK\nrequire(a)\nn = 0\nfor x in (a, b):\n if x:\n  MARK\n  continue\n n += 1\nreturn n > 0"
    with_marks = export(load_code(pond(tmp_path / "a", body.replace("MARK", "because(J)"))).rules["pond.top"])
    bare = body.removeprefix("MARK\n").replace("MARK", "pass")
    assert with_marks.version == export(load_code(pond(tmp_path / "b", bare)).rules["pond.top"]).version


def problems(root):
    return check_project(root, hypothesis=False).problems


@pytest.mark.parametrize(
    ("body", "decorator", "line", "words"),
    [
        ('because("pond:jump.1")\nreturn a', "J", "jump.1", "Did you mean pond:jumps.1?"),
        ('presume("pond:jumps.1/sopt")\nreturn a', "J", "sopt", "Did you mean pond:jumps.1/spot?"),
        ("helper(a)\nreturn a", "J", "because(H)", "pond.top does not cite pond:hello.1"),
        ("presume(NOTE)\nreturn a", "H, unproved='x'", "presume(NOTE)", "does not cite pond:jumps.1"),
        ("return a", "J, permits=[3]", "permits", "cannot give"),
        ("return a", "J, permits={'verdict': [True]}", "permits", "has no field 'verdict'"),
    ],
)
def test_a_wrong_mark_fails_at_its_line(tmp_path, body, decorator, line, words):
    [problem] = problems(pond(tmp_path, body, decorator=decorator, version=1))
    assert not problem.warning
    assert words in f"{problem.message} {problem.remedy}"
    assert line in problem.place.file.read_text().split("\n")[problem.place.line - 1]


def test_a_path_without_a_mark_is_shown_with_a_situation(tmp_path):
    [problem] = problems(pond(tmp_path, "helper(a or not b)\nreturn a"))
    assert problem.warning
    assert "pond.top(a=False, b=True)" in problem.message


def test_unmarked_rules_of_an_old_book_share_one_warning(tmp_path):
    [problem] = problems(pond(tmp_path, "return a", version=1))
    assert problem.warning
    assert problem.message.endswith("several citations and no mark: top.")


@pytest.mark.parametrize(
    ("lines", "version", "found"),
    [
        ('paragraph = "jumps.1"\npresumed = ["jumps.1/spot"]', 2, []),
        ('paragraph = "jumps.1"', 2, []),
        ('paragraph = "jumps.1"\npresumed = []', 2, [False]),
        ('paragraph = "hello.1"', 2, [False]),
        ('paragraph = "hello.1"', 1, [True]),
    ],
)
def test_an_example_is_held_against_the_marks(tmp_path, lines, version, found):
    example = f'[[example]]\nrule = "top"\nfacts = {{ a = true, b = true }}\nresult = true\n{lines}\n'
    files = {"specs/pond/examples/jumps.toml": example}
    root = pond(tmp_path, "because(J)\nreturn guess(a)", version=version, **files)
    assert [each.warning for each in problems(root)] == found
