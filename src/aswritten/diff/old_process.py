"""Runs a function on an earlier revision, in a process that cannot read today's files by mistake.

If it could, both sides of a comparison might see today's value, and a changed rule would seem equivalent.
"""

import os
import pickle
import subprocess
import sys
from collections import namedtuple
from collections.abc import Callable
from dataclasses import make_dataclass
from enum import Enum, Flag, IntEnum
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast, is_typeddict

from aswritten.authoring.classes import fields_of, is_named_tuple, is_record
from aswritten.authoring.marks import DecidedDice
from aswritten.authoring.values import fields_in
from aswritten.diff.git_checkout import Checkout
from aswritten.problems import refusal
from aswritten.runtime.installed import is_own_file, own_modules

T = TypeVar("T")

_READING_EVENTS = ("open", "os.listdir", "os.scandir", "sqlite3.connect")


def run_in(checkout: Checkout, cache: Path, function: Callable[..., T], *arguments: object) -> T:
    """Return what the function gives. The revision's enums and records come back as stand-in classes."""
    parcel = checkout.folder.with_name("parcel")
    parcel.write_bytes(pickle.dumps((checkout, cache.resolve(), function, arguments)))
    command = [sys.executable, "-P", "-c", f"import {__name__} as own; own.serve()", str(parcel)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    answer = parcel.with_suffix(".done")
    if done.returncode or not answer.exists():
        said = done.stderr.decode(errors="replace").strip().splitlines() or ["They ended Python."]
        raise refusal(f"The rules of that revision cannot be run. {said[-1]}", "Compare with another one.")
    return cast(T, pickle.loads(answer.replace(parcel).read_bytes()))


def serve() -> None:
    parcel = Path(sys.argv[1])
    checkout, cache, function, arguments = pickle.loads(parcel.read_bytes())
    for name in own_modules(checkout.work_tree):
        del sys.modules[name]
    sys.path[:] = [str(checkout.counterpart(Path(each))) for each in sys.path]
    here = checkout.counterpart(Path.cwd())
    here.mkdir(parents=True, exist_ok=True)
    os.chdir(here)
    sys.addaudithook(partial(_guard, checkout, cache))
    result = function(*arguments)
    with parcel.with_suffix(".done").open("wb") as file:
        _StandInPickler(file).dump(result)


def _guard(checkout: Checkout, cache: Path, event: str, arguments: tuple[Any, ...]) -> None:
    """End the process if it reads today's work tree, or follows a link out of the checkout."""
    if event not in _READING_EVENTS or not isinstance(arguments[0], str | bytes | os.PathLike):
        return
    named = Path(os.fsdecode(arguments[0])).absolute()
    real = named.resolve()
    if any(map(real.is_relative_to, (checkout.folder.parent, cache))):
        return
    if named.is_relative_to(checkout.folder) or is_own_file(real, checkout.work_tree):
        # The revision's code could catch an exception.
        os.write(2, os.fsencode(f"\nThey read {real} as it is today, not as it was in that revision.\n"))
        os._exit(1)


class _StandInPickler(pickle.Pickler):
    """Pickles the project's classes by their member and field names, since the reader has other classes."""

    def reducer_override(self, thing: Any) -> Any:
        cls = thing if isinstance(thing, type) else type(thing)
        if isinstance(thing, DecidedDice):
            # Its functions stay behind. What they give is in the version's terms.
            return DecidedDice, (1, None, 0)
        if cls.__module__.partition(".")[0] in ("aswritten", "enum"):
            return NotImplemented
        if issubclass(cls, Enum):
            if issubclass(cls, Flag):
                members = {name: each._value_ for name, each in cls.__members__.items()}
                return (Flag, (cls.__name__, members)) if thing is cls else (cls, (thing._value_,))
            if thing is not cls:
                return getattr, (cls, thing._name_)
            if issubclass(cls, int):
                return IntEnum, (cls.__name__, {each._name_: each._value_ for each in cls})
            return Enum, (cls.__name__, [each._name_ for each in cls])
        if is_typeddict(cls):
            return type, ({},)
        if not is_record(cls):
            return NotImplemented
        if thing is not cls:
            return partial(cls, **(fields_in(thing) or {})), ()
        # A record may be a set's member or a dict's key.
        return namedtuple if is_named_tuple(cls) else partial(make_dataclass, unsafe_hash=True), (
            cls.__name__,
            fields_of(cls),
        )
