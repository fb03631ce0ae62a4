"""Prints verdicts and reports for a rules author, in a terminal or in CI."""

import os
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from aswritten.ask.explain.to_command import ask_command, play_words
from aswritten.authoring.declarations import Claim, Rule, rule_of
from aswritten.authoring.run import Call, Run
from aswritten.authoring.shapes import Shape, describe
from aswritten.authoring.signatures import signature_of
from aswritten.authoring.values import facts_to_json, fields_in, misfit, show, show_facts
from aswritten.cli.render.problem_groups import print_grouped, print_tasks
from aswritten.cli.terminal import inert, print_line, print_problems, styled, write
from aswritten.compiler.machine import part_signature
from aswritten.conditions.conjuncts import conditions_of
from aswritten.problems import Place, Problem
from aswritten.prover.replay import procedure_play
from aswritten.prover.verdicts import Case, Step, Verdict

if TYPE_CHECKING:
    from aswritten.check.check_project import Report
    from aswritten.project.books import Book

_COLUMN = 58
_MOST_CALLS = 12


def print_report(report: "Report", *, verbose: bool = False) -> None:
    shown = {each for verdict in report.verdicts.values() for each in (verdict.reason, *verdict.refusals)}
    problems = [each for each in report.problems if each not in shown]
    print_tasks(problems, sum(not each.passed for each in report.verdicts.values()), report.root)
    print_verdicts(list(report.verdicts.values()), report.root, report.books, verbose=verbose)
    for id, under in report.events.items():
        if told := [each for each in under.reproved if verbose or not each.passed]:
            print_line(f"Under the event {id}:\n", "bold")
            print_verdicts(told, report.root, under.books, verbose=verbose)
    (print_problems if verbose else print_grouped)(problems, report.root)
    annotate(list(report.verdicts.values()), problems, report.root, report.books)
    for book in report.summaries:
        covered = f"{book['encoded']} encoded, {book['not_rules']} no rule, {book['uncovered']} uncovered"
        covered += f", {book['not_yet']} not yet encoded" if book["not_yet"] else ""
        nouns = ["rule", "question", "example", *(["procedure", "play"] if book["procedures"] else [])]
        counts = ", ".join(_counted(book[f"{noun}s"], noun) for noun in nouns)
        languages = ", ".join(book["languages"])
        complete = f"complete in {languages}" if languages else "not complete in any language"
        print_line(f"{book['id']}: {_counted(book['paragraphs'], 'paragraph')} ({covered})")
        print_line(f"  {counts}; {complete}; text {book['source']}")
        if book["uncovered"] and report.ok:
            print_line(f"  Next to encode: {_next_to_encode(report, book['id'])}")
    for id, under in report.events.items():
        changes = [
            f"{_counted(len(under.code.replacements), 'rule')} replaced",
            f"{len(under.reproved)} checked again",
            f"{sum(each.given_up for each in under.verdicts.values())} given up",
        ]
        print_line(f"event {id}: {', '.join(changes)}")
    print_summary(list(report.verdicts.values()), problems)


def _next_to_encode(report: "Report", book: str) -> str:
    from aswritten.check.coverage import citing_rules, uncovered

    first = uncovered(report.books[book], citing_rules(report.code))[0]
    return first + _whereabouts(first, report.books)


def print_verdicts(
    verdicts: Sequence[Verdict], root: Path | None, books: Mapping[str, "Book"], *, verbose: bool
) -> None:
    """Print the verdicts with the failures last, so that they stay on the screen."""
    for verdict in sorted(verdicts, key=lambda each: (not each.passed, isinstance(each.subject, Claim))):
        if verbose or verdict.status != "proved":
            print_verdict(verdict, root, books)


def print_verdict(verdict: Verdict, root: Path | None, books: Mapping[str, "Book"]) -> None:
    first, *rest = verdict_lines(verdict, root, books)
    colour = styled(
        verdict.status, "green" if verdict.status == "proved" else "yellow" if verdict.passed else "red"
    )
    write(colour + inert(first.removeprefix(verdict.status)))
    print_line("\n".join([*rest, ""]))


