"""The random programs can fail: each fault that is planted in the prover makes one of them disagree."""

import inspect
import random
import re
import textwrap
from functools import cache

import pytest

from aswritten.compiler import (
    builtin_functions,
    calls,
    comparisons,
    expressions,
    machine,
    numbers,
    sequences,
    statements,
)
from aswritten.prover import machine_claims, reachability
from aswritten.terms import bitvectors, smtlib
from random_programs.generator import write_function, write_machine
from random_programs.oracle import hold_function, hold_machine

PROGRAMS = {write_function: 3_000, write_machine: 400}
# The fault, the function that it goes into, and the edit. A program must hold the last text to be tried.
IN_FUNCTIONS = {
    "truncating division": (
        numbers._whole_quotient,
        "terms.floordiv(a, b) if",
        "truncated(terms.div(a, b)) if",
        "//",
    ),
    "SMT-LIB's own division": (smtlib._operation, "if divisor.value > 0 else negative", "", "// -"),
    "a division that never raises": (numbers.arithmetic, "path.fail_if(eq(b.term, ZERO))", "pass", "//"),
    "halves round up": (numbers.rounded, "terms.mod(up, const(2))", "ZERO", "round("),
    "an eager or": (
        expressions.Expressions._short_circuit,
        "stops = isinstance(operator, ast.Or)",
        "stops = isinstance(operator, ast.Or); [evaluate(each) for each in nodes[1:]]",
        " or ",
    ),
    "an eager any": (
        expressions.Expressions._comprehension,
        "TRUE if unordered else going_on",
        "TRUE",
        "(6 //",
    ),
    "no negative index": (sequences.from_front, "add(written, size)", "written", "[-"),
    "a slice that includes its end": (sequences.sliced, "lt(at, last)", "le(at, last)", ":"),
    "an unstable sort": (
        builtin_functions._beats,
        "less(path, first, second)",
        "less(path, first, second, strict=False)",
        "key=",
    ),
    "the largest of nothing": (builtin_functions._extreme, "path.fail_if(not_(found))", "pass", "max(p"),
    "assumed bounds": (
        calls.Translation.check,
        "self.fail_if(not_(contracts.fits(shape, value)))",
        "pass",
        "",
    ),
    "an assumed require": (statements.Body._premise, "self.path.fail_if(not_(holds))", "pass", "shared("),
    "an assume that hides a raise": (statements.Body._premise, ", unfailed)", ")", "assume("),
    "a break that continues": (statements.Body._statement, "isinstance(node, ast.Break)", "False", "break"),
    "tuples equal by their front": (comparisons._equal, "eq(length(x), length(y)), ", "", "=="),
    "a zero that is true": (comparisons._truth, "not_(eq(number.term, ZERO))", "TRUE", ""),
    "bits without a sign": (bitvectors._resized, "'sign' if _ends(term)[0] < 0 else 'zero'", "'zero'", ""),
    "one reading only": (calls.reading_variable, "len(question.readings) - 1", "0", "reading("),
}
IN_MACHINES = {
    "induction without its start": (
        reachability._at_start,
        "or_(target.start, and_(",
        "and_(FALSE, and_(",
        "",
    ),
    "a step that breaks unnoticed": (machine_claims._with_lemmas, ", system.breaks)", ")", ""),
    "an assume that bars no step": (machine._finishes, "program.applies, ", "", "assume("),
}


@pytest.fixture
def plant(monkeypatch):
    def edit(function, old, new):
        source = textwrap.dedent(inspect.getsource(function))
        pattern = r"\s*".join(map(re.escape, old.split()))
        assert re.search(pattern, source), f"{old!r} is no longer in {function.__name__}"
        scope = dict(function.__globals__)
        exec(re.sub(pattern, new, source), scope)
        monkeypatch.setattr(function, "__code__", scope[function.__name__].__code__)

    return edit


@cache
def programs(write):
    """The shortest first: they are quick, and less in them hides a fault."""
    return sorted((write(random.Random(seed)) for seed in range(PROGRAMS[write])), key=len)


def first_disagreement(write, hold, needle):
    for text in programs(write):
        if needle in text:
            try:
                hold(text, random.Random(0))
            except AssertionError:
                return text
    return None


@pytest.mark.parametrize("fault", [*IN_FUNCTIONS, *IN_MACHINES])
def test_a_planted_fault_is_caught(fault, plant, monkeypatch):
    function, old, new, needle = (IN_FUNCTIONS | IN_MACHINES)[fault]
    write, hold = (write_function, hold_function)
    if fault in IN_MACHINES:
        write, hold = write_machine, lambda text, _: hold_machine(text)
    plant(function, old, new)
    text = first_disagreement(write, hold, needle)
    assert text is not None
    monkeypatch.undo()
    hold(text, random.Random(0))
