"""Reads the worked examples of a book: specs/<book>/examples/*.toml."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from aswritten.authoring.declarations import Rule
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import BadValueError, facts_from_json, from_json
from aswritten.problems import Place, Problem, nearest
from aswritten.project.code import Code
from aswritten.project.specs import Book
from aswritten.project.tomlfile import Table, read_toml


@dataclass(frozen=True)
class Example:
    rule: Rule
    facts: dict[str, Any]
    readings: tuple[Enum, ...]
    """Other questions take their default reading, whatever has been ruled."""
    applies: bool
    """False where the example shows facts that the rule's `require` turns away."""
    result: Any
    paragraph: str
    name: str | None
    table: Table

    @property
    def place(self) -> Place:
        return self.table.place()


def example_tables(book: Book, problems: list[Problem]) -> list[Table]:
    tables: list[Table] = []
    for file in sorted(book.folder.glob("examples/[!.]*.toml")):
        top = read_toml(file, problems)
        top.allow_only("example")
        tables += top.tables("example")
    return tables


def read_examples(book: Book, code: Code, problems: list[Problem]) -> list[Example]:
    return examples_from(example_tables(book, problems), book, code)


def examples_from(tables: Iterable[Table], book: Book, code: Code) -> list[Example]:
    """Tables can be read once and then bound to each fresh load of the code."""
    return [example for table in tables if (example := _example(table, book, code))]


def find_reading(written: str, book: str, code: Code) -> Enum:
    """The reading that `Question.READING` names."""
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


def _example(table: Table, book: Book, code: Code) -> Example | None:
    table.allow_only("rule", "facts", "result", "paragraph", "readings", "applies", "name")
    written, paragraph = table.need("rule", str), table.need("paragraph", str)
    if written is None or paragraph is None:
        return None
    rule = code.rules.get(f"{book.id}.{written.removeprefix(f'{book.id}.')}")
    if rule is None:
        # A file that failed to import has been reported, and its rules are missing for that reason.
        if not code.problems:
            near = nearest(written, (each.short_name for each in code.rules.values() if each.book == book.id))
            remedy = f"Did you mean {near[0]}?" if near else f"Write it in rules/{book.id}/."
            table.complain("rule", f"There is no rule {written!r}.", remedy)
        return None
    applies = table.get("applies", bool) is not False
    if applies != ("result" in table.values):
        remedy = "Give either `result = `, or `applies = false` for facts that the rule turns away."
        table.complain("result", "The example must say one thing about its result.", remedy)
        return None
    key = "facts"
    try:
        signature = rule.signature
        facts = facts_from_json(signature.parameters, signature.defaults, table.table("facts").values)
        key = "result"
        result = from_json(signature.result, table.values["result"], "result") if applies else None
        key = "readings"
        readings = tuple(find_reading(each, book.id, code) for each in table.texts("readings"))
        if len({type(each) for each in readings}) < len(readings):
            raise BadValueError("Two readings are of one question.", "Keep one.")
    except BadValueError as error:
        table.complain(key, error.message, error.remedy)
        return None
    except UnsupportedError:
        return None  # The rule's own verdict says why.
    name = table.get("name", str)
    return Example(rule, facts, readings, applies, result, book.full_id(paragraph), name, table)
