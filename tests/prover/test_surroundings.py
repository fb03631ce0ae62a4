"""What lies around a function cannot make its verdict wrong: scopes, defaults, subclasses and odd objects.

In each false claim, `shown` is a call that CPython answers with False or an exception.
"""

import textwrap

import pytest
from support import write_files

from aswritten.project.code import load_code, load_lone_file
from aswritten.prover.decide import prove

IMPORTS = """\
from collections import Counter, OrderedDict, defaultdict
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from fractions import Fraction
from functools import cache, cached_property
from types import MappingProxyType
from typing import Literal, Sequence, Annotated, ClassVar, Generic, NamedTuple, Optional, TypedDict, TypeVar
from annotated_types import Ge, Interval, Le, MaxLen
from aswritten import always, assume, invariant, machine, possible, rule
"""
POSTPONED = "from __future__ import annotations\n"


def verdict(folder, text, *, first="", others=None):
    write_files(folder, {"claims.py": first + IMPORTS + textwrap.dedent(text), **(others or {})})
    code = load_lone_file(folder / "claims.py")
    assert not code.problems
    subject = code.checked["subject"]
    (found,) = prove([subject], cache=folder / "cache", parallel=False)
    return found.status, subject.body.__globals__


def is_broken(scope):
    try:
        return scope["shown"]() is False
    except (ArithmeticError, TypeError, ValueError):
        return True


# Each is refuted without the postponement. With it, the status is the one given.
SCOPES = {
    "a class's constant": ("refuted", """
        MOST = 3
        @dataclass(frozen=True)
        class Toad:
            MOST = 10
            warts: Annotated[int, Le(MOST)]
        @invariant
        def subject(toad: Toad) -> bool:
            return toad.warts <= 3
        """),
    "a constant of a NamedTuple": ("refuted", """
        MOST = 3
        class Toad(NamedTuple):
            MOST = 10
            warts: Annotated[int, Le(MOST)]
        @invariant
        def subject(toad: Toad) -> bool:
            return toad.warts <= 3
        """),
    "a nested enum, inherited": ("refuted", """
        class Size(IntEnum):
            SMALL = 1
        @dataclass(frozen=True, slots=True)
        class Toad:
            class Size(IntEnum):
                HUGE = 5
            size: Size
        @dataclass(frozen=True)
        class King(Toad):
            crown: bool
        @invariant
        def subject(king: King) -> bool:
            return king.size <= 2
        """),
    "a class's constant that is set twice": ("unsupported", """
        @dataclass(frozen=True)
        class Toad:
            MOST = 10
            warts: Annotated[int, Le(MOST)]
            MOST = 3
        @invariant
        def subject(toad: Toad) -> bool:
            return toad.warts <= 3
        """),
    "an alias that is bound again": ("unsupported", """
        Roll = Annotated[int, Le(20)]
        @invariant
        def subject(roll: Roll) -> bool:
            return roll <= 6
        Roll = Annotated[int, Le(6)]
        """),
    "a table that changes": ("unsupported", """
        LIMITS = {1: 20}
        @invariant
        def subject(roll: Annotated[int, Le(LIMITS[1])]) -> bool:
            return roll <= 6
        LIMITS[1] = 6
        """),
    "a factory's parameter": ("refuted", """
        def claim_for(sides):
            @invariant
            def subject(roll: Annotated[int, Le(sides)]) -> bool:
                return roll <= 6
        claim_for(20)
        """),
    "a name two functions out that hides the module's": ("unsupported", """
        sides = 6
        def outer(sides):
            def inner():
                @invariant
                def subject(roll: Annotated[int, Le(sides)]) -> bool:
                    return roll <= 6
            return inner
        outer(20)()
        """),
    "a step's choice": ("unsupported", """
        Gain = Annotated[int, Le(1)]
        def start() -> int:
            return 0
        def step(total: int, gain: Gain) -> int:
            return total + gain
        Gain = Annotated[int, Le(0)]
        @always(machine(start=start, steps=[step]))
        def subject(total: int) -> bool:
            return total <= 0
        """),
}  # fmt: skip


