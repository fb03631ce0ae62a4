"""Lists the small changes to a file's constants, comparisons, operators, branches and marks.

Types, bounds, defaults, citations and assertions are left alone. They say what a rule takes, not what
it decides.
"""

import ast
import copy
from collections.abc import Iterator, Mapping
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import TypeVar

from aswritten.light_dataclass import dataclass
from aswritten.mutate.affected_code import children
from aswritten.mutate.mark_mutants import mark_changes
from aswritten.problems import Place

N = TypeVar("N", bound=ast.AST)
Spanned = ast.expr | ast.stmt | ast.pattern
Change = tuple[Spanned, Spanned]

_COMPARISONS: dict[type[ast.cmpop], tuple[type[ast.cmpop], ...]] = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_OPERATORS: dict[type[ast.operator], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
    ast.BitXor: ast.BitOr,
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "floor": "ceil", "ceil": "floor"}
# Changing a table's key only removes an entry, which any use of the table would notice.
_UNTOUCHED_FIELDS = ("annotation", "returns", "decorator_list", "bases", "keys")


@dataclass(frozen=True)
class Mutant:
    place: Place
    before: str
    after: str
    statement: int
    """The position of the top-level statement that it is in."""
    span: tuple[int, int]
    """The start and end of the replaced text, in bytes of UTF-8, as `ast` counts."""
    replacement: str
    of_constant: bool = False
    of_mark: bool = False

    def applied_to(self, source: str) -> str:
        data = source.encode()
        return data[: self.span[0]].decode() + self.replacement + data[self.span[1] :].decode()


def mutants_of(
    file: Path, source: str, namespace: Mapping[str, object], texts: Mapping[str, str] | None = None
) -> list[Mutant]:
    """Return a file's mutants. The module's `namespace` tells which names are enums and types.

    `texts` maps each text of a Literal to the next one.
    """
    starts = [0]
    for line in source.encode().splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    found: dict[tuple[tuple[int, int], str], Mutant] = {}
    for position, statement in enumerate(ast.parse(source).body):
        marks: list[Change] = [*mark_changes(statement, namespace)]
        for old, new in (*_changes_within(statement, namespace), *marks):
            if isinstance(new, ast.Constant) and isinstance(new.value, str):
                new = ast.Constant((texts or {}).get(new.value, new.value))
            assert old.end_lineno and old.end_col_offset is not None
            span = starts[old.lineno - 1] + old.col_offset, starts[old.end_lineno - 1] + old.end_col_offset
            after = ast.unparse(new)
            # Later lines keep their numbers.
            padding = "\n" * (old.end_lineno - old.lineno)
            replacement = after + padding if isinstance(new, ast.stmt) else f"({after}{padding})"
            of_constant = _number(old) is not None or isinstance(old, ast.Constant | ast.Attribute)
            mutant = Mutant(
                Place(file, old.lineno),
                ast.unparse(old),
                after,
                position,
                span,
                replacement,
                of_constant,
                (old, new) in marks,
            )
            if after != mutant.before:
                found.setdefault((span, after), mutant)
    return sorted(found.values(), key=lambda each: each.span)


def _changes_within(node: ast.AST, namespace: Mapping[str, object]) -> Iterator[Change]:
    if isinstance(node, ast.arguments | ast.Assert | ast.Raise | ast.JoinedStr) or is_type(node, namespace):
        return
    if isinstance(node, ast.ClassDef):
        yield from _changes_in_class(node, namespace)
        return
    yield from _constants(node, namespace)
    yield from _operators(node)
    yield from _branches(node)
    if _number(node) is not None:
        return
    for child in children(node, _UNTOUCHED_FIELDS):
        yield from _changes_within(child, namespace)


