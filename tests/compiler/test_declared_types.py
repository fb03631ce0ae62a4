"""The types that first drafts declare: what is proved of them, what is refuted, and what is refused."""

import textwrap

import pytest
from support import edit, write_files

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.project.code import load_lone_file
from aswritten.prover.code_digest import Fingerprints
from aswritten.prover.decide import prove
from random_programs.loading import command, project_of

IMPORTS = """\
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, StrEnum, auto
from functools import cached_property, total_ordering
from typing import Annotated, Literal, NamedTuple, TypedDict
from annotated_types import Interval, Len, MaxLen, MultipleOf
from aswritten import Dice, always, assume, invariant, machine, rule
HP = Annotated[int, Interval(ge=0, le=999)]
D6, D20 = Annotated[int, Dice(1, 6)], Annotated[int, Dice(1, 20)]
"""


def subject_of(folder, text):
    write_files(folder, {"claims.py": IMPORTS + textwrap.dedent(text)})
    code = load_lone_file(folder / "claims.py")
    assert not code.problems
    return code.checked["subject"]


def status(folder, text):
    return prove([subject_of(folder, text)], cache=folder / "cache", parallel=False)[0].status


# Each true claim follows the edit that makes it false.
TWINS = {
    "dict parameter": ('>= 0', '> 0', """
        class Kind(Enum):
            FIRE = auto()
            COLD = auto()
        @invariant
        def subject(parts: dict[Kind, HP]) -> bool:
            return sum(parts.values()) >= 0
        """),
    "enum with init": ('<= 5', '<= 1', """
        class Cover(Enum):
            NONE = (0, 0)
            HALF = (1, 2)
            def __init__(self, rank, bonus):
                self.rank, self.bonus = rank, bonus
        @invariant
        def subject(cover: Cover) -> bool:
            return cover.bonus <= 5
        """),
    "flag enum": ('~Budget.ACTION', '~Budget.REACTION', """
        class Budget(Flag):
            ACTION = auto()
            REACTION = auto()
        @invariant
        def subject(left: Budget) -> bool:
            return Budget.ACTION not in left & ~Budget.ACTION
        """),
    "list parameter": ('>= len', '> len', """
        @invariant
        def subject(rolls: Annotated[list[D6], MaxLen(8)]) -> bool:
            return sum(rolls) >= len(rolls)
        """),
    "literal ints": ('% 2', '% 4', """
        @invariant
        def subject(sides: Literal[4, 6, 8, 10, 12]) -> bool:
            return sides % 2 == 0
        """),
    "literal strings": ('max(', 'min(', """
        @invariant
        def subject(a: D20, b: D20, mode: Literal["normal", "advantage"]) -> bool:
            return (max(a, b) if mode == "advantage" else a) >= a
        """),
    "match on union": ('>= 0', '> 0', """
        @dataclass(frozen=True)
        class Melee:
            reach: HP
        @dataclass(frozen=True)
        class Ranged:
            long: HP
        @invariant
        def subject(attack: Melee | Ranged) -> bool:
            match attack:
                case Melee(reach=far) | Ranged(long=far):
                    return far >= 0
        """),
    "isinstance on union": ('>= 0', '> 0', """
        @dataclass(frozen=True)
        class Melee:
            reach: HP
        @dataclass(frozen=True)
        class Ranged:
            long: HP
        @invariant
        def subject(attack: Melee | Ranged) -> bool:
            return (attack.reach if isinstance(attack, Melee) else attack.long) >= 0
        """),
    "multiple of five": ('% 5', '% 10', """
        @invariant
        def subject(feet: Annotated[int, Interval(ge=0, le=120), MultipleOf(5)]) -> bool:
            return feet % 5 == 0
        """),
    "ordered plain enum": ('size <= Size', 'size < Size', """
        @total_ordering
        class Size(Enum):
            SMALL = 1
            LARGE = 2
            def __lt__(self, other):
                return self.value < other.value
        @invariant
        def subject(size: Size) -> bool:
            return size <= Size.LARGE
        """),
    "plain dataclass": ('>= 0', '> 0', """
        @dataclass
        class Creature:
            hp: HP
        @invariant
        def subject(c: Creature) -> bool:
            return c.hp >= 0
        """),
    "post init": ('c.hp <=', 'c.hp <', """
        @dataclass(frozen=True)
        class Creature:
            hp: HP
            most: HP
            def __post_init__(self):
                if self.hp > self.most:
                    raise ValueError
        @invariant
        def subject(c: Creature) -> bool:
            return c.hp <= c.most
        """),
    "record with name field": ('>= 4', '>= 4 and weapon.name != "net"', """
        @dataclass(frozen=True)
        class Weapon:
            name: str
            sides: Annotated[int, Interval(ge=4, le=12)]
        @invariant
        def subject(weapon: Weapon) -> bool:
            return weapon.sides >= 4
        """),
    "sequence parameter": ('>= len', '> len', """
        @invariant
        def subject(rolls: Annotated[Sequence[D6], MaxLen(8)]) -> bool:
            return sum(rolls) >= len(rolls)
        """),
    "set parameter": ('<= 2', '<= 1', """
        class Kind(Enum):
            FIRE = auto()
            COLD = auto()
        @invariant
        def subject(resists: set[Kind]) -> bool:
            return len(resists) <= 2
        """),
    "str enum": ('Kind.COLD)', '"COLD")', """
        class Kind(StrEnum):
            FIRE = auto()
            COLD = auto()
        @invariant
        def subject(kind: Kind) -> bool:
            return kind in (Kind.FIRE, Kind.COLD)
        """),
    "string tag in table": ('"elemental" in', '"hot" in', """
        class Kind(Enum):
            FIRE = auto()
            COLD = auto()
        TAGS = {Kind.FIRE: {"elemental", "hot"}, Kind.COLD: {"elemental"}}
        @invariant
        def subject(kind: Kind) -> bool:
            return "elemental" in TAGS[kind]
        """),
    "subclass override": ('== 2', '== 1', """
        @dataclass(frozen=True)
        class Creature:
            hp: HP
            def bonus(self):
                return 1
        @dataclass(frozen=True)
        class Fighter(Creature):
            def bonus(self):
                return super().bonus() + 1
        @invariant
        def subject(f: Fighter) -> bool:
            return f.bonus() == 2
        """),
    "table keyed by string": ('>= 4', '> 4', """
        SIDES = {"dagger": 4, "longsword": 8}
        @invariant
        def subject(big: bool) -> bool:
            return SIDES["longsword" if big else "dagger"] >= 4
        """),
    "typed dict": ('>= 0', '> 0', """
        class Sheet(TypedDict):
            hp: HP
        @invariant
        def subject(sheet: Sheet) -> bool:
            return sheet["hp"] >= 0
        """),
    "a validated state": ("g.hand[1:]", "g.hand", """
        @dataclass
        class Game:
            phase: Literal["draw", "play"]
            hand: Annotated[list[D6], MaxLen(2)]
            def __post_init__(self):
                assert bool(self.hand) == (self.phase == "play")
        def start() -> Game:
            return Game("draw", [])
        def turn(g: Game, card: D6) -> Game:
            return Game("draw", g.hand[1:]) if g.hand else replace(g, phase="play", hand=[card])
        @always(machine(start=start, steps=[turn]))
        def subject(g: Game) -> bool:
            return len(g.hand) <= 1
        """),
    "an attribute of a member": ('("half", 2)', '("half", 6)', """
        class Cover(Enum):
            NONE = 0
            HALF = 1
        Cover.NONE._bonus, Cover.HALF._bonus = ("none", 0), ("half", 2)
        @invariant
        def subject(cover: Cover) -> bool:
            return cover._bonus[1] <= 5
        """),
    "a special method": ("self.hp > 0", "self.hp > 1", """
        class Creature:
            def __init__(self, hp: HP):
                self.hp = hp
            def __bool__(self):
                return self.hp > 0
        @invariant
        def subject(c: Creature) -> bool:
            return bool(c) or c.hp == 0
        """),
    "a field that is not compared": ("compare=False", "compare=True", """
        @dataclass(frozen=True)
        class Card:
            rank: D6
            name: str = field(default="", compare=False)
        @invariant
        def subject(card: Card) -> bool:
            return card == Card(card.rank)
        """),
    "a cached property": ("frozen=True", "frozen=True, slots=True", """
        @dataclass(frozen=True)
        class Card:
            rank: D6
            @cached_property
            def worth(self):
                return 2 * self.rank
        @invariant
        def subject(card: Card) -> bool:
            return card.worth >= 2
        """),
    "a message about any number": ("{harm:+}", "{harm:s}", """
        @rule()
        def subject(name: str, harm: int) -> str:
            return f"{name} takes {harm:+}"
        """),
}  # fmt: skip


