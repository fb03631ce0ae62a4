"""Checks `because`, `presume` and `permits`: what they name, the paths without a mark, and the examples."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from aswritten.authoring.declarations import Rule, Step, rule_of
from aswritten.authoring.run import run
from aswritten.authoring.shapes import RecordShape, Shape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import misfit, show, show_facts
from aswritten.check.references import References
from aswritten.compiler.ground_terms import deciding_terms
from aswritten.compiler.grounds import grounds_of
from aswritten.compiler.program import program_of
from aswritten.problems import Problem, nearest
from aswritten.project.books import Book, amended_by
from aswritten.project.code import Code
from aswritten.project.examples import Example
from aswritten.project.scan_marks import marks_in
from aswritten.prover import findings
from aswritten.prover.findings import Evidence
from aswritten.prover.replay import chosen_readings, decoded
from aswritten.prover.verdicts import Verdict
from aswritten.runtime.cache import Cache, digest
from aswritten.runtime.process_pool import run_jobs
from aswritten.solver.query import solve
from aswritten.terms.terms import not_

_ADD_A_MARK = 'Write because("book:paragraph") on that path, naming the one that decides there.'


def mark_problems(code: Code, references: References) -> Iterator[Problem]:
    """Report each mark that names nothing, or a paragraph that its rule does not cite."""
    amended = {
        id: each.paragraphs for book in references.books.values() for id, each in book.amendments.items()
    }
    for rule in (*code.rules.values(), *(each for each in code.steps.values() if not rule_of(each.body))):
        owner = rule.procedure if isinstance(rule, Step) else rule.name
        cited = [*rule.cites, *(paragraph for id in rule.cites for paragraph in amended.get(id, ()))]
        for mark in marks_in(rule):
            find = references.paragraph if mark.kind == "because" else references.note
            paragraph = mark.id.partition("/")[0]
            if unknown := list(find(mark.id, mark.place, f"`{mark.kind}` names", rule.book)):
                yield from unknown
            elif paragraph not in cited:
                guess = "".join(f" Or did you mean {near}?" for near in nearest(paragraph, cited))
                message = f"`{mark.kind}` names {mark.id}, but {owner} does not cite {paragraph}."
                noun = "procedure" if isinstance(rule, Step) else "rule"
                yield Problem(mark.place, message, f"Add it to the {noun}'s citations.{guess}")


def permits_problems(code: Code) -> Iterator[Problem]:
    for rule in code.rules.values():
        if rule.permits is None:
            continue
        try:
            shape: Shape = rule.signature.result
        except UnsupportedError:
            continue  # The rule's verdict says why.
        if (field := rule.permits.field) is not None:
            fields = dict(shape.fields) if isinstance(shape, RecordShape) else {}
            if field not in fields:
                near = nearest(field, fields)
                remedy = f"Did you mean {near[0]}?" if near else "List the results themselves."
                yield Problem(rule.place, f"The result of {rule.name} has no field {field!r}.", remedy)
                continue
            shape = fields[field]
        for result in rule.permits.results:
            if why := misfit(shape, result, "it"):
                message = f"`permits` lists {show(result)}, which {rule.name} cannot give: {why}."
                yield Problem(rule.place, message, "List only values of its result's type.")


def example_problems(example: Example, books: Mapping[str, Book]) -> Iterator[Problem]:
    """Report where the marks give other grounds than an example, whose result is right."""
    amended, rule = amended_by(books), example.rule
    grounds = grounds_of(rule, example.facts, run(rule, example.facts, example.readings), amended)
    call = f"{rule.name}({show_facts(example.facts)})"
    if not grounds.estimated and amended.get(example.paragraph, example.paragraph) not in grounds.paragraphs:
        deciding = ", ".join(grounds.paragraphs)
        yield Problem(
            example.table.place("paragraph"),
            f"The example names {example.paragraph}, but {call} is decided by {deciding}.",
            "Read them, and correct the example or the rule's `because`.",
            warning=books[rule.book or ""].format < 2,
        )
    if example.presumed is not None and set(example.presumed) != set(grounds.presumed):
        expected, found = (", ".join(each) or "nothing" for each in (example.presumed, grounds.presumed))
        yield Problem(
            example.table.place("presumed"),
            f"The example presumes {expected}, but {call} presumes {found}.",
            "Correct the example or the rule's `presume`.",
        )


def unmarked_paths(
    books: Mapping[str, Book], verdicts: Mapping[str, Verdict], cache: Path | None
) -> Iterator[Problem]:
    """Warn of each rule with several citations that has a path on which no mark picks one."""
    amended = amended_by(books)
    rules = {
        v.subject: v for v in verdicts.values() if isinstance(v.subject, Rule) and v.subject.book in books
    }
    marked = {rule for rule in rules if any(mark.kind == "because" for mark in marks_in(rule))}
    keys: dict[Rule, str | None] = {}
    bare: dict[str, list[Rule]] = {}
    for rule, verdict in rules.items():
        if len({amended.get(id, id) for id in rule.cites}) < 2 or verdict.status != "proved":
            continue
        if books[book := rule.book or ""].format < 2 and marked.isdisjoint([rule, *verdict.reaches]):
            bare.setdefault(book, []).append(rule)
            continue
        keys[rule] = key = verdict.digest and digest("marked", verdict.digest)
        if key and Cache(cache).recall(key):
            del keys[rule]
    found = run_jobs(partial(_unmarked_case, amended), list(keys), lost=lambda _: None)
    for (rule, key), case in zip(keys.items(), found):
        if isinstance(case, Evidence):
            others = [each for each in chosen_readings(case) if each is not next(iter(type(each)))]
            under = f", under {', '.join(map(show, others))}" if others else ""
            call = f"{rule.name}({show_facts(decoded(rule.signature, case.facts))}){under}"
            message = f"No mark says which of its citations decides {call}."
            yield Problem(rule.place, message, _ADD_A_MARK, warning=True)
        elif case is None:
            message = f"It is not known whether every path of {rule.name} passes a mark."
            yield Problem(rule.place, message, "Write because(…) at its top.", warning=True)
        elif key:
            Cache(cache).keep(key, True)
    # A book of format 1 that has no mark at all is left in peace.
    for book in bare.keys() & {rule.book or "" for rule in marked}:
        names = ", ".join(rule.short_name for rule in bare[book])
        message = f"These rules of {book} have several citations and no mark: {names}."
        yield Problem(bare[book][0].place, message, "Write because(…) on each of their paths.", warning=True)


def _unmarked_case(amended: Mapping[str, str], rule: Rule) -> Evidence | bool | None:
    """Return a case that passes no mark, False if there is none, or None if that is not known."""
    try:
        program = program_of(rule)
        goal = [program.domain, not_(program.fails), deciding_terms(rule, program, amended).unmarked]
    except UnsupportedError:
        return None
    answer = solve(goal, small=True)
    if answer.status != "sat":
        return False if answer.status == "unsat" else None
    return Evidence(findings.facts_in(answer, program.inputs), findings.readings_in(answer, program.readings))
