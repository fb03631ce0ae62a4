"""The decorators, and the records that they leave in the module that uses them."""

import dis
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import cached_property, wraps
from pathlib import Path
from traceback import walk_stack
from types import FrameType, FunctionType, MappingProxyType, ModuleType
from typing import Any, Literal, NamedTuple, TypeVar, cast, overload
from weakref import WeakValueDictionary

from aswritten.authoring.premises import mark_as_step
from aswritten.authoring.signatures import Function, Signature, place_of, signature_of
from aswritten.problems import Place

F = TypeVar("F", bound=Callable[..., Any])
Q = TypeVar("Q", bound=type[Enum])
ClaimKind = Literal["procedure", "invariant", "possible", "always", "chance"]

_RECORD = "__aswritten__"
_FOLDERS = ("rules", "proofs")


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

    def cover(self, result: object) -> bool:
        return (getattr(result, self.field, None) if self.field else result) in self.results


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
    called_on_import: Place | None = None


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


def rule(
    *paragraphs: str,
    unproved: str | None = None,
    permits: Collection[object] | Mapping[str, Collection[object]] | None = None,
    replaces: Function | None = None,
) -> Callable[[F], F]:
    """Mark a function as a rule that rests on these paragraphs. `permits` lists the results that mean yes.

    In an event's module, `replaces` names the book's rule that it stands in for.
    """
    _need_ids("rule", paragraphs)
    replaced = rule_of(replaces)
    if replaces is not None and (replaced is None or replaced.replaces):
        name = getattr(replaces, "__name__", repr(replaces))
        raise TypeError(f"replaces= takes a @rule function of the book, and {name} is not one")
    inherited = replaced.permits if replaced else None
    permitting = inherited if permits is None else _permits(permits)
    origin = _origin(sys._getframe(1))

    def decorate(body: F) -> F:
        _need_function("@rule", body)

        @wraps(body)
        def function(*arguments: Any, **keywords: Any) -> Any:
            watching, called = watcher.get(), callee_of(declared, innermost.get())
            token = innermost.set(called.body)
            try:
                if watching:
                    return watching(called, arguments, keywords)
                return called.body(*arguments, **keywords)
            finally:
                innermost.reset(token)

        name = replaced.short_name if replaced else body.__name__
        declared = Rule(
            name,
            origin.name,
            origin.place,
            body,
            function,
            paragraphs,
            unproved,
            permitting,
            "rule",
            replaced,
        )
        _record(origin, function, declared)
        return cast(F, function)

    return decorate


def question(*paragraphs: str) -> Callable[[Q], Q]:
    """Mark an Enum as the readings that these paragraphs allow. The first is the default."""
    _need_ids("question", paragraphs)
    origin = _origin(sys._getframe(1))

    def decorate(readings: Q) -> Q:
        if not (isinstance(readings, type) and issubclass(readings, Enum) and len(readings) >= 2):
            raise TypeError(f"@question needs an Enum with two readings or more, not {readings!r}")
        _record(
            origin, readings, Question(readings.__name__, origin.name, origin.place, readings, paragraphs)
        )
        return readings

    return decorate


def invariant(claim: F) -> F:
    """Claim that the function is true for every input, under every reading."""
    return _claim(sys._getframe(1), "invariant")(claim)


@overload
def possible(subject: Machine, /) -> Callable[[F], F]: ...
@overload
def possible(subject: F, /) -> F: ...
def possible(subject: Any, /) -> Any:
    """Claim that the function is true for some input; or, given a machine, that some play gets there."""
    if isinstance(subject, Machine):
        return _claim(sys._getframe(1), "possible", subject)
    return _claim(sys._getframe(1), "possible")(subject)


def chance(*, at_least: Fraction | float = 0, at_most: Fraction | float = 1) -> Callable[[F], F]:
    """Claim that the chance of its dice making the function true is in bounds, whatever the other facts."""
    example = "as in @chance(at_least=Fraction(1, 2))"
    if not all(type(each) in (int, float, Fraction) and 0 <= each <= 1 for each in (at_least, at_most)):
        raise ValueError(f"@chance takes bounds from 0 to 1, {example}, not {at_least!r} and {at_most!r}")
    # A float means the decimal that was written.
    least, most = Fraction(str(at_least)), Fraction(str(at_most))
    if least > most or most - least == 1:
        raise ValueError(f"@chance needs bounds that some chances meet and others miss, {example}")
    return _claim(sys._getframe(1), "chance", bounds=(least, most))


def always(machine: Machine, /, *, given: Sequence[Function] = ()) -> Callable[[F], F]:
    """Claim that the function is true of every reachable state or, with two parameters, of every step."""
    if not isinstance(machine, Machine):
        raise TypeError(
            f"@always needs what machine() or procedure() returns, as in @always(fight), not {machine!r}"
        )
    lemmas = []
    for function in given:
        lemma = getattr(function, _RECORD, None)
        if not (isinstance(lemma, Claim) and lemma.kind == "always" and lemma.machine is machine):
            name = getattr(function, "__name__", function)
            raise TypeError(f"given= takes @always claims of the same machine, and {name} is not one")
        lemmas.append(lemma)
    return _claim(sys._getframe(1), "always", machine, tuple(lemmas))


def machine(
    *,
    start: Function,
    steps: Sequence[Function],
    until: Function | None = None,
    readings: Sequence[Enum] = (),
) -> Machine:
    """A play of any length: `start` gives the first state, then any available step gives the next."""
    made = Machine(start, tuple(steps), tuple(readings), place_in(sys._getframe(1)), until)
    _need_parts("machine()", made)
    return made


