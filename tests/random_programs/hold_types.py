"""Holds the terms of a rule over a declared type against CPython, on the type's listed values."""

import itertools
from enum import Enum

from aswritten.authoring.run import run
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import from_json, to_json
from aswritten.compiler.program import program_of
from aswritten.prover.findings import settle_doubts
from aswritten.solver.query import solve
from aswritten.terms import layout
from aswritten.terms.evaluate import evaluate
from aswritten.terms.terms import and_, const, eq, not_, or_
from random_programs.declared_types import KINDS, listed
from random_programs.loading import load

MOST_CASES = 60


def plain(value):
    """The value with names in place of classes, and with no order where it has none."""
    name = type(value).__name__
    if isinstance(value, Enum):
        return name, value._name_
    if isinstance(value, dict):
        return name, frozenset((plain(key), plain(each)) for key, each in value.items())
    if isinstance(value, tuple | list | set | frozenset):
        return name, (tuple if isinstance(value, tuple | list) else frozenset)(map(plain, value))
    return name, plain(vars(value)) if hasattr(value, "__dict__") else value


def hold_typed(written, random):
    """Whether the rule can fail, having asserted that the terms agree with CPython on each input."""
    kind, subject = KINDS[written.kind], load(written.text)["subject"]
    try:
        program = program_of(subject)
        settle_doubts(program)
        roots = [program.domain, program.fails, *program.result]
    except UnsupportedError as error:
        assert error.instead
        return "unsupported"
    values = [eval(each, subject.body.__globals__) for each in listed(kind.values)]
    shape = subject.signature.parameters["x"]
    encoded = [layout.encode(shape, each) for each in values]
    if not kind.admits:
        others = not_(or_(*(and_(*map(eq, program.inputs["x"], map(const, each))) for each in encoded)))
        assert solve([program.domain, others]).status == "unsat", "The proof ranges over other values."
    assert all(plain(from_json(shape, to_json(each, shape), "x"))[1] == plain(each)[1] for each in values)
    true, true_values = _reference(written.text, kind)
    cases = list(itertools.product(range(len(values)), range(len(values)), range(3)))
    status = "proved"
    for x, y, n in random.sample(cases, min(len(cases), MOST_CASES)):
        try:
            expected = plain(true(true_values[x], true_values[y], n))
        except Exception as error:
            expected, status = error, "refuted"
        scalars = {"x": encoded[x], "y": encoded[y], "n": [n]}
        model = {term.value: each for key in scalars for term, each in zip(program.inputs[key], scalars[key])}
        domain, fails, *result = evaluate(roots, model)
        where = listed(kind.values)[x], listed(kind.values)[y], n, expected
        assert domain and fails == isinstance(expected, Exception), where
        assert fails == bool(run(subject, {"x": values[x], "y": values[y], "n": n}).failure), where
        if not fails:
            # A Sequence comes back as a tuple.
            start = 1 if "Sequence" in kind.annotation else 0
            assert plain(layout.decode(program.result_shape, result))[start:] == expected[start:], where
    return status


def _reference(text, kind):
    """The rule with stand-ins for the toolkit, and the type's values. A value fits if it is among those."""
    names = {"rule": lambda: lambda function: function, "__name__": "reference"}
    exec(text, names)
    values = [eval(each, names) for each in listed(kind.values)]
    admitted = set(map(plain, values))

    def fitting(value):
        assert eval(kind.admits, names, {"value": value}) if kind.admits else plain(value) in admitted
        return value

    names["takes"] = lambda value: fitting(value) is value
    subject = names["subject"]
    checked = subject.__annotations__["return"] is not object
    return (lambda *given: fitting(subject(*given))) if checked else subject, values