@pytest.mark.parametrize("case", SCOPES)
def test_postponing_annotations_proves_nothing_more(case, tmp_path):
    status, text = SCOPES[case]
    assert verdict(tmp_path / "eager", text)[0] == "refuted"
    assert verdict(tmp_path / "postponed", text, first=POSTPONED)[0] == status


def test_postponed_annotations_may_name_what_is_defined_later(tmp_path):
    text = """
        @invariant
        def subject(pond: Pond, most: Optional["Few"]) -> bool:
            return pond.toad.warts + (most or 0) <= 6
        @dataclass(frozen=True)
        class Pond:
            KINDS: ClassVar[NeverImported] = 2
            toad: Toad
        class Toad(NamedTuple):
            warts: Few
        Few = Annotated[int, Le(3)]
        """
    assert verdict(tmp_path, text, first=POSTPONED)[0] == "proved"


def test_an_imported_alias_keeps_the_meaning_of_its_quoted_name(tmp_path):
    model = IMPORTS + "Maybe = Optional['Roll']\nRoll = Annotated[int, Le(20)]"
    claim = "\n@invariant\ndef subject(roll: Maybe) -> bool:\n    return (roll or 0) <= 6"
    for name, line, status in [
        ("same", "from dice import Maybe, Roll", "refuted"),
        ("other", "from dice import Maybe\nRoll = Annotated[int, Le(6)]", "unsupported"),
    ]:
        assert verdict(tmp_path / name, line + claim, others={"dice.py": model})[0] == status


