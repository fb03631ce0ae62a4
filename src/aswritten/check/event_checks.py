"""Checks what is particular to an event: which verdicts it may change, and the guarantees that it breaks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aswritten.authoring.values import show_facts
from aswritten.check.translations.completeness import stray_labels
from aswritten.check.translations.figure_checks import figure_problems
from aswritten.check.translations.named_things import vocabulary_of
from aswritten.check.translations.reviewed import translated_in
from aswritten.problems import Problem, nearest
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.event_files import event_of
from aswritten.prover.verdicts import Verdict


def still_stands(verdict: Verdict | None, code: Code) -> bool:
    """Tell whether the book's verdict is also the event's, because its code names no replaced rule."""
    return (
        verdict is not None
        and verdict.subject is code.subjects.get(verdict.subject.name)
        and verdict.status == "proved"
        and verdict.reads is not None
        and verdict.reads.isdisjoint(code.replacements)
    )


def _can_be_given_up(verdict: Verdict) -> bool:
    """A rule or a procedure that fails would leave players without an answer."""
    return verdict.subject.kind not in ("rule", "procedure")


def give_up(books: Mapping[str, Book], verdicts: Sequence[Verdict], problems: list[Problem]) -> list[Verdict]:
    """Return the verdicts with those marked that the event gives up. Each must be a claim that it breaks."""
    events = [book.event for book in books.values() if book.event]
    places = {name: event.table.place("gives_up") for event in events for name in event.gives_up}
    # A claim may hold only because a faulty replacement was left out.
    marked, is_whole = [], all(each.warning for each in problems)
    for verdict in verdicts:
        name = verdict.subject.name
        if name in places and _can_be_given_up(verdict):
            if verdict.status == "proved" and is_whole:
                message = f"The event gives up {name}, but that still holds."
                problems.append(Problem(places[name], message, "Remove it from `gives_up`."))
            elif verdict.status not in ("proved", "fault"):
                verdict = replace(verdict, given_up=True)
        marked.append(verdict)
    return marked


def wording_problems(book: Book, code: Code) -> Iterator[Problem]:
    """Check the figures in the event's translations, and that its labels name something."""
    if (event := book.event) is None:
        return
    own = replace(
        book,
        paragraphs={},
        official={},
        labels=event.labels,
        amendments=event.amendments,
        rulings=event.rulings,
        confirmations=event.confirmations,
    )
    yield from (problem for problem, _ in figure_problems(own, translated_in(own, code, {}), {}))
    if event.labels:
        yield from stray_labels(own, vocabulary_of(book, code))


def unknown_claims(book: Book, code: Code) -> Iterator[Problem]:
    for name in book.event.gives_up if book.event and not code.problems else ():
        assert book.event is not None
        place = book.event.table.place("gives_up")
        if name in code.encoded:
            remedy = "Only a claim can be given up. If the rule fails under the event, replace it too."
            yield Problem(place, f"`gives_up` names {name}, which is a rule or a procedure.", remedy)
        elif name not in code.claims and name.partition(".")[0] == book.id:
            near = nearest(name, code.claims)
            remedy = f"Did you mean {near[0].removeprefix(f'{book.id}.')}?" if near else "The book has none."
            yield Problem(place, f"`gives_up` names {name}, and there is no such claim.", remedy)


def idle_house_rules(books: Mapping[str, Book], code: Code, verdicts: Iterable[Verdict]) -> Iterator[Problem]:
    """Warn of a new rule that cites a house rule, while the rules that this amends go on as before."""
    assert code.of_event
    added = [each for each in code.of_event.rules.values() if not each.replaces]
    reached = {
        used for each in verdicts if each.subject.kind in ("rule", "procedure") for used in each.reaches
    }
    in_play = [each for each in code.encoded.values() if each not in added or each in reached]
    for amendment in (it for book in books.values() if book.event for it in book.event.amendments.values()):
        if amendment.kind == "faq" or any(amendment.id in each.cites for each in in_play):
            continue
        amended = [
            each.short_name
            for each in code.rules.values()
            if each not in added and not set(each.cites).isdisjoint(amendment.paragraphs)
        ]
        for rule in (each for each in added if amended and amendment.id in each.cites):
            message = (
                f"{rule.name} cites {amendment.id}, but replaces no rule and is called by none. "
                f"So the event does not change {', '.join(amended)}."
            )
            remedy = f"Add `replaces={amended[0]}` to its @rule, or call it from a replacement."
            yield Problem(rule.place, message, remedy, warning=True)


def broken(
    event: str, verdicts: Iterable[Verdict], books: Mapping[str, Book], root: Path
) -> Iterator[Problem]:
    """Name each rule or claim that fails under the event, with its situation, at the house rule to blame."""
    for verdict in (each for each in verdicts if not each.passed):
        subject, case = verdict.subject, verdict.case
        blamed = next(
            (each for each in (subject, *verdict.reaches) if getattr(each, "replaces", None)), subject
        )
        verb = "breaks" if verdict.status in ("refuted", "vacuous") else "leaves unproved"
        message = f"The event {event} {verb} {subject.name}" + (
            f": {subject.summary}" if subject.summary else "."
        )
        if case and case.play:
            steps = (f"{step.function.__name__}({show_facts(step.choices)})" for step in case.play)
            message += f"\n  It fails after {', '.join(steps)}."
        elif case and case.facts:
            message += f"\n  It fails for {show_facts(case.facts)}."
        spec = next(
            (book.event for book in (books.get(subject.book or ""), *books.values()) if book and book.event),
            None,
        )
        if not _can_be_given_up(verdict) or spec is None:
            remedy = "Change the house rule, or also replace the rule that cannot cope with it."
        else:
            file = spec.table.place()
            name = subject.name.removeprefix(f"{file.file.parent.parent.name}.")
            remedy = f'Change the house rule, or add "{name}" to `gives_up` in {file.path_from(root)}.'
        yield Problem(blamed.place, message, remedy)


def leaks(event: str | None, verdicts: Iterable[Verdict], root: Path) -> Iterator[Problem]:
    """Report the use of an event's rule or question by the book, or by another event."""
    for verdict in verdicts:
        for used in (*verdict.reaches, *verdict.questions):
            file = used.place.file
            if (
                "events" in file.parts
                and file.is_relative_to(root)
                and (its := event_of(root, file)) not in (None, event)
            ):
                where = used.place.shown_from(root)
                message = f"{verdict.subject.name} uses {where}, which belongs to the event {its}."
                remedy = "Let each event have its own rules. What they share can be a plain function."
                yield Problem(verdict.subject.place, message, remedy)
                break
