"""Holds the prover's verdicts against enumeration."""

import itertools
from functools import partial

from aswritten.project.code import load_code
from aswritten.prover.decide import prove
from random_programs.domains import NO_DEFAULT, all_facts
from random_programs.loading import load, module_at, project_of
from random_programs.reference import Reference, all_readings, declared_by


def hold_verdict(verdict, true, outcomes):
    """The verdict's status, having asserted that these outcomes of the function allow it."""
    strict = [each for each in outcomes if not each.subclasses]
    if true.kind == "possible":
        shown = {any(each.finished and each.value for each in some) for some in (outcomes, strict)}
        allowed = {"proved" if each else "refuted" for each in shown}
    else:
        false = any(
            each.failure or (each.applies and true.kind != "rule" and not each.value) for each in outcomes
        )
        shown = {false, false or len(strict) < len(outcomes)}
        unbroken = "proved" if any(each.applies for each in outcomes) else "vacuous"
        allowed = {"refuted" if each else unbroken for each in shown}
    if not true.finite:
        # A few fractions can confirm an example, but not that there is none.
        allowed |= {"unknown", "proved", "refuted", "vacuous"} if False in shown else {"unknown"}
    assert verdict.status in (*allowed, "unsupported"), (true.name, verdict.status, verdict.reason)
    return verdict.status


def hold_projects(programs):
    """The programs share one project, since loading one costs more than proving a program."""
    with project_of({name: text for each in programs for name, text in each.items()}) as root:
        code = load_code(root)
        verdicts = prove(list(code.checked.values()), cache=None, parallel=False)
    assert all(each.place and each.remedy for each in code.problems)
    faulty = {module_at(root, each.place.file) for each in code.problems}
    by_name = {each.subject.body.__name__: each for each in verdicts}
    return [partial(_hold_modules, each, by_name, not faulty.isdisjoint(each)) for each in programs]


def _hold_modules(sources, verdicts, reported):
    """The subject's status, having asserted that each rule and claim is refused or has its true verdict."""
    declared, status = Reference(sources).declared, "unsupported"
    for name, true in declared.items():
        if (verdict := verdicts.get(name)) is None:
            assert reported, f"{name} is neither decided nor reported"
            continue
        if verdict.status == "unsupported":
            assert verdict.reason.place and verdict.reason.remedy
        elif true.machine:
            _hold_plays(verdict, true, [{}])
        else:
            hold_verdict(verdict, true, [outcome for _, outcome in true.cases([{}])])
        status = verdict.status if name.startswith("subject") else status
    return status


def hold_machine(text, random):
    (verdict,) = prove([load(text)["subject"]], cache=None, parallel=False)
    if verdict.status != "unsupported":
        claim = declared_by(text)["subject"]
        fixed = claim.machine.readings
        _hold_plays(verdict, claim, [fixed] if fixed else all_readings(text))
    return verdict.status


def _hold_plays(verdict, claim, readings):
    findings = [_explore(claim, each) for each in readings]
    lengths = [length for length, _ in findings if length is not None]
    if any(extent == "subclass" for _, extent in findings):
        assert verdict.status != "fault", verdict.reason
    elif not all(part.finite for part in [claim.machine.start, *claim.machine.steps]):
        assert verdict.status != "fault" and (verdict.case or not lengths or verdict.status == "unknown")
    elif lengths:
        assert verdict.status == ("proved" if claim.kind == "possible" else "refuted"), verdict.reason
        # A witness takes the default reading if it can.
        assert len(verdict.case.play) - 1 == (lengths[0] if claim.kind == "possible" else min(lengths))
    else:
        extents = {extent for _, extent in findings}
        unfound = "refuted" if claim.kind == "possible" else "proved" if "asked" in extents else "vacuous"
        assert verdict.status == ("vacuous" if extents == {"no start"} else unfound), verdict.reason


def _explore(claim, readings):
    """Breadth first: the length of the shortest play that settles the claim, and how far plays get."""
    start = claim.machine.start
    names = [name for name, each in claim.parameters.items() if each.default is NO_DEFAULT]
    frontier, seen, extent = [None], set(), "no start"
    for length in itertools.count():
        following = []
        for before, function in itertools.product(frontier, claim.machine.steps if length else [start]):
            state = dict(zip(function.parameters, [before] if length else []))
            for choices in all_facts({n: each for n, each in function.parameters.items() if n not in state}):
                step = function.run(state | choices, readings)
                if step.subclasses:
                    return None, "subclass"
                extent = "started" if step.applies and extent == "no start" else extent
                if step.failure or (step.applies and not start.result.admits(step.value, [])):
                    if claim.kind == "always":
                        return length, extent
                elif step.applies:
                    if length or len(names) == 1:
                        said = claim.run(dict(zip(names, [before, step.value][-len(names) :])), readings)
                        extent = "asked" if said.applies else extent
                        wrong = said.failure or (said.applies and not said.value)
                        if wrong if claim.kind == "always" else said.finished and said.value:
                            return length, extent
                    if repr(step.value) not in seen:
                        seen.add(repr(step.value))
                        following.append(step.value)
        if not (frontier := following):
            return None, extent
