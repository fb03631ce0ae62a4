"""Writes small procedures from seeds, and plays them by brute force with no help from the toolkit."""

import random
from itertools import product
from typing import NamedTuple

from small_project import FILES
from support import write_files

IMPORTS = "from aswritten import Dice, assume, because, presume, procedure, question, reading, rule\n"
HEAD = """
from dataclasses import dataclass, replace
from enum import Enum, Flag, auto
from typing import Annotated, Literal, NamedTuple

from annotated_types import Interval

Small = Annotated[int, Interval(ge=0, le=3)]
D3 = Annotated[int, Dice(1, 3)]


@question("pond:jumps.1")
class Tide(Enum):
    LOW = auto()
    HIGH = auto()


@question("pond:jumps.1")
class Wind(Enum):
    CALM = auto()
    GUSTY = auto()
    WILD = auto()


class Marks(Flag):
    WET = auto()
    WORN = auto()


class Hurt(NamedTuple):
    by: Small


class Healed(NamedTuple):
    by: Small


@dataclass
class Lamp:
    colour: str


@rule("pond:jumps.1")
def guess(n: int) -> Small:
    if n % 2 == 1:
        presume("pond:jumps.1/odd")
        return GUESS
    return 2


@rule("pond:jumps.1")
def drift(n: int) -> int:
    return n + 1 if reading(Wind) is Wind.WILD else n
"""
NOTE = "pond:jumps.1/odd"
FACTS = {"roll": ("D3", [1, 2, 3]), "size": ("Small", [0, 1, 2, 3]), "wet": ("bool", [False, True])}


class Switch(NamedTuple):
    """How a state holds its yes or no: the type, both values as code and as JSON, and the test for yes."""

    type: str
    no: str
    yes: str
    in_json: tuple
    test: str = "(s.on == {yes})"


SWITCHES = [
    Switch("bool", "False", "True", (False, True), "s.on"),
    Switch("str", "'dry'", "'soaked'", ("dry", "soaked")),
    Switch("Literal['up', 6]", "6", "'up'", (6, "up")),
    Switch(
        "Hurt | Healed",
        "Hurt(1)",
        "Healed(1)",
        tuple({"class": it, "by": 1} for it in ("Hurt", "Healed")),
        "isinstance(s.on, Healed)",
    ),
    Switch("dict[Literal['x', 'y'], Small]", "{'x': 0}", "{'y': 0}", ({"x": 0}, {"y": 0})),
    Switch("set[Literal['x', 'y']]", "set()", "{'y'}", ([], ["y"])),
    Switch("Marks", "Marks.WORN", "Marks.WET", (["WORN"], ["WET"])),
    Switch("Lamp | None", "None", "Lamp('red')", (None, {"colour": "red"})),
]
HEAD += "".join(
    f"\n\n@dataclass(frozen=True)\nclass State{at}:\n    a: Small\n    b: Small\n    on: {each.type}\n"
    for at, each in enumerate(SWITCHES)
)


class _Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.state, self.switch = f"State{seed % len(SWITCHES)}", SWITCHES[seed % len(SWITCHES)]

    def number(self, names, depth=2):
        leaves = [name for name in names if name not in ("wet", "s.on")]
        if depth == 0 or self.rng.random() < 0.3:
            return self.rng.choice([*leaves, *leaves, "0", "1", "2"])
        a, b = self.number(names, depth - 1), self.number(names, depth - 1)
        test = self.test(names, depth - 1)
        forms = [f"({a} + {b})", f"({a} + 1)", f"max({a}, {b})", f"({a} if {test} else {b})"]
        return self.rng.choice([*forms, *forms, f"guess({a})", f"drift({a})"])

    def test(self, names, depth=1):
        flags = [name for name in names if name in ("wet", "s.on")]
        flags = [each.replace("s.on", self.switch.test.format(yes=self.switch.yes)) for each in flags]
        a, b = self.number(names, depth), self.number(names, 0)
        readings = ["reading(Tide) is Tide.HIGH", "reading(Wind) is not Wind.GUSTY"]
        return self.rng.choice([*flags, *flags, f"{a} <= {b}", f"{a} != {b}", self.rng.choice(readings)])

    def part(self, name, state):
        facts = self.rng.sample(list(FACTS), self.rng.choice([0, 1, 1, 2]))
        names = [*facts, *(["s.a", "s.b", "s.on"] if state else [])]
        parameters = [
            *([f"s: {self.state}"] if state else []),
            *(f"{each}: {FACTS[each][0]}" for each in facts),
        ]
        lines = [f"def {name}({', '.join(parameters)}) -> {self.state}:"]
        lines += [f"    because({self.rng.choice(['pond:jumps.1', 'pond:hello.1'])!r})"]
        if self.rng.random() < (0.4 if state else 0.1):
            lines += [f"    assume({self.test(names)} or {self.test(names)})"]
        values = {"a": f"{self.number(names)} % 4", "b": f"{self.number(names)} % 4", "on": self.test(names)}
        values["on"] = f"{self.switch.yes} if {values['on']} else {self.switch.no}"
        changed = self.rng.sample(list(values), self.rng.randint(1, 3)) if state else values
        fields = ", ".join(f"{field}={values[field]}" for field in changed)
        return "\n".join(
            [*lines, f"    return replace(s, {fields})" if state else f"    return {self.state}({fields})"]
        )


