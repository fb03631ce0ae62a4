"""Writes small projects in which what varies is everything around a function: its types, scopes and modules.

A new surrounding is one more entry of FEATURES. In its templates `<a|b>` is a choice, `#` a digit from 1 to 4,
`§` a suffix that keeps its names apart, and `«…»` an annotation, which may be quoted. Double quotes stand
nowhere else, so that the reference can take them out again.
"""

import re
from textwrap import dedent, indent
from typing import NamedTuple

from random_programs.expressions import chosen
from random_programs.grammar import SIGNS

POSTPONED = "from __future__ import annotations\n"
IMPORTS = """\
from collections import Counter, OrderedDict, defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from fractions import Fraction
from types import MappingProxyType
from typing import Annotated, ClassVar, NamedTuple, Optional
from annotated_types import Interval
from aswritten import Dice, always, assume, invariant, machine, possible, require, rule
"""
UP_TO = "Annotated[int, Interval(ge=0, le={})]"


class Feature(NamedTuple):
    before: str
    parameter: str
    number: str
    """An expression that gives a number, from the parameter `x§`."""
    after: str = ""
    """What stands below the function."""
    result: tuple[str, str] | None = None
    """A type that a rule may return, and an expression for it."""


# `[0..n]` is short for the integers from 0 to n.
FEATURES = {
    "a rebound alias": Feature(
        "Roll§ = <Annotated[int, Dice(1, # + 1)]|[0..#]>",
        "x§: «<Roll§|Roll§|Roll§ ¦ None>»",
        "(x§ or 0)",
        after="<|Roll§ = [0..#]|Roll§ = [0..#]|Roll§ = bool|del Roll§>",
        result=("Roll§", "(x§ or 1) <+|-> <0|1>"),
    ),
    "a rebound bound": Feature("TOP§ = #", "x§: «[0..TOP§]»", "x§", after="<|TOP§ = #|TOP§ += 1>"),
    "an alias rebound after a class": Feature(
        """
        Size§ = [0..#]
        <@dataclass(frozen=True)\n        class Unit§|class Unit§(NamedTuple)>:
            size: «Size§»
        <|Size§ = [0..#]>
        """,
        "x§: «Unit§»",
        "x§.size",
        result=("Unit§", "Unit§(x§.size <+|-> <0|1>)"),
    ),
    "a class-level constant": Feature(
        """
        TOP§ = #
        @dataclass(frozen=True)
        class Unit§:
            <TOP§ = #|TOP§: «ClassVar[int]» = #|OTHER = #>
            wounds: «[0..TOP§]»
            <|||TOP§ = #>
        """,
        "x§: «Unit§»",
        "x§.wounds",
    ),
    "a nested class": Feature(
        """
        class Size§(IntEnum):
            SMALL = 0
            LARGE = #
        @dataclass(frozen=True)
        class Unit§:
            class <Size§|Size§|Other>(IntEnum):
                SMALL = 0
                HUGE = #
            size: «Size§»
        """,
        "x§: «Unit§»",
        "(x§.size + 0)",
    ),
    "a class from a factory": Feature(
        """
        top§ = #
        def make§(<top§|top§|other>):
            @dataclass(frozen=True)
            class Unit:
                wounds: «[0..top§]»
            return Unit
        Unit§, Spare§ = make§(#), make§(#)
        """,
        "x§: «<Unit§|Spare§>»",
        "x§.wounds",
    ),
    "a rule from a factory": Feature(
        """
        top§ = #
        def make§(<top§|top§|other>):
            @rule()
            def limited§(n: «[0..top§]») → «int»:
                return <n|n + top§>
            return limited§
        limited§ = make§(#)
        """,
        "x§: «[0..#]»",
        "limited§(x§)",
    ),
    "a closure": Feature(
        """
        step§ = #
        def make§(<step§|other>):
            def plus(n, more=<0|step§>):
                return n + step§ - more
            return plus
        plus§ = make§(#)
        """,
        "x§: «[0..#]»",
        "plus§(x§)",
        after="<|step§ = #>",
    ),
    "a parameter's default": Feature("", "x§: «[0..#]» = <0|1|1|#|#|-1|None>", "<x§|4 // (x§ + 1)>"),
    "a called rule's default": Feature(
        """
        BONUS§ = <0|1|1|#>
        @rule()
        def plus§(n: «int», bonus: «[0..#]» = BONUS§) → «int»:
            return n + bonus
        <|BONUS§ = #>
        """,
        "x§: «[0..#]»",
        "plus§(x§<|, 1>)",
    ),
    "a field's default": Feature(
        """
        @dataclass(frozen=True)
        class Unit§:
            legs: «[0..#]» = <0|1|1|#|-1|None|field(default=#)|field(default_factory=lambda: # - 2)>
        """,
        "x§: «Unit§»<|| = Unit§()>",
        "<x§.legs|4 // (x§.legs + 1)|x§.legs + Unit§().legs>",
    ),
    "a default for a Fraction": Feature(
        "",
        "x§: «Fraction» = <3|Fraction(3)|Fraction(#, 2)>",
        "int(x§ / 10 == x§ * Fraction(1, 10))",
        result=("Fraction", "x§ / 4"),
    ),
    "a field's default for a Fraction": Feature(
        """
        <@dataclass(frozen=True)\n        class Arm§|class Arm§(NamedTuple)>:
            reach: «Fraction» = <3|Fraction(3)|Fraction(#, 2)>
        """,
        "x§: «Arm§»",
        "int(x§.reach / 10 == x§.reach * Fraction(1, 10))",
    ),
    "a subclass": Feature(
        """
        @dataclass(frozen=True)
        class Base§:
            n: «[0..4]»
            def power(self):
                return self.n
        @dataclass(frozen=True)
        class Sub§(Base§):
            <extra: «[0..#]»|extra: «[0..#]»|n: «[0..#]»\n            extra: «[0..4]»>
            def <power|power|other>(self):
                return self.n + self.extra + <0|#>
        @rule()
        def power§(unit: «Base§») → «int»:
            return unit.power()
        """,
        "x§: «<Base§|Sub§>»",
        "<x§.power()|power§(x§)|Sub§(x§.n, 1).power()|power§(Sub§(1, x§.n) if x§.n › # else Base§(1))>",
        result=("Base§", "<Sub§(1, x§.n - <0|1>)|Base§(x§.n)> if x§.n ‹ # else Base§(1)"),
    ),
    "a subclass as a default": Feature(
        """
        @dataclass(frozen=True)
        class Base§:
            n: «[0..#]»
            def power(self):
                return self.n
        @dataclass(frozen=True)
        class Sub§(Base§):
            def power(self):
                return self.n + #
        """,
        "x§: «Base§» = <Base§|Base§|Sub§>(1)",
        "x§.power()",
    ),
    "an enum's own attributes": Feature(
        """
        class Coin§(<Enum|IntEnum>):
            COPPER = 1
            GOLD = 2
            <@property\n            def <value|worth|worth>(self)|@classmethod\n            def _missing_(self, value)|def <__bool__|other|other>(self)>:
                return <Coin§.GOLD is self|Coin§.GOLD is not self>
        """,
        "x§: «Coin§»",
        "<int(x§.value)|int(bool(x§))|int(Coin§(x§.value) is x§)|int(Coin§(# - 1) is x§)>",
    ),
    "an instance attribute": Feature(
        """
        @dataclass(frozen=True)
        class Unit§:
            wounds: «[0..2]»
            SAVE = <1|2>
            def save(self):
                return self.SAVE
        KING§ = Unit§(1)
        <|object.__setattr__(KING§, <'SAVE', 4|'SAVE', 4|'wounds', #|'save', lambda: #>)>
        """,
        "x§: «Unit§»",
        "<KING§|(KING§ if x§.wounds else x§)|replace(KING§, wounds=x§.wounds)>.<SAVE|SAVE|save()|wounds>",
    ),
    "a member's attribute": Feature(
        """
        class Side§(Enum):
            ELF = 1
            DWARF = 2
            def speed(self):
                return #
        Side§.BONUS = #
        <||Side§.ELF.BONUS = #|Side§.ELF.speed = lambda: #>
        """,
        "x§: «Side§»",
        "x§.<BONUS|speed()>",
    ),
    "a mapping": Feature(
        "STOCK§ = <MappingProxyType|MappingProxyType|>(<dict(|dict(|dict(|Counter(|OrderedDict(|defaultdict(int, >{0: #, 1: #, #: 2}))",
        "x§: «[0..#]»",
        "<STOCK§[x§]|STOCK§[x§]|STOCK§.get(x§, 0)>",
    ),
    "an unhashable key": Feature(
        "PAIRS§ = <{(1, 2): 3, (0, 1): 1}|MappingProxyType({(1, 2): 3})>",
        "x§: «[0..#]»",
        "int(<(x§, 2)|(x§, 2)|[x§, 2]|sorted((x§, 2))|(x§, [2])> in <PAIRS§|PAIRS§.keys()|tuple(PAIRS§)|PAIRS§.values()>)",
    ),
    "a bound that is looked up": Feature(
        """
        class Limits§:
            top = #
        TOPS§ = {0: #}
        def top§():
            return TOPS§[0]
        """,
        "x§: «[0..<Limits§.top|top§()|max(TOPS§.values())>]»",
        "x§",
        after="<|Limits§.top = #|TOPS§ = {0: #}>",
    ),
    "quotes inside an annotation": Feature(
        "Roll§ = [0..#]",
        "x§: <tuple[«Roll§», «Roll§»]|tuple[bool, Optional[«Roll§»]]>",
        "(x§[1] or 0)",
        after="<|Roll§ = [0..#]>",
    ),
    "an inherited field": Feature(
        """
        Size§ = [0..#]
        @dataclass(frozen=True)
        class Base§:
            size: «Size§»<| = 1>
        <|Size§ = [0..#]>
        <|@dataclass(frozen=True)>
        class Unit§(Base§):
            <pass|size: «Size§»|size: «[0..#]» = <0|#>|size = #|Size§ = [0..#]>
        """,
        "x§: «Unit§»",
        "x§.size",
    ),
    "a named tuple's subclass": Feature(
        """
        class Pair§(NamedTuple):
            left: «[0..#]»
            right: «[0..#]» = <1|#>
        class Unit§(Pair§):
            <@property\n            def <left|other>(self)|def <count|other|other>(self, item)>:
                return #
        """,
        "x§: «<Pair§|Unit§|Unit§>»",
        "<x§.left|x§[0]|x§.count(1)|x§._replace(right=#).left>",
    ),
    "a method of the class": Feature(
        """
        @dataclass(frozen=True)
        class Base§:
            n: «[0..#]»
            BONUS = #
            <@classmethod\n            def bonus(it)|def bonus(it)|@staticmethod\n            def bonus(it=None)>:
                return <Base§|it|it>.BONUS
        class Mixin§:
            BONUS = #
        class Unit§(<Base§|Mixin§, Base§|Base§, Mixin§>):
            <pass|pass|BONUS = #>
        """,
        "x§: «<Base§|Unit§|Unit§>»",
        "<x§.bonus()|x§.BONUS|replace(x§, n=0).bonus()>",
    ),
    "a helper that is replaced": Feature(
        """
        def plus§(n):
            return n + <0|#>
        earlier§ = plus§
        """,
        "x§: «[0..#]»",
        "<plus§|earlier§>(x§)",
        after="<|def plus§(n):\n    return n - #|plus§ = abs|plus§ = lambda n: n + #>",
    ),
    "a shadowed builtin": Feature(
        "", "x§: «[0..#]»", "<min|max>(x§, #)", after="<|min = max|max, min = min, max>"
    ),
    "a key that may be None": Feature(
        "", "x§: «[0..#]»", "<min|max>((x§, -#), key=<abs|None|abs if x§ › 1 else None>)"
    ),
}
# How a function is declared: `{function}` is its definition, and `{decorator}` what marks it.
PLACES = [
    *["@{decorator}\n{function}"] * 5,
    "{function}\nsubject¤ = {decorator}(subject¤)",
    "def declare¤():\n    @{decorator}\n{inner}\n    return subject¤\nsubject¤ = declare¤()",
]
PLACES_OF_CLAIMS = [
    "def declare¤():\n    @{decorator}\n{inner}\ndeclare¤()",
    "from proofs.pond.<aids|tools>¤ import declare\n{function}\ndeclare({decorator}, subject¤)",
    "from proofs.pond.<aids|tools>¤ import claim_below\nclaim_below(#, #)\n@{decorator}\n{function}",
    "class Claims¤:\n    @{decorator}\n{inner}",
]
HELPERS = """
def declare(decorator, function):
    decorator(function)
def claim_below(top, limit):
    @invariant
    def stays_below¤(n: «[0..top]») → «bool»:
        return n ‹= limit
"""
MACHINE = """
def start() → «[0..4]»:
    return <0|1>
def step(state: «[0..4]», {parameters}) → «[0..4]»:
    return max(min(state + <1|{number}>, <#|4|5>), 0)
game = machine(start=start, steps=[step])
@<always|always|possible>(game)
def subject¤(state: «int», <limit: «int» = #|limit: «int»|limit: «int»>) → «bool»:
    return state <‹=|‹=|‹|!=> limit
"""


