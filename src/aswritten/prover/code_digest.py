"""A digest of all that a rule or claim can read when it runs: code, constants, classes and types.

It follows the live objects, not the files, so it also sees a constant that was computed or read from disk.
Whatever it cannot describe in full gets no fingerprint, and is then translated afresh.
"""

import abc
import builtins
import dataclasses
import dis
import enum
import inspect
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any, NewType, is_typeddict

from aswritten.authoring import shapes
from aswritten.authoring.classes import (
    field_values,
    fields_of,
    is_frozen,
    is_named_tuple,
    is_record,
    members_of,
    post_init_of,
    viewed_dict,
    written_method,
)
from aswritten.authoring.declarations import (
    Claim,
    Machine,
    Question,
    Rule,
    question_of,
    replacements,
    rule_of,
)
from aswritten.authoring.marks import Dice, Supplier
from aswritten.authoring.memoised import is_cached, was_filled_at_import
from aswritten.authoring.premises import is_step
from aswritten.authoring.signatures import Signature
from aswritten.authoring.type_hints import record_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.machine import part_signature, state_shape
from aswritten.compiler.syntax import need_constant
from aswritten.runtime.cache import digest

_LIBRARIES = (
    "abc",
    "collections",
    "builtins",
    "math",
    "dataclasses",
    "fractions",
    "enum",
    "inspect",
    "typing",
    "aswritten",
    *("copy", "itertools", "functools", "_functools", "operator", "_operator"),
    *("heapq", "_heapq", "bisect", "_bisect"),
)
_CALLABLE = (FunctionType, BuiltinFunctionType, type)
_DECLARED = (FunctionType, type, Rule, Claim, Question, Machine, shapes.RecordShape)
_OF_ANY_MEMBER = ("_name_", "_value_", "_sort_order_", "_inverted_", "__objclass__")
_MUTABLE = (list, set, dict, Counter, defaultdict)
_PLAIN = {bool, int, float, Fraction, str, range, type(None), type(...), type(NotImplemented), Dice, Supplier}

Description = tuple[str, list[object]]
"""The digest of what an object is by itself, and the objects that it refers to."""


class _UndescribedError(Exception):
    pass


@dataclasses.dataclass(frozen=True)
class Fingerprint:
    digest: str
    declarations: tuple[Rule | Question, ...]
    """Those that it reaches, in an order that the digest fixes."""