@pytest.mark.parametrize("construct", TWINS)
def test_a_true_claim_is_proved_and_its_false_twin_refuted(construct, tmp_path):
    """The two share a cache, which must tell them apart."""
    old, new, text = TWINS[construct]
    assert status(tmp_path, text) == "proved"
    assert status(tmp_path, text.replace(old, new)) == "refuted"


@pytest.mark.parametrize("construct", [name for name, (_, _, text) in TWINS.items() if "HP" in text])
def test_wide_numbers_are_decided_just_the_same(construct, tmp_path):
    wide = "\n        HP = Annotated[int, Interval(ge=0, le=10**9)]"
    assert status(tmp_path, wide + TWINS[construct][2]) == "proved"


# CPython answers `shown` with False or an exception.
FALSE = {
    "the order of a dict": """
        @invariant
        def subject(parts: dict[Literal["a", "b"], bool]) -> bool:
            return list(parts) != ["b", "a"]
        shown = lambda: subject({"b": True, "a": True})
        """,
    "a list for a Sequence": """
        @invariant
        def subject(rolls: Annotated[Sequence[D6], MaxLen(1)]) -> bool:
            return len(rolls + (1,)) > 0
        shown = lambda: subject([1])
        """,
    "an order that goes round": """
        class Sign(Enum):
            ROCK, PAPER, SCISSORS = range(3)
            def __lt__(self, other):
                return (other.value - self.value) % 3 == 1
        @invariant
        def subject(a: Sign, b: Sign, c: Sign) -> bool:
            first, _, last = sorted([a, b, c])
            return not last < first
        shown = lambda: subject(*Sign)
        """,
    "objects that are equal only to themselves": """
        class Token:
            def __init__(self, worth: D6):
                self.worth = worth
        @invariant
        def subject(a: Token, b: Token) -> bool:
            return a != b
        shown = lambda: subject(token := Token(1), token)
        """,
    "an __init__ that goes on to change a field": """
        class Giant:
            def __init__(self, size: D6):
                self.size = size
                self.grow()
            def grow(self):
                self.size += 1
        @invariant
        def subject(giant: Giant) -> bool:
            return giant.size <= 6
        shown = lambda: subject(Giant(6))
        """,
    "a check that cannot be followed": """
        @dataclass(frozen=True)
        class Spot:
            at: D6 | None
            def __post_init__(self):
                assert self.at is None or self.at.bit_length() < 9
        @invariant
        def subject(spot: Spot) -> bool:
            return spot.at is None
        shown = lambda: subject(Spot(1))
        """,
    "a pattern over a column that is not read": """
        @dataclass(frozen=True)
        class Row:
            weights: tuple
        ROW = Row((0.1, 0.2))
        @invariant
        def subject() -> bool:
            match ROW:
                case Row([_, _]):
                    return False
            return True
        shown = subject
        """,
    "a hash that disagrees with equality": """
        @dataclass(frozen=True)
        class Coin:
            worth: D6
            def __eq__(self, other):
                return True
            def __hash__(self):
                return self.worth
        @invariant
        def subject(a: Coin, b: Coin) -> bool:
            return a in {b}
        shown = lambda: subject(Coin(1), Coin(2))
        """,
}


