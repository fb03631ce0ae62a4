"""The records that the decorators leave in a module, and which rule a call runs."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import field
from enum import Enum
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from types import FrameType, FunctionType, MappingProxyType, ModuleType
from typing import Any, Literal
from weakref import WeakValueDictionary

from aswritten.authoring.signatures import Function, Signature, place_of, signature_of
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place

ClaimKind = Literal["procedure", "invariant", "possible", "always", "chance"]

RECORD = "__aswritten__"
CODE_FOLDERS = ("rules", "proofs")


@dataclass(eq=False)
class Declaration:
    short_name: str
    module: str
    place: Place
    """The line of the decorator, which holds the citations."""

    def __post_init__(self) -> None:
        _by_address[id(self)] = self

    def __reduce__(self) -> tuple[Any, ...]:
        # A forked worker has it at the same address, so the worker's findings can refer to it.
        return _at_address, (id(self),)

    @property
    def book(self) -> str | None:
        """None in a lone file."""
        return _book_of(self.module)

    @property
    def name(self) -> str:
        return f"{self.book}.{self.short_name}" if self.book else self.short_name


_by_address: WeakValueDictionary[int, Declaration] = WeakValueDictionary()


def _at_address(address: int) -> Declaration:
    return _by_address[address]


@dataclass(eq=False)
class Checked(Declaration):
    """A function that gets a verdict."""

    body: Function

    @property
    def summary(self) -> str:
        """The docstring's first paragraph, on one line."""
        return " ".join((self.body.__doc__ or "").strip().split("\n\n")[0].split())

    @cached_property
    def signature(self) -> Signature:
        """Raises UnsupportedError where a type is missing or cannot be proved."""

        return signature_of(self.body, with_result=isinstance(self, Rule))


@dataclass(frozen=True)
class Permits:
    """The results of a rule that mean "yes, you may"."""

    results: tuple[object, ...]
    field: str | None = None
    """Where the result is a record, the field that holds one of them."""


@dataclass(eq=False)
class Rule(Checked):
    function: Function
    """What the author's name is bound to."""
    cites: tuple[str, ...]
    unproved: str | None
    permits: Permits | None = None
    kind: Literal["rule"] = "rule"
    replaces: "Rule | None" = None
    """The rule that it stands in for under its event. It also has that rule's name."""
    called_on_import: dict[Place, None] = field(default_factory=dict)


@dataclass(eq=False)
class Step(Rule):
    """A procedure's start, step or end, which gives its grounds as a rule with those citations would."""

    procedure: str = ""

    @property
    def name(self) -> str:
        return f"{self.procedure}.{self.short_name}"


@dataclass(eq=False)
class Machine:
    start: Function
    steps: tuple[Function, ...]
    readings: tuple[Enum, ...]
    place: Place
    until: Function | None = None
    """True of the states that end a play. No step follows them."""
    compiled: dict[object, object] = field(default_factory=dict, init=False)
    """The compiler keeps its terms here, under each event, for all claims about this machine."""


@dataclass(eq=False)
class Procedure(Machine, Declaration):
    """A machine that is part of a book, and that players can step through."""

    cites: tuple[str, ...] = ()

    @cached_property
    def moves(self) -> list[Step]:
        """The start, and then the steps."""
        return [self._as_step(function) for function in (self.start, *self.steps)]

    @cached_property
    def end(self) -> Step | None:
        return None if self.until is None else self._as_step(self.until)

    @property
    def parts(self) -> list[Step]:
        return [*self.moves, *([self.end] if self.end else [])]

    @cached_property
    def soundness(self) -> "Claim":
        """The claim that every procedure makes, under its own name. Loading gives it its lemmas."""
        return Claim(self.short_name, self.module, self.place, _never_fails, "procedure", self)

    def _as_step(self, function: Function) -> Step:
        cites = (rule_of(function) or self).cites
        return Step(
            function.__name__,
            self.module,
            place_of(function),
            function,
            function,
            cites,
            None,
            procedure=self.name,
        )


def _never_fails() -> bool:
    """In no play does a step raise, or leave its types."""
    return True


@dataclass(eq=False)
class Claim(Checked):
    kind: ClaimKind
    machine: Machine | None = None
    given: tuple["Claim", ...] = ()
    bounds: tuple[Fraction, Fraction] | None = None
    """The least and the most that a `chance` may be."""


@dataclass(eq=False)
class Question(Declaration):
    readings: type[Enum]
    cites: tuple[str, ...]


Watcher = Callable[[Rule, tuple[Any, ...], dict[str, Any]], Any]
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
"""Where set, it makes each call of a rule, so that it can check and record the call."""
replacements: ContextVar[Mapping[Rule, Rule]] = ContextVar("replacements", default=MappingProxyType({}))
"""The replacements in force, keyed by the rules that they replace."""
innermost: ContextVar[Function | None] = ContextVar("innermost", default=None)
"""The body of the innermost rule that is running."""


def callee_of(called: Rule, caller: object) -> Rule:
    """Return the rule that a call runs, given the innermost rule's body. CPython and the compiler both ask.

    Every caller gets the replacement, except the replacement itself and its plain helpers.
    """
    replacement = replacements.get().get(called)
    return called if replacement is None or replacement.body is caller else replacement


def declared_in(module: ModuleType) -> list[Declaration]:
    return list(vars(module).get(RECORD, ()))


def rule_of(function: object) -> Rule | None:
    # Compared by identity, since functools.wraps copies the record to other decorators' wrappers.
    declared = getattr(function, RECORD, None) if isinstance(function, FunctionType) else None
    return declared if isinstance(declared, Rule) and declared.function is function else None


def question_of(readings: object) -> Question | None:
    declared = vars(readings).get(RECORD) if isinstance(readings, type) else None
    return declared if isinstance(declared, Question) else None


def _book_of(module: str) -> str | None:
    folder, _, rest = module.partition(".")
    return rest.partition(".")[0] if folder in CODE_FOLDERS and rest else None


def place_in(frame: FrameType) -> Place:
    return Place(Path(frame.f_code.co_filename), frame.f_lineno)
