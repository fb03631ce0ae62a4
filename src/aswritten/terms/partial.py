"""Evaluates terms in one pass while some variables are unknown. The site's partial.js is its twin.

Each term gets its value, or else a range that holds every value that it can take. No solver is used.
"""

from collections.abc import Mapping, Sequence

from aswritten.terms import ranges
from aswritten.terms.evaluate import MEANINGS, in_order
from aswritten.terms.ranges import BOTTOM, EITHER, TOP, Bounded, End, Range, high_of, low_of
from aswritten.terms.terms import Term, unnarrowed


class Partial:
    def __init__(self, roots: Sequence[Term], given: Mapping[Term, Bounded] | None = None) -> None:
        """A variable that is not `given` can have any value within its bounds."""
        self._roots = roots
        self.values: dict[Term, Bounded] = {}
        for term in in_order(roots):
            self.values[term] = given[term] if given and term in given else self._value(term)

    def variables(self) -> set[Term]:
        """Return the variables that the roots may depend on. None that they do depend on is omitted."""
        needed = set(self._roots)
        for term, value in reversed(self.values.items()):
            if term in needed and isinstance(value, Range):
                test = self.values[term.args[0]] if term.op == "ite" else EITHER
                needed.update(term.args if test is EITHER else [term.args[1 if test else 2]])
        return {term for term in needed if term.op == "var" and isinstance(self.values[term], Range)}

    def _value(self, term: Term) -> Bounded:
        operands = [self.values[each] for each in term.args]
        if term.op == "var":
            low, high = (
                BOTTOM if term.low is None else End(term.low),
                TOP if term.high is None else End(term.high),
            )
            return EITHER if term.sort == "bool" else ranges.between(low, high, term.sort == "int")
        if term.op == "ite":
            return self._choice(term) if operands[0] is EITHER else operands[1 if operands[0] else 2]
        if term.op in ("and", "or") and any(each is (term.op == "or") for each in operands):
            return term.op == "or"
        if any(isinstance(each, Range) for each in operands):
            return EITHER if term.op in ("and", "or") else ranges.OPERATIONS[term.op](*operands)
        value: Bounded = term.value if term.op == "const" else MEANINGS[term.op](*operands)
        return value

    def _choice(self, term: Term) -> Bounded:
        """Bound an `ite` with an open test. The smaller of two numbers is below both upper bounds."""
        test, a, b = term.args
        if test.op != "lt":
            return ranges.either(self.values[a], self.values[b])
        left, right = map(unnarrowed, test.args)
        return ranges.either(self._ordered(a, left, right), self._ordered(b, right, left))

    def _ordered(self, term: Term, lower: Term, upper: Term) -> Bounded:
        value = self.values[term]
        if unnarrowed(term) is lower:
            return ranges.within(value, BOTTOM, high_of(self.values[upper]))
        return ranges.within(value, low_of(self.values[lower]), TOP) if unnarrowed(term) is upper else value
