"""Changes the marks in rules, and finds where a mutant has other grounds for the same result."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from aswritten.authoring.citations import because, presume
from aswritten.authoring.declarations import Question, Rule
from aswritten.authoring.run import run
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import facts_to_json
from aswritten.compiler.ground_terms import GroundTerms, ground_terms
from aswritten.compiler.grounds import Grounds, grounds_of
from aswritten.compiler.program import program_of
from aswritten.diff.equivalence import Inputs, wide_program, wide_signature
from aswritten.light_dataclass import dataclass
from aswritten.project.examples import Example
from aswritten.prover import findings
from aswritten.prover.findings import Evidence
from aswritten.prover.replay import chosen_readings, decoded
from aswritten.solver.query import solve
from aswritten.terms.terms import FALSE, TRUE, Term, and_, eq, not_, or_

SAME_RESULT = "The result stays, but not its grounds."


@dataclass(frozen=True)
class OtherGrounds:
    inputs: Inputs
    reason: str
    where: Term
    """All such situations, over the rule's inputs and the `readings` of both versions."""
    readings: dict[Question, Term]


def mark_changes(statement: ast.stmt, namespace: Mapping[str, object]) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    """Yield each mark in a top-level statement, removed, and with the next id that it could have."""
    marks = [
        (node, node.value, kind)
        for node in ast.walk(statement)
        if isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and (kind := _kind(node.value.func, namespace))
    ]
    for node, call, kind in marks:
        yield node, ast.Pass()
        cited = getattr(statement, "decorator_list", []) if kind is because else []
        ids = _ids([*cited, *(other for _, other, its in marks if its is kind)], namespace)
        if len(own := _ids([call], namespace)) == 1 and len(ids) > 1:
            following = ids[(ids.index(own[0]) + 1) % len(ids)]
            yield node, ast.Expr(ast.Call(call.func, [ast.Constant(following)], []))


def _kind(function: ast.expr, namespace: Mapping[str, object]) -> object:
    found = namespace.get(function.id) if isinstance(function, ast.Name) else None
    if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Name):
        found = getattr(namespace.get(function.value.id), function.attr, None)
    return found if found is because or found is presume else None


def _ids(calls: Sequence[ast.expr], namespace: Mapping[str, object]) -> list[str]:
    arguments = (each for call in calls if isinstance(call, ast.Call) for each in call.args)
    values = (
        namespace.get(a.id) if isinstance(a, ast.Name) else getattr(a, "value", None) for a in arguments
    )
    return list(dict.fromkeys(each for each in values if isinstance(each, str)))


def grounds_in(example: Example, amended: Mapping[str, str]) -> Grounds:
    outcome = run(example.rule, example.facts, example.readings)
    return grounds_of(example.rule, example.facts, outcome, amended)


def breaks_grounds(example: Example, before: Grounds, amended: Mapping[str, str]) -> bool:
    """Tell whether `check` would report an example whose grounds were these before the mutant."""
    after, named = grounds_in(example, amended), amended.get(example.paragraph, example.paragraph)
    if example.presumed is not None and set(example.presumed) != set(after.presumed):
        return True
    return (
        not before.estimated
        and named in before.paragraphs
        and (after.estimated or named not in after.paragraphs)
    )


def other_grounds(
    old: Rule, new: Rule, amended: Mapping[str, str], given: Term = TRUE
) -> OtherGrounds | None:
    """Find a situation in which an example could tell the two apart, or raise UnsupportedError."""
    found = _other_grounds(old, new, amended, given, wide=False)
    if found or wide_signature(old).parameters == old.signature.parameters:
        return found
    return _other_grounds(old, new, amended, TRUE, wide=True)


def _other_grounds(
    old: Rule, new: Rule, amended: Mapping[str, str], given: Term, *, wide: bool
) -> OtherGrounds | None:
    """With `wide`, a fact may also be of a subclass."""
    program, mutated = map(wide_program if wide else program_of, (old, new))
    before, after = ground_terms(old, program, amended), ground_terms(new, mutated, amended)
    notes = dict(before.presumed), dict(after.presumed)
    other_notes = (not_(eq(*(each.get(id, FALSE) for each in notes))) for id in sorted(notes[0] | notes[1]))
    lost = and_(not_(before.estimated), or_(after.estimated, _loses_first(before, after)))
    where = and_(program.domain, given, not_(program.fails), or_(lost, *other_notes))
    answer = solve([where], small=True)
    if answer.status == "unknown":
        raise UnsupportedError(answer.why, "")
    if answer.status == "unsat":
        for doubt, problem in program.exact_doubts:
            if solve([program.domain, given, doubt]).status != "unsat":
                raise UnsupportedError(problem.message, problem.remedy)
        return None
    evidence = Evidence(
        findings.facts_in(answer, program.inputs), findings.readings_in(answer, program.readings)
    )
    facts, readings = (
        decoded(wide_signature(old) if wide else old.signature, evidence.facts),
        chosen_readings(evidence),
    )
    named = {each.name: list(each.readings)[index].name for each, index in evidence.readings.items()}
    inputs = Inputs(facts_to_json(old.signature.parameters, facts), named, wide)
    found = grounds_of(old, facts, run(old, facts, readings), amended)
    presumed = ", ".join(found.presumed) or "nothing"
    written = f"{', '.join(found.paragraphs[:1])} decides, presuming {presumed}"
    reason = f"{SAME_RESULT} As written, {written}."
    return OtherGrounds(inputs, reason, where, program.readings | mutated.readings)


def _loses_first(before: GroundTerms, after: GroundTerms) -> Term:
    kept: dict[str, Term] = {}
    for id, guard in after.paragraphs:
        kept[id] = or_(kept.get(id, FALSE), guard)
    lost, earlier = FALSE, FALSE
    for id, guard in before.paragraphs:
        lost = or_(lost, and_(guard, not_(earlier), not_(kept.get(id, FALSE))))
        earlier = or_(earlier, guard)
    return lost
