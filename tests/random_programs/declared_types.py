"""Writes rules over one declared type each. The values of each type are listed here, apart from the toolkit.

In a template, `x` and `y` are of the type and `n` is 0, 1 or 2. `$` stands for one of the listed values,
`#` for a digit from 0 to 3, and `§` for a comparison.
"""

import re
from textwrap import dedent
from typing import NamedTuple

IMPORTS = """\
from abc import ABC, abstractmethod
from collections import Counter, namedtuple
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, Flag, IntFlag, StrEnum, auto
from functools import total_ordering
from typing import Annotated, Final, Generic, Literal, NamedTuple, NewType, NotRequired, TypedDict, TypeVar
from annotated_types import Interval, MaxLen, MinLen, MultipleOf, doc
Two = Annotated[int, Interval(ge=0, le=2)]
Bit = Annotated[int, Interval(ge=0, le=1)]
"""
ANY_TYPE = ["x == y", "x != $", "x in (y, $)", "bool(x)", "(x, y, $)[n]", "takes(x if n else $)"]


class Kind(NamedTuple):
    annotation: str
    values: str
    """All its values, separated by semicolons."""
    uses: str
    """Expressions, separated by semicolons."""
    near: str
    """Expressions whose values are of the type, or nearly."""
    before: str = ""
    admits: str = ""
    """Where the type has more values than those listed, whether `value` is one."""


