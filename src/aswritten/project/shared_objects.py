"""Notices where importing an event changes an object that the book, or another event, shares with it."""

import operator
import sys
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType, ModuleType, SimpleNamespace

from aswritten.authoring.classes import is_record
from aswritten.authoring.type_hints import family_of, names_a_family
from aswritten.authoring.unsupported import UnsupportedError

_SCALARS = (bool, int, float, str, type(None))


class SharedObjects:
    """Everything that the globals of these modules lead to, as it is now."""

    def __init__(self, modules: Collection[str]) -> None:
        self._modules = modules
        self._globals = {
            (module, name): value
            for module in modules
            for name, value in vars(sys.modules[module]).items()
            if not name.startswith("__")
        }
        self._held: dict[int, tuple[str, object, list[object]]] = {}
        self._families: dict[type, list[type]] = {}
        for (module, name), value in self._globals.items():
            pending = [value]
            while pending:
                if type(thing := pending.pop()) not in _SCALARS and id(thing) not in self._held:
                    self._held[id(thing)] = f"{module}.{name}", thing, (parts := self._parts(thing))
                    pending += parts
                    if isinstance(thing, type) and thing.__module__ in modules and is_record(thing):
                        with suppress(UnsupportedError):
                            self._families |= {thing: family_of(thing)} if names_a_family(thing) else {}

    def changed(self) -> Iterator[str]:
        """Yield a global for each object that has changed since."""
        for (module, name), value in self._globals.items():
            if vars(sys.modules[module]).get(name) is not value:
                yield f"{module}.{name}"
        for name, thing, parts in self._held.values():
            now = self._parts(thing)
            if len(now) != len(parts) or not all(map(operator.is_, now, parts)):
                yield name

    def new_kinds(self) -> Iterator[tuple[type, type]]:
        """Yield each class that stands for all its subclasses, with one that it has gained since."""
        for cls, family in self._families.items():
            yield from ((cls, each) for each in family_of(cls) if each not in family)

    def _parts(self, thing: object) -> list[object]:
        if isinstance(thing, ModuleType):
            return []
        if isinstance(thing, type):
            # Enum and ABC keep their own records in the class, and add to them.
            own = vars(thing).items() if thing.__module__ in self._modules else ()
            return [it for name, it in own if isinstance(it, FunctionType) or not name.endswith("_")]
        if isinstance(thing, FunctionType):
            found: list[object] = [thing.__defaults__, thing.__kwdefaults__]
            for cell in thing.__closure__ or ():
                with suppress(ValueError):
                    found.append(cell.cell_contents)
            return found if thing.__module__ in self._modules else []
        if isinstance(thing, partial):
            return [thing.func, thing.args, thing.keywords]
        items: list[object] = []
        if isinstance(thing, Mapping) and type(thing).__module__ in ("builtins", "collections"):
            items = [*thing, *thing.values()]
        for container in (list, tuple, set, frozenset, deque):
            items += container.__iter__(thing) if isinstance(thing, container) else ()  # type: ignore[arg-type]
        return [*items, *self._attributes(thing)]

    def _attributes(self, thing: object) -> Iterator[object]:
        cls = type(thing)
        if cls is not SimpleNamespace and cls.__module__ not in self._modules:
            return
        yield cls
        for name, value in getattr(thing, "__dict__", {}).items():
            if not (name.endswith("_") or isinstance(getattr(cls, name, None), cached_property)):
                yield value
        for base in cls.__mro__:
            slots = (name for name, each in vars(base).items() if isinstance(each, MemberDescriptorType))
            yield from (getattr(thing, name, None) for name in slots if base.__module__ in self._modules)
