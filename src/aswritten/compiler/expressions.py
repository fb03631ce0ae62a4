"""Evaluates expressions over symbolic values, in CPython's order and with its short circuits."""

import ast
import builtins
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from types import FunctionType

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import (
    builtin_functions,
    dicts,
    formatting,
    methods,
    operators,
    sequences,
    sets,
    spreading,
    tallies,
)
from aswritten.compiler.attributes import attribute, inherited
from aswritten.compiler.comparisons import compare, need_hashable, truth
from aswritten.compiler.heap import IN_A_CALLBACK, changed, reachable, reads_of
from aswritten.compiler.paths import FollowsRefusal, Path
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    UNBOUND,
    Cell,
    Closure,
    Dict,
    Either,
    Items,
    Kept,
    Known,
    Method,
    Reads,
    Stream,
    Text,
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
from aswritten.compiler.syntax import (
    Definition,
    Scope,
    definition_of,
    inner_definition,
    mentioned,
    need_constant,
    within_scope,
)
from aswritten.light_dataclass import dataclass
from aswritten.terms.limits import meter, need_few_items
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, and_, eq, ite, lt, not_

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp

_WRAP = "Wrap it in tuple(…), or use square brackets."
_VIEWS = ("keys", "values", "items")
_LAZY = "A generator can raise, and may not be read to its end.", _WRAP
_AFTER_A_STAR = Unreadable("An argument after `*` changes something.", "Give it a line of its own.")
REFUSED = Unreadable("It reads what a refused statement made.", "")
"""Stands for a variable whose statement was refused, so that the statements after it can be tried."""


@dataclass(frozen=True, slots=True)
class _InAnyOrder(Unreadable):
    """A list or tuple that is made from a set. It may be named, counted, and read in any order."""

    items: Items