KINDS = {
    "literal strings": Kind(
        "Literal['', 'axe', 'bow', 'Axe 2']",
        "''; 'axe'; 'bow'; 'Axe 2'",
        "x § y; x + y; x * n; x.upper(); x.lower().split(); x[n]; x[n:]; len(x); x in y; 'x' in x; list(x);"
        " {'axe': 1, 'bow': 2}[x]; {'axe': 1}.get(x, #); f'{x}:{n + #:02}'; f'{x!r}'; x.startswith((y, 'b'));"
        " x or y; int(x[-1:]); sorted([x, y]); max(x, y); '-'.join(e for e in (x, y) if e); {x, y};"
        " str(n) + x;"
        " x in {'axe', 'bow'}; x.index('e'); x + n; kind(x);"
        " '%s%d' % (x, n); '%d' % x; '{} {who:>4}'.format(n, who=x); f'{x:d}'",
        "x.lower(); y; x[:#]; n",
        """
        def kind(word):
            match word:
                case 'axe' | 'bow':
                    return 1
                case str():
                    return 2
        """,
    ),
    "mixed literals": Kind(
        "Literal[-1, 1, 4, 'all', None]",
        "-1; 1; 4; 'all'; None",
        "x == 1; x § #; x is None; x + n; -x; {x: n}; str(x); isinstance(x, str)",
        "n; n > 0; -x; 'al' + 'l' * n",
    ),
    "a StrEnum": Kind(
        "Good",
        "Good.WOOL; Good.ORE; Good.SALT",
        "x == 'wool'; x § y; x § 'p'; x.name; x.value; x.title(); f'{x}'; str(x); {'ore': 1}.get(x); len(x);"
        " {Good.ORE: 1}[x.value]; Good(x.value[:# + 1]); Good[x.name[:# + 1]]; x + y; x in ('ore', 'tin')",
        "x.value; Good(y); max(x, y)",
        "class Good(<StrEnum¦str, Enum>):\n    WOOL = 'wool'\n    ORE = 'ore'\n    SALT = ''",
    ),
    "a Flag": Kind(
        "Left",
        "Left(0); Left.A; Left.B; Left.C; Left.AB; Left.A | Left.C; Left.B | Left.C; Left.AB | Left.C",
        "x | y; x & $; x ^ y; ~x; x in y; $ in x; x is y; len(x); list(x); x.value; x.name; x § y;"
        " Left(x.value & #);"
        " x.spare; x + n; x == 3;"
        " sum(e.value for e in Left if e in x); x | n; {Left.AB: 1}.get(x); x in {Left.AB, Left.C}",
        "x & ~y; x.value",
        """
        class Left(<Flag¦IntFlag>):
            B = 2
            A = 1
            C = <4¦4¦8>
            AB = 3
            @property
            def spare(self):
                return self & ~Left.A
        """,
    ),
    "a rich Enum": Kind(
        "Size",
        "Size.SMALL; Size.WIDE; Size.LARGE",
        "x.rank + y.rank; x.label; x.name.lower(); x § y; x § $; max(x, y); min(x, y); sorted([x, y, $]);"
        " x.reach;"
        " (x, n) § (y, 1); x.value[n]; x.other; x.WIDE; x in Size; x § n; list(Size).index(x)",
        "max(x, y); x.rank",
        """
        <@total_ordering¦>
        class Size(Enum):
            SMALL = (0, 'small')
            WIDE = (#, 'wide')
            LARGE = (2, 'large')
            def __init__(self, rank, label):
                self.rank, self.label = rank, label
                if rank:
                    self.reach = rank + 1
            def <__lt__¦__lt__¦__gt__¦__ge__>(self, other):
                if not isinstance(other, Size):
                    return NotImplemented
                return self.rank < other.rank
            def __bool__(self):
                return self.rank != #
        """,
    ),
    "a list": Kind(
        "Annotated[list[Bit], MaxLen(2)]",
        "[]; [0]; [1]; [0, 0]; [0, 1]; [1, 0]; [1, 1]",
        "x + y; x + (1,); x § y; x == tuple(y); x[n]; sum(x); x[::-1]",
        "x + y; tuple(x); [n]; sorted(x)",
    ),
    "a Sequence": Kind(
        "Annotated[Sequence[Bit], MaxLen(1)]",
        "(); (0,); (1,); []; [0]; [1]",
        "len(x); x[n]; sum(x); list(x) + [n]; n in x; x + (1,); x == [1]; max(x, default=#)",
        "[*x, *y]; (n,)",
    ),
    "a set": Kind(
        "Annotated[set[Literal['a', 'b']], MaxLen(2)]",
        "set(); {'a'}; {'b'}; {'a', 'b'}",
        "x | y; x - {'a'}; x § y; 'a' in x; len(x); sorted(x); x.isdisjoint('bc')",
        "x | {'abc'[n]}; frozenset(x); x & y",
    ),
    "a set of records": Kind(
        "frozenset[Card]",
        "frozenset(); frozenset({Card(0)}); frozenset({Card(1)}); frozenset({Card(0), Card(1)})",
        "Card(n) in x; sum(c.rank + 1 for c in x); x & y; x § y; {c.rank for c in x}",
        "x | {Card(n)}; x - y; frozenset({n})",
        "@dataclass(frozen=True)\nclass Card:\n    rank: Bit",
    ),
    "a dict": Kind(
        "Annotated[<dict¦Mapping>[Literal['a', 'b'], Literal[1] | None], MinLen(1)]",
        "{'a': 1}; {'a': None}; {'b': 1}; {'b': None}; {'a': 1, 'b': 1}; {'b': 1, 'a': None};"
        " {'a': 1, 'b': None}; {'b': None, 'a': None}",
        "x['a']; x.get('b', #); 'a' in x; len(x); sorted(x); sum(e or 0 for e in x.values()); {**x, 'c': n}",
        "{**x, 'abc'[n]: 1}; {**x, 'a': n}; {k: v for k, v in x.items() if v}",
    ),
    "a Counter": Kind(
        "Counter[Literal['a', 'b']]",
        "Counter(); Counter(a=0); Counter(a=2); Counter(b=-1, a=1)",
        "x['a'] + x['b']; 'a' in x; x § y; dict(x + y); x.total()",
        "x + y; Counter(x); dict(x); Counter('abc'[n])",
        admits="type(value) is Counter and set(value) <= {'a', 'b'}",
    ),
    "a named tuple with operators": Kind(
        "Hex",
        "Hex(0, 0); Hex(0, 1); Hex(1, 0); Hex(1, 1)",
        "x + y; x * n; n * x; (n,) + x; abs(x); x § y; x._replace(q=n) + y; sum([x, y], Hex(0, 0))",
        "x + y; x * n; x[:]",
        """
        class Hex(NamedTuple('Base', [('q', Bit), ('r', Bit)])):
            __slots__ = ()
            def __add__(self, other):
                return Hex(self.q + other.q, self.r + other.r)
            def __mul__(self, n):
                return Hex(self.q * n, self.r * n)
            def __abs__(self):
                return self.q + self.r
        """,
    ),
    "a TypedDict": Kind(
        "Sheet",
        "{'hp': 0}; {'hp': 1}; {'hp': 0, 'ward': True}; {'hp': 1, 'ward': True}; {'hp': 0, 'ward': False};"
        " {'ward': False, 'hp': 1}",
        "x['hp']; x['ward']; x.get('ward'); len(x); Sheet(hp=n) == x; warded(x); warded(n)",
        "{**x, 'hp': n}; {'ward': True}; {**x, 'more': 1}; Sheet(hp=n, ward=n > 0); {**x, 'ward': None}",
        """
        class Sheet(TypedDict):
            hp: Bit
            ward: NotRequired[bool]
        def warded(sheet):
            match sheet:
                case {'ward': True, 'hp': hp}:
                    return hp
                case {'hp': #}:
                    return -1
        """,
    ),
    "a __post_init__": Kind(
        "Tile",
        "Tile(0, 0); Tile(0, 1); Tile(0, 2); Tile(1, 1); Tile(1, 2); Tile(2, 2)",
        "Tile(x.high, n); replace(x, low=n); x § y; 1 // (x.high - x.low + 1); max(x, y)",
        "Tile(x.low, y.high); replace(x, high=n + 1)",
        """
        @dataclass(order=True, frozen=<True¦False>)
        class Tile:
            low: Two = field(compare=<True¦True¦False>)
            high: Two
            def __post_init__(self):
                if self.low > self.high:
                    raise ValueError(f'write {self.high}-{self.low}')
        """,
    ),
    "a record that is changed": Kind(
        "Pool",
        "Pool(0, 0); Pool(0, 1); Pool(1, 1)",
        "[getattr(x, f.name) for f in fields(x)]; filled(x, n); filled(x, n).left + x.left",
        "filled(x, n); filled(y, 1)",
        """
        @dataclass
        class Pool:
            left: Bit
            most: Bit
            def __post_init__(self):
                assert self.left <= self.most
        def filled(pool, n):
            pool = replace(pool)
            pool.left += n
            return pool
        """,
    ),
    "a simple class": Kind(
        "Coins",
        "Coins(0, False); Coins(1, False); Coins(2, False); Coins(0, True); Coins(1, True)",
        "x + y; n + x; x + n; sum([x, y]); -x; len(x); x § y; n in x; x[n]; int(x);"
        " x.gold; min(x, y); f'{x}';"
        " x(n); x == n",
        "x + y; Coins(n, x.gold)",
        """
        @total_ordering
        class Coins:
            def __init__(self, count: Two, gold: bool = False):
                if gold and count > 1:
                    raise ValueError
                self.count = count
                self.gold = gold
            def __eq__(self, other):
                return self.count == other.count if isinstance(other, Coins) else NotImplemented
            def <__ne__¦differs>(self, other):
                return self.count != other.count + 1
            def __lt__(self, other):
                return self.count < other.count
            def __len__(self):
                return self.count
            def __add__(self, other):
                return Coins(self.count + other.count, self.gold)
            def __radd__(self, n):
                return Coins(self.count + n, self.gold)
            def __int__(self):
                return 2 * self.count
            def __neg__(self):
                return -self.count
            def __contains__(self, n):
                return self.count - n
            def __getitem__(self, n):
                return (self.count, self.gold)[n]
            def __call__(self, n):
                return self.count * n
            def __str__(self):
                return f'{self.count} coins'
        """,
    ),
    "a union": Kind(
        "Near | Far | Bit | Literal['none'] | None",
        "Near(0); Near(1); Far(0); Far(1); 0; 1; 'none'; None",
        "x.reach; isinstance(x, Near | Far); isinstance(x, int); x + n; size(x); type(x) is Far",
        "Near(n); Far(n) if x else n; 'no' + 'ne' * n",
        """
        @dataclass(frozen=True)
        class Near:
            reach: Bit
        @dataclass(frozen=True)
        class Far:
            long: Bit
        def size(it):
            match it:
                case Near(far) | Far(far):
                    return far
                case int():
                    return -1
        """,
    ),
    "a family of subclasses": Kind(
        "Effect",
        "Hit(0); Hit(1); Crit(0); Crit(1); Miss()",
        "x.harm(); x.harm() + y.harm(); x.damage; isinstance(x, Hit); type(x) is Hit; type(x).__name__;"
        " x.LOUD;"
        " Effect(); type(x)(n); x.__class__ is y.__class__",
        "Hit(n); Crit(x.harm()) if n else Miss()",
        """
        class Effect(ABC):
            LOUD = False
            @abstractmethod
            def harm(self):
                return #
        @dataclass(frozen=True)
        class Hit(Effect):
            damage: Bit
            def harm(self):
                return super().harm() + self.damage
        @dataclass(frozen=True)
        class Crit(Hit):
            LOUD = True
            def harm(self):
                return 2 * super().harm()
        @dataclass(frozen=True)
        class Miss(Effect):
            def harm(self):
                return 0
        """,
    ),
    "any text": Kind(
        "Unit",
        "Unit('', 0); Unit('orc', 1); Unit('Ørc', 1); Unit('elf', 0)",
        "x.name; x.name == y.name; x.name in ('orc', 'imp'); x.name or 'nobody'; ROWS.get(x.name);"
        " Row(x.name, n);"
        " (ROWS['orc'] if n else x).name; Sub(x.name, n, #) if n else x",
        "replace(x, size=n); replace(y, name=x.name); replace(x, name=n); Sub(x.name, n, #)",
        """
        @dataclass(frozen=True)
        class Unit:
            name: Annotated[str, doc('What it is called')]
            size: Final[Bit]
        @dataclass(frozen=True)
        class Sub(Unit):
            more: int
        Row = namedtuple('Row', 'name size')
        ROWS = {each.name: each for each in (Unit('orc', 1), Unit('imp', 0))}
        """,
        admits="type(value.name) is str and value.size in (0, 1)",
    ),
    "multiples and aliases": Kind(
        "Pair[Feet]",
        "(0, 0); (0, 5); (5, 0); (5, 5)",
        "x[0] % 5; sum(x) // 5; Feet(n); x § y",
        "(x[0] + n, y[1]); (5 * n, 0); x[::-1]",
        """
        T = TypeVar('T')
        Pair = tuple[T, T]
        Feet = NewType('Feet', Annotated[int, Interval(ge=-4, le=9), MultipleOf(5)])
        """,
    ),
}