def print_summary(verdicts: Sequence[Verdict], problems: Sequence[Problem]) -> None:
    errors = sum(not problem.warning for problem in problems)
    statuses = Counter("given up" if each.given_up else each.status for each in verdicts)
    parts = [f"{count} {status}" for status, count in statuses.most_common()]
    if skipped := sum(each.tested == "skipped" for each in verdicts):
        parts.append(f"{skipped} skipped by Hypothesis (too few valid inputs)")
    parts += [_counted(n, word) for n, word in ((errors, "error"), (len(problems) - errors, "warning")) if n]
    ok = not errors and all(each.passed for each in verdicts)
    print_line(f"{'Passed' if ok else 'Failed'}: {', '.join(parts)}.", "green" if ok else "red")


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _placed(text: str, place: Place, root: Path | None) -> str:
    return f"{text:<{_COLUMN}} {place.shown_from(root)}"


def verdict_lines(verdict: Verdict, root: Path | None, books: Mapping[str, "Book"]) -> list[str]:
    subject = verdict.subject
    lines = [_placed(f"{verdict.status}  {subject.name}", subject.place, root)]
    lines += [f"  {subject.summary}"] if subject.summary else []
    lines += ["  The event gives this up."] if verdict.given_up else []
    for reason in verdict.refusals or filter(None, [verdict.reason]):
        elsewhere = reason.place and reason.place != subject.place
        where = f"{reason.place.shown_from(root)}: " if reason.place and elsewhere else ""
        lines += filter(str.strip, [f"  {where}{reason.message}", f"  {reason.remedy}"])
    if verdict.case:
        lines += _case_lines(verdict, verdict.case, root, books)
    elif verdict.status == "proved":
        lines += _scope_lines(verdict)
    if verdict.tested == "skipped":
        lines.append("  Hypothesis skipped it: too few valid inputs.")
    return lines


def _scope_lines(verdict: Verdict) -> Iterator[str]:
    subject = verdict.subject
    machine = subject.machine if isinstance(subject, Claim) else None
    if machine:
        steps = ", ".join(step.__name__ for step in machine.steps)
        yield f"  In every play of {steps}, from {machine.start.__name__}"
        for states, function in ((0, machine.start), *((1, step) for step in machine.steps)):
            choices = list(signature_of(function, with_result=False).parameters.items())[states:]
            yield f"    {'step' if states else 'start'} {function.__name__}({_typed(choices)})"
            # The `require` of a rule that serves as a step is proved, and so is no premise.
            yield from (
                f"      where {each.source}" for each in conditions_of(function) if not rule_of(function)
            )
    if types := _typed(subject.signature.parameters.items()):
        yield f"  For all {types}"
    if isinstance(subject, Claim) and subject.bounds:
        yield f"  With a chance from {subject.bounds[0]} to {subject.bounds[1]} over its dice"
    for condition in conditions_of(subject.body):
        yield f"  Where {condition.source}"
    if isinstance(subject, Claim) and subject.given and subject.kind != "procedure":
        yield f"  With the lemmas {', '.join(each.short_name for each in subject.given)}"
    for kept in verdict.narrowed.values():
        yield f"  Only under {' or '.join(map(_reading_name, kept))}"


def _typed(parameters: Iterable[tuple[str, Shape]]) -> str:
    return "; ".join(f"{name}: {describe(shape)}" for name, shape in parameters)


def _reading_name(reading: object) -> str:
    return f"{type(reading).__name__}.{show(reading)}"


def _case_lines(
    verdict: Verdict, case: Case, root: Path | None, books: Mapping[str, "Book"]
) -> Iterator[str]:
    subject, verb = verdict.subject, "Holds" if verdict.status == "proved" else "Fails"
    calls = list(case.run.calls)
    if case.play:
        yield (
            f"  {verb} after {_counted(len(case.play) - 1, 'step')}:"
            if case.play[1:]
            else f"  {verb} at the start:"
        )
        yield from _play_lines(case.play)
        calls = [*case.play[-1].run.calls, *(calls if case.run is not case.play[-1].run else [])]
    else:
        yield f"  {verb} for {show_facts(case.facts)}" if case.facts else f"  {verb} as it stands"
    if isinstance(subject, Rule):
        run = case.run
        nested = [Call(each.rule, each.facts, each.depth + 1, each.returned, each.value) for each in calls]
        calls = [Call(subject, case.facts, 0, run.value is not None, run.value), *nested]
    yield from _call_lines(calls, root, books)
    yield from _failure_lines(case.run, root)
    if case.readings:
        yield f"  Readings: {', '.join(map(_reading_name, case.readings))}"
    # A ruling must not put another reading in the place of a first one.
    ruled = {name for book in books.values() for name in book.rulings}
    named = [
        _reading_name(each)
        for each in case.readings
        if each is not next(iter(type(each))) or type(each).__name__ in ruled
    ]
    event = next((each.event.id for each in books.values() if each.event), None)
    if (found := procedure_play(subject, case)) and found[0].book in books:
        (_, start), *steps = (
            (it.function.__name__, facts_to_json(part_signature(it.function).parameters, it.choices))
            for it in found[1]
        )
        yield f"  Play it: {shlex.join(play_words(found[0].name, start, steps, named, event))}"
    if (tried := _call_to_try(calls)) and tried.rule.name.partition(".")[0] in books:
        facts = facts_to_json(tried.rule.signature.parameters, tried.facts)
        yield f"  Try it: {ask_command(tried.rule.name, facts, named, event)}"


