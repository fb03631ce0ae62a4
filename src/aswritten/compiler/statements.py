"""Runs a function's statements once, merging the variables wherever two paths meet.

Each statement gives the condition under which the next one runs, taking for granted that it ran itself.
"""

import __future__

import ast
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import field, replace
from functools import cache, lru_cache, partial
from types import FunctionType
from typing import Any, Literal, cast

from aswritten.authoring.premises import assume, require
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler import dicts, methods, patterns, sequences, set_loops
from aswritten.compiler.expressions import REFUSED, Expressions
from aswritten.compiler.heap import IN_A_CALLBACK, reads_of
from aswritten.compiler.mark_statements import is_mark, record_mark
from aswritten.compiler.merging import first_of, merge
from aswritten.compiler.paths import FollowsRefusal, Path, Raise, Raised
from aswritten.compiler.sorting import tie_breaks
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    UNBOUND,
    Cell,
    Closure,
    Dict,
    Items,
    Kept,
    Known,
    Reads,
    Set,
    Stream,
    UnorderedStream,
    Unreadable,
    Value,
    fixed,
    guarded,
)
from aswritten.compiler.syntax import assigned, conjuncts, mentioned, within_scope
from aswritten.light_dataclass import dataclass
from aswritten.terms.limits import MOST_ITEMS, MOST_LOOP_OPERATIONS, MOST_TURNS, meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, ite, not_, or_

Role = Literal["helper", "called rule", "rule", "claim"]
"""A start and a step count as claims. Only these, and a rule that is itself being checked, have premises."""
_END_THE_LOOP = "Let each turn get nearer to the end, and bound the types that decide how many there are."
_TEST_FIRST = "Test the condition with `if` first."
_TOP_LEVEL = "Move it to the top level of the module."
_REFUSED: dict[type[ast.AST], tuple[str, str]] = {
    ast.Try: ("`finally`", "Put its statements after the `try`."),
    ast.With: ("`with`", "To pick a reading in a claim, write assume(reading(Q) is Q.X)."),
    ast.Import: ("An import inside a function", _TOP_LEVEL),
    ast.ImportFrom: ("An import inside a function", _TOP_LEVEL),
    ast.ClassDef: ("A class inside a function", _TOP_LEVEL),
}
Exit = tuple[Term, dict[str, Value]]


@dataclass
class _Loop:
    breaks: list[Exit] = field(default_factory=list)
    continues: list[Exit] = field(default_factory=list)