class Fingerprints:
    """Computes digests, and remembers its work. It is valid only while code and event stay the same."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, Description]] = {}
        self._lines: dict[str, list[str]] = {}

    def of(self, subject: Rule | Claim | list[FunctionType]) -> Fingerprint | None:
        return self._of(subject)

    def of_steps(self, machine: Machine) -> list[Fingerprint | None]:
        """Return one for the start and then one for each step, of all that `compile_machine` reads for it."""
        until = machine.until
        try:
            shared = state_shape(machine), machine.readings, until, until and part_signature(until)
            return [
                self._of([part, part_signature(part), shared]) for part in (machine.start, *machine.steps)
            ]
        except UnsupportedError:
            return [None] * (1 + len(machine.steps))

    def _of(self, subject: object) -> Fingerprint | None:
        # Objects are numbered as they are met, which copes with cycles and tells look-alike classes apart.
        numbers, found, texts = {id(subject): 0}, list[object]([subject]), []
        try:
            for thing in found:
                text, others = self._description(thing)
                for other in others:
                    if numbers.setdefault(id(other), len(found)) == len(found):
                        found.append(other)
                texts.append(f"{text} {[numbers[id(other)] for other in others]}")
        except (_UndescribedError, UnsupportedError, RecursionError, ValueError):
            return None
        declarations = tuple(each for each in found if isinstance(each, Rule | Question))
        return Fingerprint(digest(*texts), declarations)

    def _description(self, thing: object) -> Description:
        if id(thing) not in self._known:
            others: list[object] = []
            self._known[id(thing)] = thing, (digest(self._text(self._parts(thing), others)), others)
        return self._known[id(thing)][1]

    def _parts(self, thing: object) -> object:
        """The parts are put in tuples, since a list or a dict would be followed as an object of its own."""
        match thing:
            case dict():
                return type(thing), tuple(thing.items()), getattr(thing, "default_factory", None)
            case list() | set():
                return type(thing), tuple(thing) if isinstance(thing, list) else frozenset(thing)
            case Rule():
                replacement = replacements.get().get(thing)
                return "rule", thing.name, thing.unproved, thing.body, thing.signature, replacement
            case Claim(kind="procedure"):
                return thing.kind, thing.machine, thing.given
            case Claim():
                return thing.kind, thing.body, thing.signature, thing.machine, thing.given, thing.bounds
            case Question():
                return "question", thing.name, thing.readings
            case Machine():
                parts = thing.start, *thing.steps, thing.until
                return tuple((part, part and part_signature(part)) for part in parts), thing.readings
            case FunctionType():
                return rule_of(thing) or self._function(thing)
            case type():
                return thing.__name__, _class(thing)
            case _ if _is_own_record(type(thing)):
                return type(thing), field_values(thing)
        assert isinstance(thing, shapes.Shape)
        return _shape(thing)

    def _text(self, thing: Any, others: list[object]) -> str:
        """Write a value as text. An object with an identity is added to `others` instead."""
        cls = type(thing)
        if cls in _PLAIN:
            return repr(thing)
        if cls in (tuple, frozenset, MappingProxyType):
            items = list(viewed_dict(thing).items() if cls is MappingProxyType else thing)
            items += [type(viewed_dict(thing)).__name__] if cls is MappingProxyType else []
            if cls is frozenset:
                items.sort(key=repr)
            texts = [repr(each) if type(each) in _PLAIN else self._text(each, others) for each in items]
            return f"{cls.__name__}({', '.join(texts)})"
        if isinstance(thing, _CALLABLE) and _is_library(thing):
            return f"{thing.__module__}.{thing.__qualname__}"
        if _has_identity(cls):
            others.append(thing)
            return "*"
        return f"<{self._text(self._contents(thing), others)}>"

    def _contents(self, thing: Any) -> object:
        cls = type(thing)
        if isinstance(thing, enum.Enum):
            return cls, thing._value_ if isinstance(thing, enum.Flag) else thing._name_
        if isinstance(thing, NewType):
            return "new type"
        if cls is cached_property:
            return "cached", thing.func
        if cls is Signature:
            return tuple(thing.parameters.items()), thing.result
        if isinstance(thing, shapes.Shape):
            return _shape(thing)
        if is_cached(thing):
            return "cached", thing.__wrapped__, was_filled_at_import(thing)
        if cls in (property, staticmethod, classmethod):
            return cls, (thing.fget, thing.fset) if cls is property else thing.__func__
        if cls is CodeType:
            names = thing.co_names, thing.co_varnames, thing.co_freevars
            return thing.co_code.hex(), names, thing.co_consts
        if is_record(cls):
            return cls, field_values(thing)
        raise _UndescribedError

    def _function(self, function: FunctionType) -> object:
        code, scope = function.__code__, vars(builtins) | function.__globals__
        names = sorted({name for each in _nested(code) for name in each.co_names})
        outer = {name: scope[name] for name in names if name in scope and not name.startswith("__")}
        for name, value in outer.items():
            need_constant(function.__globals__, name)
            if isinstance(value, ModuleType) and value.__name__ in _LIBRARIES:
                outer[name] = value.__name__, {each: getattr(value, each, None) for each in names}
            elif isinstance(value, ModuleType):
                outer[name] = {each: getattr(value, each, None) for each in _attributes_read(code, name)}
                for each in outer[name]:
                    need_constant(vars(value), each)
        for name in code.co_freevars:
            need_constant(function.__globals__, name, "nonlocal")
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        defaults = function.__defaults__, function.__kwdefaults__
        disguised = hasattr(function, "__wrapped__") or hasattr(function, "__signature__")
        return (
            self._source(function),
            code,
            defaults,
            cells,
            tuple(outer.items()),
            disguised,
            is_step(function),
        )

    def _source(self, function: FunctionType) -> str:
        """Return a function's source with its decorators, which its code does not show."""
        code, loader = function.__code__, function.__globals__.get("__loader__")
        text = getattr(loader, "text", None)
        if not isinstance(text, str) or getattr(loader, "path", None) != code.co_filename:
            raise _UndescribedError
        lines = self._lines.get(text) or self._lines.setdefault(text, text.split("\n"))
        first = code.co_firstlineno - 1
        end = max(line or 0 for each in _nested(code) for _, _, line in each.co_lines())
        while end < len(lines) and (not lines[end].strip() or _indent(lines[end]) > _indent(lines[first])):
            end += 1
        return "\n".join(lines[first:end])


