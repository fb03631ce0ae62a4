"""Reads a book's worked plays, and binds them to its procedures with facts and states as Python values."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any

from aswritten.authoring.declarations import Procedure, Step
from aswritten.authoring.shapes import OptionalShape, RecordShape, Shape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import CLASS_KEY, BadValueError, facts_from_json, from_json
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, nearest
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.examples import find_readings
from aswritten.project.tomlfile import TomlTable


@dataclass(frozen=True)
class WorkedMove:
    """The start or a step, with what is expected of it."""

    step: Step
    facts: dict[str, Any]
    available: bool
    state: dict[tuple[str, ...], tuple[Shape, Any]]
    """The type and the expected value of each field that is named, by its path."""
    paragraph: str | None
    presumed: tuple[str, ...] | None
    table: TomlTable


@dataclass(frozen=True)
class WorkedPlay:
    procedure: Procedure
    moves: tuple[WorkedMove, ...]
    readings: tuple[Enum, ...]
    """The named readings. Other questions take their first reading, regardless of rulings."""
    over: bool | None
    paragraph: str
    name: str | None
    table: TomlTable

    @property
    def place(self) -> Place:
        return self.table.place()

    @property
    def paragraphs(self) -> list[tuple[str, Place]]:
        """Each paragraph that it names, and where."""
        steps = [(each.paragraph, each.table.place("paragraph")) for each in self.moves if each.paragraph]
        return [(self.paragraph, self.table.place("paragraph")), *steps]


def plays_from(tables: Iterable[TomlTable], book: Book, code: Code) -> list[WorkedPlay]:
    """A play with a fault is reported through its table, and left out."""
    return [play for table in tables if (play := _play(table, book, code))]


def _play(table: TomlTable, book: Book, code: Code) -> WorkedPlay | None:
    table.allow_only("procedure", "name", "paragraph", "facts", "readings", "state", "steps", "over")
    name, paragraph = table.need("procedure", str), table.need("paragraph", str)
    if name is None or paragraph is None:
        return None
    procedure = code.procedures.get(f"{book.id}.{name.removeprefix(f'{book.id}.')}")
    if procedure is None:
        if not code.problems:
            near = nearest(
                name, (each.short_name for each in code.procedures.values() if each.book == book.id)
            )
            remedy = f"Did you mean {near[0]}?" if near else f"Write it in rules/{book.id}/."
            table.complain("procedure", f"There is no procedure {name!r}.", remedy)
        return None
    try:
        readings = find_readings(table.texts("readings"), book.id, code)
        shape = procedure.moves[0].signature.result
        start = _move(table, procedure.moves[0], shape, book, "The start")
        steps = [_step(each, n, procedure, shape, book) for n, each in enumerate(table.tables("steps"), 1)]
    except BadValueError as error:
        table.complain("readings", error.message, error.remedy)
        return None
    except UnsupportedError:
        return None  # The procedure's own verdict says why.
    moves = tuple(filter(None, (start, *steps)))
    if len(moves) <= len(steps):
        return None
    over, title = table.get("over", bool), table.get("name", str) or None
    return WorkedPlay(procedure, moves, readings, over, book.full_id(paragraph), title, table)


def _step(table: TomlTable, number: int, procedure: Procedure, shape: Shape, book: Book) -> WorkedMove | None:
    table.allow_only("step", "facts", "state", "available", "paragraph", "presumed")
    steps = {each.short_name: each for each in procedure.moves[1:]}
    if (name := table.need("step", str)) is None:
        return None
    if name not in steps:
        message = f"Step {number}: {procedure.name} has no step {name!r}."
        table.complain("step", message, f"Did you mean {nearest(name, steps)[0]}?")
        return None
    if table.get("available", bool) is False and "state" in table.values:
        table.complain(
            "state", f"Step {number} is not available, so it gives no state.", "Keep one of the two."
        )
        return None
    return _move(table, steps[name], shape, book, f"Step {number}")


def _move(table: TomlTable, step: Step, shape: Shape, book: Book, lead: str) -> WorkedMove | None:
    is_step, signature, key = "step" in table.values, step.signature, "facts"
    try:
        parameters = dict(list(signature.parameters.items())[is_step:])
        facts = facts_from_json(parameters, signature.defaults, table.table("facts").values)
        key = "state"
        state = dict(_expected(shape, table.values["state"], ())) if "state" in table.values else {}
    except BadValueError as error:
        table.complain(key, f"{lead}: {error.message}", error.remedy)
        return None
    paragraph = table.get("paragraph", str) if is_step else None
    presumed = tuple(map(book.full_id, table.texts("presumed"))) if "presumed" in table.values else None
    available = table.values.get("available") is not False
    return WorkedMove(step, facts, available, state, paragraph and book.full_id(paragraph), presumed, table)


def _expected(shape: Shape, data: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """A record need not name all its fields."""
    record, name = shape.inner if isinstance(shape, OptionalShape) else shape, ".".join(("state", *path))
    if (
        not (isinstance(record, RecordShape) and isinstance(data, Mapping))
        or record.is_dict
        or CLASS_KEY in data
    ):
        yield path, (shape, from_json(shape, data, name))
        return
    fields = dict(record.fields)
    for field, part in data.items():
        if field not in fields:
            guess = "".join(f"Did you mean `{near}`? " for near in nearest(field, fields))
            raise BadValueError(
                f"There is no field `{name}.{field}`.", f"{guess}The fields are: {', '.join(fields)}."
            )
        yield from _expected(fields[field], part, (*path, field))
