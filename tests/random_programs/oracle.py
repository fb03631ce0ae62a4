"""Holds the prover against CPython and plain enumeration."""

import itertools
import linecache
import warnings
from fractions import Fraction
from types import ModuleType

from aswritten.authoring import shapes
from aswritten.authoring.declarations import declared_in, question_of
from aswritten.authoring.run import run, run_function
from aswritten.authoring.signatures import signature_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import misfit, show
from aswritten.compiler.program import program_of
from aswritten.project.import_hook import SourceLoader
from aswritten.prover.decide import prove
from aswritten.prover.findings import settle_doubts
from aswritten.solver.query import BUDGET, _answer, solve
from aswritten.terms import layout
from aswritten.terms.bitvectors import bit_script
from aswritten.terms.evaluate import evaluate
from aswritten.terms.lowering import lowered
from aswritten.terms.terms import and_, const, eq, not_, or_
from random_programs import vocabulary
from random_programs.vocabulary import Edge

MOST_CASES = 120
SOME_FRACTIONS = [
    Fraction(n, d) for n, d in [(0, 1), (1, 1), (2, 1), (-1, 1), (1, 2), (-1, 2), (3, 2), (-5, 3)]
]


def load(text):
    """The declarations of a module that starts from the vocabulary."""
    module = ModuleType("random_program")
    vars(module).update({name: each for name, each in vars(vocabulary).items() if not name.startswith("__")})
    module.__loader__ = loader = SourceLoader("random_program", "/random_program.py")
    loader.text = text
    linecache.cache[loader.path] = len(text), None, text.splitlines(keepends=True), loader.path
    with warnings.catch_warnings(action="ignore"):
        exec(loader.get_code(None), vars(module))
    return {each.name: each for each in declared_in(module)}


def all_values(shape):
    """All but the fractions, of which it gives a few."""
    match shape:
        case shapes.BoolShape():
            return [False, True]
        case shapes.IntShape():
            return list(range(shape.low, shape.high + 1))
        case shapes.FractionShape():
            return SOME_FRACTIONS
        case shapes.EnumShape():
            return list(shape.cls)
        case shapes.OptionalShape():
            return [None, *all_values(shape.inner)]
        case shapes.RecordShape():
            return [shape.cls(**fields) for fields in all_facts(dict(shape.fields))]
        case shapes.TupleShape():
            return list(itertools.product(*map(all_values, shape.items)))
    items = all_values(shape.item)
    sizes = range(shape.shortest, (len(items) if shape.longest is None else shape.longest) + 1)
    if isinstance(shape, shapes.SetShape):
        return [frozenset(each) for size in sizes for each in itertools.combinations(items, size)]
    return [each for size in sizes for each in itertools.product(items, repeat=size)]


def all_facts(parameters):
    return [
        dict(zip(parameters, values)) for values in itertools.product(*map(all_values, parameters.values()))
    ]


def is_finite(parameters):
    return not any(
        isinstance(part, shapes.FractionShape) for each in parameters for part in shapes.walk(each)
    )


def hold_function(text, random):
    """The subject's status, having asserted that terms, solver and verdict all agree with CPython."""
    subject = load(text)["subject"]
    try:
        program = program_of(subject)
        settle_doubts(program)
        roots = [program.domain, program.applies, program.fails, *program.result]
    except UnsupportedError as error:
        assert error.place and error.instead
        return f"unsupported: {error.construct}"
    parameters = subject.signature.parameters
    readings = list(Edge) if "reading" in text or "within" in text else [Edge.INSIDE]
    cases = [
        (facts, each, run(subject, facts, [each])) for facts in all_facts(parameters) for each in readings
    ]
    calls, simpler = program.calls(), lowered(roots)
    for facts, reading, outcome in random.sample(cases, min(len(cases), MOST_CASES)):
        model = {f"reading {question_of(Edge).name}": list(Edge).index(reading)}
        for name, shape in parameters.items():
            model |= {
                each.value: x for each, x in zip(program.inputs[name], layout.encode(shape, facts[name]))
            }
        where = f"{facts} {reading}: CPython gives {outcome.value!r}, {outcome.failure}"
        for terms in (roots, simpler):
            domain, applies, fails, *result = evaluate(terms, model)
            assert (domain, applies, fails) == (True, outcome.applies, bool(outcome.failure)), where
            assert not outcome.finished or result == layout.encode(program.result_shape, outcome.value), where
        if outcome.finished and calls:
            made = [
                each.rule
                for each, happens in zip(calls, evaluate([c.guard for c in calls], model))
                if happens
            ]
            assert made == [each.rule for each in outcome.calls], where
    finite = is_finite(parameters.values())
    _hold_solver(program, [outcome for _, _, outcome in cases], finite, random)
    return _hold_verdict(subject, [outcome for _, _, outcome in cases], finite)