def source_of(seed, *, ends=False):
    writer, name = _Writer(seed), f"p{seed}"
    steps = [f"{name}_{letter}" for letter in "xyz"[: writer.rng.randint(1, 3)]]
    parts = [writer.part(f"{name}_start", False), *(writer.part(step, True) for step in steps)]
    until = ""
    if ends or writer.rng.random() < 0.6:
        end = f"s.a == 3 or (s.b == 3 and {writer.test(['s.a', 's.b', 's.on'])})"
        parts.append(f"def {name}_end(s: {writer.state}) -> bool:\n    return {end}")
        until = f", until={name}_end"
    cites = '"pond:jumps.1", "pond:hello.1"'
    parts.append(f"{name} = procedure({cites}, start={name}_start, steps=[{', '.join(steps)}]{until})")
    return "\n\n\n".join(parts) + "\n"


def write_project(folder, sources):
    specs = {
        name: text.rstrip(" ") for name, text in FILES.items() if name.endswith(("book.toml", "index.toml"))
    }
    note = '[["jumps.1".notes]]\nid = "odd"\nen = "An odd number gives 1."\n'
    code = "\n\n".join([IMPORTS + HEAD + "\n\nGUESS = 1\n", *sources])
    return write_files(folder, {**specs, "specs/pond/paragraphs.toml": note, "rules/pond/games.py": code})


class _UnavailableError(Exception):
    pass


class Reference:
    """One procedure, run with stand-ins for everything that aswritten exports."""

    def __init__(self, source):
        self.chosen, self.marks = {}, []
        self.names = {
            "Dice": lambda *_: None,
            "assume": self._assume,
            "because": self.marks.append,
            "presume": lambda _: None,
            "procedure": lambda *_, start, steps, until=None: vars(self).update(
                start=start, steps=steps, until=until
            ),
            "question": lambda *_: lambda each: each,
            "rule": lambda *_: lambda each: each,
            "reading": lambda question: question[self.chosen[question.__name__]],
        }
        exec(HEAD + source, self.names)
        self._state = self.start.__annotations__["return"]
        self.switch = SWITCHES[int(self._state.__name__.removeprefix("State"))]
        self._values = [eval(each, self.names) for each in (self.switch.no, self.switch.yes)]

    def _built(self, state):
        return self._state(**state | {"on": self._values[state["on"]]})

    def _plain(self, state):
        """Here, `on` is always a bool."""
        return vars(state) | {"on": repr(state.on) == repr(self._values[True])}

    @staticmethod
    def _assume(condition):
        if not condition:
            raise _UnavailableError

    @staticmethod
    def facts_of(function):
        return [name for name in function.__annotations__ if name in FACTS]

    @staticmethod
    def fillings(names):
        return [dict(zip(names, values)) for values in product(*(FACTS[name][1] for name in names))]

    @staticmethod
    def readings():
        """The first is the one in force."""
        return [
            {"Tide": tide, "Wind": wind} for tide in ("LOW", "HIGH") for wind in ("CALM", "GUSTY", "WILD")
        ]

    def under(self, readings, guess=1):
        self.chosen, self.names["GUESS"] = readings, guess

    def is_over(self, state):
        return bool(self.until and self.until(self._built(state)))

    def after(self, state, function, facts):
        """The next state, or None if the move is not available."""
        try:
            if function is self.start:
                return self._plain(function(**facts))
            if state is None or self.is_over(state):
                return None
            return self._plain(function(self._built(state), **facts))
        except _UnavailableError:
            return None
