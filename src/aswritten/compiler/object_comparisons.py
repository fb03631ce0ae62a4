"""Compares records and enum members by the methods of their classes, in the order that Python tries them."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from aswritten.authoring.classes import cached, fields_of, written_method
from aswritten.compiler import special_methods
from aswritten.compiler.paths import Path
from aswritten.compiler.special_methods import NOT_IMPLEMENTED, as_bool, first_answer, question
from aswritten.compiler.symbolic_values import Member, Record, Truth, Value, class_of, fixed
from aswritten.terms.terms import FALSE, TRUE, Term, and_, eq, implies, not_, or_

BuiltIn = Callable[[Path, str, Value, Value], Term]
"""Compares two tuples by the named method, or two objects by their identity if the name is "is"."""

REFLECTED = {
    "__eq__": "__eq__",
    "__lt__": "__gt__",
    "__gt__": "__lt__",
    "__le__": "__ge__",
    "__ge__": "__le__",
}


def by_methods(path: Path, built_in: BuiltIn, name: str, a: Value, b: Value) -> Value:
    attempts = [
        partial(_attempt, path, built_in, name, a, b),
        partial(_attempt, path, built_in, REFLECTED[name], b, a),
    ]
    if class_of(a) is not class_of(b) and issubclass(class_of(b), class_of(a)):
        attempts.reverse()
    return first_answer(
        path,
        attempts,
        lambda: Truth(built_in(path, "is", a, b)) if name == "__eq__" else path.fail(TypeError),
    )


def _attempt(path: Path, built_in: BuiltIn, name: str, owner: Value, other: Value) -> Value | None:
    if not isinstance(owner, Record | Member):
        return None
    base = _definer(owner.cls, name)
    if special_methods.written(owner, name):
        return special_methods.call(path, owner, name, other)
    code = getattr(vars(base)[name], "__code__", None)
    if code and code.co_filename == functools.__file__:
        root = f"__{code.co_name[-2:]}__"
        answer = _attempt(path, built_in, root, owner, other) or NOT_IMPLEMENTED
        return path.each(partial(_derived, path, built_in, name, root, owner, other), answer)
    if not (code and isinstance(owner, Record) and isinstance(other, Record) and owner.cls is other.cls):
        return None
    places = [fields_of(owner.cls).index(each.name) for each in dataclasses.fields(base) if each.compare]
    return Truth(built_in(path, name, *(fixed(each.fields[at] for at in places) for each in (owner, other))))


def _derived(path: Path, built_in: BuiltIn, name: str, root: str, a: Value, b: Value, answer: Value) -> Value:
    """What `functools.total_ordering` makes of the root method's answer."""
    if answer == NOT_IMPLEMENTED:
        return answer
    holds = as_bool(answer) if name[2] == root[2] else not_(as_bool(answer))
    if name[2] != root[2] and name[3] != root[3]:
        return Truth(holds)

    def same() -> Term:
        return as_bool(by_methods(path, built_in, "__eq__", a, b))

    def unequal() -> Value:
        own = any(special_methods.written(each, "__ne__") for each in (a, b))
        return Truth(built_in(path, "__ne__", a, b) if own else not_(same()))

    if name[3] == "e":
        return path.fork(holds, lambda: Truth(TRUE), lambda: Truth(same()))
    return path.fork(holds, unequal, lambda: Truth(FALSE))


def has_method(value: Value, name: str) -> bool:
    return _definer(class_of(value), name) is not object


def _definer(cls: type, name: str) -> Any:
    return next(base for base in cls.__mro__ if name in vars(base))


@cached
def compares_all_fields(cls: type, name: str) -> bool:
    """Whether the class has this method from `dataclass`, over each of its fields."""
    base = _definer(cls, name)
    code = getattr(vars(base)[name], "__code__", None)
    if not code or written_method(cls, name) or code.co_filename == functools.__file__:
        return False
    return tuple(each.name for each in dataclasses.fields(base) if each.compare) == fields_of(cls)


def either_way(built_in: BuiltIn, name: str, a: Value, b: Value) -> Term:
    """A comparison within a container or a built-in function, which may put either value on the left."""

    def ask(path: Path) -> Value:
        forward, backward = (
            as_bool(by_methods(path, built_in, *each)) for each in ((name, a, b), (REFLECTED[name], b, a))
        )
        # A container takes an object for equal to itself without asking.
        alike = [each for each in (a, b) if name == "__eq__" and special_methods.written(each, name)]
        sound = and_(
            eq(forward, backward), *(as_bool(by_methods(path, built_in, name, each, each)) for each in alike)
        )
        path.refuse_if(
            not_(sound), f"{name} and its mirror image can disagree.", "Compare one key on both sides."
        )
        return Truth(forward)

    return question(ask)


def need_consistent_order(path: Path, guards: Sequence[Term], less: Callable[[int, int], Term]) -> None:
    """Unless an order is a ranking, the result of a sort depends on which pairs it compares."""
    before, places = len(path.outcome.failures), range(len(guards))
    below = {pair: less(*pair) for pair in itertools.permutations(places, 2)}
    laws = [not_(and_(below[a, b], below[b, a])) for a, b in itertools.combinations(places, 2)]
    laws += [
        implies(and_(below[a, c], guards[b]), or_(below[a, b], below[b, c]))
        for a, b, c in itertools.permutations(places, 3)
    ]
    instead = "Pass key= a function that gives a number or a tuple."
    path.refuse_raising(before, "Comparing two of these can raise.", instead)
    path.refuse_if(
        not_(and_(*laws)), "Their order is no ranking: it can go round, or hold both ways.", instead
    )