@pytest.mark.parametrize("case", FALSE)
def test_what_cpython_breaks_is_not_proved(case, tmp_path):
    subject = subject_of(tmp_path, FALSE[case])
    try:
        assert subject.body.__globals__["shown"]() is False
    except TypeError:
        assert case == "a list for a Sequence"
    assert prove([subject], cache=None, parallel=False)[0].status in ("refuted", "unsupported")


def refusals(folder, text):
    with pytest.raises(UnsupportedError) as caught:
        _ = subject_of(folder, text).signature
    lines = (folder / "claims.py").read_text().splitlines()
    return [
        (lines[each.place.line - 1].strip(), each.remedy)
        for each in (caught.value.problem, *caught.value.others)
    ]


def test_each_refusal_of_a_signature_shows_the_annotation_to_write(tmp_path):
    text = """
        @dataclass
        class Player:
            hand: list[D6] | None
        @invariant
        def subject(
            rolls: tuple[D6, ...],
            grid: Annotated[list[list[bool]], Len(3, 3)],
            player: Player,
            skills: dict[str, HP],
            reach: float,
        ) -> bool:
            return True
        """
    found = refusals(tmp_path, text)
    assert [(line, remedy.split("`")[1]) for line, remedy in found] == [
        ("rolls: tuple[D6, ...],", "rolls: Annotated[tuple[D6, ...], MaxLen(6)]"),
        (
            "grid: Annotated[list[list[bool]], Len(3, 3)],",
            "grid: Annotated[list[Annotated[list[bool], MaxLen(6)]], Len(3, 3)]",
        ),
        ("hand: list[D6] | None", "hand: Annotated[list[D6], MaxLen(6)] | None"),
        ("skills: dict[str, HP],", 'skills: dict[Literal["a", "b"], HP]'),
        ("reach: float,", "reach: Fraction"),
    ]
    for line, remedy in found:
        text = text.replace(line.rstrip(","), remedy.split("`")[1])
    assert status(tmp_path, "\n        from fractions import Fraction" + text) == "proved"