def procedure(
    *paragraphs: str,
    start: Function,
    steps: Sequence[Function],
    until: Function | None = None,
    readings: Sequence[Enum] = (),
) -> Procedure:
    """A machine that rests on these paragraphs, and is named by the variable that it is assigned to."""
    if not all(isinstance(each, str) for each in paragraphs):
        raise TypeError('procedure() takes paragraph ids first: procedure("book:heading.1", start=...)')
    frame = sys._getframe(1)
    origin, name = _origin(frame), _assigned_name(frame)
    made = Procedure(name, origin.name, origin.place, start, tuple(steps), tuple(readings), until, paragraphs)
    _need_parts("procedure()", made)
    names = [step.__name__ for step in made.steps]
    if twice := next((each for each in names if names.count(each) > 1), None):
        raise ValueError(f"Two steps are called {twice}. Players choose a step by its name, so rename one")
    for function in (start, *made.steps):
        if not rule_of(function):
            mark_as_step(function, made)
    _record(origin, made, made)
    return made


def _assigned_name(frame: FrameType) -> str:
    """The variable that receives the result of the call that this frame is making."""
    later = (each for each in dis.get_instructions(frame.f_code) if each.offset > frame.f_lasti)
    store = next(each for each in later if each.opname != "EXTENDED_ARG")
    if not store.opname.startswith(("STORE_NAME", "STORE_GLOBAL", "STORE_FAST", "STORE_DEREF")):
        raise TypeError("A procedure needs a name. Assign it to a variable: race = procedure(...)")
    return str(store.argval if isinstance(store.argval, str) else store.argval[0])


def _need_parts(user: str, made: Machine) -> None:
    readings = made.readings
    for function in (made.start, *made.steps, *([] if made.until is None else [made.until])):
        _need_function(user, function)
    if not made.steps:
        raise ValueError(f"{user} needs at least one function in steps=")
    if any(question_of(type(each)) is None for each in readings):
        raise TypeError(f"readings= takes members of @question Enums, not {readings!r}")
    if len({type(each) for each in readings}) < len(readings):
        raise ValueError("readings= names two readings of one question; choose one")


def declared_in(module: ModuleType) -> list[Declaration]:
    return list(vars(module).get(_RECORD, ()))


def rule_of(function: object) -> Rule | None:
    # Compared by identity, since functools.wraps copies the record to other decorators' wrappers.
    declared = getattr(function, _RECORD, None) if isinstance(function, FunctionType) else None
    return declared if isinstance(declared, Rule) and declared.function is function else None


def question_of(readings: object) -> Question | None:
    declared = vars(readings).get(_RECORD) if isinstance(readings, type) else None
    return declared if isinstance(declared, Question) else None


def _claim(
    frame: FrameType,
    kind: ClaimKind,
    subject: Machine | None = None,
    given: tuple[Claim, ...] = (),
    bounds: tuple[Fraction, Fraction] | None = None,
) -> Callable[[F], F]:
    def decorate(body: F) -> F:
        origin = _origin(frame, is_claim=True)
        _need_function(f"@{kind}", body)
        if rule_of(body):
            raise TypeError(f"{body.__name__} is a rule and a claim at once; let a claim call the rule")
        claim = Claim(body.__name__, origin.name, origin.place, body, kind, subject, given, bounds)
        _record(origin, body, claim)
        return body

    return decorate


class _Origin(NamedTuple):
    module: dict[str, Any]
    name: str
    place: Place


def _origin(frame: FrameType, *, is_claim: bool = False) -> _Origin:
    """The module whose import declares something, also where a helper in another file applies the decorator.

    A claim in a module outside rules/ and proofs/ belongs to the module there that imports it.
    """
    running = [each for each, _ in walk_stack(frame) if each.f_code.co_name == "<module>"]
    running = [each for each in running if "__loader__" in each.f_globals]
    in_book = [each for each in running if str(each.f_globals.get("__name__")).partition(".")[0] in _FOLDERS]
    # Outside an import, as in a test's function, the innermost module is only the program that is running.
    imported = [each for each in running[:1] if each.f_globals.get("__name__") != "__main__"]
    owner = [*(in_book if is_claim else ()), *imported, frame][0]
    place = place_in(frame if frame.f_globals is owner.f_globals else owner)
    return _Origin(owner.f_globals, str(owner.f_globals.get("__name__", "")), place)


def _record(origin: _Origin, subject: object, declared: Declaration) -> None:
    setattr(subject, _RECORD, declared)
    origin.module.setdefault(_RECORD, []).append(declared)


def _book_of(module: str) -> str | None:
    folder, _, rest = module.partition(".")
    return rest.partition(".")[0] if folder in _FOLDERS and rest else None


def place_in(frame: FrameType) -> Place:
    return Place(Path(frame.f_code.co_filename), frame.f_lineno)


def _permits(written: object) -> Permits:
    field, results = None, written
    if isinstance(written, Mapping) and len(written) == 1:
        [(field, results)] = written.items()
    if not (
        isinstance(results, list | tuple | set | frozenset) and results and isinstance(field, str | None)
    ):
        raise TypeError(
            "permits= takes a list of results, as in [Jump.ALLOWED], or one field of a record with its list, "
            f'as in {{"verdict": [Jump.ALLOWED]}}, not {written!r}'
        )
    return Permits(tuple(results), field)


def _need_ids(decorator: str, paragraphs: tuple[object, ...]) -> None:
    for paragraph in paragraphs:
        if not isinstance(paragraph, str):
            raise TypeError(f'@{decorator} takes paragraph ids in brackets: @{decorator}("book:heading.1")')


def _need_function(user: str, function: object) -> None:
    if not isinstance(function, FunctionType):
        raise TypeError(f"{user} needs a plain function with no other decorator, not {function!r}")
