"""`dataclass`, for the toolkit's own classes, without compiling their methods on import.

The standard one compiles up to six methods for each class, which is a third of a short command's time.
This one leaves it the fields, so `fields`, `replace` and `match` work as ever. It compiles only `__init__`,
and that on the first call. A subclass must use this one too.
"""

import dataclasses
from dataclasses import MISSING, FrozenInstanceError, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any

__all__ = ["dataclass"]


def _light(cls: Any = None, /, *, frozen: bool = False, eq: bool = True, **options: bool) -> Any:
    if cls is None:
        return lambda cls: _light(cls, frozen=frozen, eq=eq, **options)
    # Without a docstring, the standard one would write one from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    cls = dataclasses.dataclass(cls, init=False, repr=False, eq=False, **options)

    def first_init(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        cls.__init__ = _compiled_init(cls, frozen)
        cls.__init__(self, *arguments, **keywords)

    methods: dict[str, Any] = {"__init__": first_init, "__repr__": _repr}
    if eq:
        key = attrgetter(*[each.name for each in fields(cls) if each.compare] or ["__class__"])
        methods["__eq__"] = lambda a, b: key(a) == key(b) if a.__class__ is b.__class__ else NotImplemented
        methods["__hash__"] = (lambda self: hash(key(self))) if frozen else None
    if frozen:
        methods |= {"__setattr__": _refuse, "__delattr__": _refuse}
    if frozen and options.get("slots"):
        methods["__setstate__"] = _restore
    own = set(vars(cls))
    if "__eq__" in own and cls.__hash__ is None:
        # Python put that None there, and not the author.
        own.remove("__hash__")
    for name in methods.keys() - own:
        setattr(cls, name, methods[name])
    return cls


def _compiled_init(cls: Any, frozen: bool) -> Any:
    scope: dict[str, Any] = {"__missing": MISSING, "__set": object.__setattr__}
    positional, named, lines = ["__self"], list[str](), []
    for each in fields(cls):
        value = parameter = name = each.name
        default = f"__default_{name}"
        if each.default_factory is not MISSING:
            scope[default], parameter = each.default_factory, f"{name}=__missing"
            value = f"{default}() if {name} is __missing else {name}" if each.init else f"{default}()"
        elif each.default is not MISSING:
            scope[default], parameter = each.default, f"{name}={default}"
            value = name if each.init else default
        elif not each.init:
            continue
        (named if each.kw_only else positional).extend([parameter] * each.init)
        lines.append(f"__set(__self, {name!r}, {value})" if frozen else f"__self.{name} = {value}")
    lines.append("__self.__post_init__()" if hasattr(cls, "__post_init__") else "pass")
    parameters = [*positional, *(["*", *named] if named else [])]
    exec(f"def __init__({', '.join(parameters)}): {'; '.join(lines)}", scope)
    scope["__init__"].__qualname__ = f"{cls.__qualname__}.__init__"
    return scope["__init__"]


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _refuse(self: Any, name: str, value: Any = None) -> None:
    raise FrozenInstanceError(f"cannot assign to field {name!r}")


def _restore(self: Any, state: Any) -> None:
    """Unpickle or copy. The state of a class with slots is a pair, of which the second has their values."""
    for name, value in state[1].items():
        object.__setattr__(self, name, value)


if TYPE_CHECKING:
    from dataclasses import dataclass
else:
    dataclass = _light