class Expressions:
    def __init__(self, path: Path, function: FunctionType | Closure, names: dict[str, Value]) -> None:
        self.path = path
        self.function = function.host if isinstance(function, Closure) else function
        self.definition: Definition = (
            function.definition if isinstance(function, Closure) else definition_of(function)
        )
        self.names: dict[str, Value] = dict(function.cells) if isinstance(function, Closure) else {}
        self._own = self.definition.locals
        self.names |= self._variables(dict.fromkeys(sorted(self.definition.locals), UNBOUND) | names)

    def _variables(self, names: dict[str, Value]) -> dict[str, Value]:
        heap, shared = self.path.heap, self.definition.shared
        shared = shared | self.definition.read_late if heap.on else shared
        return {name: heap.cell(value) if name in shared else value for name, value in names.items()}

    def value(self, node: ast.expr, *, stream: bool = False, any_order: bool = False) -> Value:
        """`stream` gives an iterator as its items, where it will be read once and then dropped.

        `any_order` admits a list whose order is not known.
        """
        meter.count()
        outer, self.path.line = self.path.line, node.lineno
        try:
            value = self._value(node)
            if isinstance(value, _InAnyOrder) and (stream or any_order):
                return value.items if stream else value
            if isinstance(value, Either | Unbound | Unreadable) and any(map(_is_missing, options_of(value))):
                value = self.path.each(self._read, value)
            if (
                not stream
                and isinstance(node, ast.Call | ast.GeneratorExp)
                and any(map(_is_stream, options_of(value)))
            ):
                self.path.heap.need()
                is_view = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _VIEWS
                value = self.path.each(partial(self._kept, is_view), value)
            return self.path.heap.adopt(value)
        except UnsupportedError as error:
            raise error.at(self.path.place) from None
        finally:
            self.path.line = outer

    def _kept(self, is_view: bool, value: Value) -> Value:
        if not (isinstance(value, Items) and issubclass(value.cls, Stream)):
            return value
        return self.path.heap.adopt(Kept(value, is_view))

    def _read(self, value: Value) -> Value:
        if value is REFUSED:
            raise FollowsRefusal(REFUSED.construct, REFUSED.instead)
        if isinstance(value, Unreadable):
            value.refuse()
        return self.path.fail() if isinstance(value, Unbound) else value

    def condition(self, node: ast.expr) -> Term:
        if isinstance(node, ast.BoolOp):
            return truth(self._short_circuit(node.op, node.values, lambda each: Truth(self.condition(each))))
        value = self.value(node, any_order=True)
        return truth(value.items if isinstance(value, _InAnyOrder) else value)

    def _listed(self, source: Value) -> Value:
        items = sequences.iterate(self.path, source, any_order=True)
        if items.cls is not UnorderedStream:
            return tallies.joined(guarded(items.pairs, list), items)
        if reachable(items.values):
            SET_ORDER.refuse()
        return _InAnyOrder(SET_ORDER.construct, SET_ORDER.instead, items)

    def _value(self, node: ast.expr) -> Value:
        path = self.path
        match node:
            case ast.Name():
                return self._name(node.id)
            case ast.Constant():
                return lift(node.value)
            case ast.Attribute(value=ast.Call(func=ast.Name("super"), args=[], keywords=[])) if (
                self._is_method()
            ):
                owner = self.value(ast.copy_location(ast.Name(self.function.__code__.co_varnames[0]), node))
                return path.each(partial(inherited, path, self._outer("__class__"), node.attr), owner)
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
                spreads = any(isinstance(each, ast.Starred) for each in node.elts)
                return sets.gathered(self._display(node.elts, any_order=True), set, ordered=not spreads)
            case ast.Dict():
                table = dicts.empty()
                for name, entry in zip(node.keys, node.values):
                    if name:
                        table = dicts.stored(table, self.value(name), self.value(entry))
                    else:
                        table = dicts.updated(path, table, dicts.rows_of(path, self._mapping(entry)))
                return table
            case ast.DictComp():
                row = ast.copy_location(ast.Tuple([node.key, node.value]), node)
                return dicts.updated(
                    path, dicts.empty(), self._comprehension(ast.ListComp(row, node.generators))
                )
            case ast.GeneratorExp():
                return self._comprehension(node, lazy=True)
            case ast.NamedExpr():
                self.assign(node.target.id, value := self.value(node.value), own=False)
                return value
            case ast.Lambda():
                return self.closure(node)
            case ast.JoinedStr():
                return formatting.joined(path, [self.value(piece) for piece in node.values])
            case ast.FormattedValue():
                field, spec = (
                    self.value(node.value),
                    self.value(node.format_spec) if node.format_spec else Text(""),
                )
                conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
                return formatting.field(path, field, conversion, spec)
            case ast.Subscript(slice=ast.Slice() as part):
                whole = self.value(node.value)
                start, stop, step = [
                    self.value(e) if e else NONE for e in (part.lower, part.upper, part.step)
                ]
                return path.each(partial(operators.slice_of, path, (start, stop, step)), whole)
            case ast.Subscript():
                whole, key = self.value(node.value, any_order=True), self.value(node.slice)
                if isinstance(whole, _InAnyOrder):
                    return (
                        methods.the_only(path, whole.items, IndexError) if key == lift(0) else whole.refuse()
                    )
                return path.each(lambda option: operators.subscript(path, option, key), whole)
            case ast.ListComp():
                return self._listed(self._comprehension(node))
            case ast.SetComp():
                return sets.of_items(self._comprehension(node), set)
        raise UnsupportedError(f"`{ast.unparse(node)}` cannot be proved.", "Write it with simpler parts.")

    def _mapping(self, node: ast.expr) -> Value:
        return self.path.each(
            lambda each: each if isinstance(each, Dict) else self.path.fail(), self.value(node)
        )

    def _is_method(self) -> bool:
        """Whether `super()` works here: directly in a method, and not in a comprehension within it."""
        code = self.function.__code__
        own = self.definition is definition_of(self.function) and self._own is self.definition.locals
        return (
            own
            and code.co_argcount > 0
            and "__class__" in code.co_freevars
            and self._name("super") == Known(super)
        )

    def closure(self, node: Scope) -> Closure:
        definition = inner_definition(node, self.definition.file)
        given = {name: each.default for name, each in definition.signature.parameters.items()}
        defaults = {name: self.value(each) for name, each in given.items() if isinstance(each, ast.expr)}
        outer = sorted(definition.mentioned - definition.locals)
        cells = {name: cell for name in outer if isinstance(cell := self.names.get(name), Cell)}
        return Closure(self.function, definition, cells, defaults)

    def _name(self, name: str) -> Value:
        if name.startswith("__"):
            raise UnsupportedError(
                f"`{name}` is a special or private name.", "Use a name without two underscores."
            )
        found = self.names.get(name) or self._constant(self._outer(name))
        return found.value if isinstance(found, Cell) else found

    def _constant(self, thing: object) -> Value:
        if self.path.heap.on:
            return lift(thing)
        if id(thing) not in self.path.constants:
            self.path.constants[id(thing)] = thing, lift(thing)
        return self.path.constants[id(thing)][1]

    def assign(self, name: str, value: Value, *, own: bool = True) -> None:
        if isinstance(cell := self.names.get(name), Cell):
            self.path.heap.write(cell, Cell(value), own=own and name in self._own)
        elif name in self.names:
            self.names[name] = value
        else:
            raise UnsupportedError(f"`{name}` outlives this call, and is changed.", "Return the new value.")

    def _outer(self, name: str) -> object:
        function = self.function
        if name in function.__code__.co_freevars and function.__closure__:
            need_constant(function.__globals__, name, "nonlocal")
            try:
                return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
            except ValueError:
                self.path.fail()
        need_constant(function.__globals__, name)
        scope = function.__globals__ if name in function.__globals__ else vars(builtins)
        return scope[name] if name in scope else self.path.fail()

    def bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self.assign(target.id, value)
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
                self.slot(target)[1](value)

    def slot(self, target: ast.expr) -> tuple[Callable[[], Value], Callable[[Value], object]]:
        """Evaluate the parts of a target once, and return functions that read it and assign to it."""
        path = self.path
        match target:
            case ast.Attribute(attr=name) if not name.startswith("__"):
                owner = self.value(target.value)
                return (
                    lambda: path.each(self._read, path.each(partial(attribute, path, name), owner)),
                    lambda new: path.each(lambda each: methods.set_attribute(path, each, name, new), owner),
                )
            case ast.Subscript(slice=ast.Slice(step=None) as part):
                owner = self.value(target.value)
                start, stop = (self.value(each) if each else NONE for each in (part.lower, part.upper))
                return (
                    lambda: path.heap.adopt(
                        path.each(partial(operators.slice_of, path, (start, stop, NONE)), owner)
                    ),
                    lambda new: path.each(
                        lambda each: methods.set_slice(path, each, start, stop, new), owner
                    ),
                )
            case ast.Subscript() if not isinstance(target.slice, ast.Slice):
                owner, key = self.value(target.value), self.value(target.slice)
                return (
                    lambda: path.each(lambda each: operators.subscript(path, each, key), owner),
                    lambda new: path.each(lambda each: methods.set_item(path, each, key, new), owner),
                )
            case ast.Name(id=name):
                return partial(self.value, target), partial(self.assign, name)
        raise UnsupportedError(f"`{ast.unparse(target)}` is changed.", "Change one item or field at a time.")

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
        outer, self.names = self.names, self.names | self._variables(names)
        try:
            yield
        finally:
            self.names = outer

    def _comprehension(self, node: Comprehension, stop_at: object = None, lazy: bool = False) -> Items:
        """With `stop_at`, as `any`, `all` or `next` reads it: nothing runs after the item that decides.

        `lazy` says that it is not known how far it will be read.
        """
        path, first = self.path, self.value(node.generators[0].iter, stream=True)
        if not (isinstance(first, Items) and (counts := tallies.counts_of(first))) or path.tries:
            return self._comprehended(node, first, stop_at, lazy)
        began, oldest, path.heap.oldest_written = path.heap.clock, path.heap.oldest_written, math.inf
        try:
            items = self._comprehended(node, first, stop_at, lazy)
        finally:
            is_pure = path.heap.oldest_written > began
            path.heap.oldest_written = min(oldest, path.heap.oldest_written)
        if not is_pure or any(isinstance(it, ast.NamedExpr) for it in ast.walk(node)):
            return items
        # It changes nothing, so equal items give equal results, and one turn for each value will do.
        failures, calls, found = len(path.outcome.failures), len(path.outcome.calls), []
        for value, n in counts.items():
            with path.heap.sealed(IN_A_CALLBACK):
                made = self._comprehended(node, guarded([(lt(ZERO, n), value)], tuple), stop_at, lazy)
            found += [(each, ite(guard, n, ZERO)) for guard, each in made.pairs]
        path.refuse_raising(failures, *_LAZY)
        del path.outcome.calls[calls:]
        return tallies.with_counts(items, found)

    def _comprehended(self, node: Comprehension, first: Value, stop_at: object, lazy: bool) -> Items:
        path = self.path
        pairs: list[tuple[Term, Value]] = []
        handed_over: list[tuple[Term, Reads]] = []
        going_on, unordered = TRUE, False

        def loop(level: int, guard: Term, source: Value) -> None:
            nonlocal unordered
            items = sequences.iterate(path, source, any_order=True)
            unordered |= items.cls is UnorderedStream
            reads = reads_of([source]) if path.heap.clock else ()
            with path.heap.sealed(SET_ORDER) if unordered else nullcontext():
                for present, item in items.pairs:
                    reached = and_(present, TRUE if unordered else going_on)
                    path.where(reached, partial(turn, level, and_(guard, present), item))
            sequences.need_unchanged(path, reads)

        def turn(level: int, guard: Term, item: Value) -> Value:
            nonlocal going_on
            self.bind(node.generators[level].target, item)
            with path.heap.narrowing() as narrow:
                for test in node.generators[level].ifs:
                    narrow(holds := self.condition(test))
                    guard, path.guard = and_(guard, holds), and_(path.guard, holds)
                    if path.guard is FALSE:
                        return NONE
                if level + 1 < len(node.generators):
                    loop(level + 1, guard, self.value(node.generators[level + 1].iter, stream=True))
                elif stop_at in (any, all):
                    holds = self.condition(node.elt)
                    pairs.extend([(guard, Truth(holds))] if guard is not FALSE else [])
                    going_on = and_(going_on, not_(and_(guard, holds if stop_at is any else not_(holds))))
                else:
                    pairs.append((guard, self.value(node.elt)))
                    if isinstance(node, ast.GeneratorExp) and path.heap.on and not stop_at:
                        handed_over.append((guard, reads_of([pairs[-1][1]], deep=True)))
                    going_on = and_(going_on, not_(guard)) if stop_at else TRUE
                need_few_items(len(pairs), "The number of items")
            return NONE

        targets = [name for each in node.generators for name in ast.walk(each.target)]
        own = {name.id: UNBOUND for name in targets if isinstance(name, ast.Name)}
        noted = len(path.tries[-1][1]) if path.tries else 0
        before, began = len(path.outcome.failures), len(path.heap.objects)
        if not all(
            isinstance(each, ast.Name | ast.Tuple | ast.List | ast.Starred | ast.Store) for each in targets
        ):
            raise UnsupportedError("A comprehension assigns to an item or a field.", "Give it a plain name.")
        if lazy and isinstance(first, Kept):
            first = replace(sequences.iterate(path, first, any_order=True), reads=reads_of([first]))
        with self._scope(dict(own)), path.heap.sealed(IN_A_CALLBACK) if lazy else nullcontext():
            self._refuse_stale_targets(node)
            self._own, outer = self._own | own.keys(), self._own
            try:
                loop(0, TRUE, first)
            finally:
                self._own = outer
        # A reader such as `sum` looks at each item before the next is made.
        for guard, seen in handed_over:
            path.refuse_if(
                and_(guard, changed(seen)),
                "A generator changes an item that it has given.",
                "Write a `for` loop.",
            )
        for each in path.tries[-1][1][noted:] if path.tries and isinstance(node, ast.GeneratorExp) else ():
            each.error = RuntimeError if each.error is StopIteration else each.error
        if lazy or (unordered and stop_at):
            why = _LAZY if lazy else (f"{SET_ORDER.construct} One member can raise.", SET_ORDER.instead)
            path.refuse_raising(before, *why)
        items = guarded(pairs, UnorderedStream if unordered else Stream)
        if isinstance(node, ast.GeneratorExp) and path.heap.clock:
            late = [self.names[name] for name in sorted(_late_names(node) - own.keys()) if name in self.names]
            if lazy and any(isinstance(each, Closure) for _, it in pairs for _, each in options_of(it)):
                raise UnsupportedError("A generator makes functions.", _WRAP)
            made = path.heap.objects[began:] if lazy and len(node.generators) > 1 else []
            return replace(items, reads=reads_of([first, *late, *made], deep=True))
        return items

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
        heap, others = self.path.heap, [*node.args[1:], *(each.value for each in node.keywords)]
        # A generator runs after the other arguments are evaluated, and in turns with a key.
        runs_late = not all(isinstance(each, ast.Constant) for each in others)
        for at, argument in enumerate(node.args):
            if isinstance(argument, ast.Starred):
                late = runs_late and isinstance(argument.value, ast.GeneratorExp)
                with heap.sealed(IN_A_CALLBACK) if late else nullcontext():
                    given += self._display([argument])
            elif (
                len(node.args) == 1
                and isinstance(argument, ast.ListComp)
                and known in builtin_functions.READ_IN_ANY_ORDER
            ):
                given.append((TRUE, self._comprehension(argument)))
            else:
                # A generator runs after the other arguments, which might change what it reads.
                simple = all(map(_is_simple, others))
                reader = known if (at == 0 and (simple or not self.path.heap.clock)) or known is zip else None
                late = runs_late and isinstance(argument, ast.GeneratorExp)
                # These readers can raise between two items, which a handler can tell.
                if self.path.tries and (known is dict or (late and known in (min, max))):
                    reader = None
                with heap.sealed(IN_A_CALLBACK) if late and reader else nullcontext():
                    given.append((TRUE, self._argument(argument, reader)))
        keywords: dict[str, Value] = {}
        spread = []
        # CPython reads a lone `*items` after the keywords, and each `**table` at once.
        lone_star = len(node.args) == 1 and isinstance(node.args[0], ast.Starred)
        with heap.sealed(_AFTER_A_STAR) if lone_star else nullcontext():
            for keyword in node.keywords:
                if keyword.arg is None:
                    spread.append(self.path.each(replace, self._mapping(keyword.value)))
                else:
                    keywords[keyword.arg] = self.value(keyword.value)
        arguments = guarded(given, tuple)
        lone = given[0][1] if arguments.length is ONE and not (keywords or spread) else None
        if known in (list, tuple) and lone and sequences.is_unordered(lone):
            return self._listed(lone)
        if not isinstance(node.func, ast.Attribute) and any(map(_gives_view, options_of(function))):
            raise UnsupportedError("A dict's view is made through another name.", "Write table.items().")
        if spread or known not in (min, max) or all(guard is TRUE for guard in arguments.guards):
            return spreading.call(self.path, function, arguments, keywords, spread)
        if "default" in keywords or any(map(_is_stream, given)):
            raise UnsupportedError("`*` spreads a tuple of varying length.", "Pass the tuple itself.")
        # A lone argument is itself the items.
        alone = eq(sequences.length(arguments), ONE)
        items = self.path.fork(alone, lambda: sequences.packed(arguments).values[0], lambda: arguments)
        return self.path.call(function, [items], keywords)

    def _argument(self, node: ast.expr, reader: object) -> Value:
        if reader in (any, all, next) and isinstance(node, ast.GeneratorExp):
            return self._comprehension(node, stop_at=reader)
        if reader is len:
            sized = self.value(node, any_order=True)
            return replace(sized.items, cls=tuple) if isinstance(sized, _InAnyOrder) else sized
        if reader in builtin_functions.READ_TO_THE_END:
            return self.read_whole(node)
        return self.value(node, stream=reader in builtin_functions.READ_ONCE)


def _late_names(node: ast.GeneratorExp) -> frozenset[str]:
    first, *rest = node.generators
    return mentioned([node.elt, *first.ifs, *rest])


@lru_cache(maxsize=4096)
def _is_simple(node: ast.expr) -> bool:
    """Whether evaluating it surely changes nothing."""
    return not any(isinstance(each, ast.Call | ast.NamedExpr) for each in within_scope(node))


def _gives_view(option: tuple[Term, Value]) -> bool:
    return isinstance(option[1], Method) and option[1].function in _VIEWS


def _is_missing(option: tuple[Term, Value]) -> bool:
    return isinstance(option[1], Unbound | Unreadable)


def _is_stream(option: tuple[Term, Value]) -> bool:
    return isinstance(option[1], Items) and issubclass(option[1].cls, Stream)
