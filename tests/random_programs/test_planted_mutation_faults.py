"""The random programs that change things can fail: one of them disagrees with each planted fault."""

# ruff: noqa: E501

import random
from functools import cache

import pytest

from aswritten.compiler import (
    calls,
    dicts,
    expressions,
    floats,
    heap,
    introspection,
    iterators,
    merging,
    methods,
    numbers,
    sequences,
    statements,
    syntax,
)
from random_programs import hold_terms
from random_programs.mutation import write_mutation
from random_programs.test_planted_faults import plant  # noqa: F401

Body, Expressions, Heap = statements.Body, expressions.Expressions, heap.Heap
# The function that the fault goes into, the edit, the topics of the programs, and a text that they must hold.
FAULTS = {
    "a write whatever its branch": (Heap.apply, "if condition is not TRUE", "if False", "lists control", "if b"),
    "two lists taken for one": (merging._kind, "and value.home", "and False", "lists", "xs if b"),
    "a += that copies": (methods.in_place, "and is_mutable(old)", "and False", "lists", "s += "),
    "a shared result": (calls.Compiler._run, "wrote or made", "wrote", "lists", "fresh(n)"),
    "a remove of every match": (methods._remove, "or_(seen, not_(same))", "not_(same)", "lists", "remove"),
    "a changed default": (Heap.write, "home is None or home.born == CONSTANT", "False", "closures", "remember"),
    "a loop that misses a change": (sequences.need_unchanged, "changed(reads)", "FALSE", "control dicts", "for k in ds:\n        d"),
    "a deep copy that parts aliases": (introspection._deep_copy, "id(each) not in copies", "True", "rows", "deepcopy"),
    "a key stored twice": (dicts.stored, "not_(_covered(table, key, found, and_(given, where)))", "TRUE", "dicts", "] = "),
    "a Counter that keeps zeros": (dicts.combined, "lt(ZERO, count)", "TRUE", "dicts", "s - "),
    "a set that discards nothing": (methods._discard, "ast.Sub", "ast.BitOr", "sets", "discard"),
    "a field that stays": (methods.set_attribute, "value if each == name else old", "old", "objects", ".n "),
    "an insert one place on": (methods._insert, "lt(const(n), at)", "le(const(n), at)", "objects", "appendleft"),
    "a bool that is no int": (introspection._is_instance, "issubclass(cls, kinds)", "cls in kinds", "objects", "isinstance(b"),
    "a variable bound early": (
        Expressions.closure, "{name: cell for", "{name: self.path.heap.cell(cell.value) for", "closures", "lambda: t"
    ),
    "a stale result of a closure": (calls.Compiler._inline, "for it in objects", "for it in ()", "closures lists", "look()"),
    "a walrus that binds nothing": (Expressions._value, "self.assign(node.target.id,", "(lambda *_, own: None)(", "closures", ":="),
    "the wrong lambda of a line": (syntax.node_of, "found[-1]", "nodes[key][0]", "closures", "TESTS["),
    "a while without its else": (Body._while, "self._block(node.orelse)", "TRUE", "loops", "\n    else:\n        t += 5"),
    "a recursion cut short": (calls.Compiler._need_way_in, "not self.goes_on(TRUE, why, _END_IT)", "self.fail()", "loops", "down(n"),
    "a handler that sees later writes": (Body._try, "in reversed(raises)", "in ()", "exceptions lists", "picky"),
    "a next that stays": (iterators._next, "methods.without_first(items.pairs)", "items.pairs", "iterators", "next(it"),
    "an iterator read again": (sequences.unread, "kept.spent", "FALSE", "iterators", "+ sum(it)"),
    "a yield whatever its branch": (Body._yield, "self.path.reached", "TRUE", "iterators", "evens("),
    "a filter that passes all": (iterators._filter, "eq(truth(passes), const(wanted))", "TRUE", "iterators", "filter(l"),
    "combinations of absent items": (iterators._rows, "and_(*(guard for guard, _ in row))", "TRUE", "iterators", "product("),
    "a reduce from the right": (iterators._running, "last, value))", "value, last))", "iterators", "operator.sub"),
    "a quotient rounded down": (floats.finite, "Number(option.term,", "Number(terms.floor(option.term),", "numbers", "ceil"),
    "an infinity of nought": (floats.comparable, 'if "infinite" in kinds', "if False", "numbers", "math.inf"),
    "bits without their sign": (numbers._common_bits, "const(-(2**width))", "ZERO", "numbers", "= n "),
}  # fmt: skip


@cache
def programs(topics):
    texts = {write_mutation(random.Random(seed), topics.split()) for seed in range(400)}
    return sorted(texts, key=lambda text: (len(text), text))


def disagrees(text):
    try:
        hold_terms.hold_function(text, random.Random(0))
    except AssertionError:
        return True
    return False


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault, plant, monkeypatch):  # noqa: F811
    function, old, new, topics, needle = FAULTS[fault]
    with pytest.MonkeyPatch.context() as quick:
        # These faults show in the terms, so the solver's answers need no check.
        for name in ("_hold_solver", "hold_verdict", "prove"):
            quick.setattr(hold_terms, name, lambda *_, **__: [None])
        quick.setattr(hold_terms, "MOST_CASES", 24)
        plant(function, old, new)
        caught = next(filter(disagrees, [text for text in programs(topics) if needle in text][:30]), None)
        assert caught
        monkeypatch.undo()
        assert not disagrees(caught)