FALSE = {
    "a quoted alias that is bound again": """
        Roll = Annotated[int, Le(20)]
        @invariant
        def subject(rolls: tuple["Roll", bool]) -> bool:
            return rolls[0] <= 6
        Roll = Annotated[int, Le(6)]
        shown = lambda: subject((20, True))
        """,
    "a default that becomes the next state": """
        def start() -> int:
            return 0
        def score(points: int) -> int:
            return points + 1
        @always(machine(start=start, steps=[score]))
        def subject(points: int, limit: int = 10) -> bool:
            return points <= limit
        shown = lambda: subject(11)
        """,
    "a made default outside its type": """
        @dataclass(frozen=True)
        class Toad:
            legs: Annotated[int, Ge(1)] = field(default_factory=int)
        @invariant
        def subject(toads: tuple[Optional[Toad], bool]) -> bool:
            return toads[0] is None or toads[0].legs > 0
        shown = lambda: subject((Toad(), True))
        """,
    "an int default for a Fraction": """
        @invariant
        def subject(reach: Fraction = 3) -> bool:
            return reach / 10 == reach * Fraction(1, 10)
        shown = subject
        """,
    "an int default deep in a list": """
        class Spear(NamedTuple):
            ends: tuple[Fraction, Fraction] = (0, 3)
        @invariant
        def subject(spears: Annotated[tuple[Spear, ...], MaxLen(2)]) -> bool:
            return all(each.ends[1] / 10 == each.ends[1] * Fraction(1, 10) for each in spears)
        shown = lambda: subject((Spear(),))
        """,
    "a bool default for an int": """
        @invariant
        def subject(n: int = True) -> bool:
            match n:
                case bool():
                    return False
            return True
        shown = subject
        """,
    "a subclass as a default": """
        @dataclass(frozen=True)
        class Toad:
            def hops(self):
                return True
        @dataclass(frozen=True)
        class Statue(Toad):
            def hops(self):
                return False
        @invariant
        def subject(toad: Toad = Statue()) -> bool:
            return toad.hops()
        shown = subject
        """,
    "an enum's own value": """
        class Coin(Enum):
            GOLD = 2
            @property
            def value(self):
                return 10
        @invariant
        def subject() -> bool:
            return Coin(10) is Coin.GOLD
        shown = subject
        """,
    "an enum's own name": """
        class Side(Enum):
            LEFT = 1
            RIGHT = 2
            @property
            def name(self):
                return "side"
        @invariant
        def subject(sides: frozenset[Side]) -> bool:
            return len(sides) != 1
        shown = lambda: subject(frozenset({Side.LEFT}))
        """,
    "an instance's attribute": """
        @dataclass(frozen=True)
        class Toad:
            SAVE = 4
        KING = Toad()
        object.__setattr__(KING, "SAVE", 2)
        @invariant
        def subject() -> bool:
            return KING.SAVE == 4
        shown = subject
        """,
    "a NamedTuple's field that was replaced": """
        class Spot(NamedTuple):
            x: int
        Spot.x = property(lambda self: 0)
        @invariant
        def subject(n: int) -> bool:
            return Spot(n).x == n
        shown = lambda: subject(1)
        """,
    "an order borrowed from another class": """
        @dataclass(frozen=True, order=True)
        class Rank:
            n: int
        @dataclass(frozen=True)
        class Card:
            n: int
            __lt__ = Rank.__gt__
        @invariant
        def subject() -> bool:
            return Card(1) < Card(2)
        shown = subject
        """,
    "a list among a dict's keys": """
        PATHS = {(1, 2): 5}
        @invariant
        def subject(a: int) -> bool:
            return [a, 2] not in PATHS.keys()
        shown = lambda: subject(1)
        """,
    "a list among a dict's items": """
        PATHS = {(1, 2): 5}
        @invariant
        def subject(a: int) -> bool:
            return ([a], 5) not in PATHS.items()
        shown = lambda: subject(1)
        """,
    "a cache that another rule fills with True": """
        @cache
        def cost(moves, base):
            return base + (10 if moves is True else moves)
        @rule()
        def walk(moves: int) -> int:
            return cost(moves, 0)
        @invariant
        def subject(tired: bool) -> bool:
            return cost(tired, 0) != 1
        shown = lambda: walk(1) and subject(True)
        """,
    "a cache that another rule fills with an int": """
        @cache
        def share(loot: int | Fraction, among: int):
            return loot / among
        @invariant
        def subject(loot: Fraction) -> bool:
            return share(loot, 49) * 49 == loot
        shown = lambda: share(1, 49) and subject(Fraction(1))
        """,
    "a subclass's constant over a field with init=False": """
        @dataclass(frozen=True)
        class Toad:
            speed: int = field(default=3, init=False)
        class Hopper(Toad):
            speed = 5
        @invariant
        def subject() -> bool:
            return Hopper().speed == 3
        shown = subject
        """,
    "a field that is hashed but not compared": """
        @dataclass(frozen=True)
        class Pad:
            size: int
            flies: int = field(compare=False, hash=True)
        @invariant
        def subject() -> bool:
            return len({Pad(1, 2), Pad(1, 3)}) == 1
        shown = subject
        """,
    "a descriptor that only sets": """
        class Clamped:
            def __set__(self, owner, value):
                vars(owner)["warts"] = max(value, 0)
        class Toad:
            warts = Clamped()
            def __init__(self, warts: int):
                self.warts = warts
        @invariant
        def subject() -> bool:
            return Toad(-1).warts == -1
        shown = subject
        """,
    "members that are one text": """
        class Die(str, Enum):
            def __new__(cls, sides):
                member = str.__new__(cls)
                member._value_ = sides
                return member
            SMALL = 4
            LARGE = 12
        @invariant
        def subject() -> bool:
            return Die.LARGE.value == 4
        shown = subject
        """,
    "a member that is called value": """
        class Stat(Enum):
            value = 1
            weight = 2
        @invariant
        def subject() -> bool:
            return Stat.weight.value != 2
        shown = subject
        """,
    "a class's constant that a method overrides": """
        @dataclass
        class Toad:
            warts: int
            stunned = False
            def stun(self):
                self.stunned = True
                return self
        @invariant
        def subject(toad: Toad) -> bool:
            return not toad.stunned
        shown = lambda: subject(Toad(1).stun())
        """,
    "an attribute that only a method sets": """
        class Toad:
            def __init__(self, warts: int):
                self.warts = warts
            def stun(self):
                self.stunned = True
                return self
        @invariant
        def subject(toad: Toad) -> bool:
            return not getattr(toad, "stunned", False)
        shown = lambda: subject(Toad(1).stun())
        """,
    "the order of a dict that is spread into a function": """
        class Stats(TypedDict):
            hop: int
            swim: int
        def first(**named):
            return list(named)[0]
        @invariant
        def subject(stats: Stats) -> bool:
            return first(**stats) == "hop"
        shown = lambda: subject({"swim": 1, "hop": 1})
        """,
    "the order of a dict that is spread into a TypedDict": """
        class Stats(TypedDict):
            hop: int
            swim: int
        @invariant
        def subject(stats: Stats) -> bool:
            return list(Stats(**stats))[0] == "hop"
        shown = lambda: subject({"swim": 1, "hop": 1})
        """,
    "a constant that a function assigns to": """
        LONGEST = 3
        def play_hard():
            global LONGEST
            LONGEST = 5
        @invariant
        def subject() -> bool:
            return LONGEST == 3
        shown = lambda: play_hard() or subject()
        """,
    "a type variable with another meaning in the base": """
        T = TypeVar("T")
        @dataclass(frozen=True)
        class Sack(Generic[T]):
            load: T
        @dataclass(frozen=True)
        class Tagged(Sack[int], Generic[T]):
            tag: T
        @invariant
        def subject(sack: Tagged[Annotated[int, Le(3)]]) -> bool:
            return sack.load <= 3
        shown = lambda: subject(Tagged(9, 1))
        """,
    "a negative zero": """
        @invariant
        def subject() -> bool:
            return f"{0 * -1.5}" == "0.0"
        shown = subject
        """,
    "an object with keys": """
        @dataclass(frozen=True)
        class Sack:
            def keys(self):
                return ["ab"]
            def __getitem__(self, key):
                return 1
            def __iter__(self):
                return iter(self.keys())
        @invariant
        def subject() -> bool:
            return "ab" not in dict(Sack())
        shown = subject
        """,
    "a record that equals a number of a range": """
        @dataclass(frozen=True)
        class Roll:
            face: int
            def __eq__(self, other):
                return self.face == (other.face if isinstance(other, Roll) else other)
        @invariant
        def subject() -> bool:
            return Roll(2) not in range(1, 7)
        shown = subject
        """,
    "hasattr on a cached property that raises": """
        @dataclass(frozen=True)
        class Pad:
            frogs: int
            @cached_property
            def room(self):
                return 6 // self.frogs
        @invariant
        def subject() -> bool:
            return hasattr(Pad(0), "room")
        shown = subject
        """,
    "the type of a read-only table": """
        COSTS = MappingProxyType({1: 2})
        @invariant
        def subject() -> bool:
            return type(COSTS) is dict
        shown = subject
        """,
    "a dict pattern on a read-only table": """
        COSTS = MappingProxyType({1: 2})
        def is_dict(table):
            match table:
                case dict():
                    return True
            return False
        @invariant
        def subject() -> bool:
            return is_dict(COSTS)
        shown = subject
        """,
    "an int default in a union": """
        @invariant
        def subject(reach: Fraction | Literal["all"] = 3) -> bool:
            return reach == "all" or reach / 10 == reach * Fraction(1, 10)
        shown = subject
        """,
    "a member as the default of a str": """
        class Pad(str, Enum):
            LILY = "lily"
        @invariant
        def subject(name: str = Pad.LILY) -> bool:
            return f"{name}" == name
        shown = subject
        """,
    "a Counter as the default of a dict": """
        @dataclass
        class Pond:
            flies: dict[bool, int] = field(default_factory=Counter)
        @invariant
        def subject(pond: Pond) -> bool:
            return not isinstance(pond.flies, Counter)
        shown = lambda: subject(Pond())
        """,
    "a range as the default of a Sequence": """
        @invariant
        def subject(rolls: Annotated[Sequence[int], MaxLen(3)] = range(2)) -> bool:
            return isinstance(rolls, list | tuple)
        shown = subject
        """,
    "an int inside a default that has no ==": """
        class Spear:
            def __init__(self, reach: Fraction):
                self.reach = reach
        @invariant
        def subject(spear: Spear = Spear(3)) -> bool:
            return spear.reach / 10 == spear.reach * Fraction(1, 10)
        shown = subject
        """,
    "a variable that another closure assigns to": """
        def score_board():
            points = 0
            def score():
                nonlocal points
                points += 1
            return score, lambda: points
        score, points_so_far = score_board()
        @invariant
        def subject() -> bool:
            return points_so_far() == 0
        shown = lambda: score() or subject()
        """,
    "an int that __init__ stores in a Fraction": """
        class Spear:
            def __init__(self):
                self.reach: Fraction = 3
        @invariant
        def subject(spear: Spear) -> bool:
            return spear.reach / 10 == spear.reach * Fraction(1, 10)
        shown = lambda: subject(Spear())
        """,
    "a constant that __post_init__ stores past a bound": """
        MOST = 9
        @dataclass
        class Toad:
            warts: Annotated[int, Le(3)]
            old: bool
            def __post_init__(self):
                self.warts = MOST if self.old else self.warts
        @invariant
        def subject(toad: Toad) -> bool:
            return toad.warts <= 3
        shown = lambda: subject(Toad(0, True))
        """,
    "a None that a method stores": """
        @dataclass
        class Toad:
            warts: int
            def cure(self):
                self.warts = None
                return self
        @invariant
        def subject(toad: Toad) -> bool:
            return toad.warts is not None
        shown = lambda: subject(Toad(0).cure())
        """,
    "a constant that is handed up to a base": """
        class Unit:
            def __init__(self, name: str, life: Annotated[int, Le(3)]):
                self.name, self.life = name, life
        class Giant(Unit):
            def __init__(self, life):
                super().__init__("giant", life)
        class Ogre(Giant):
            def __init__(self):
                super().__init__(9)
        @invariant
        def subject(ogre: Ogre) -> bool:
            return ogre.life <= 3
        shown = lambda: subject(Ogre())
        """,
    "a default that is handed up to a base": """
        class Unit:
            def __init__(self, life: Annotated[int, Le(3)]):
                self.life = life
        class Ogre(Unit):
            def __init__(self, life=9):
                Unit.__init__(self, life=life)
        @invariant
        def subject(ogre: Ogre) -> bool:
            return ogre.life <= 3
        shown = lambda: subject(Ogre())
        """,
    "two bases that each get a parameter": """
        class Alive:
            def __init__(self, life: int):
                self.life = life
        class Moving:
            def __init__(self, speed: int):
                self.speed = speed
        class Toad(Alive, Moving):
            def __init__(self, life: Annotated[int, Le(3)], speed: int):
                Alive.__init__(self, life)
                Moving.__init__(self, speed)
        @invariant
        def subject(toad: Toad) -> bool:
            return toad.speed <= 3
        shown = lambda: subject(Toad(1, 9))
        """,
    "pop with an index past a machine word": """
        @invariant
        def subject(n: int) -> bool:
            try:
                return [1].pop(n) == 1
            except IndexError:
                return True
        shown = lambda: subject(10**30)
        """,
    "a partial of a number": """
        from functools import partial
        @invariant
        def subject() -> bool:
            return bool(partial(5))
        shown = subject
        """,
    "a defaultdict of a module": """
        import math
        @invariant
        def subject() -> bool:
            return not defaultdict(math)
        shown = subject
        """,
    "a SyntaxError that cannot be built": """
        @invariant
        def subject() -> bool:
            try:
                raise SyntaxError("a", 1)
            except SyntaxError:
                return True
        shown = subject
        """,
    "an error of the library that cannot be built": """
        from json import JSONDecodeError
        @invariant
        def subject() -> bool:
            try:
                raise JSONDecodeError("a")
            except ValueError:
                return True
        shown = subject
        """,
    "an annotation of a nested function that raises": """
        @invariant
        def subject() -> bool:
            def inner(toad: "Toad" | None):
                return True
            return inner(None)
        shown = subject
        """,
    "an annotation of a nested function that reads a variable": """
        @invariant
        def subject(n: int) -> bool:
            def inner() -> Annotated[int, Le(6 // n)]:
                return 0
            return inner() == 0
        shown = lambda: subject(0)
        """,
    "a bool as the first count": """
        @invariant
        def subject() -> bool:
            return Counter({"a": True})["a"] is not True
        shown = subject
        """,
    "a bool as a count in a union": """
        @invariant
        def subject() -> bool:
            seen = Counter()
            seen["a"] = True
            return (seen | Counter())["a"] is not True
        shown = subject
        """,
    "a bool beside the count that is updated": """
        @invariant
        def subject(key: Literal["a", "b"]) -> bool:
            seen = Counter()
            seen["a"] = True
            seen.update([key])
            return seen["a"] is not True
        shown = lambda: subject("b")
        """,
    "+= on a list, of an object with __radd__": """
        class Step(NamedTuple):
            x: int
            def __radd__(self, other):
                return []
        @invariant
        def subject() -> bool:
            path = [0]
            path += Step(1)
            return len(path) == 2
        shown = subject
        """,
    "|= on a set, of an object with __ror__": """
        class Wipe:
            def __ror__(self, other):
                return set()
        @invariant
        def subject() -> bool:
            marks = kept = {1}
            marks |= Wipe()
            return not kept
        shown = subject
        """,
    "== on views of two OrderedDicts": """
        A, B = (MappingProxyType(OrderedDict.fromkeys(each)) for each in ("ab", "ba"))
        @invariant
        def subject() -> bool:
            return A == B
        shown = subject
        """,
    "a copy of a view of an OrderedDict": """
        A = MappingProxyType(OrderedDict(a=1))
        @invariant
        def subject() -> bool:
            return type(A.copy()) is dict
        shown = subject
        """,
    "a method of str that returns the member itself": """
        class Kind(str, Enum):
            TOAD = "toad"
        @invariant
        def subject(kind: Kind) -> bool:
            return kind.partition("-")[0] is not kind
        shown = lambda: subject(Kind.TOAD)
        """,
    "a member as a template with no field": """
        class Kind(str, Enum):
            TOAD = "toad"
        @invariant
        def subject(kind: Kind) -> bool:
            return not isinstance(kind % (), Kind)
        shown = lambda: subject(Kind.TOAD)
        """,
}


