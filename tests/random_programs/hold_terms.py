"""Holds a function's terms, and the solver's answers about them, against the reference."""

from aswritten.authoring.run import run
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.program import program_of
from aswritten.prover.decide import prove
from aswritten.prover.findings import settle_doubts
from aswritten.solver.query import BUDGET, _answer, solve
from aswritten.terms import layout
from aswritten.terms.bitvectors import bit_script
from aswritten.terms.evaluate import evaluate
from aswritten.terms.lowering import lowered
from aswritten.terms.terms import and_, const, eq, not_, or_
from random_programs.hold_verdicts import hold_verdict
from random_programs.loading import load
from random_programs.reference import READINGS, all_readings, declared_by

MOST_CASES = 120
CHECKED_RUNS = 4


def hold_function(text, random):
    """The subject's status, having asserted that terms, solver and verdict all agree with CPython."""
    subject, true = load(text)["subject"], declared_by(text)["subject"]
    try:
        program = program_of(subject)
        settle_doubts(program)
        roots = [program.domain, program.applies, program.fails, *program.result]
    except UnsupportedError as error:
        assert error.place and error.instead
        return "unsupported"
    cases = true.cases(all_readings(text))
    calls, simpler = program.calls(), lowered(roots)
    for number, (facts, outcome) in enumerate(random.sample(cases, min(len(cases), MOST_CASES))):
        readings = {each: outcome.readings[each.short_name] for each in program.readings}
        model = {
            program.readings[each].value: READINGS[each.short_name].index(name)
            for each, name in readings.items()
        }
        for name, shape in subject.signature.parameters.items():
            scalars = layout.encode(shape, facts[name])
            model |= {each.value: x for each, x in zip(program.inputs[name], scalars)}
        where = facts, outcome
        expected = True, outcome.applies, bool(outcome.failure)
        for terms in (roots, simpler) if simpler != roots else (roots,):
            domain, applies, fails, *result = evaluate(terms, model)
            assert (domain, applies, fails) == expected, where
            assert not outcome.finished or result == layout.encode(program.result_shape, outcome.value), where
        if outcome.finished and (calls or outcome.calls):
            happen = evaluate([each.guard for each in calls], model)
            assert [each.rule.name for each, it in zip(calls, happen) if it] == outcome.calls, where
        if number < CHECKED_RUNS:
            ran = run(subject, facts, [each.readings[name] for each, name in readings.items()])
            assert true.ruling(ran) == true.ruling(outcome), where
    outcomes = [outcome for _, outcome in cases]
    _hold_solver(program, outcomes, true.finite, random)
    return hold_verdict(prove([subject], cache=None, parallel=False)[0], true, outcomes)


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