TABLES = {
    "weapons.csv": ("name,sides\ndagger,4\n", "csv.DictReader(FILE.read_text().splitlines())"),
    "weapons.json": ('[{"name": "dagger", "sides": 4}]', "json.loads(FILE.read_text())"),
    "weapons.toml": ('[[row]]\nname = "dagger"\nsides = 4\n', "tomllib.loads(FILE.read_text())['row']"),
}


@pytest.mark.parametrize("file", TABLES)
def test_a_table_from_a_file_is_proved_afresh_when_it_changes(file, tmp_path):
    content, rows = TABLES[file]
    text = f"""
        import csv, json, pathlib, tomllib
        FILE = pathlib.Path(__file__).with_name({file!r})
        class Weapon:
            def __init__(self, name, sides):
                self.name, self.sides = name, sides
        WEAPONS = {{row["name"]: Weapon(**row) for row in {rows}}}
        @invariant
        def subject(name: Literal["dagger"]) -> bool:
            return int(WEAPONS[name].sides) >= 4
        """
    write_files(tmp_path, {file: content})
    assert Fingerprints().of(subject_of(tmp_path, text))
    assert status(tmp_path, text) == "proved"
    edit(tmp_path / file, "4", "3")
    # A process loads its modules again only if one of them has changed.
    assert status(tmp_path, text + "\n") == "refuted"


ATTACK = """
from dataclasses import dataclass
from typing import Annotated
from aswritten import Dice, rule
@dataclass(frozen=True)
class Outcome:
    %s
@dataclass(frozen=True)
class Hit(Outcome):
    damage: int = 0
@dataclass(frozen=True)
class Miss(Outcome):
    pass
@rule()
def attack(roll: Annotated[int, Dice(1, 6)]) -> Outcome:
    return Hit() if roll >= 4 else Miss()
"""


@pytest.mark.parametrize("base", ["pass", "loud: bool = False"])
def test_the_class_of_a_result_is_part_of_the_answer(base):
    with project_of({"rules.pond.fight": ATTACK % base}) as root:
        assert command(root, "ask", "attack")["status"] == "needs_facts"
        odds = str(command(root, "odds", "attack"))
    assert "Hit" in odds and "Miss" in odds and "1/2" in odds