def is_type(node: ast.AST, namespace: Mapping[str, object]) -> bool:
    """Return whether the node is a type or a bound, such as `Annotated[…]` or `X | None`."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return any(
            (isinstance(side, ast.Constant) and side.value is None)
            or isinstance(_resolved(side, namespace), type | UnionType)
            or is_type(side, namespace)
            for side in (node.left, node.right)
        )
    if not isinstance(node, ast.Subscript | ast.Call):
        return False
    named = _resolved(node.value if isinstance(node, ast.Subscript) else node.func, namespace)
    return getattr(named, "__module__", None) in ("typing", "annotated_types", "aswritten.authoring.marks")


def _resolved(node: ast.expr, namespace: Mapping[str, object]) -> object:
    if isinstance(node, ast.Attribute):
        return getattr(_resolved(node.value, namespace), node.attr, None)
    return namespace.get(node.id) if isinstance(node, ast.Name) else None


def _changes_in_class(node: ast.ClassDef, namespace: Mapping[str, object]) -> Iterator[Change]:
    cls = namespace.get(node.name)
    taken = [each.value for each in cls] if isinstance(cls, type) and issubclass(cls, Enum) else []
    for statement in node.body:
        if isinstance(statement, ast.Assign) and taken and (value := _number(statement.value)) is not None:
            # A value that another member has would make the two one member.
            free = next(each for each in range(value + 1, value + len(taken) + 2) if each not in taken)
            yield statement.value, ast.Constant(free)
        elif not isinstance(statement, ast.AnnAssign) or "ClassVar" in ast.unparse(statement.annotation):
            yield from _changes_within(statement, namespace)


def _number(node: ast.AST) -> int | None:
    match node:
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value))):
            return -value
    return None


def _constants(node: ast.AST, namespace: Mapping[str, object]) -> Iterator[Change]:
    if isinstance(node, ast.expr) and (number := _number(node)) is not None:
        yield node, ast.Constant(number + 1)
        yield node, ast.Constant(number - 1)
    match node:
        case ast.Constant(value=bool(truth)):
            yield node, ast.Constant(not truth)
        case ast.Constant(value=float(factor)):
            yield node, ast.Constant(factor + 0.5)
        case ast.Constant(value=str()):
            yield node, node  # mutants_of knows which text comes next.
        case ast.MatchSingleton(value=bool(truth)):
            yield node, ast.MatchSingleton(not truth)
        case ast.Attribute() if isinstance(member := _resolved(node, namespace), Enum):
            members = list(type(member))
            if node.attr == member.name and member in members:
                yield node, _with(node, attr=members[(members.index(member) + 1) % len(members)].name)


def _operators(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                for other in _COMPARISONS[type(op)]:
                    yield node, _with(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.BinOp() | ast.AugAssign() if type(node.op) in _OPERATORS:
            yield node, _with(node, op=_OPERATORS[type(node.op)]())
        case ast.BoolOp():
            yield node, _with(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node, node.operand
        case ast.Call(func=ast.Name(id=name)) if name in ("min", "max", "any", "all"):
            yield node, _with(node, func=ast.Name(_OPPOSITES[name]))
        case ast.Call(func=ast.Name(id="floor" | "ceil" as name)):
            # The opposite function may not be imported, but ceil(x) is -floor(-x), and the reverse.
            mirrored = _with(node, args=[ast.UnaryOp(ast.USub(), each) for each in node.args])
            yield node, ast.UnaryOp(ast.USub(), mirrored)
        case ast.Call(func=ast.Attribute(attr="floor" | "ceil" as name) as function):
            yield node, _with(node, func=_with(function, attr=_OPPOSITES[name]))
        case ast.Call(func=ast.Name(id="abs"), args=[inner]):
            yield node, inner


def _branches(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.match_case(guard=ast.expr() as test):
            yield test, ast.Constant(True)
            yield test, ast.Constant(False)
        case ast.Call(func=ast.Name(id="require") | ast.Attribute(attr="require"), args=[condition]):
            yield condition, ast.Constant(True)
        case ast.comprehension():
            yield from ((test, ast.Constant(True)) for test in node.ifs)
        case ast.BoolOp():
            for rest in _each_left_out(node.values):
                yield node, _with(node, values=rest) if len(rest) > 1 else rest[0]
        case ast.MatchOr():
            yield from ((node, _with(node, patterns=rest)) for rest in _each_left_out(node.patterns))
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Tuple() | ast.List() as listed]):
            yield from ((listed, _with(listed, elts=rest)) for rest in _each_left_out(listed.elts))
        case ast.Set():
            yield from ((node, _with(node, elts=rest)) for rest in _each_left_out(node.elts))
        case ast.Break():
            yield node, ast.Continue()
        case ast.Continue():
            yield node, ast.Break()


def _each_left_out(items: list[N]) -> Iterator[list[N]]:
    if len(items) > 1:
        yield from (items[:at] + items[at + 1 :] for at in range(len(items)))


def _with(node: N, **fields: object) -> N:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