def _play_lines(play: Sequence[Step]) -> Iterator[str]:
    """Yield the first state in full, then what each step changes."""
    before = None
    for number, step in enumerate(play):
        yield f"  {number or 'start':>6}  {step.function.__name__}({show_facts(step.choices)})"
        state = step.run.value
        if state is not None or step.run.finished:
            changed = ", ".join(_changes(before, state, "")) if number else show(state)
            yield f"{'':10}-> {changed or 'no change'}"
        before = state


def _changes(before: object, after: object, name: str) -> Iterator[str]:
    old, new = fields_in(before), fields_in(after)
    if old and new and type(before) is type(after):
        for field in new:
            yield from _changes(old[field], new[field], f"{name}.{field}" if name else field)
    elif before != after:
        yield f"{name}={show(after)}" if name else show(after)


def _call_lines(calls: Sequence[Call], root: Path | None, books: Mapping[str, "Book"]) -> Iterator[str]:
    cited: set[str] = set()
    distinct = list({(call.rule, show_facts(call.facts)): call for call in calls}.values())
    if len(distinct) > _MOST_CALLS:
        yield f"    ({_counted(len(distinct) - _MOST_CALLS, 'earlier call')} left out)"
    for call in distinct[-_MOST_CALLS:]:
        indent = "  " * (call.depth + 2)
        result = f" = {show(call.value)}" if call.returned else ""
        yield _placed(f"{indent}{call.rule.name}({show_facts(call.facts)}){result}", call.rule.place, root)
        for id in (id for id in call.rule.cites if id not in cited):
            yield f"{indent}cites {id}{_whereabouts(id, books)}"
        cited.update(call.rule.cites)


def _whereabouts(id: str, books: Mapping[str, "Book"]) -> str:
    book = books.get(id.partition(":")[0])
    if book is None or id not in book.paragraphs:
        return ""
    entry = book.paragraphs[id].entry
    position = f"page {entry.page}" if entry.page else f"line {entry.line}"
    return f"  ({entry.heading}, {position})" if entry.heading else f"  ({position})"


def _failure_lines(run: Run, root: Path | None) -> Iterator[str]:
    if run.failure:
        message = run.failure.message
        yield _placed(f"  {'Raises ' if message[:1].isupper() else 'But '}{message}", run.failure.place, root)


def _call_to_try(calls: Sequence[Call]) -> Call | None:
    """Return the last of the outermost calls that gave a result and that `ask` would accept."""
    valid = [
        call
        for call in reversed(calls)
        if not any(
            misfit(shape, call.facts[name], name) for name, shape in call.rule.signature.parameters.items()
        )
    ]
    return min(valid, key=lambda call: (not call.returned, call.depth), default=None)


def annotate(
    verdicts: Sequence[Verdict], problems: Sequence[Problem], root: Path | None, books: Mapping[str, "Book"]
) -> None:
    """On GitHub Actions, put each failure at its line."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or root or Path.cwd()).resolve()

    def emit(level: str, place: Place | None, title: str, message: str) -> None:
        properties = {"file": place.path_from(workspace), "line": str(place.line)} if place else {}
        listed = ",".join(
            f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in {**properties, "title": title}.items()
        )
        print_line(f"::{level} {listed}::{_escaped(message)}")

    for verdict in verdicts:
        if not verdict.passed:
            place = (verdict.reason and verdict.reason.place) or verdict.subject.place
            details = "\n".join(verdict_lines(verdict, root, books)[1:])
            emit("error", place, f"{verdict.status}: {verdict.subject.name}", details)
    for problem in problems:
        emit(
            "warning" if problem.warning else "error",
            problem.place,
            "aswritten",
            f"{problem.message}\n{problem.remedy}",
        )


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