class Body(Expressions):
    def __init__(
        self, path: Path, function: FunctionType | Closure, arguments: dict[str, Value], role: Role
    ) -> None:
        super().__init__(path, function, arguments)
        self.role = role
        self.unmet: dict[tuple[int, int], Term] = {}
        self._truths: dict[ast.expr, Term] = {}
        self._returns: list[tuple[Term, Value]] = []
        self._loops: list[_Loop] = []
        self._yields: list[tuple[Term, Value]] = []
        self._yielded: Reads = ()

    def run(self) -> Value | None:
        """Its result; None where it never returns."""
        if self.definition.is_generator:
            return self._generate()
        if (falls_off := self._block(self.definition.body)) is not FALSE:
            self._returns.append((falls_off, NONE))
        return first_of(self._returns) if self._returns else None

    def _generate(self) -> Value:
        """A generator function runs at once, which is exact if it neither raises nor changes anything."""
        path = self.path
        path.heap.need()
        before, reads = len(path.outcome.failures), reads_of(self.names.values(), deep=True)
        reads = tuple(
            read for read in reads if not any(read[0] is self.names[it] for it in self.definition.locals)
        )
        with path.heap.sealed(IN_A_CALLBACK):
            self._block(self.definition.body)
        path.refuse_raising(
            before, "A generator can raise, and may not be read to its end.", "Return a list."
        )
        return path.heap.adopt(
            Kept(replace(guarded(self._yields, Stream), reads=(*reads, *self._yielded)), False)
        )

    def _block(self, statements: Sequence[ast.stmt]) -> Term:
        entry, live = self.path.guard, TRUE
        with self.path.heap.narrowing() as narrow:
            for statement in statements:
                meter.count()
                self.path.line = statement.lineno
                goes_on = self._under(live, partial(self._tried, statement))
                live = and_(live, goes_on)
                if and_(entry, live) is FALSE:
                    return FALSE
                narrow(goes_on)
        return live

    def _tried(self, node: ast.stmt) -> Term:
        """While refusals are collected, note this statement's, and go on as if it had some unknown effect."""
        refusals = self.path.refusals
        if refusals is None:
            return self._statement(node)
        try:
            return self._statement(node)
        except LimitError:
            raise
        except UnsupportedError as error:
            refusals += [] if isinstance(error, FollowsRefusal) else [error.at(self.path.place).problem]
        for name in set(assigned(node)) & self.names.keys():
            self.names[name] = self.path.heap.cell(REFUSED) if isinstance(self.names[name], Cell) else REFUSED
        if isinstance(node, ast.Return):
            self._returns.append((self.path.guard, REFUSED))
            return FALSE
        parts = [node, *getattr(node, "cases", ()), *getattr(node, "handlers", ())]
        self._loops.append(_Loop())
        for block in (getattr(part, name, []) for part in parts for name in ("body", "orelse")):
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                self._branch(self.path.unknown(), partial(self._block, block), lambda: TRUE)
        self._loops.pop()
        return TRUE

    def _under(self, condition: Term, run: Callable[[], Term]) -> Term:
        entry = self.path.guard
        self.path.guard = and_(entry, condition)
        try:
            return FALSE if self.path.guard is FALSE else run()
        except Raised:
            return FALSE
        except UnsupportedError as error:
            raise error.at(self.path.place) from None
        finally:
            self.path.guard = entry

    def _statement(self, node: ast.stmt) -> Term:
        path = self.path
        match node:
            case ast.Return():
                self._returns.append((path.guard, self.value(node.value) if node.value else NONE))
                return FALSE
            case ast.If():
                test = self.condition(node.test)
                return self._branch(test, partial(self._block, node.body), partial(self._block, node.orelse))
            case ast.Assign():
                unpacked_at_once = len(node.targets) == 1 and isinstance(
                    node.targets[0], ast.Tuple | ast.List
                )
                named = all(isinstance(target, ast.Name) for target in node.targets)
                # Unpacking stops at the first item too many, which only a handler can tell.
                value = (
                    self.read_whole(node.value)
                    if unpacked_at_once and not path.tries
                    else self.value(node.value, stream=unpacked_at_once, any_order=named)
                )
                for target in node.targets:
                    self.bind(target, value)
            case ast.AnnAssign(target=ast.Name()):
                if node.value:
                    self.bind(node.target, self.value(node.value))
            case ast.AnnAssign() if node.value:
                self.bind(node.target, self.value(node.value))
            case ast.AugAssign():
                read, write = self.slot(node.target)
                old, operand = read(), self.value(node.value)
                write(
                    path.heap.adopt(
                        path.each(lambda each: methods.in_place(path, node.op, each, operand), old)
                    )
                )
            case ast.Delete():
                for target in node.targets:
                    self._delete(target)
            case ast.FunctionDef():
                self._define(node)
            case ast.For():
                return self._for(node)
            case ast.While():
                return self._while(node)
            case ast.Try() if not node.finalbody:
                return self._try(node)
            case ast.Match():
                return self._match(self.value(node.subject), node.cases)
            case ast.Break() | ast.Continue():
                exits = self._loops[-1].breaks if isinstance(node, ast.Break) else self._loops[-1].continues
                exits.append((path.guard, dict(self.names)))
                return FALSE
            case ast.Raise():
                path.fail(self._raised(node) if path.tries else None)
            case ast.Assert():
                holds = self.condition(node.test)
                if path.tries and node.msg:
                    path.where(not_(holds), partial(self.value, node.msg))
                path.fail_if(not_(holds), AssertionError)
                return holds
            case ast.Expr(value=ast.Call() as call) if is_mark(self, node):
                record_mark(self, call)
            case ast.Expr(value=ast.Call() as call) if self._is_premise(call):
                return self._premise(node, call)
            case ast.Expr(value=ast.Constant()) | ast.Pass() | ast.Nonlocal():
                pass
            case ast.Expr(value=ast.Yield(value=given)):
                self._yield(fixed([self.value(given) if given else NONE]))
            case ast.Expr(value=ast.YieldFrom(value=given)):
                self._yield(sequences.iterate(path, self.value(given, stream=True)))
            case ast.Expr():
                self.value(node.value)
            case _:
                what, instead = _REFUSED.get(type(node), ("This statement", _TOP_LEVEL))
                raise UnsupportedError(f"{what} cannot be proved.", instead)
        return TRUE

    def _yield(self, items: Items) -> None:
        self._yields += [(and_(self.path.reached, guard), value) for guard, value in items.pairs]
        self._yielded += reads_of(items.values, deep=True)

    def _delete(self, target: ast.expr) -> None:
        path = self.path
        match target:
            case ast.Name():
                self.value(target)
                self.assign(target.id, UNBOUND)
            case ast.Subscript(slice=ast.Slice()):
                self.bind(target, fixed(()))
            case ast.Subscript():
                owner, key = self.value(target.value), self.value(target.slice)
                path.each(lambda each: methods.delete_item(path, each, key), owner)
            case _:
                raise UnsupportedError("`del` takes a name or an item.", "Assign None.")

    def _define(self, node: ast.FunctionDef) -> None:
        function = self.closure(node)
        if not self.function.__code__.co_flags & __future__.annotations.compiler_flag:
            parameters = [each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]
            for annotation in filter(None, [*(each.annotation for each in parameters), node.returns]):
                self._evaluate(annotation)
        for decorator in node.decorator_list:
            named = self.value(decorator.func if isinstance(decorator, ast.Call) else decorator)
            if named not in (Known(cache), Known(lru_cache)):
                raise UnsupportedError(
                    f"The decorator @{ast.unparse(decorator)} cannot be proved.", "Remove it."
                )
            function.cached = ()
        self.assign(node.name, function)

    def _evaluate(self, annotation: ast.expr) -> None:
        """`def` evaluates its annotations, and one may raise."""
        names, instead = sorted(mentioned([annotation])), "Put the whole annotation in quotes."
        if not self.names.keys().isdisjoint(names):
            raise UnsupportedError("An annotation reads a variable.", instead)
        scope = {name: self._outer(name) for name in names}
        try:
            eval(ast.unparse(annotation), scope)
        except Exception as error:
            raise UnsupportedError(f"An annotation raises {type(error).__name__}.", instead) from None

    def _is_premise(self, call: ast.Call) -> bool:
        root = call.func
        while isinstance(root, ast.Attribute):
            root = root.value
        # Looking at the function must not run anything, as a property of a local would.
        plain = isinstance(root, ast.Name) and (root is call.func or root.id not in self.names)
        return plain and self.value(call.func) in (Known(require), Known(assume))

    def _premise(self, node: ast.stmt, call: ast.Call) -> Term:
        if self.value(call.func) == Known(require):
            if not (node in self.definition.body and self.role in ("rule", "called rule")):
                raise misplaced(require)
        elif self.role != "claim" or self.path.tries:
            raise misplaced(assume)
        if len(call.args) != 1 or call.keywords:
            raise UnsupportedError("A premise takes one condition.", "Give each its own line.")
        holds = self.condition(call.args[0])
        if self.role == "called rule":
            self.path.fail_if(not_(holds))
        else:
            self.path.turn_away_if(not_(holds))
            for part in conjuncts(call.args[0]):
                false = not_(self._truths.pop(part, TRUE))
                self.unmet[part.lineno, part.col_offset] = and_(self.path.guard, false)
        return holds

    def condition(self, node: ast.expr) -> Term:
        self._truths[node] = holds = super().condition(node)
        return holds

    def _branch(self, condition: Term, then: Callable[[], Term], otherwise: Callable[[], Term]) -> Term:
        heap, before = self.path.heap, dict(self.names)
        first, written = heap.apart(partial(self._under, condition, then))
        names, self.names = self.names, before
        second, written_otherwise = heap.apart(partial(self._under, not_(condition), otherwise))
        if condition.op == "const":
            heap.apply(TRUE, written if condition.value else written_otherwise)
        else:
            heap.apply_either(condition, written, written_otherwise)
        if first is not FALSE:
            self._join([(condition, names)], second)
        return ite(condition, first, second)

    def _join(self, exits: Sequence[Exit], live: Term) -> Term:
        """Let other paths meet the one at hand, which gets here where `live` holds."""
        for guard, names in exits:
            if live is FALSE:
                self.names = dict(names)
            else:
                self.names = {name: merge(guard, value, self.names[name]) for name, value in names.items()}
            live = or_(live, guard)
        return live

    def _for(self, node: ast.For, trial: Items | None = None) -> Term:
        path, source = self.path, trial or self.value(node.iter, stream=True)
        items = sequences.iterate(path, source, any_order=True)
        reads = reads_of([source]) if path.heap.clock else ()
        if indexed := self._indexed(node.iter, reads):
            seen_values, reads = indexed.home.versions[0], ((indexed, 1, indexed.home.versions[1]),)
        parts = [each for part in node.body for each in within_scope(part) if not is_mark(self, each)]
        kinds = {type(each) for each in parts}
        changed = {name for part in (node.target, *node.body) for name in assigned(part)}
        if changed & _read_late(node.iter):
            path.heap.need()
        # Over a set, a turn may hand nothing on to the next but what it adds to a sum.
        hidden, extremes, filled = set[str](), set[str](), list[Set | Dict]()
        before, unordered = len(path.outcome.failures), items.cls is UnorderedStream
        if unordered:
            results = {
                ast.dump(each.value) if each.value else "" for each in parts if isinstance(each, ast.Return)
            }
            calls = [
                each.value
                for each in parts
                if isinstance(each, ast.Expr) and isinstance(each.value, ast.Call)
            ]
            one_result = len(results) < 2 and all(each.startswith("Constant(") for each in results)
            if (
                kinds & {ast.Break, ast.Yield, ast.YieldFrom, ast.NamedExpr}
                or any(map(self._is_premise, calls))
                or not one_result
                or changed - self.definition.locals
            ):
                SET_ORDER.refuse()
            extremes = set_loops.extremes(node, self.names, self.value) - self.definition.shared
            hidden = changed - (set_loops.sums(node, self.names) - self.definition.shared) - extremes
            filled = set_loops.own_entries(node, self.names, items)
            if (ties := tie_breaks.get()) and not (
                filled or node.orelse or path.tries or ast.Return in kinds
            ):
                carried = (set_loops.carried(node, self.names) & hidden) - self.definition.shared
                hidden -= carried
                if carried and not trial:
                    set_loops.doubt_order(
                        path, ties, items, partial(self._after_trial, node, sorted(changed - hidden))
                    )
        # Where a loop can only be left at its end, saying so keeps the conditions small.
        can_leave = bool(kinds & {ast.Return, ast.Expr, ast.Raise, ast.Assert})

        def turn(item: Value) -> Term:
            for name in hidden:
                self.assign(name, SET_ORDER)
            if indexed and indexed.home.versions[0] is not seen_values:
                key, old = cast(Items, item).values
                if isinstance(indexed, Dict):
                    item = fixed([key, dicts.looked_up(path, indexed, key, old)])
                else:
                    item = fixed([key, sequences.item(path, indexed, key)])
            self.bind(node.target, item)
            return self._block(node.body)

        def check() -> Term:
            sequences.need_unchanged(path, reads)
            return TRUE

        keyed = reads_of(each for each in filled if isinstance(each, Dict))
        loop, running, through = _Loop(), TRUE, TRUE
        with path.heap.narrowing() as narrow:
            self._loops.append(loop)
            try:
                for present, item in items.pairs:
                    loop.continues = []
                    with path.heap.sealed(SET_ORDER, filled) if unordered else nullcontext():
                        live = self._under(
                            running, partial(self._branch, present, partial(turn, item), lambda: TRUE)
                        )
                    live = self._join(loop.continues, live)
                    if unordered and ast.Return in kinds:
                        # Any member may come first, so each turn must be tried.
                        through = and_(through, live)
                    elif can_leave or ast.Break in kinds or live is FALSE:
                        running = and_(running, live)
                        narrow(live)
                    path.line = node.lineno
                    self._under(running, check)
            finally:
                self._loops.pop()
            # Of equal numbers of different classes, the first would stay.
            hidden |= {name for name in extremes if getattr(self.names[name], "fraction", None) is not FALSE}
            for name in hidden:
                self.assign(name, SET_ORDER)
            if unordered and (ast.Return in kinds or path.tries):
                path.refuse_raising(before, f"{SET_ORDER.construct} One member can raise.", SET_ORDER.instead)
            for table, _, seen in keyed:
                if table.home.versions[1] is not seen:
                    path.heap.write(table, replace(table, ordered=False), reorders=FALSE)
            narrow(through)
            running = and_(running, through)
            running = and_(running, self._under(running, partial(self._block, node.orelse)))
        live = self._join(loop.breaks, running)
        return live if can_leave or node.orelse or live is FALSE else TRUE

    def _after_trial(self, node: ast.For, names: Sequence[str], items: Items) -> Value:
        """Return what these variables would hold after the loop, if it went through these items."""
        before = dict(self.names)
        try:
            self._for(node, items)
            return fixed(self.names[name] for name in names)
        finally:
            self.names = before

    def _indexed(self, source: ast.expr, reads: Reads) -> Any:
        """The list in `enumerate(xs)` or the dict in `d.items()`, whose values each turn reads afresh."""
        match source:
            case ast.Call(ast.Name() as function, [ast.Name() as name], []) if reads:
                owner = self.value(name, any_order=True)
                fits = self.value(function) == Known(enumerate) and getattr(owner, "cls", None) is list
            case ast.Call(ast.Attribute(ast.Name() as name, "items"), [], []) if reads:
                owner = self.value(name, any_order=True)
                fits = isinstance(owner, Dict) and owner.ordered
            case _:
                return None
        return owner if fits and all(each is owner for each, _, _ in reads) else None

    def _while(self, node: ast.While) -> Term:
        """Unroll the loop until no input gets to a further turn."""
        path, loop, running = self.path, _Loop(), TRUE
        turns, started = 0, meter.done

        def step() -> Term:
            nonlocal turns
            path.line = node.lineno
            test = self.condition(node.test)
            turns += 1
            limit = MOST_ITEMS if and_(running, test) is TRUE else MOST_TURNS
            if meter.done - started > MOST_LOOP_OPERATIONS:
                why = f"This loop unfolds past the limit of {MOST_LOOP_OPERATIONS:,} operations."
                raise LimitError(why, _END_THE_LOOP)
            if turns > limit and test is not FALSE:
                raise LimitError(f"This loop can go on past the limit of {limit:,} turns.", _END_THE_LOOP)
            # Asking at each turn would take too long in a loop that never ends.
            ask = and_(running, test).op != "const" and (
                turns < 8 or turns % 2 ** (turns.bit_length() - 2) == 0 or turns == limit
            )
            again = not ask or path.goes_on(test, "This loop may go on for ever.", _END_THE_LOOP)
            test = test if again else FALSE

            def leave() -> Term:
                if (live := self._block(node.orelse)) is not FALSE:
                    loop.breaks.append((and_(path.guard, live), dict(self.names)))
                return FALSE

            def turn() -> Term:
                self._loops.append(loop)
                try:
                    return self._block(node.body)
                finally:
                    self._loops.pop()

            loop.continues = []
            return self._join(loop.continues, self._branch(test, turn, leave))

        with path.heap.narrowing() as narrow:
            while (live := self._under(running, step)) is not FALSE:
                running = and_(running, live)
                narrow(live)
        live = self._join(loop.breaks[::-1], FALSE)
        kinds = {type(each) for each in within_scope(node)}
        can_leave = kinds & {ast.Return, ast.Expr, ast.Raise, ast.Assert}
        return live if can_leave or node.orelse or live is FALSE else TRUE

    def _try(self, node: ast.Try) -> Term:
        """Each handler starts from the state at the moment of the exception. Its variables are cells."""
        path, raises = self.path, list[Raise]()
        exits: list[list[Any]] = [
            self._returns,
            *(each for it in self._loops[-1:] for each in (it.breaks, it.continues)),
        ]
        before, sizes = len(path.outcome.failures), list(map(len, exits))
        path.tries.append((len(path.callers), raises))
        try:
            live = self._under(TRUE, partial(self._block, node.body))
        finally:
            path.tries.pop()
        # What is left once the exceptions are taken out are the doubts, which no input meets.
        raised = or_(*(each.condition for each in raises))
        path.outcome.failures[before:] = [and_(or_(*path.outcome.failures[before:]), not_(raised))]
        for made, size in zip(exits, sizes):
            made[size:] = [(and_(guard, not_(raised)), rest) for guard, rest in made[size:]]
        for each in reversed(raises):
            path.heap.apply(each.condition, each.state)
        caught: dict[ast.ExceptHandler, Term] = dict.fromkeys(node.handlers, FALSE)
        earlier, path.line = FALSE, node.lineno
        for each in raises:
            first, earlier = and_(each.condition, not_(earlier)), or_(earlier, each.condition)
            if each.error is None:
                path.refuse_if(first, "`try` can meet an error whose class is not known.", _TEST_FIRST)
            elif handler := next(
                (it for it in node.handlers if issubclass(each.error, self._handled(it))), None
            ):
                caught[handler] = or_(caught[handler], first)
            else:
                path.where(first, partial(path.fail, each.error))
        rest: Callable[[], Term] = partial(
            self._branch, and_(live, not_(raised)), partial(self._block, node.orelse), lambda: FALSE
        )
        for handler, condition in caught.items():
            rest = partial(self._branch, condition, partial(self._handle, handler), rest)
        return rest()

    def _handled(self, handler: ast.ExceptHandler) -> tuple[type[BaseException], ...]:
        named = self.value(handler.type) if handler.type else Known(BaseException)
        listed: Sequence[Value] = [named]
        if isinstance(named, Items) and named.cls is tuple and all(each is TRUE for each in named.guards):
            listed = named.values
        classes = [getattr(each, "object", None) for each in listed]
        if not all(type(each) is type and issubclass(each, BaseException) for each in classes):
            raise UnsupportedError("`except` names something other than classes of exceptions.", _TEST_FIRST)
        return tuple(cast(list[type[BaseException]], classes))

    def _handle(self, handler: ast.ExceptHandler) -> Term:
        if handler.name:
            self.assign(handler.name, Unreadable("A caught exception is looked at.", _TEST_FIRST))
        return self._block(handler.body)

    def _raised(self, node: ast.Raise) -> type[BaseException] | None:
        """The class of the exception, if building it surely gives one of that class."""
        call = node.exc if isinstance(node.exc, ast.Call) else None
        if node.exc is None or (call and call.keywords) or (node.cause and ast.unparse(node.cause) != "None"):
            return None
        cls = getattr(self.value(call.func if call else node.exc), "object", None)
        for argument in call.args if call else ():
            self.value(argument) if not isinstance(argument, ast.Constant) else None
        plain = (
            type(cls) is type
            and issubclass(cls, Exception)
            and not issubclass(cls, OSError | SyntaxError | UnicodeError | ExceptionGroup)
        )
        return (
            cls
            if plain and not any(isinstance(getattr(cls, it), FunctionType) for it in ("__init__", "__new__"))
            else None
        )

    def _match(self, subject: Value, cases: Sequence[ast.match_case]) -> Term:
        if not cases:
            return TRUE
        case, captures = cases[0], patterns.Captures()
        self.path.line = case.pattern.lineno
        chosen = patterns.fits(self, case.pattern, subject, captures)

        def capture() -> Term:
            # The names stay bound even if the guard then fails.
            nonlocal chosen
            for name, value in captures.items():
                self.assign(name, value)
            if case.guard:
                chosen = and_(chosen, self.condition(case.guard))
            return TRUE

        fitted = chosen
        if case.guard:
            live = self._branch(fitted, capture, lambda: TRUE)
        else:
            live = TRUE

        def body() -> Term:
            for name, value in {}.items() if case.guard else captures.items():
                self.assign(name, value)
            return self._block(case.body)

        rest = partial(self._match, subject, cases[1:])
        return and_(live, self._under(live, partial(self._branch, chosen, body, rest)))


def misplaced(premise: object) -> UnsupportedError:
    if premise is require:
        return UnsupportedError(
            "`require` stands somewhere other than directly in the body of a rule.",
            "Move it out of any `if`, loop or helper. In a claim or step, write `assume`.",
        )
    return UnsupportedError(
        "`assume` stands somewhere other than directly in the claim, start or step that is checked.",
        "Let this function return the condition, and assume it there. In a rule, write `require`.",
    )


def _read_late(source: ast.expr) -> set[str]:
    """The outer names that its generators read, which they do only when an item is asked for."""
    names: set[str] = set()
    for node in ast.walk(source):
        if isinstance(node, ast.GeneratorExp):
            own = {name for each in node.generators for name in assigned(each.target)}
            late = set(ast.walk(node)) - set(ast.walk(node.generators[0].iter))
            names |= {each.id for each in late if isinstance(each, ast.Name)} - own
    return names
