"""Runs a program in CPython with stand-ins for `aswritten`, written from the manual alone.

Annotations are neither postponed nor quoted here, so CPython itself says what each one means where it stands.
"""

import builtins
import inspect
import itertools
import warnings
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace

from random_programs import vocabulary
from random_programs.domains import Slot, all_facts, domain_of
from random_programs.surroundings import POSTPONED

SHARED_RULES = Path(__file__).with_name("shared_rules.py").read_text(encoding="utf-8").partition("\n")[2]
READINGS = {"Edge": ["INSIDE", "OUTSIDE"], "Cover": ["NONE", "SOFT", "HARD"]}
FAILS, NOT_APPLICABLE = "it fails", "it does not apply"

_outcome = ContextVar("outcome")


class _UnmetError(Exception):
    pass


@dataclass
class Outcome:
    readings: dict
    """The name of each reading, by the name of its question."""
    value: object = None
    applies: bool = True
    failure: Exception | None = None
    calls: list = field(default_factory=list)
    subclasses: list = field(default_factory=list)
    """The instances of subclasses that entered or left a rule. The toolkit may count each as a failure."""

    @property
    def finished(self):
        return self.applies and not self.failure


class Function:
    """A rule, a claim or a step, with the types that it had when it was defined."""

    def __init__(self, body, kind="step", machine=None):
        self.body, self.kind, self.machine, self.name = body, kind, machine, body.__name__
        self.signature = inspect.signature(body)
        self.parameters = {
            name: Slot(domain_of(each.annotation), each.default)
            for name, each in self.signature.parameters.items()
        }
        self.result = domain_of(self.signature.return_annotation)

    @property
    def finite(self):
        return all(each.domain.finite for each in self.parameters.values())

    def __call__(self, *arguments, **keywords):
        """A call from another function, which must meet the types and the `require`."""
        bound = self.signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        _outcome.get().calls.append(self.name)
        for name, value in bound.arguments.items():
            _check(self.parameters[name].domain, value)
        try:
            return _check(self.result, self.body(*arguments, **keywords))
        except _UnmetError:
            raise ValueError(f"{self.name} does not apply") from None

    def run(self, facts, readings):
        outcome = Outcome(readings)
        _outcome.set(outcome)
        try:
            outcome.value = _check(self.result, self.body(**facts))
        except _UnmetError:
            outcome.applies = False
        except Exception as error:
            outcome.failure = error.with_traceback(None)
        return outcome

    def ruling(self, outcome):
        """What a player would learn from the outcome, in a form that can be compared and hashed."""
        if not outcome.finished:
            return FAILS if outcome.failure else NOT_APPLICABLE
        return self.result.plain(outcome.value)

    def cases(self, readings):
        """Every input under each of these readings, with its outcome."""
        return [(facts, self.run(facts, each)) for facts in all_facts(self.parameters) for each in readings]


def _check(domain, value):
    if not domain.admits(value, _outcome.get().subclasses):
        raise TypeError(f"{value!r} is outside its type")
    return value


def _premise(condition):
    if not condition:
        raise _UnmetError


def all_readings(text):
    """Every combination of the readings that this text can consult, the defaults first."""
    asked = {"Edge": "Edge" in text or "within" in text, "Cover": "Cover" in text}
    choices = [names if asked[question] else names[:1] for question, names in READINGS.items()]
    return [dict(zip(READINGS, each)) for each in itertools.product(*choices)]


class Reference:
    """Runs these modules, given as text by name. `declared` then holds each rule and claim, by name."""

    def __init__(self, sources, names=None):
        self.declared, self._sources, self._names = {}, sources, names or {}
        self.modules = {"aswritten": self._stand_ins()}
        for name in sources:
            self._import(name)

    def _stand_ins(self):
        def declare(kind, machine=None):
            def decorate(body):
                self.declared[body.__name__] = function = Function(body, kind, machine)
                return function

            return decorate

        def machine(start, steps, readings=()):
            fixed = {type(each).__name__: each.name for each in readings}
            return SimpleNamespace(start=Function(start), steps=list(map(Function, steps)), readings=fixed)

        return SimpleNamespace(
            rule=lambda *_: declare("rule"),
            invariant=declare("invariant"),
            possible=lambda it: declare("possible")(it) if callable(it) else declare("possible", it),
            always=lambda it, given=(): declare("always", it),
            machine=machine,
            question=lambda *_: lambda cls: cls,
            reading=lambda question: question[_outcome.get().readings[question.__name__]],
            require=_premise,
            assume=_premise,
            Dice=_Dice,
        )

    def _import(self, name, *rest):
        if name in self._sources and name not in self.modules:
            module = self.modules[name] = ModuleType("reference")
            vars(module).update(self._names, __builtins__={**vars(builtins), "__import__": self._import})
            # What a program declares is recorded here, even where it starts with the names of another.
            vars(module).update(vars(self.modules["aswritten"]) if self._names else {})
            eager = self._sources[name].replace(POSTPONED, "").replace('"', "")
            with warnings.catch_warnings(action="ignore"):
                exec(eager, vars(module))
        return self.modules.get(name) or __import__(name, *rest)


@dataclass(frozen=True)
class _Dice:
    n: int
    sides: int

    def __post_init__(self):
        if min(self.n, self.sides) < 1:
            raise ValueError("There are no such dice.")


def public_names(*modules):
    return {name: each for it in modules for name, each in vars(it).items() if not name.startswith("_")}


@cache
def _common_names():
    return public_names(vocabulary, Reference({"shared": SHARED_RULES}).modules["shared"])


def declared_by(text):
    """The declarations of a module that starts with the vocabulary and the shared rules."""
    return Reference({"program": text}, _common_names()).declared
