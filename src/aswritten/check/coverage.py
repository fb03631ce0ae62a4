"""Checks that every paragraph is cited, that the examples give their results, and that the text matches."""

from collections.abc import Iterator, Mapping, Sequence

from aswritten.authoring.declarations import Procedure, Rule
from aswritten.authoring.run import Run, run
from aswritten.authoring.shapes import has_any
from aswritten.authoring.values import canonical, show, show_facts
from aswritten.problems import Place, Problem
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.examples import Example
from aswritten.project.sources import Source
from aswritten.project.worked_plays import WorkedPlay

Citing = Mapping[str, Sequence[Rule | Procedure]]


def citing_rules(code: Code) -> dict[str, list[Rule | Procedure]]:
    """Return the rules and procedures that cite each paragraph, keyed by the paragraph's id."""
    citing: dict[str, list[Rule | Procedure]] = {}
    for rule in code.encoded.values():
        replaced = rule.replaces if isinstance(rule, Rule) else None
        for id in dict.fromkeys([*rule.cites, *(replaced.cites if replaced else ())]):
            citing.setdefault(id, []).append(rule)
    return citing


def uncovered(book: Book, citing: Citing) -> list[str]:
    return [id for id, each in book.paragraphs.items() if not (id in citing or each.no_rule or each.not_yet)]


def completeness_problems(
    book: Book, code: Code, examples: Sequence[Example], plays: Sequence[WorkedPlay]
) -> Iterator[Problem]:
    # The rules of a file that failed to import are missing, and that is reported already.
    if not book.complete or code.problems:
        return
    for id in uncovered(book, citing_rules(code)):
        restatement = book.paragraphs[id].restatement
        yield Problem(
            restatement.place if restatement.table.values else book.index.place_of(id),
            f"{id} is uncovered, in a book that is marked complete.",
            'Cite it in a rule, or give it `no_rule = "flavour"` (or another reason) in paragraphs.toml.',
            task=f"Cite the uncovered paragraphs of {book.id}, or mark their sections in sections.toml",
        )
    shown = {example.rule for example in examples}
    for rule in code.rules.values():
        if rule.book == book.id and rule not in shown:
            message = f"{rule.name} has no worked example, in a book that is marked complete."
            remedy = f"Add one under specs/{book.id}/examples/."
            yield Problem(rule.place, message, remedy, task="Give each rule a worked example")
    for procedure in code.procedures.values():
        if procedure.book == book.id and all(play.procedure is not procedure for play in plays):
            message = f"{procedure.name} has no worked play, in a book that is marked complete."
            remedy = f"Add a [[play]] under specs/{book.id}/examples/."
            yield Problem(procedure.place, message, remedy, task="Give each procedure a worked play")


def example_problem(example: Example) -> Problem | None:
    outcome = run(example.rule, example.facts, example.readings)
    declared = example.rule.signature.result
    # Where no type is declared, an example can hold only plain data.
    shape = None if has_any(declared) else declared
    is_same = canonical(outcome.value, shape) == canonical(example.result, shape)
    if not outcome.failure and outcome.applies == example.applies and is_same:
        return None
    expected = show(example.result) if example.applies else "that the rule does not apply"
    call = f"{example.rule.name}({show_facts(example.facts)})"
    return Problem(
        example.table.place("result"),
        f"The example expects {expected}, but {call} {_outcome(outcome)}.",
        f"Read {example.paragraph}, and correct the rule or the example.",
        task="Make the rules and their examples agree",
    )


def _outcome(outcome: Run) -> str:
    if outcome.failure:
        return f"fails: {outcome.failure.message}"
    return f"gives {show(outcome.value)}" if outcome.applies else "does not apply"


def source_problems(book: Book, source: Source, citing: Citing) -> Iterator[Problem]:
    for id in source.differing:
        rules = ", ".join(rule.name for rule in citing.get(id, ()))
        yield Problem(
            Place(source.file, book.paragraphs[id].entry.line) if source.file else book.index.place_of(id),
            f"The text of {id} differs from the edition that was imported. "
            + (f"It is cited by {rules}." if rules else "No rule cites it."),
            f"Restore the text, or import it as a new edition: `aswritten import FILE --book {book.id}`.",
            task=f"Restore the text of {book.id}, or import it as a new edition",
        )