class TypedProgram(NamedTuple):
    text: str
    kind: str


def listed(templates):
    return [each.strip() for each in templates.split(";")]


def write_typed(random, tag="", *, name=None, template=None):
    """A kind's name, and one of its templates, may be given in place of drawing them."""
    name = name or random.choice(list(KINDS))
    kind = KINDS[name]

    def filled(template):
        template = re.sub("<([^<>]*¦[^<>]*)>", lambda it: random.choice(it[1].split("¦")), template)
        choices = {"$": listed(kind.values), "#": "0123", "§": ["<", "<=", ">", ">=", "==", "!="]}
        return re.sub(
            "[$#§]",
            lambda it: f"({random.choice(choices['$'])})" if it[0] == "$" else random.choice(choices[it[0]]),
            template,
        )

    def use():
        return filled(random.choice(ANY_TYPE if random.random() < 0.15 else listed(kind.uses)))

    near = filled(random.choice(listed(kind.near)))
    result, body = random.choice(
        [("Declared", near), ("object", f"takes({near})"), ("object", use()), ("object", use())]
        + [("object", f"({use()}) if n {filled('§ #')} else ({use()})")] * 10
    )
    if template:
        assert template in (*ANY_TYPE, *listed(kind.uses), *listed(kind.near))
        result, body = "Declared" if template in listed(kind.near) else "object", filled(template)
    text = f"""{IMPORTS}{filled(dedent(kind.before))}
Declared = {filled(kind.annotation)}
@rule()
def takes(x: Declared) -> bool:
    return True
@rule()
def subject(x: Declared, y: Declared, n: Two) -> {result}:
    return {body}
"""
    return TypedProgram(text, name)