@pytest.mark.parametrize("case", FALSE)
def test_what_cpython_breaks_is_not_proved(case, tmp_path):
    status, scope = verdict(tmp_path, FALSE[case])
    assert is_broken(scope)
    assert status in ("refuted", "unsupported")


SUBCLASS = """
    @dataclass(frozen=True)
    class Blow:
        pass
    @dataclass(frozen=True)
    class Hit(Blow):
        damage: Annotated[int, Ge(0)]
    @rule()
    def lands(blow: Blow) -> bool:
        return True
    """


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("@rule()\ndef subject(n: int) -> Blow:\n    return Hit(n)", "refuted"),
        (
            "@rule()\ndef subject(n: int) -> tuple[Blow, ...]:\n    return (Hit(1),) if n else ()",
            "proved",
        ),
        ("@invariant\ndef subject(n: int) -> bool:\n    return lands(Hit(n))", "refuted"),
        ("@invariant\ndef subject(n: int) -> bool:\n    return lands(Hit(abs(n)))", "proved"),
    ],
)
def test_a_subclass_is_held_to_its_own_bounds(text, status, tmp_path):
    assert verdict(tmp_path, textwrap.dedent(SUBCLASS) + text)[0] == status


@pytest.mark.parametrize(
    "text",
    [
        "@invariant\ndef subject(gap: Fraction = 0) -> bool:\n    return gap + 1 > gap",
        "@possible\ndef subject(b: bool) -> bool:\n    return max((2, -3), key=abs if b else None) == 2",
        "T = MappingProxyType(OrderedDict({1: 2}))\n@possible\ndef subject(n: int) -> bool:\n    return T[n] == 2",
        "class P(NamedTuple):\n    x: int\n    count = 3\n@possible\ndef subject(p: P) -> bool:\n    return p.count == 3",
        "class P(NamedTuple):\n    on: bool\n@cache\ndef f(p: P, r: Fraction | None, n):\n    return p.on\n@possible\ndef subject(p: P, r: Fraction) -> bool:\n    return f(p, n=(1, 'a'), r=r)",
        "@invariant\ndef subject(gap: Fraction | Literal['all'] = 0) -> bool:\n    return gap == 'all' or gap + 1 > gap",
    ],
)
def test_what_is_harmless_is_still_proved(text, tmp_path):
    assert verdict(tmp_path, text)[0] == "proved"


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        (
            "T = MappingProxyType(%s({1: 2}))\n@invariant\ndef subject() -> bool:\n    return T[1] == 2",
            "dict",
            "Counter",
        ),
        (
            "T = MappingProxyType(%s())\n@invariant\ndef subject() -> bool:\n    return type(T.copy()) is dict",
            "dict",
            "OrderedDict",
        ),
        (
            textwrap.dedent(SUBCLASS).replace("Ge(0)", "Ge(%s)")
            + "@invariant\ndef subject() -> bool:\n    return lands(Hit(0))",
            "0",
            "1",
        ),
        (
            "@invariant\ndef subject(n: Fraction = %s) -> bool:\n    return n / 10 * 10 == n",
            "Fraction(3)",
            "3",
        ),
        (
            "class Pad(Enum):\n    LILY = 1\nPad.LILY._flies_ = %s\n@invariant\ndef subject() -> bool:\n    return Pad.LILY._flies_ == 2",
            "2",
            "3",
        ),
        (
            "import abc\nclass Prey(abc.ABC): pass\nclass Fly: pass\n%s\n@invariant\ndef subject() -> bool:\n    return not isinstance(Fly(), Prey)",
            "",
            "Prey.register(Fly)",
        ),
        (
            "MOST = 3\ndef raise_it():\n    %s\n    MOST = 5\n@invariant\ndef subject() -> bool:\n    return MOST == 3",
            "pass",
            "global MOST",
        ),
    ],
)
def test_the_cache_sees_the_surroundings(text, before, after, tmp_path):
    assert verdict(tmp_path, text % before)[0] == "proved"
    assert verdict(tmp_path, text % after)[0] != "proved"


