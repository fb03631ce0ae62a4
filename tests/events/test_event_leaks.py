"""Nothing that a module or a cache keeps may cross between the book, its events and its readings."""

import pytest
from support import edit, write_files

import aswritten
from aswritten.problems import Refusal

RULES, WINTER = "rules/pond/jumping.py", "rules/pond/events/winter.py"
SHARED = """
from functools import cached_property

@dataclass
class Settings:
    home: int = 8

    @cached_property
    def half(self):
        return self.home // 2

@dataclass(slots=True)
class Slotted:
    home: int = 8

class Kind:
    HOME = 8

    def speed(self):
        return 1

def scaled(n, by=1):
    return n * by

SETTINGS, SLOTTED, ROWS = Settings(), Slotted(), ([1, 2], [3])
"""


def winter_does(club, statement):
    edit(club / RULES, "@question", f"{SHARED}\n@question")
    edit(club / WINTER, "@rule", f"from rules.pond import jumping\n{statement}\n@rule")
    return aswritten.load(club, event="winter")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("jumping.SETTINGS.home = 6", "changes rules.pond.jumping.SETTINGS"),
        ("jumping.SLOTTED.home = 6", "changes rules.pond.jumping.SLOTTED"),
        ("jumping.Kind.HOME = 6", "changes rules.pond.jumping.Kind"),
        ("jumping.Kind.speed = lambda self: 2", "changes rules.pond.jumping.Kind"),
        ("jumping.ROWS[1].append(4)", "changes rules.pond.jumping.ROWS"),
        ("jumping.scaled.__defaults__ = (2,)", "changes rules.pond.jumping.scaled"),
        ("class Skater(jumping.Kind): pass", "adds Skater to the kinds of Kind"),
    ],
)
def test_an_event_cannot_change_what_it_shares_with_the_book(club, statement, words):
    with pytest.raises(Refusal, match=words):
        winter_does(club, statement).ask("is_home", squares=6)


def test_an_event_may_read_and_extend_what_it_shares(club):
    winter = winter_does(club, "HALF = jumping.SETTINGS.half\nclass Own(jumping.Settings): pass")
    assert winter.ask("jump_length", roll=2, in_reeds=False).value == 3


def test_a_cache_carries_no_result_to_another_reading_or_event(club):
    cached = """
        from functools import cache
        from aswritten import rule
        from rules.pond.jumping import D6, must_rest

        @cache
        def remembered(roll):
            return must_rest(roll)

        @rule("pond:2.1", unproved="It keeps its results.")
        def rests(roll: D6) -> bool:
            return remembered(roll)
    """
    write_files(club, {"rules/pond/cached.py": cached})
    book, winter = aswritten.load(club), aswritten.load(club, event="winter")
    answers = [each.ask("rests", roll=3) for each in (book, winter)]
    assert [(each.value, each.status) for each in answers] == [
        (False, "depends_on_reading"),
        (True, "settled"),
    ]
    assert [each.rules["pond.rests"](3) for each in (book, winter, book)] == [False, True, False]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("RESTS = {roll: must_rest(roll) for roll in range(1, 7)}", "miss the other readings of Far"),
        ("LIMIT = (lambda: presume('pond:2.2/note') or 8)()", "miss the presumption pond:2.2/note"),
        ("assert must_rest(4)", None),
        ("with under(Far.THREE):\n    EARLY = must_rest(3)", None),
    ],
)
def test_a_constant_cannot_hide_a_reading_or_a_presumption(club, statement, words):
    edit(club / RULES, "@dataclass", f"from aswritten import presume, under\n{statement}\n@dataclass")
    if words:
        with pytest.raises(Refusal, match=f"jumping, line 42, computes a value .* {words}"):
            aswritten.load(club).ask("is_home", squares=8)
    else:
        assert aswritten.load(club).ask("is_home", squares=8).value is True


def test_what_one_event_calls_on_import_does_not_stop_another(club):
    edit(club / "rules/pond/events/summer_fair.py", "@rule", "BEST = jumping.jump_length(6, False)\n@rule")
    projects = [aswritten.load(club, event=id) for id in ("summer-fair", "winter")]
    assert [each.ask("jump_length", roll=6, in_reeds=False).value for each in projects] == [4, 5]


def test_a_constant_of_another_book_cannot_miss_the_event(club):
    other = """
        from aswritten import rule
        from rules.pond.jumping import jump_length

        BEST = jump_length(6, False)

        @rule("pond:1.1")
        def best_jump() -> int:
            return BEST
    """
    specs = {
        f"specs/marsh/{name}.toml": (club / f"specs/pond/{name}.toml").read_text()
        for name in ("book", "index")
    }
    write_files(club, {"rules/marsh/best.py": other, **specs})
    with pytest.raises(Refusal, match="would miss jump_in_winter"):
        aswritten.load(club, event="winter").ask("best_jump")
    assert aswritten.load(club).ask("best_jump").value == 4


@pytest.mark.slow
def test_check_warns_of_a_house_rule_that_is_not_in_play(club, run):
    edit(club / WINTER, ", replaces=jump_length", "")
    assert "Add `replaces=jump_length` to its @rule" in run("check", "--event=winter").out
    caller = '@rule("pond:2.2", replaces=is_home)\ndef slid_home(squares: Squares) -> bool:\n'
    caller += "    return squares + jump_in_winter(1, False) >= 10\n"
    edit(club / WINTER, "import D6,", "import D6, Squares, is_home,")
    edit(club / WINTER, "+ 1\n", f"+ 1\n\n{caller}")
    said = run("check", "--event=winter").out
    assert "still holds" in said and "replaces no rule" not in said


def test_a_faulty_replacement_leaves_gives_up_alone(club, run):
    edit(club / WINTER, "in_reeds: bool", "in_reeds: int")
    report = run("prove", "--event=winter")
    assert report.code and "jump_in_winter" in report.out + report.err
    assert "gives_up" not in report.out + report.err


def test_a_house_rule_that_replaces_nothing_leaves_the_caution(club, run):
    edit(club / WINTER, ", replaces=jump_length", "")
    for rule, is_followed in (("jump_length", False), ("jump_in_winter", True)):
        answer = run("ask", rule, "roll=6", "in_reeds=no", "--event=winter", "--json").json
        assert {each["id"]: each["encoded"] for each in answer["amendments"]}["pond:winter.1"] is is_followed
