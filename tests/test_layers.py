"""Imports point one way, only one module imports Z3, and the toolkit knows no game."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter

from support import ROOT

PACKAGE = ROOT / "src" / "aswritten"
LAYERS = [
    *(
        "__main__",
        "pytest_plugin",
        "cli",
        "starter",
        "api",
        "pack",
        "site",
        "reference",
        "mutate",
        "diff",
        "translate",
        "ask",
    ),
    *(
        "check",
        "conditions",
        "prover",
        "solver",
        "compiler",
        "dice",
        "terms",
        "search",
        "i18n",
        "editions",
        "project",
        "texts",
    ),
    *("authoring", "runtime", "problems", "light_dataclass"),
]
# The package's own __init__ only exports.
MODULES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in sorted(PACKAGE.rglob("*.py"))
    if file != PACKAGE / "__init__.py"
}


def imported_by(module):
    """Also what it imports inside a function, or for its annotations alone."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import, which this test cannot follow"
            names = (f"{node.module}.{each.name}" for each in node.names)
            yield from (name if name in MODULES else node.module for name in names)


GRAPH = {module: set(imported_by(module)) for module in MODULES}


def depth(module):
    return LAYERS.index(module.split(".")[1])


def test_imports_point_down():
    edges = [(module, name) for module, names in GRAPH.items() for name in names & set(MODULES)]
    assert ("aswritten.prover.decide", "aswritten.solver.query") in edges
    assert [(module, name) for module, name in edges if depth(name) < depth(module)] == []


def test_no_import_goes_round_in_a_circle():
    assert set(TopologicalSorter(GRAPH).static_order()) >= set(MODULES)


def test_a_module_name_stands_once_outside_the_commands():
    names = Counter(file.stem for module, file in MODULES.items() if ".commands." not in module)
    assert [name for name, count in names.items() if count > 1] == ["__init__"]


def test_one_module_imports_z3():
    assert {module for module, names in GRAPH.items() if "z3" in names} == {"aswritten.solver.z3_backend"}


def test_the_toolkit_imports_no_book_and_no_book_imports_another():
    assert not [name for names in GRAPH.values() for name in names if re.match(r"(rules|proofs)\b", name)]
    for file in (*ROOT.glob("rules/*/*.py"), *ROOT.glob("proofs/*/*.py")):
        books = set(
            re.findall(r"(?m)^(?:from|import) (?:rules\.|proofs\.|\.\.)(\w+)", file.read_text("utf-8"))
        )
        assert books <= {file.parent.name}, file
