"""Prints terms as SMT-LIB. The same terms always give the same text, which makes it a cache key."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction

from aswritten.light_dataclass import dataclass
from aswritten.terms.evaluate import in_order, variables_of
from aswritten.terms.lowering import lowered
from aswritten.terms.terms import Scalar, Term

COST = "cost"
COST_BITS = 48
IN_BITS = "; bit-vectors"
"""The first line of a script that has no other numbers."""
REACHABLE = "reachable"

_SORTS = {"bool": "Bool", "int": "Int", "real": "Real"}
_OPERATORS = {"eq": "=", "lt": "<", "add": "+", "sub": "-", "mul": "*", "real": "to_real", "floor": "to_int"}
_DIVISIONS = ("floordiv", "mod", "div")
_LONGEST_INLINE = 200


@dataclass(frozen=True)
class Script:
    text: str
    """Declarations and assertions, with no command."""
    variables: tuple[Term, ...]
    """In the text they are v0, v1 and so on."""


@dataclass(frozen=True)
class Clause:
    """If `before` is reachable and the condition holds, then `after` is reachable."""

    before: Sequence[Term] | None
    """None for a start."""
    condition: Term
    after: Sequence[Term] | None
    """None where the condition must never hold."""


def script(conditions: Sequence[Term], cost: Term | None = None) -> Script:
    """Return a query that is satisfiable if all the conditions can hold at once."""
    order = in_order(given := [*conditions, *([cost] if cost else [])])
    roots, variables = lowered(given, order), [term for term in order if term.op == "var"]

    def whole(parts: list[str]) -> str:
        return _all([*parts[:-1], f"(= {COST} {parts[-1]})"] if cost else parts)

    lines = [*_declarations(variables), *([f"(declare-const {COST} Int)"] if cost else [])]
    return Script("\n".join([*lines, f"(assert {formula(roots, variables, whole)})\n"]), tuple(variables))


def horn_script(clauses: Sequence[Clause], state: Sequence[Term]) -> str:
    """Return a query that is satisfiable if some set of states, `reachable`, meets all the clauses."""
    lines = [f"(declare-fun {REACHABLE} ({' '.join(_SORTS[part.sort] for part in state)}) Bool)"]
    for clause in clauses:
        variables, text = _clause(clause)
        bound = " ".join(f"(v{n} {_SORTS[each.sort]})" for n, each in enumerate(variables))
        lines.append(f"(assert (forall ({bound}) {text}))" if bound else f"(assert {text})")
    return "\n".join([*lines, ""])


def breach_script(clause: Clause, state: Sequence[Term], invariant: str) -> Script:
    """Return a query that is satisfiable if the invariant, over s0, s1 and so on, breaks the clause."""
    variables, text = _clause(clause)
    parameters = " ".join(f"(s{n} {_SORTS[part.sort]})" for n, part in enumerate(state))
    lines = [f"(define-fun {REACHABLE} ({parameters}) Bool {invariant})", *_declarations(variables)]
    return Script("\n".join([*lines, f"(assert (not {text}))\n"]), tuple(variables))


def _clause(clause: Clause) -> tuple[list[Term], str]:
    before, after = list(clause.before or ()), list(clause.after or ())
    variables = variables_of([*before, clause.condition, *after])

    def reachable(parts: list[str]) -> str:
        return f"({REACHABLE} {' '.join(parts)})" if parts else REACHABLE

    def whole(parts: list[str]) -> str:
        known = [] if clause.before is None else [reachable(parts[: len(before)])]
        premise = _all([*known, *_bounds(variables), parts[len(before)]])
        return f"(=> {premise} {'false' if clause.after is None else reachable(parts[len(before) + 1 :])})"

    return variables, formula(lowered([*before, clause.condition, *after]), variables, whole)


def _declarations(variables: Sequence[Term]) -> list[str]:
    names = [f"(declare-const v{n} {_SORTS[each.sort]}) ; {each.value!a}" for n, each in enumerate(variables)]
    return [*names, *(f"(assert {bound})" for bound in _bounds(variables))]


def _bounds(variables: Sequence[Term]) -> list[str]:
    return [
        f"({sign} v{n} {_literal(end if each.sort == 'int' else Fraction(end))})"
        for n, each in enumerate(variables)
        for sign, end in ((">=", each.low), ("<=", each.high))
        if end is not None
    ]


def _all(parts: Sequence[str]) -> str:
    return f"(and {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else "true"


def formula(
    roots: Sequence[Term],
    variables: Sequence[Term],
    whole: Callable[[list[str]], str],
    spell: Callable[[Term, list[str]], str] | None = None,
) -> str:
    """`whole` joins the roots' texts. Shared terms are named by `let`, one for each level of the graph."""
    order = in_order(roots)
    uses = Counter([*roots, *[arg for term in order for arg in term.args]])
    uses.update([arg for term in order if term.op in _DIVISIONS for arg in term.args])
    texts = {each: f"v{n}" for n, each in enumerate(variables)}
    depths: dict[Term, int] = {}
    levels: list[list[str]] = []
    spell = spell or _operation
    for number, term in enumerate(order):
        depth, args = 0, []
        for arg in term.args:
            args.append(texts[arg])
            if depths[arg] > depth:
                depth = depths[arg]
        if term.op != "var":
            text = spell(term, args)
            if args and (uses[term] > 1 or len(text) > _LONGEST_INLINE):
                if depth == len(levels):
                    levels.append([])
                levels[depth].append(f"(t{number} {text})")
                text, depth = f"t{number}", depth + 1
            texts[term] = text
        depths[term] = depth
    opening = "".join(f"\n (let ({' '.join(level)})" for level in levels)
    return f"{opening}\n {whole([texts[root] for root in roots])}{')' * len(levels)}"


def _operation(term: Term, args: list[str]) -> str:
    if term.op == "const":
        return _literal(term.value)
    if term.op not in _DIVISIONS:
        return f"({_OPERATORS.get(term.op, term.op)} {' '.join(args)})"
    a, b = args
    if term.op == "div":
        return f"(ite (= {b} 0.0) 0.0 (/ {a} {b}))"
    # SMT-LIB agrees with Python only where the divisor is positive.
    divisor = term.args[1]
    name = "div" if term.op == "floordiv" else "mod"
    opposite = _literal(-divisor.value) if divisor.op == "const" else f"(- {b})"
    positive, mirrored = f"({name} {a} {b})", f"({name} (- {a}) {opposite})"
    negative = mirrored if name == "div" else f"(- {mirrored})"
    if divisor.op == "const":
        return positive if divisor.value > 0 else negative
    return f"(ite (> {b} 0) {positive} (ite (= {b} 0) 0 {negative}))"


def _literal(value: Scalar) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if value < 0:
        return f"(- {_literal(-value)})"
    if isinstance(value, int):
        return str(value)
    return f"{value}.0" if value.denominator == 1 else f"(/ {value.numerator}.0 {value.denominator}.0)"
