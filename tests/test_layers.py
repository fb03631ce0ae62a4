"""Imports point one way, only one module imports Z3, and the toolkit knows no game."""

import ast
import re

from support import ROOT

PACKAGE = ROOT / "src" / "aswritten"
LAYERS = [
    {"cli", "pytest_plugin", "__main__", "starter"},
    {"site"},
    {"rulings"},
    {"checking"},
    {"symbolic", "project"},
    {"texts"},
    {"authoring"},
    {"problems"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
# The package's own __init__ only exports, and the starter's files are a user's project.
MODULES = [
    file.relative_to(PACKAGE)
    for file in sorted(PACKAGE.rglob("*.py"))
    if file != PACKAGE / "__init__.py"
    and not {"rules", "proofs", "tests"} & set(file.relative_to(PACKAGE).parts)
]


def imported_by(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import, which this test cannot follow"
            yield from (f"{node.module}.{each.name}" for each in node.names)


def test_imports_point_down():
    edges = {
        (module.parts[0].removesuffix(".py"), name.split(".")[1], str(module))
        for module in MODULES
        for name in imported_by(module)
        if name.startswith("aswritten.")
    }
    assert ("checking", "symbolic") in {edge[:2] for edge in edges}
    upward = [(a, b, file) for a, b, file in edges if a != b and DEPTH[b] <= DEPTH[a] and DEPTH[a] + DEPTH[b]]
    assert upward == []


def test_one_module_imports_z3():
    importers = {
        module.as_posix() for module in MODULES if any(n.split(".")[0] == "z3" for n in imported_by(module))
    }
    assert importers == {"checking/z3_backend.py"}


def test_the_toolkit_imports_no_book_and_no_book_imports_another():
    assert not [
        module for module in MODULES for name in imported_by(module) if re.match(r"(rules|proofs)\.", name)
    ]
    for file in (*ROOT.glob("rules/*/*.py"), *ROOT.glob("proofs/*/*.py")):
        books = set(
            re.findall(r"(?m)^(?:from|import) (?:rules\.|proofs\.|\.\.)(\w+)", file.read_text("utf-8"))
        )
        assert books <= {file.parent.name}, file
