"""Walking, evaluating and rewriting graphs of terms. None of it recurses, since graphs run deep."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from aswritten.terms import intervals, terms
from aswritten.terms.intervals import Interval
from aswritten.terms.terms import Term

MEANINGS: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "ite": lambda condition, a, b: a if condition else b,
    "eq": operator.eq,
    "lt": operator.lt,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "floordiv": lambda a, b: a // b if b else 0,
    "mod": lambda a, b: a % b if b else 0,
    "div": lambda a, b: Fraction(a) / b if b else Fraction(0),
    "real": Fraction,
    "floor": math.floor,
}
_BUILDERS: dict[str, Callable[..., Term]] = {
    op: getattr(terms, f"{op}_" if op in ("not", "and", "or") else op) for op in MEANINGS
}
_INFIX = {"and": " and ", "or": " or ", "eq": " == ", "lt": " < ", "add": " + ", "sub": " - ", "mul": " * "}
_DECISIVE = {"and": terms.FALSE, "or": terms.TRUE}
_FEW = 32
"""Up to so many arguments are visited one at a time, which takes quadratic time."""


def in_order(roots: Iterable[Term], opens: Callable[[Term], bool] | None = None) -> list[Term]:
    """List each term once, after its arguments. `opens` picks the terms whose arguments are visited."""
    done: dict[Term, None] = {}
    parents: list[Term] = []
    stack = [iter(roots)]
    while stack:
        for term in stack[-1]:
            if term in done:
                continue
            if term.args and (not opens or opens(term)):
                parents.append(term)
                stack.append(iter(term.args))
                break
            done[term] = None
        else:
            stack.pop()
            if parents:
                done[parents.pop()] = None
    return list(done)


def variables_of(roots: Iterable[Term]) -> list[Term]:
    return [term for term in in_order(roots) if term.op == "var"]


def simplest(variable: Term) -> Any:
    """The value nearest to 0 within its bounds."""
    if variable.sort == "bool":
        return False
    low, high = variable.bounds
    value = low if low is not None and low > 0 else high if high is not None and high < 0 else 0
    return value if variable.sort == "int" else Fraction(value)


def evaluate(roots: Sequence[Term], values: Mapping[str, Any]) -> list[Any]:
    """Return the value of each root. A variable that is given no value takes the one nearest to 0."""
    known: dict[Term, Any] = {}
    _evaluate(in_order(roots), values, known)
    return [known[root] for root in roots]


def holds_at_simplest(condition: Term) -> bool:
    """Evaluate a condition with no value given, stopping at the first of its parts that is false."""
    known: dict[Term, Any] = {}
    for part in condition.args if condition.op == "and" else [condition]:
        _evaluate(
            (it for it in in_order([part], lambda term: term not in known) if it not in known), {}, known
        )
        if not known[part]:
            return False
    return True


def _evaluate(order: Iterable[Term], values: Mapping[str, Any], known: dict[Term, Any]) -> None:
    for term in order:
        if term.op == "var":
            known[term] = values[term.value] if term.value in values else simplest(term)
        elif term.op == "const":
            known[term] = term.value
        else:
            known[term] = MEANINGS[term.op](*map(known.__getitem__, term.args))


def compiled(roots: Sequence[Term], parameters: Sequence[Term]) -> Callable[..., tuple[Any, ...]]:
    """`evaluate` as a Python function of the parameters' values, for many calls."""
    names = {each: f"p{n}" for n, each in enumerate(parameters) if each.op == "var"}
    scope: dict[str, Any] = {f"_{op}": meaning for op, meaning in MEANINGS.items()}
    lines = [f"def run({', '.join(f'p{n}' for n in range(len(parameters)))}):"]
    for number, term in enumerate(in_order(roots)):
        if term.op == "const":
            scope[names.setdefault(term, f"c{number}")] = term.value
        elif term.op != "var":
            args = [names[arg] for arg in term.args]
            if term.op in _INFIX:
                text = _INFIX[term.op].join(args)
            else:
                text = (
                    "{1} if {0} else {2}".format(*args)
                    if term.op == "ite"
                    else f"_{term.op}({', '.join(args)})"
                )
            lines.append(f" {names.setdefault(term, f't{number}')} = {text}")
    exec("\n".join([*lines, f" return ({''.join(f'{names[root]}, ' for root in roots)})"]), scope)
    function: Callable[..., tuple[Any, ...]] = scope["run"]
    return function


def rebuilt(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other arguments."""
    if tuple(args) == term.args:
        return term
    if terms.unnarrowed(term) is not term:
        return terms.narrowed(args[0], term.low, term.high)
    return _BUILDERS[term.op](*args)


def substitute(roots: Sequence[Term], replacements: Mapping[Term, Term]) -> list[Term]:
    """Replace terms in the roots. Each replacement must stay within the bounds of what it replaces."""
    if not replacements:
        return list(roots)
    new, stack = dict(replacements), list(roots)
    while stack:
        if (term := stack.pop()) in new:
            continue
        args = term.args
        # What a constant condition shuts out is not visited. With a known state, that is most of a step.
        if term.op == "ite" and (test := new.get(args[0])) and test.op == "const":
            args = (args[1 if test.value else 2],)
            if taken := new.get(args[0]):
                new[term] = terms.real(taken) if term.sort == "real" else taken
                continue
        decisive = _DECISIVE.get(term.op)
        for at, arg in enumerate(args):
            if (known := new.get(arg)) is None:
                stack += (term, *args[at:]) if len(args) > _FEW else (term, arg)
                break
            if known is decisive:
                new[term] = known
                break
        else:
            new[term] = rebuilt(term, tuple(map(new.__getitem__, args)))
    return [new[root] for root in roots]


def bounds_given(term: Term, conditions: Iterable[Term]) -> Interval:
    """Bounds on an integer where all the conditions hold."""
    known: dict[Term, Interval] = {}

    def learn(about: Term, bounds: Interval) -> None:
        about = terms.unnarrowed(about)
        known[about] = intervals.both(known.get(about, about.bounds), bounds)

    def learn_order(a: Term, b: Term, gap: int) -> None:
        low = intervals.both(a.bounds, known.get(terms.unnarrowed(a), a.bounds))[0]
        high = intervals.both(b.bounds, known.get(terms.unnarrowed(b), b.bounds))[1]
        gap = gap if a.sort == "int" else 0
        learn(a, (None, None if high is None else high - gap))
        learn(b, (None if low is None else low + gap, None))

    # Twice, so that `a <= b` learns from a later `b <= 5`.
    for fact, holds in 2 * _facts(conditions):
        if fact.op == "lt":
            a, b = fact.args
            learn_order(*((a, b, 1) if holds else (b, a, 0)))
        elif fact.op == "eq" and holds and fact.args[0].sort != "bool":
            learn_order(fact.args[0], fact.args[1], 0)
            learn_order(fact.args[1], fact.args[0], 0)
    new: dict[Term, Term] = {}
    for each in in_order([term]):
        new[each] = rebuilt(each, [new[arg] for arg in each.args])
        if each in known:
            new[each] = terms.narrowed(new[each], *known[each])
    return intervals.both(term.bounds, new[term].bounds)


def _facts(conditions: Iterable[Term]) -> list[tuple[Term, bool]]:
    found: dict[tuple[Term, bool], None] = {}
    stack = [(condition, True) for condition in conditions]
    while stack:
        fact, holds = stack.pop()
        if (fact, holds) not in found:
            found[fact, holds] = None
            if fact.op in ("not", "and" if holds else "or"):
                stack += [(arg, holds != (fact.op == "not")) for arg in fact.args]
    return list(found)
