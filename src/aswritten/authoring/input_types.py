"""Refuses the types whose values a proof cannot range over, each with the annotation to write instead."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping, Set
from pathlib import Path
from typing import Any

from aswritten.authoring.classes import (
    authored,
    cached,
    fields_of,
    initialisers,
    is_frozen,
    post_init_of,
    validator_of,
)
from aswritten.authoring.initialisers import can_raise, constants_stored, set_later
from aswritten.authoring.shapes import (
    AnyShape,
    FractionShape,
    RecordShape,
    SequenceShape,
    Shape,
    describe,
    is_exact,
    parts,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import misfit, show
from aswritten.problems import Place

_SEQUENCES = {"list", "List", "Sequence", "Collection", "Iterable"}
Owner = type | Callable[..., Any]


def refusals(shape: Shape, owner: Owner, name: str) -> Iterator[UnsupportedError]:
    """All that is wrong with a parameter, a field or a result ("return") as the input of a proof."""
    if isinstance(owner, type):
        subject = f"`{owner.__name__}.{name}`"
    else:
        subject = "The state" if name == "return" else f"`{name}` of {owner.__name__}"
    pending, faults = [shape], {}
    for part in pending:
        if isinstance(part, RecordShape) and not part.keys:
            yield from _of_class(part.cls)
            yield from _of_constants(part)
            yield from (each for key, field in part.fields for each in refusals(field, part.cls, key))
        else:
            pending += parts(part)[:1] if isinstance(part, RecordShape) else parts(part)
            faults[_fault(part)] = part
    if faults.keys() - {None}:
        node, place = _annotation(owner, name)
        for fault in filter(None, faults):
            yield UnsupportedError(f"{subject} {fault}.", _remedy(faults[fault], name, node), place)


def _fault(shape: Shape) -> str | None:
    match shape:
        case AnyShape():
            return "has no type, or holds values of any type"
        case FractionShape(floats=True):
            return "holds a float, which is not exact"
        case SequenceShape() if issubclass(shape.cls, Set | Mapping):
            return f"holds a {shape.cls.__name__} with too many possible {_members(shape)}"
        case SequenceShape(longest=None):
            return f"holds a {shape.cls.__name__} of any length"
    return None


def _members(shape: SequenceShape) -> str:
    return "keys" if issubclass(shape.cls, Mapping) else "members"


def _remedy(shape: Shape, name: str, node: ast.expr | None) -> str:
    start = "-> " if name == "return" else f"{name}: "
    written = ast.unparse(node) if node else describe(shape)
    if isinstance(shape, FractionShape):
        return f"Write `{start}{written.replace('float', 'Fraction') if 'float' in written else 'Fraction'}`."
    if not isinstance(shape, SequenceShape):
        return f"Declare it in full, as in `{start}int` or `{start}Annotated[list[int], MaxLen(6)]`."
    if issubclass(shape.cls, Set | Mapping):
        values = f", {describe(parts(shape.item)[1])}" if issubclass(shape.cls, Mapping) else ""
        listed = f'{shape.cls.__name__}[Literal["a", "b"]{values}]'
        if node and ("[str" in written):
            listed = written.replace("[str", '[Literal["a", "b"]')
        return (
            f"Name the {_members(shape)} with a Literal, an Enum or a small range, as in `{start}{listed}`."
        )
    bounded = ast.unparse(_Bounded().visit(ast.parse(written, mode="eval"))) if node else written
    if bounded == written:
        bounded = f"Annotated[{written}, MaxLen(6)]"
    return f"Write `{start}{bounded}`, with its greatest length for 6. MaxLen comes from annotated_types."


class _Bounded(ast.NodeTransformer):
    """Gives a greatest length to each sequence in an annotation that has none."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        head, text = ast.unparse(node.value).rpartition(".")[2], ast.unparse(node)
        arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else []
        if head == "Annotated" and any(ast.unparse(each).startswith(("MaxLen", "Len")) for each in arguments):
            self.generic_visit(arguments[0])
            return node
        self.generic_visit(node)
        if head in _SEQUENCES or text.endswith(", ...]"):
            return ast.parse(f"Annotated[{ast.unparse(node)}, MaxLen(6)]", mode="eval").body
        return node


def _of_class(cls: type) -> Iterator[UnsupportedError]:
    if issubclass(cls, Mapping):
        return
    for name, place in () if is_frozen(cls) else set_later(authored(cls)):
        if name not in fields_of(cls) and not isinstance(inspect.getattr_static(cls, name, None), property):
            cause = f"{cls.__name__} is an input, and a method sets `{name}`, which is no field."
            yield UnsupportedError(cause, "Make it a field, or set it in __init__ with its type.", place)
    if validator_of(cls):
        return
    method = post_init_of(cls)
    # The fields of a mutable record can be given any values afterwards.
    if method and (is_frozen(cls) or can_raise(method)):
        yield UnsupportedError(
            f"{cls.__name__} is an input, and its __post_init__ sets attributes.",
            "Let it only raise, and make each derived value a @property.",
            Place(Path(method.__code__.co_filename), method.__code__.co_firstlineno),
        )
    elif method := next(filter(can_raise, initialisers(cls)), None):
        yield UnsupportedError(
            f"{cls.__name__} is an input, and its __init__ both checks values and derives others.",
            "Make it a dataclass that checks its fields in __post_init__.",
            Place(Path(method.__code__.co_filename), method.__code__.co_firstlineno),
        )


@cached
def _constants(cls: type) -> list[tuple[str, object, Place]]:
    return list(constants_stored(authored(cls), initialisers(cls)))


def _of_constants(record: RecordShape) -> Iterator[UnsupportedError]:
    """A proof assumes the type of each field, so the class must not store anything else itself."""
    shapes = dict(record.fields)
    for name, value, place in () if record.is_dict else _constants(record.cls):
        if name in shapes and (misfit(shapes[name], value, name) or not is_exact(shapes[name], value)):
            yield UnsupportedError(
                f"{record.cls.__name__} is an input, and it stores {show(value)} in `{name}`, "
                f"whose type is {describe(shapes[name])}.",
                "Widen the type, or store a value of exactly that type, as in Fraction(3) for a Fraction.",
                place,
            )


def _annotation(owner: Owner, name: str) -> tuple[ast.expr | None, Place | None]:
    """An annotation as the author wrote it, and where."""
    holders = [each for each in getattr(owner, "__mro__", ()) if name in inspect.get_annotations(each)]
    holder = holders[0] if holders else owner
    try:
        lines, first = inspect.getsourcelines(holder)
        tree = ast.parse("".join(["if 1:\n" if lines[0][0].isspace() else "\n", *lines]))
        file = Path(inspect.getfile(inspect.unwrap(holder)))
    except (OSError, TypeError, SyntaxError):
        return None, None
    for node in ast.walk(tree):
        found = None
        if isinstance(node, ast.FunctionDef) and name == "return":
            found = node.returns
        elif isinstance(node, ast.arg) and node.arg == name:
            found = node.annotation
        elif isinstance(node, ast.AnnAssign) and ast.unparse(node.target).removeprefix("self.") == name:
            found = node.annotation
        if found:
            place = Place(file, first + found.lineno - 2)
            quoted = isinstance(found, ast.Constant) and isinstance(found.value, str)
            return ast.parse(str(getattr(found, "value", "")), mode="eval").body if quoted else found, place
    return None, Place(file, first)