def write_surroundings(random, tag="", only_rules=False):
    """The text of each module, by its name, and the names of the features in them."""

    def filled(template):
        text = re.sub("#", lambda _: str(random.randint(1, 4)), chosen(template, random))
        return re.sub(r"\[0\.\.([^]]+)\]", lambda found: UP_TO.format(found[1]), text).replace("¤", tag)

    def module(*parts):
        style = random.choice(["plain", "plain", "postponed", "postponed", "quoted"])
        text = "\n".join(filter(None, parts))
        text = re.sub("«(.*?)»", r'"\1"' if style == "quoted" else r"\1", text)
        return POSTPONED * (style == "postponed") + IMPORTS + text.translate(SIGNS) + "\n"

    names = random.sample(list(FEATURES), random.choice([1, 1, 2]))
    features = [
        Feature(*(_suffixed(part, f"{number}{tag}") for part in FEATURES[name]))
        for number, name in enumerate(names)
    ]
    # The choices inside a template keep its indentation, so that comes off afterwards.
    before = "\n".join(dedent(filled(each.before)).strip() for each in features)
    after = "\n".join(filled(each.after) for each in features)
    parameters = ", ".join(sorted((filled(each.parameter) for each in features), key=lambda it: " = " in it))
    number = f"({random.choice([' + ', ' - ']).join(filled(each.number) for each in features)})"
    kind = "rule()" if only_rules else random.choice(["rule()", "invariant", "possible"] * 3 + ["machine"])
    if kind == "machine":
        subject = filled(MACHINE).format(parameters=parameters, number=number)
    else:
        # Bounds run from 1 to 4, so a line at 2 most often tells one bound from another.
        sign = "›" if kind == "possible" else "‹="
        result, value = "bool", f"{number} <{sign} 2|{sign} 2|<‹|›=|==|!=> <0|1|#>>"
        if kind == "rule()":
            own = [features[0].result] * 3 if features[0].result else []
            result, value = random.choice(
                [(result, value), ("int", number), ("[0..<2|# + 2>]", number), *own]
            )
        function = filled(f"def subject¤({parameters}) → «{result}»:\n    return {value}")
        place = filled(random.choice(PLACES + PLACES_OF_CLAIMS * (kind != "rule()")))
        subject = place.format(decorator=kind, function=function, inner=indent(function, "    "))

    modules = {}
    if helpers := re.search(r"from (proofs\S+)", subject):
        modules[helpers[1]] = module(filled(HELPERS))
    if before and random.random() < 0.25:
        home = random.choice([f"rules.pond.kinds{tag}", f"kinds{tag}"][: 1 if "@rule" in before else 2])
        modules[home], before = module(before), f"from {home} import *"
    modules[f"{'rules' if kind == 'rule()' else 'proofs'}.pond.main{tag}"] = module(before, subject, after)
    return modules, names


def _suffixed(part, suffix):
    if isinstance(part, tuple):
        return tuple(_suffixed(each, suffix) for each in part)
    return part and part.replace("§", suffix)