def _hold_solver(program, outcomes, finite, random):
    """Z3 must find a result that occurs, and none that does not."""
    seen = list(
        {tuple(layout.encode(program.result_shape, each.value)): 0 for each in outcomes if each.finished}
    )
    gives = [and_(*map(eq, program.result, map(const, scalars))) for scalars in seen]
    finishes = [program.domain, program.applies, not_(program.fails)]
    if gives:
        wanted = random.choice(gives)
        answer = solve([*finishes, wanted])
        assert answer.status != "unsat" and (
            answer.status == "unknown" or all(answer.values([*finishes, wanted]))
        )
    if finite:
        assert solve([*finishes, not_(or_(*gives))]).status == "unsat"
        # Programs this small would never get as far as the second encoding by themselves.
        if script := bit_script(and_(*finishes, not_(or_(*gives)))):
            assert _answer("check", script, BUDGET).status == "unsat"
    if gives and (script := bit_script(and_(*finishes, wanted))):
        answer = _answer("check", script, BUDGET)
        assert answer.status == "sat" and all(answer.values([*finishes, wanted]))


def _hold_verdict(subject, outcomes, finite):
    if subject.kind == "possible":
        shown = any(each.finished and each.value for each in outcomes)
        expected = "proved" if shown else "refuted"
    else:
        shown = any(
            each.failure or (each.finished and subject.kind != "rule" and not each.value) for each in outcomes
        )
        expected = "refuted" if shown else "proved" if any(each.applies for each in outcomes) else "vacuous"
    (verdict,) = prove([subject], cache=None, parallel=False)
    if finite:
        assert verdict.status == expected, verdict.reason
    else:
        assert verdict.status in (
            (expected, "unknown") if shown else ("proved", "refuted", "vacuous", "unknown")
        )
    return verdict.status


def hold_machine(text):
    claim = load(text)["subject"]
    (verdict,) = prove([claim], cache=None, parallel=False)
    parts = [claim.machine.start, *claim.machine.steps]
    if verdict.status == "unsupported":
        return f"unsupported: {verdict.reason.message}"
    findings = [_explore(claim, reading) for reading in claim.machine.readings or Edge]
    lengths = [length for length, _ in findings if length is not None]
    if not is_finite(
        shape for part in parts for shape in signature_of(part, with_result=True).parameters.values()
    ):
        assert verdict.status != "fault" and (verdict.case or not lengths or verdict.status == "unknown")
    elif lengths:
        assert verdict.status == ("proved" if claim.kind == "possible" else "refuted"), verdict.reason
        # A witness takes the default reading if it can.
        assert len(verdict.case.play) - 1 == (lengths[0] if claim.kind == "possible" else min(lengths))
    else:
        extents = {extent for _, extent in findings}
        unfound = "refuted" if claim.kind == "possible" else "proved" if "asked" in extents else "vacuous"
        assert verdict.status == ("vacuous" if extents == {"no start"} else unfound), verdict.reason
    return verdict.status


def _explore(claim, reading):
    """Breadth first: the length of the shortest play that settles the claim, and how far plays get."""
    start = claim.machine.start
    shape, names = signature_of(start, with_result=True).result, list(claim.signature.parameters)
    frontier, seen, extent = [None], set(), "no start"
    for length in itertools.count():
        following = []
        for before, function in itertools.product(frontier, claim.machine.steps if length else [start]):
            signature = signature_of(function, with_result=True)
            state = dict(zip(signature.parameters, [before] if length else []))
            for choices in all_facts({n: each for n, each in signature.parameters.items() if n not in state}):
                step = run_function(function, signature, state | choices, [reading])
                extent = "started" if step.applies and extent == "no start" else extent
                if step.failure or (step.applies and misfit(shape, step.value, "")):
                    if claim.kind == "always":
                        return length, extent
                elif step.applies:
                    if length or len(names) == 1:
                        said = run(claim, dict(zip(names, [before, step.value][-len(names) :])), [reading])
                        extent = "asked" if said.applies else extent
                        wrong = said.failure or (said.applies and not said.value)
                        if wrong if claim.kind == "always" else said.finished and said.value:
                            return length, extent
                    if show(step.value) not in seen:
                        seen.add(show(step.value))
                        following.append(step.value)
        if not (frontier := following):
            return None, extent
