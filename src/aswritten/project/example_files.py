"""Reads a book's worked examples, specs/<book>/examples/*.toml, as written and without running a rule."""

from collections.abc import Iterator, Mapping
from typing import Any

from aswritten.light_dataclass import dataclass
from aswritten.problems import Problem
from aswritten.project.books import Book
from aswritten.project.tomlfile import TomlTable, read_toml


@dataclass(frozen=True)
class WorkedExample:
    """An example as its file has it. Only `check` tells whether it is right."""

    rule: str
    """The rule's full name."""
    name: str
    facts: Mapping[str, Any]
    readings: tuple[str, ...]
    result: Any
    """The expected result, or None where the rule does not apply."""
    paragraph: str
    presumed: tuple[str, ...] | None
    """The ids of the notes that take part, or None where the example does not say."""


def example_tables(book: Book, problems: list[Problem], kind: str = "example") -> Iterator[TomlTable]:
    """Yield the tables of the worked examples or, with the `kind` "play", of the worked plays."""
    for file in sorted(book.folder.glob("examples/[!.]*.toml")):
        top = read_toml(file, problems)
        top.allow_only("example", "play")
        yield from top.tables(kind)
    if book.event:
        yield from book.event.table.tables(kind)


def worked_examples(book: Book) -> list[WorkedExample]:
    """Return the book's well-formed examples. A broken one changes no answer, so only `check` reports it."""
    return [example for table in example_tables(book, []) if (example := worked_example(table, book))]


def worked_example(table: TomlTable, book: Book) -> WorkedExample | None:
    table.allow_only("rule", "facts", "result", "paragraph", "readings", "applies", "name", "presumed")
    rule, paragraph = table.need("rule", str), table.need("paragraph", str)
    if rule is None or paragraph is None:
        return None
    if (table.get("applies", bool) is not False) != ("result" in table.values):
        remedy = "Give either `result = `, or `applies = false` for facts that the rule does not apply to."
        table.complain("result", "The example must say one thing about its result.", remedy)
        return None
    return WorkedExample(
        rule=f"{book.id}.{rule.removeprefix(f'{book.id}.')}",
        name=table.get("name", str) or "",
        facts=table.table("facts").values,
        readings=table.texts("readings"),
        result=table.values.get("result"),
        paragraph=book.full_id(paragraph),
        presumed=tuple(map(book.full_id, table.texts("presumed"))) if "presumed" in table.values else None,
    )