FALSE_CLAIM = "def small(n: int) -> bool:\n    return n < 3\n"
HELPER = "from aswritten import invariant\ndef declare():\n    @invariant\n" + textwrap.indent(
    FALSE_CLAIM, "    "
)


@pytest.mark.parametrize(
    "files",
    [
        {"proofs/pond/common.py": HELPER, "proofs/pond/limits.py": "from .common import declare\ndeclare()"},
        {"proofs/pond/tools.py": HELPER, "proofs/pond/limits.py": "from .tools import declare\ndeclare()"},
        {"claim_tools.py": HELPER, "proofs/pond/limits.py": "from claim_tools import declare\ndeclare()"},
        {"outside.py": HELPER + "declare()", "proofs/pond/limits.py": "import outside"},
        {
            "proofs/pond/limits.py": f"from aswritten import invariant\n{FALSE_CLAIM}list(map(invariant, [small]))"
        },
    ],
)
def test_a_claim_is_collected_wherever_its_decorator_is_applied(files, tmp_path, isolated):
    code = load_code(write_files(tmp_path, files), ["pond"])
    assert [(name, each.place.file.name) for name, each in code.claims.items()] == [
        ("pond.small", "limits.py")
    ]


def test_claims_behind_a_link_to_a_folder_are_collected(tmp_path, isolated):
    write_files(tmp_path, {"elsewhere/limits.py": HELPER + "declare()", "game/proofs/__init__.py": ""})
    (tmp_path / "game/proofs/pond").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/again").symlink_to(tmp_path / "elsewhere")
    assert list(load_code(tmp_path / "game").claims) == ["pond.small"]


def test_a_file_that_a_package_hides_is_an_error_that_names_both(tmp_path, isolated):
    files = {"proofs/pond/limits.py": HELPER + "declare()", "proofs/pond/limits/__init__.py": ""}
    (problem,) = load_code(write_files(tmp_path, files)).problems
    assert problem.place.file.name == "limits.py" and "proofs/pond/limits/__init__.py" in problem.message


def test_a_file_that_leaves_by_any_exception_is_reported(tmp_path, isolated):
    files = {"proofs/pond/limits.py": "import pytest\npytest.skip('later', allow_module_level=True)"}
    (problem,) = load_code(write_files(tmp_path, files)).problems
    assert "fails to import" in problem.message
