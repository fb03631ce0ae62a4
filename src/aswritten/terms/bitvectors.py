"""Prints terms over bounded integers as SMT-LIB bit-vectors, for a solver that searches and does no algebra.

Each number gets as many bits as its bounds need, so nothing overflows and the meaning is the same.
"""

from aswritten.terms.evaluate import in_order, variables_of
from aswritten.terms.lowering import lowered
from aswritten.terms.smtlib import COST, COST_BITS, IN_BITS, Script, formula
from aswritten.terms.sums import regrouped
from aswritten.terms.terms import Term


def bit_script(condition: Term, cost: Term | None = None) -> Script | None:
    """Return the query in bit-vectors, or None unless every number is an integer with modest bounds."""
    roots = [regrouped(root) for root in lowered([condition, *([cost] if cost else [])])]
    if not all(map(fits, in_order(roots))):
        return None
    variables = variables_of(roots)
    lines = [IN_BITS, *([f"(declare-const {COST} (_ BitVec {COST_BITS}))"] if cost else [])]
    for n, each in enumerate(variables):
        if each.sort == "bool":
            lines.append(f"(declare-const v{n} Bool)")
            continue
        (low, high), width = _ends(each), _width(each)
        at_most = "bvsle" if low < 0 else "bvule"
        lines.append(f"(declare-const v{n} (_ BitVec {width}))")
        lines.append(f"(assert ({at_most} {_literal(low, width)} v{n}))")
        lines.append(f"(assert ({at_most} v{n} {_literal(high, width)}))")

    def whole(parts: list[str]) -> str:
        return f"(and {parts[0]} (= {COST} {_resized(parts[1], roots[1], COST_BITS)}))" if cost else parts[0]

    lines.append(f"(assert {formula(roots, variables, whole, _operation)})\n")
    return Script("\n".join(lines), tuple(variables))


def fits(term: Term) -> bool:
    """Tell whether it is a boolean, or an integer with modest bounds."""
    return term.sort == "bool" or (
        term.sort == "int" and None not in term.bounds and _width(term) < COST_BITS
    )


def from_bits(variable: Term, unsigned: int) -> int:
    return unsigned if unsigned <= _ends(variable)[1] else unsigned - (1 << _width(variable))


def _ends(term: Term) -> tuple[int, int]:
    assert term.low is not None and term.high is not None
    return int(term.low), int(term.high)


def _width(term: Term) -> int:
    """Return the bits that a term needs, in two's complement only if it can be negative."""
    low, high = _ends(term)
    return _signed_width(term) if low < 0 else max(high.bit_length(), 1)


def _signed_width(term: Term) -> int:
    return 1 + max((~end if end < 0 else end).bit_length() for end in _ends(term))


def _literal(value: int, width: int) -> str:
    return f"(_ bv{value % 2**width} {width})"


def _resized(text: str, term: Term, width: int) -> str:
    extra = width - _width(term)
    if extra < 0:
        return f"((_ extract {width - 1} 0) {text})"
    return f"((_ {'sign' if _ends(term)[0] < 0 else 'zero'}_extend {extra}) {text})" if extra else text


def _operation(term: Term, args: list[str]) -> str:
    if term.op == "const":
        return str(term.value).lower() if term.sort == "bool" else _literal(term.value, _width(term))
    if term.args[-1].sort == "bool":
        return f"({'=' if term.op == 'eq' else term.op} {' '.join(args)})"
    operands = term.args[-2:]
    signed = any(_ends(each)[0] < 0 for each in operands)
    exact = max(map(_signed_width if signed else _width, operands))
    # A sum, difference or product that fits its width needs only that many low bits of its operands.
    width = _width(term) if term.op in ("ite", "add", "sub", "mul") else exact
    width += signed and term.op == "floordiv"
    a, b = (_resized(text, each, width) for text, each in zip(args[-2:], operands))
    match term.op:
        case "ite":
            return f"(ite {args[0]} {a} {b})"
        case "add" | "sub" | "mul":
            return f"(bv{term.op} {a} {b})"
        case "eq" | "lt":
            return f"({'=' if term.op == 'eq' else 'bvslt' if signed else 'bvult'} {a} {b})"
        case "mod":
            result = f"({'bvsmod' if signed else 'bvurem'} {a} {b})"
        case _:
            result = f"(bvsdiv (bvsub {a} (bvsmod {a} {b})) {b})" if signed else f"(bvudiv {a} {b})"
    result = f"(ite (= {b} {_literal(0, width)}) {b} {result})"
    wide = f"((_ {'sign' if signed else 'zero'}_extend {_width(term)}) {result})"
    return f"((_ extract {_width(term) - 1} 0) {wide})"
