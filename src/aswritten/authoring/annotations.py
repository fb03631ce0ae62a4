"""Evaluates annotations that are postponed or quoted, in the scope where they were written.

Python keeps only their text, and a name in it may mean something else by the time that it is read. So a
project's modules are compiled to record what each one means where it stands. An annotation that means one
thing there and another once its module has loaded is refused.
"""

import ast
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from keyword import iskeyword
from types import CellType, CodeType, FrameType, FunctionType, SimpleNamespace
from typing import Any, ForwardRef, get_args, get_type_hints

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.light_dataclass import dataclass

_RECORD = "__aswritten_annotations__"
_UNREAD = object()
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


@dataclass(frozen=True)
class _Written:
    """An annotation as it stood when its function or field was defined."""

    hint: object
    """_UNREAD where it names something that was defined later."""
    names: Mapping[str, object]
    cells: Mapping[str, CellType]
    """The variables of enclosing functions."""
    module: dict[str, Any]


def parameter_hint(function: Callable[..., Any], name: str) -> Any:
    """The type of a parameter, or of "return"."""
    inner = inspect.unwrap(function)
    written = vars(inner).get(_RECORD, {}).get(name)
    return _hint(inspect.get_annotations(function)[name], written, inner.__globals__, {}, function.__name__)


def field_hint(cls: type, name: str) -> Any:
    """The type of a field, or None if it has no annotation."""
    for base in cls.__mro__:
        if name in (annotations := inspect.get_annotations(base)):
            written = vars(base).get(_RECORD, {}).get(name)
            # A TypedDict lists the keys of its bases as its own, and they may come from another module.
            home = getattr(annotations[name], "__forward_module__", None) or base.__module__
            module = written.module if written else getattr(sys.modules.get(home), "__dict__", {})
            constants = {
                key: value for key, value in vars(base).items() if not hasattr(type(value), "__get__")
            }
            return _hint(annotations[name], written, module, constants, f"{base.__name__}.{name}")
    return None


def _hint(
    annotation: object,
    written: _Written | None,
    module: dict[str, Any],
    own: Mapping[str, object],
    owner: str,
) -> Any:
    if isinstance(annotation, ForwardRef):
        annotation = annotation.__forward_arg__
    hints, why = [], ""
    scopes = [own] if written is None else [own, {**own, **_contents(written.cells), **written.names}]
    for scope in scopes:
        try:
            hints.append(_evaluated(annotation, module, scope))
        except Exception as error:
            why = str(error)
    if written and written.hint is not _UNREAD:
        hints.append(written.hint)
    if not hints:
        raise UnsupportedError(
            f"The annotations of {owner} cannot be read: {why}.",
            "Define or import each type at the top level of the module.",
        )
    if any(hint != hints[0] for hint in hints) or _is_quoted_elsewhere(annotation, module):
        raise UnsupportedError(
            f"An annotation of {owner} is postponed or quoted, and a name in it has two meanings.",
            "Give each type and bound a name of its own, and do not change it later. "
            "Or remove the quotes, or `from __future__ import annotations`.",
        )
    return hints[0]


def _evaluated(annotation: object, module: dict[str, Any], scope: Mapping[str, object]) -> Any:
    # Without locals of its own, typing lets every module share one meaning of Optional["Name"].
    holder = SimpleNamespace(__annotations__={"hint": annotation})
    return get_type_hints(holder, module, dict(scope), include_extras=True)["hint"]


def _is_quoted_elsewhere(annotation: object, module: dict[str, Any]) -> bool:
    """Whether it uses an imported alias, such as Optional["Size"], whose name means another thing here."""
    aliases = (
        [module.get(name) for name in _words(annotation)] if isinstance(annotation, str) else [annotation]
    )
    for name in {name for alias in aliases for name in _quoted_names(alias)}:
        if not _quotes(module, name):
            others = [getattr(each, "__dict__", {}) for each in list(sys.modules.values())]
            if any(_quotes(each, name) and each.get(name) is not module.get(name) for each in others):
                return True
    return False


def _quoted_names(hint: object) -> Iterator[str]:
    for argument in getattr(hint, "__args__", ()) if get_args(hint) else ():
        text = argument.__forward_arg__ if isinstance(argument, ForwardRef) else argument
        is_literal = getattr(hint, "__name__", "") == "Literal"
        yield from _words(text) if isinstance(text, str) and not is_literal else _quoted_names(argument)


