"""Binds a book's worked examples to its rules, with facts and results as Python values."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from aswritten.authoring.declarations import Rule
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import BadValueError, facts_from_json, from_json
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, nearest
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.example_files import example_tables, worked_example
from aswritten.project.tomlfile import TomlTable


@dataclass(frozen=True)
class Example:
    rule: Rule
    facts: dict[str, Any]
    readings: tuple[Enum, ...]
    """The named readings. Other questions take their first reading, regardless of rulings."""
    applies: bool
    """False if the facts fail the rule's `require`."""
    result: Any
    paragraph: str
    name: str | None
    table: TomlTable
    presumed: tuple[str, ...] | None = None

    @property
    def place(self) -> Place:
        return self.table.place()


def read_examples(book: Book, code: Code, problems: list[Problem]) -> list[Example]:
    return examples_from(example_tables(book, problems), book, code)


def examples_from(tables: Iterable[TomlTable], book: Book, code: Code) -> list[Example]:
    """Bind examples to the rules. They can be read once and then bound to each fresh load of the code."""
    return [example for table in tables if (example := _example(table, book, code))]


def find_readings(written: Iterable[str], book: str, code: Code) -> tuple[Enum, ...]:
    readings = tuple(find_reading(each, book, code) for each in written)
    if len({type(each) for each in readings}) < len(readings):
        raise BadValueError("Two readings are of one question.", "Keep one.")
    return readings


def find_reading(written: str, book: str, code: Code) -> Enum:
    """Return the reading that is written as `Question.READING`."""
    readings = {
        f"{question.short_name}.{member.name}": member
        for question in code.questions.values()
        if question.book == book
        for member in question.readings
    }
    found = readings.get(written.removeprefix(f"{book}."))
    if found is None:
        near = " or ".join(nearest(written, readings, count=3))
        remedy = f"Did you mean {near}?" if near else "The book has no @question."
        raise BadValueError(f"There is no reading {written!r}.", remedy)
    return found


def _example(table: TomlTable, book: Book, code: Code) -> Example | None:
    if (written := worked_example(table, book)) is None:
        return None
    rule = code.rules.get(written.rule)
    if rule is None:
        # A file that failed to import has been reported, and its rules are missing for that reason.
        if not code.problems:
            name = table.values["rule"]
            near = nearest(name, (each.short_name for each in code.rules.values() if each.book == book.id))
            remedy = f"Did you mean {near[0]}?" if near else f"Write it in rules/{book.id}/."
            table.complain("rule", f"There is no rule {name!r}.", remedy)
        return None
    applies = written.result is not None
    key = "facts"
    try:
        signature = rule.signature
        facts = facts_from_json(signature.parameters, signature.defaults, written.facts)
        key = "result"
        result = from_json(signature.result, written.result, "result") if applies else None
        key = "readings"
        readings = find_readings(written.readings, book.id, code)
    except BadValueError as error:
        table.complain(key, error.message, error.remedy)
        return None
    except UnsupportedError:
        return None  # The rule's own verdict says why.
    return Example(
        rule,
        facts,
        readings,
        applies,
        result,
        written.paragraph,
        written.name or None,
        table,
        written.presumed,
    )
