"""The patterns of `match`: the condition that one fits, and what it captures there."""

import ast
import itertools
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from aswritten.authoring.classes import fields_of, is_record
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts, sequences
from aswritten.compiler.attributes import attribute
from aswritten.compiler.comparisons import equal, identical, truth
from aswritten.compiler.expressions import Expressions
from aswritten.compiler.introspection import need_exact_class
from aswritten.compiler.merging import merge
from aswritten.compiler.symbolic_values import (
    Dict,
    Flags,
    Items,
    Known,
    Member,
    Number,
    Range,
    Truth,
    Unreadable,
    Value,
    class_of,
    lift,
    options_of,
)
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, not_, or_

Captures = dict[str, Value]


def fits(frame: Expressions, pattern: ast.pattern, subject: Value, captures: Captures) -> Term:
    if isinstance(subject, Unreadable) and not isinstance(pattern, ast.MatchAs):
        subject.refuse()
    match pattern:
        case ast.MatchValue():
            return equal(subject, frame.value(pattern.value))
        case ast.MatchSingleton():
            return identical(subject, lift(pattern.value))
        case ast.MatchAs() | ast.MatchStar():
            if pattern.name:
                captures[pattern.name] = subject
            inner = getattr(pattern, "pattern", None)
            return fits(frame, inner, subject, captures) if inner else TRUE
        case ast.MatchOr():
            return _first_fit(frame, [(TRUE, each, subject) for each in pattern.patterns], captures)
        case ast.MatchSequence() | ast.MatchClass() | ast.MatchMapping():
            options = options_of(subject)
            if len(options) > 1:
                return _first_fit(frame, [(guard, pattern, option) for guard, option in options], captures)
            if isinstance(pattern, ast.MatchSequence):
                return _sequence(frame, pattern.patterns, subject, captures)
            if isinstance(pattern, ast.MatchMapping):
                return _mapping(frame, pattern, subject, captures)
            return _instance(frame, pattern, subject, captures)
    raise UnsupportedError("This pattern cannot be proved.", "Match a tuple, a dict or a dataclass.")


def _first_fit(
    frame: Expressions, tries: Sequence[tuple[Term, ast.pattern, Value]], captures: Captures
) -> Term:
    found = FALSE
    for guard, pattern, subject in tries:
        own: Captures = {}
        tried = and_(guard, not_(found))
        here = and_(tried, _fits_where(frame, tried, pattern, subject, own))
        if here is not FALSE:
            captures.update(
                {name: merge(here, value, captures.get(name, value)) for name, value in own.items()}
            )
        found = or_(found, here)
    return found


def _fits_where(
    frame: Expressions, tried: Term, pattern: ast.pattern, subject: Value, captures: Captures
) -> Term:
    return truth(
        frame.path.where(tried, lambda: Truth(fits(frame, pattern, subject, captures))) or Truth(FALSE)
    )


def _all_fit(
    frame: Expressions,
    so_far: Term,
    patterns: Sequence[ast.pattern],
    parts: Sequence[Value],
    captures: Captures,
) -> Term:
    for pattern, part in zip(patterns, parts):
        so_far = and_(so_far, _fits_where(frame, so_far, pattern, part, captures))
    return so_far


def _sequence(
    frame: Expressions, patterns: Sequence[ast.pattern], subject: Value, captures: Captures
) -> Term:
    if not isinstance(subject, Items | Range):
        return FALSE
    items = sequences.iterate(frame.path, subject)
    star = next((at for at, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None)
    long_enough = sequences.fits_targets(items, len(patterns), star)

    def rest() -> Value:
        parts = sequences.unpacked(frame.path, items, len(patterns), star)
        return Truth(_all_fit(frame, TRUE, patterns, parts, captures))

    return and_(long_enough, truth(frame.path.where(long_enough, rest) or Truth(FALSE)))


def _mapping(frame: Expressions, pattern: ast.MatchMapping, subject: Value, captures: Captures) -> Term:
    if not isinstance(subject, Dict):
        return FALSE
    keys = list(map(frame.value, pattern.keys))
    if pattern.rest or any(equal(*pair) is not FALSE for pair in itertools.combinations(keys, 2)):
        raise UnsupportedError("This pattern has `**`, or names a key twice.", "Name each key once.")
    present = and_(*(or_(*dicts.found_in(subject, key)) for key in keys))

    def rest() -> Value:
        parts = [dicts.looked_up(frame.path, subject, key, None) for key in keys]
        return Truth(_all_fit(frame, TRUE, pattern.patterns, parts, captures))

    return and_(present, truth(frame.path.where(present, rest) or Truth(FALSE)))


def _instance(frame: Expressions, pattern: ast.MatchClass, subject: Value, captures: Captures) -> Term:
    named = frame.value(pattern.cls)
    cls = named.object if isinstance(named, Known) else None
    if cls in (int, bool) and len(pattern.patterns) < 2 and not pattern.kwd_attrs:
        is_one = TRUE if isinstance(subject, Truth) else FALSE
        if cls is int and isinstance(subject, Number | Member | Flags):
            is_one = (
                not_(subject.fraction)
                if isinstance(subject, Number)
                else truth(lift(issubclass(subject.cls, int)))
            )
        return _all_fit(frame, is_one, pattern.patterns, [subject], captures)
    if cls is Fraction and not pattern.patterns and not pattern.kwd_attrs:
        return subject.fraction if isinstance(subject, Number) else FALSE
    if (
        cls in (tuple, list, frozenset, set, dict, str)
        and len(pattern.patterns) < 2
        and not pattern.kwd_attrs
    ):
        if cls is dict:
            need_exact_class(frame.path, subject)
        is_one = const(issubclass(class_of(subject), cls))
        return _all_fit(frame, is_one, pattern.patterns, [subject], captures)
    if not (isinstance(cls, type) and (is_record(cls) or sequences.is_enum_class(named))):
        raise UnsupportedError(
            "This class pattern cannot be proved.", "Match a dataclass, NamedTuple or Enum."
        )
    if not issubclass(class_of(subject), cls):
        return FALSE
    if type(getattr(cls, "__match_args__", ())) is not tuple:
        raise UnsupportedError(f"{cls.__name__}.__match_args__ is not a tuple.", "Remove it.")
    names = [*getattr(cls, "__match_args__", ())[: len(pattern.patterns)], *pattern.kwd_attrs]
    patterns = [*pattern.patterns, *pattern.kwd_patterns]
    if len(set(names)) < len(patterns) or (
        names and not (is_record(cls) and set(names) <= set(fields_of(cls)))
    ):
        raise UnsupportedError(
            "This pattern names something other than each field once.", "Test the rest with `if`."
        )
    parts = list(map(partial(attribute, frame.path, owner=subject), names))
    return _all_fit(frame, TRUE, patterns, parts, captures)
