"""Runs a function's statements once, merging the variables wherever two paths meet.

Each statement gives the condition under which the next one runs, taking for granted that it ran itself.
"""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType
from typing import Literal

from aswritten.authoring.premises import assume, require
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import operators, patterns, sequences
from aswritten.compiler.expressions import Expressions
from aswritten.compiler.mark_statements import is_mark, only_marks, record_mark
from aswritten.compiler.paths import Path, Raised
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    Dict,
    Items,
    Known,
    Number,
    Set,
    UnorderedStream,
    Value,
    first_of,
    merge,
    options_of,
)
from aswritten.compiler.syntax import assigned
from aswritten.terms.limits import meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, ite, not_, or_

Role = Literal["helper", "called rule", "rule", "claim"]
"""A start and a step count as claims. Only a rule or claim that is itself being checked has premises."""
Exit = tuple[Term, dict[str, Value]]


@dataclass
class _Loop:
    breaks: list[Exit] = field(default_factory=list)
    continues: list[Exit] = field(default_factory=list)


class Body(Expressions):
    def __init__(self, path: Path, function: FunctionType, arguments: dict[str, Value], role: Role) -> None:
        super().__init__(path, function, arguments)
        self.role = role
        self.turned_away = FALSE
        self.premises: dict[str, None] = {}
        self._returns: list[tuple[Term, Value]] = []
        self._loops: list[_Loop] = []
        self._requires: list[ast.stmt] = []

    def run(self) -> Value | None:
        """Its result; None where it never returns."""
        if (falls_off := self._block(self.definition.body)) is not FALSE:
            self._returns.append((falls_off, NONE))
        return first_of(self._returns) if self._returns else None

    def _block(self, statements: Sequence[ast.stmt]) -> Term:
        entry, live = self.path.guard, TRUE
        for statement in statements:
            meter.count()
            self.path.line = statement.lineno
            live = and_(live, self._under(live, partial(self._statement, statement)))
            if and_(entry, live) is FALSE:
                return FALSE
        return live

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
                value = self.read_whole(node.value) if unpacked_at_once else self.value(node.value)
                for target in node.targets:
                    self.bind(target, value)
            case ast.AnnAssign(target=ast.Name()):
                if node.value:
                    self.bind(node.target, self.value(node.value))
            case ast.AugAssign(target=ast.Name()):
                old = self.value(node.target)
                if any(_is_mutable(option) for _, option in options_of(old)):
                    raise UnsupportedError(
                        "A list, set or dict is changed in place.", "Use a tuple or frozenset."
                    )
                self.bind(node.target, operators.binary(path, node.op, old, self.value(node.value)))
            case ast.AugAssign() | ast.AnnAssign():
                self.bind(node.target, NONE)
            case ast.For():
                return self._for(node)
            case ast.Match():
                return self._match(self.value(node.subject), node.cases)
            case ast.Break() | ast.Continue():
                exits = self._loops[-1].breaks if isinstance(node, ast.Break) else self._loops[-1].continues
                exits.append((path.guard, dict(self.names)))
                return FALSE
            case ast.Raise():
                path.fail()
            case ast.Assert():
                holds = self.condition(node.test)
                path.fail_if(not_(holds))
                return holds
            case ast.Expr(value=ast.Call() as call) if is_mark(self, node):
                record_mark(self, call)
            case ast.Expr(value=ast.Call() as call) if self.value(call.func) in (
                Known(require),
                Known(assume),
            ):
                return self._premise(node, call)
            case ast.Expr(value=ast.Constant()) | ast.Pass():
                pass
            case ast.Expr():
                self.value(node.value)
            case _:
                raise UnsupportedError("This statement cannot be proved.", "Move it out of the function.")
        return TRUE

    def _premise(self, node: ast.stmt, call: ast.Call) -> Term:
        if self.value(call.func) == Known(require):
            rest = (s for s in self.definition.body if s not in self._requires and not only_marks(self, s))
            at_the_top = node is next(rest, None)
            if not (at_the_top and self.role in ("rule", "called rule")):
                raise misplaced(require)
            self._requires.append(node)
        elif self.role != "claim":
            raise misplaced(assume)
        if len(call.args) != 1 or call.keywords:
            raise UnsupportedError("A premise takes one condition.", "Give each its own line.")
        holds = self.condition(call.args[0])
        if self.role == "called rule":
            self.path.fail_if(not_(holds))
        else:
            unfailed = not_(or_(*self.path.outcome.failures))
            self.turned_away = or_(self.turned_away, and_(self.path.guard, not_(holds), unfailed))
            self.premises[ast.unparse(call.args[0])] = None
        return holds

    def _branch(self, condition: Term, then: Callable[[], Term], otherwise: Callable[[], Term]) -> Term:
        before = dict(self.names)
        first = self._under(condition, then)
        names, self.names = self.names, before
        second = self._under(not_(condition), otherwise)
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

    def _for(self, node: ast.For) -> Term:
        items = sequences.iterate(self.path, self.value(node.iter, stream=True), any_order=True)
        kinds = {type(each) for part in node.body for each in ast.walk(part) if not is_mark(self, each)}
        changed = {name for part in (node.target, *node.body) for name in assigned(part)}
        if changed & _read_late(node.iter):
            raise UnsupportedError("The loop changes what its generator reads.", "Wrap that in tuple(…).")
        # Over a set, a turn may hand nothing on to the next but what it adds to a sum.
        hidden: dict[str, Value] = {}
        if items.cls is UnorderedStream:
            if kinds & {ast.Return, ast.Break, ast.Expr}:
                SET_ORDER.refuse()
            hidden = dict.fromkeys(changed - self._sums(node), SET_ORDER)
        # Where a loop can only be left at its end, saying so keeps the conditions small.
        can_leave = bool(kinds & {ast.Return, ast.Expr, ast.Raise, ast.Assert})

        def turn(item: Value) -> Term:
            self.names.update(hidden)
            self.bind(node.target, item)
            return self._block(node.body)

        loop, running = _Loop(), TRUE
        self._loops.append(loop)
        try:
            for present, item in items.pairs:
                loop.continues = []
                live = self._under(running, partial(self._branch, present, partial(turn, item), lambda: TRUE))
                live = self._join(loop.continues, live)
                if can_leave or ast.Break in kinds or live is FALSE:
                    running = and_(running, live)
        finally:
            self._loops.pop()
        self.names.update(hidden)
        running = and_(running, self._under(running, partial(self._block, node.orelse)))
        live = self._join(loop.breaks, running)
        return live if can_leave or node.orelse or live is FALSE else TRUE

    def _sums(self, loop: ast.For) -> set[str]:
        """The numbers that the loop only adds to or subtracts from."""
        nodes = [each for part in (loop.target, *loop.body) for each in ast.walk(part)]
        added = {
            each.target
            for each in nodes
            if isinstance(each, ast.AugAssign) and isinstance(each.op, ast.Add | ast.Sub)
        }
        used = {each.id for each in nodes if isinstance(each, ast.Name) and each not in added}
        used |= {each.name or "" for each in nodes if isinstance(each, ast.MatchAs | ast.MatchStar)}
        return {name for name, value in self.names.items() if isinstance(value, Number)} - used

    def _match(self, subject: Value, cases: Sequence[ast.match_case]) -> Term:
        if not cases:
            return TRUE
        case, captures = cases[0], patterns.Captures()
        self.path.line = case.pattern.lineno
        chosen = patterns.fits(self, case.pattern, subject, captures)

        def capture() -> Term:
            # The names stay bound even if the guard then fails.
            nonlocal chosen
            self.names.update(captures)
            if case.guard:
                chosen = and_(chosen, self.condition(case.guard))
            return TRUE

        fitted = chosen
        if case.guard:
            live = self._branch(fitted, capture, lambda: TRUE)
        else:
            live = TRUE

        def body() -> Term:
            self.names.update(captures)
            return self._block(case.body)

        rest = partial(self._match, subject, cases[1:])
        return and_(live, self._under(live, partial(self._branch, chosen, body, rest)))


def misplaced(premise: object) -> UnsupportedError:
    if premise is require:
        return UnsupportedError(
            "`require` stands somewhere other than at the top of a rule.",
            "Make it the rule's first statement. In a claim or step, write `assume`.",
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


def _is_mutable(value: Value) -> bool:
    return isinstance(value, Dict) or (isinstance(value, Items | Set) and value.cls in (list, set))
