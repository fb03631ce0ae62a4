"""Evaluates expressions over symbolic values, in CPython's order and with its short circuits."""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import FunctionType
from typing import Any

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import builtin_functions, operators, sequences, sets
from aswritten.compiler.attributes import attribute
from aswritten.compiler.comparisons import compare, equal, need_hashable, truth
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    TEXT,
    UNBOUND,
    Dict,
    Either,
    Items,
    Known,
    Stream,
    Truth,
    Unbound,
    UnorderedStream,
    Unreadable,
    Value,
    fixed,
    guarded,
    lift,
    options_of,
)
from aswritten.compiler.syntax import definition_of
from aswritten.terms.limits import meter
from aswritten.terms.terms import FALSE, ONE, TRUE, Term, and_, eq, not_

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp

_WRAP = "Wrap it in tuple(…), or use square brackets."
_INSTEAD = {
    ast.GeneratorExp: ("A generator that is not read at once", _WRAP),
    ast.Lambda: ("A lambda outside `key=`", "Write a `def` at the top level of the module."),
    ast.JoinedStr: ("Text", TEXT.instead),
}


class Expressions:
    def __init__(self, path: Path, function: FunctionType, names: dict[str, Value]) -> None:
        self.path = path
        self.function = function
        self.definition = definition_of(function)
        self.names = dict.fromkeys(sorted(self.definition.locals), UNBOUND) | names

    def value(self, node: ast.expr, *, stream: bool = False) -> Value:
        """`stream` admits an iterator, where it will be read once and then dropped."""
        meter.count()
        outer, self.path.line = self.path.line, node.lineno
        try:
            if stream and isinstance(node, ast.GeneratorExp):
                return self._comprehension(node, lazy=True)
            value = self._value(node)
            if isinstance(value, Either | Unbound | Unreadable) and any(map(_is_missing, options_of(value))):
                value = self.path.each(self._read, value)
            if not stream and isinstance(node, ast.Call) and any(map(_is_stream, options_of(value))):
                raise UnsupportedError(
                    "An iterator is kept, and could be read twice.", "Wrap it in tuple(…)."
                )
            return value
        except UnsupportedError as error:
            raise error.at(self.path.place) from None
        finally:
            self.path.line = outer

    def _read(self, value: Value) -> Value:
        if isinstance(value, Unreadable):
            value.refuse()
        return self.path.fail() if isinstance(value, Unbound) else value

    def condition(self, node: ast.expr) -> Term:
        if isinstance(node, ast.BoolOp):
            return truth(self._short_circuit(node.op, node.values, lambda each: Truth(self.condition(each))))
        return truth(self.value(node))

    def _value(self, node: ast.expr) -> Value:
        path = self.path
        match node:
            case ast.Name():
                return self._name(node.id)
            case ast.Constant():
                return lift(node.value)
            case ast.Attribute():
                return path.each(partial(attribute, path, node.attr), self.value(node.value))
            case ast.Call():
                return self._call(node)
            case ast.Compare():
                return self._chain(self.value(node.left), node.ops, node.comparators)
            case ast.BoolOp():
                return self._short_circuit(node.op, node.values, self.value)
            case ast.BinOp():
                return operators.binary(path, node.op, self.value(node.left), self.value(node.right))
            case ast.UnaryOp():
                return operators.unary(path, node.op, self.value(node.operand))
            case ast.IfExp():
                test = self.condition(node.test)
                return path.fork(test, partial(self.value, node.body), partial(self.value, node.orelse))
            case ast.Tuple() | ast.List():
                return guarded(self._display(node.elts), tuple if isinstance(node, ast.Tuple) else list)
            case ast.Set():
                return sets.gathered(path, self._display(node.elts, any_order=True), set)
            case ast.Dict():
                if None in node.keys:
                    raise UnsupportedError("`**` in a dict cannot be proved.", "Write out each entry.")
                rows = zip(filter(None, node.keys), node.values)
                return _table([(TRUE, fixed(map(self.value, row))) for row in rows])
            case ast.DictComp():
                row = ast.copy_location(ast.Tuple([node.key, node.value]), node)
                made = self._comprehension(ast.ListComp(row, node.generators))
                return _table(sequences.iterate(path, made).pairs)
            case ast.Subscript(slice=ast.Slice() as part):
                whole = self.value(node.value)
                start, stop, step = [
                    self.value(e) if e else NONE for e in (part.lower, part.upper, part.step)
                ]
                return path.each(partial(operators.slice_of, path, (start, stop, step)), whole)
            case ast.Subscript():
                whole, key = self.value(node.value), self.value(node.slice)
                return path.each(lambda option: operators.subscript(path, option, key), whole)
            case ast.ListComp():
                return guarded(sequences.iterate(path, self._comprehension(node)).pairs, list)
            case ast.SetComp():
                return sets.gathered(path, self._comprehension(node).pairs, set)
        what, instead = _INSTEAD.get(type(node), (f"`{ast.unparse(node)}`", "Write it with simpler parts."))
        raise UnsupportedError(f"{what} cannot be proved.", instead)

    def _name(self, name: str) -> Value:
        if name.startswith("__"):
            raise UnsupportedError(
                f"`{name}` is a special or private name.", "Use a name without two underscores."
            )
        return self.names.get(name) or lift(self._outer(name))

    def _outer(self, name: str) -> object:
        function = self.function
        if name in function.__code__.co_freevars and function.__closure__:
            try:
                return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
            except ValueError:
                self.path.fail()
        scope = next((scope for scope in (function.__globals__, vars(builtins)) if name in scope), None)
        return scope[name] if scope else self.path.fail()

    def bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self.names[target.id] = value
            case ast.Starred():
                self.bind(target.value, value)
            case ast.Tuple() | ast.List():
                star = next(
                    (at for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)), None
                )
                items = sequences.iterate(self.path, value)
                for each, part in zip(
                    target.elts, sequences.unpacked(self.path, items, len(target.elts), star)
                ):
                    self.bind(each, part)
            case _:
                raise UnsupportedError(
                    f"`{ast.unparse(target)}` is changed in place.",
                    "Build a new value, with dataclasses.replace or a comprehension.",
                )

    def _short_circuit(
        self, operator: ast.boolop, nodes: Sequence[ast.expr], evaluate: Callable[[ast.expr], Value]
    ) -> Value:
        first = evaluate(nodes[0])
        if len(nodes) == 1:
            return first
        stops = isinstance(operator, ast.Or)
        decided = truth(first) if stops else not_(truth(first))
        kept = Truth(TRUE if stops else FALSE) if isinstance(first, Truth) else first

        def operand() -> Value:
            # `x or 0` is never None, which spares its users a case.
            if stops and isinstance(kept, Either):
                rest = tuple(option for option in kept.options if option[1] != NONE)
                return rest[0][1] if len(rest) == 1 else Either(rest)
            return kept

        return self.path.fork(decided, operand, partial(self._short_circuit, operator, nodes[1:], evaluate))

    def _chain(self, left: Value, ops: Sequence[ast.cmpop], nodes: Sequence[ast.expr]) -> Value:
        is_last_membership = len(ops) == 1 and isinstance(ops[0], ast.In | ast.NotIn)
        right: Value
        if is_last_membership and isinstance(nodes[0], ast.Set):
            right = guarded(self._display(nodes[0].elts, any_order=True), tuple)
            need_hashable(fixed([left, right]))
        else:
            right = self.value(nodes[0], stream=is_last_membership)
        holds = compare(self.path, ops[0], left, right)
        if len(ops) == 1:
            return Truth(holds)
        return self.path.fork(holds, partial(self._chain, right, ops[1:], nodes[1:]), lambda: Truth(FALSE))

    def _display(self, nodes: Sequence[ast.expr], *, any_order: bool = False) -> list[tuple[Term, Value]]:
        pairs: list[tuple[Term, Value]] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                pairs += sequences.iterate(self.path, self.read_whole(node.value), any_order=any_order).pairs
            else:
                pairs.append((TRUE, self.value(node)))
        return pairs

    def read_whole(self, node: ast.expr) -> Value:
        """An iterable that its reader exhausts, so that laziness makes no difference."""
        if isinstance(node, ast.GeneratorExp):
            return self._comprehension(node)
        return self.value(node, stream=True)

    @contextmanager
    def _scope(self, names: dict[str, Value]) -> Iterator[None]:
        outer, self.names = self.names, self.names | names
        try:
            yield
        finally:
            self.names = outer

    def _comprehension(self, node: Comprehension, stop_at: bool | None = None, lazy: bool = False) -> Items:
        """With `stop_at`, as `any` or `all` reads it: nothing runs after an item of that truth.

        `lazy` says that it is not known how far it will be read.
        """
        path = self.path
        pairs: list[tuple[Term, Value]] = []
        going_on, unordered = TRUE, False

        def loop(level: int, guard: Term, source: Value) -> None:
            nonlocal unordered
            items = sequences.iterate(path, source, any_order=True)
            unordered |= items.cls is UnorderedStream
            for present, item in items.pairs:
                reached = and_(present, TRUE if unordered else going_on)
                path.where(reached, partial(turn, level, and_(guard, present), item))

        def turn(level: int, guard: Term, item: Value) -> Value:
            nonlocal going_on
            self.bind(node.generators[level].target, item)
            for test in node.generators[level].ifs:
                holds = self.condition(test)
                guard, path.guard = and_(guard, holds), and_(path.guard, holds)
                if path.guard is FALSE:
                    return NONE
            if level + 1 < len(node.generators):
                loop(level + 1, guard, self.value(node.generators[level + 1].iter, stream=True))
            elif stop_at is None:
                pairs.append((guard, self.value(node.elt)))
            else:
                holds = self.condition(node.elt)
                pairs.append((guard, Truth(holds)))
                going_on = and_(going_on, not_(and_(guard, holds if stop_at else not_(holds))))
            return NONE

        first = self.value(node.generators[0].iter, stream=True)
        targets = [name for each in node.generators for name in ast.walk(each.target)]
        before = len(path.outcome.failures)
        with self._scope({name.id: UNBOUND for name in targets if isinstance(name, ast.Name)}):
            self._refuse_stale_targets(node)
            loop(0, TRUE, first)
        if lazy:
            path.refuse_raising(before, "A generator can raise, and may not be read to its end.", _WRAP)
        elif unordered and stop_at is not None:
            path.refuse_raising(before, f"{SET_ORDER.construct} One member can raise.", SET_ORDER.instead)
        return guarded(pairs, UnorderedStream if unordered else Stream)

    def _refuse_stale_targets(self, node: Comprehension) -> None:
        """A name that an inner `for` binds would keep its value for the outer one's next turn."""
        for level, generator in enumerate(node.generators[1:], 1):
            bound = {each.id for each in ast.walk(generator.target) if isinstance(each, ast.Name)} - {"_"}
            earlier = [*node.generators[:level], generator.iter]
            parts = [part for each in earlier for part in ast.walk(each)]
            outside = set(ast.walk(node.generators[0].iter))
            if any(isinstance(part, ast.Name) and part.id in bound and part not in outside for part in parts):
                raise UnsupportedError("A comprehension uses one name for two things.", "Rename one.")

    def _call(self, node: ast.Call) -> Value:
        function = self.value(node.func)
        known = function.object if isinstance(function, Known) else None
        if known is not None:
            builtin_functions.need_provable(known)
        given: list[tuple[Term, Value]] = []
        for at, argument in enumerate(node.args):
            if isinstance(argument, ast.Starred):
                given += self._display([argument])
            elif (
                len(node.args) == 1
                and isinstance(argument, ast.ListComp)
                and known in builtin_functions.READ_IN_ANY_ORDER
            ):
                given.append((TRUE, self._comprehension(argument)))
            else:
                given.append((TRUE, self._argument(argument, known if at == 0 or known is zip else None)))
        keywords: dict[str, Any] = {}
        for keyword in node.keywords:
            if keyword.arg is None:
                raise UnsupportedError("`**` in a call cannot be proved.", "Name each argument.")
            if keyword.arg == "key" and isinstance(keyword.value, ast.Lambda) and known in (min, max, sorted):
                keywords["key"] = partial(self._apply, keyword.value)
            else:
                keywords[keyword.arg] = self.value(keyword.value)
        arguments = guarded(given, tuple)
        if all(guard is TRUE for guard in arguments.guards):
            return self.path.call(function, arguments.values, keywords)
        if known not in (min, max) or "default" in keywords or any(map(_is_stream, given)):
            raise UnsupportedError("`*` spreads a tuple of varying length.", "Pass the tuple itself.")
        # A lone argument is itself the items.
        alone = eq(sequences.length(arguments), ONE)
        items = self.path.fork(alone, lambda: sequences.packed(arguments).values[0], lambda: arguments)
        return self.path.call(function, [items], keywords)

    def _argument(self, node: ast.expr, reader: object) -> Value:
        if reader in (any, all) and isinstance(node, ast.GeneratorExp):
            return self._comprehension(node, stop_at=reader is any)
        if reader in builtin_functions.READ_TO_THE_END:
            return self.read_whole(node)
        return self.value(node, stream=reader in builtin_functions.READ_ONCE)

    def _apply(self, node: ast.Lambda, argument: Value) -> Value:
        if len(node.args.args) != 1 or ast.unparse(node.args) != node.args.args[0].arg:
            raise UnsupportedError("A key takes one plain parameter.", "Write key=lambda item: ….")
        with self._scope({node.args.args[0].arg: argument}):
            return self.value(node.body)


def _table(rows: Iterable[tuple[Term, Value]]) -> Dict:
    keys: list[Value] = []
    values = []
    for guard, row in rows:
        assert isinstance(row, Items)
        key, value = row.values
        if guard is not TRUE or any(equal(key, other) is not FALSE for other in keys):
            raise UnsupportedError(
                "The keys of this dict are not distinct constants.", "Go through an Enum or a constant range."
            )
        need_hashable(key)
        keys.append(key)
        values.append(value)
    return Dict(tuple(keys), tuple(values))


def _is_missing(option: tuple[Term, Value]) -> bool:
    return isinstance(option[1], Unbound | Unreadable)


def _is_stream(option: tuple[Term, Value]) -> bool:
    return isinstance(option[1], Items) and issubclass(option[1].cls, Stream)