def _quotes(module: Mapping[str, Any], name: str) -> bool:
    source = getattr(module.get("__loader__"), "text", None)
    return isinstance(source, str) and re.search(rf"""[\[ ]["'][\w |,\[]*\b{name}\b""", source) is not None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*", text)


def _contents(cells: Mapping[str, CellType]) -> dict[str, object]:
    found = {}
    for name, cell in cells.items():
        with suppress(ValueError):
            found[name] = cell.cell_contents
    return found


def record_function(names: FunctionType, texts: Mapping[str, str]) -> Callable[[FunctionType], FunctionType]:
    """The innermost decorator of each function with such annotations."""
    frame = sys._getframe(1)

    def decorate(function: FunctionType) -> FunctionType:
        setattr(function, _RECORD, {key: _written(text, names, frame) for key, text in texts.items()})
        return function

    return decorate


def record_field(names: FunctionType, texts: Mapping[str, str]) -> None:
    """Called in a class's body, after each field with such an annotation."""
    frame = sys._getframe(1)
    written = {key: _written(text, names, frame) for key, text in texts.items()}
    frame.f_locals[_RECORD] = frame.f_locals.get(_RECORD, {}) | written


def _written(text: str, names: FunctionType, frame: FrameType) -> _Written:
    """`names` is a lambda that mentions the annotation's names, so that Python itself finds their scopes."""
    cells = dict(zip(names.__code__.co_freevars, names.__closure__ or ()))
    known = {name: frame.f_globals[name] for name in names.__code__.co_names if name in frame.f_globals}
    known |= _contents(cells)
    if not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        known |= {name: frame.f_locals[name] for name in _words(text) if name in frame.f_locals}
    hint = _UNREAD
    if all(name in known for name in cells):
        with suppress(Exception):
            hint = _evaluated(text, frame.f_globals, known)
    return _Written(hint, known, cells, frame.f_globals)


# `mutate` loads a book once for each mutant, and all but one of its files stay the same.
@lru_cache(maxsize=512)
def compile_module(source: str, path: str) -> CodeType:
    """Compile a module so that it records what its postponed and quoted annotations mean."""
    tree = ast.parse(source, path)
    imports = [each for each in tree.body if isinstance(each, ast.ImportFrom) and each.module == "__future__"]
    postponed = any(alias.name == "annotations" for each in imports for alias in each.names)
    lines = enumerate(re.split(r"\r\n?|\n", source), 1)
    quoted = {number for number, line in lines if "'" in line or '"' in line}

    def may_be_text(node: ast.expr) -> bool:
        return postponed or not quoted.isdisjoint(range(node.lineno, (node.end_lineno or node.lineno) + 1))

    def recorder(
        function: Callable[..., Any], at: ast.AST, annotations: Mapping[str, ast.expr | None]
    ) -> Any:
        texts = {key: ast.unparse(each) for key, each in annotations.items() if each and may_be_text(each)}
        texts = {key: text for key, text in texts.items() if postponed or re.search("['\"]", text)}
        if not texts:
            return None
        names = "".join(f"{name}, " for name in _words(" ".join(texts.values())) if not iskeyword(name))
        module = f"__import__({__name__!r}, fromlist='_')"
        call = ast.parse(f"{module}.{function.__name__}(lambda: ({names}), {texts!r})").body[0]
        for node in ast.walk(call):
            ast.copy_location(node, at)
        return call

    # A field may stand under an `if` in its class, so each statement carries whether it is in a class's body.
    pending: list[tuple[ast.AST, bool]] = [(tree, False)]
    for node, in_class in pending:
        in_class = isinstance(node, ast.ClassDef) or (in_class and not isinstance(node, ast.FunctionDef))
        pending += [(each, in_class) for part in _BLOCKS for each in getattr(node, part, ())]
        if isinstance(node, ast.FunctionDef):
            given = node.args
            listed = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
            parameters = {each.arg: each.annotation for each in listed if each}
            if call := recorder(record_function, node, {**parameters, "return": node.returns}):
                node.decorator_list.append(call.value)
        for block in (getattr(node, part, []) for part in ("body", "orelse") if in_class):
            for at, line in reversed(list(enumerate(block))):
                if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name):
                    block[at + 1 : at + 1] = filter(
                        None, [recorder(record_field, line, {line.target.id: line.annotation})]
                    )
    return compile(tree, path, "exec", dont_inherit=True, optimize=0)