def _has_identity(cls: type) -> bool:
    """Which mutable values are one object matters to a deep copy."""
    return issubclass(cls, _DECLARED) or cls in _MUTABLE or (_is_own_record(cls) and not is_frozen(cls))


def _shape(shape: shapes.Shape) -> object:
    return type(shape).__name__, *[getattr(shape, each.name) for each in dataclasses.fields(shape)]


def _is_own_record(cls: type) -> bool:
    return is_record(cls) and not cls.__module__.startswith("aswritten.")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _attributes_read(code: CodeType, module: str) -> list[str]:
    """Return each `x` of `module.x`. A module that is used in any other way could be asked for anything."""
    read = set()
    for each in _nested(code):
        steps = [step for step in dis.get_instructions(each) if step.opname != "EXTENDED_ARG"]
        for load, following in pairwise(steps):
            if load.opname in ("LOAD_GLOBAL", "LOAD_NAME") and load.argval == module:
                if following.opname not in ("LOAD_ATTR", "LOAD_METHOD"):
                    raise _UndescribedError
                read.add(following.argval)
    return sorted(read)


def _is_library(thing: Any) -> bool:
    module = str(thing.__module__)
    if module.partition(".")[0] not in _LIBRARIES:
        return False
    return getattr(sys.modules.get(module), thing.__qualname__, None) is thing


def _class(cls: type[Any]) -> object:
    if is_typeddict(cls):
        return "TypedDict"
    # The classes that `register` has added count for isinstance, and stand nowhere in the class itself.
    if isinstance(cls, abc.ABCMeta) and abc._get_dump(cls)[0]:  # type: ignore[attr-defined]
        raise _UndescribedError
    own = {
        name: value
        for name, value in vars(cls).items()
        if not (name.startswith("__") or name == "_abc_impl" or isinstance(value, MemberDescriptorType))
    }
    # A special method that Python made is known by its name; `total_ordering` names its own after their root.
    special = {
        name: written_method(cls, name) or value.__code__.co_name
        for name, value in vars(cls).items()
        if name.startswith("__") and isinstance(value, FunctionType)
    }
    # These may also be borrowed from a built-in class, or be switched off with None.
    for name in ("__str__", "__repr__", "__format__", "__hash__"):
        if name in vars(cls) and not written_method(cls, name):
            special[name] = getattr(vars(cls)[name], "__qualname__", "None")
    if issubclass(cls, enum.Enum):
        if cls.__members__:
            members_of(cls)
        for name, member in cls.__members__.items():
            attributes = {key: each for key, each in vars(member).items() if key not in _OF_ANY_MEMBER}
            own[name] = member._name_, member._value_, _rows(attributes)
        written = {name: value for name, value in own.items() if name == "_missing_" or not _is_sunder(name)}
        return cls.__bases__, tuple(cls.__members__), _rows(written), _rows(special), question_of(cls)
    if not is_record(cls):
        raise _UndescribedError
    names, matched = fields_of(cls), getattr(cls, "__match_args__", None)
    if is_named_tuple(cls):
        generated = {*names, "_make", "_replace", "_asdict"}
        written = {name: value for name, value in own.items() if name not in generated}
        return cls.__bases__, matched, cls.__new__.__defaults__, _rows(written), _rows(special)
    options = None
    if dataclasses.is_dataclass(cls):
        fields = [
            (each.name, each.init, each.compare, each.kw_only, each.default, each.default_factory)
            for each in dataclasses.fields(cls)
        ]
        present = tuple(tuple(... if part is dataclasses.MISSING else part for part in row) for row in fields)
        options = repr(vars(cls).get("__dataclass_params__")), present, post_init_of(cls)
    members = _rows(special), _rows(own)
    return cls.__bases__, names, options, matched, members, inspect.isabstract(cls), _own_shape(cls)


def _rows(table: Mapping[str, object]) -> object:
    return tuple(table.items())


def _own_shape(cls: type) -> object:
    """A subclass's instance is checked against its own types, which no signature names."""
    with suppress(UnsupportedError):
        return record_of(cls) if len(cls.__mro__) > 2 else None
    return None


def _is_sunder(name: str) -> bool:
    return name.startswith("_") and name.endswith("_")
