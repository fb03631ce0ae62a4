"""What a player types passes forward through parse, evaluate, explain and render."""

import re

import pytest
from support import ROOT

PACKAGE = ROOT / "src" / "aswritten"
STAGES = ["ask.parse", "ask.evaluate", "ask.explain", "cli.render"]


def imported_in(files):
    return {name for file in files for name in re.findall(r"import aswritten\.(\S+)", imports_of(file))}


def imports_of(file):
    return re.sub(r"from (\S+) import \(?\s*(\w+)", r"import \1.\2", file.read_text("utf-8"))


@pytest.mark.parametrize("package", ["ask", *STAGES[:-1]])
def test_only_a_command_calls_the_stages(package):
    imported = imported_in(PACKAGE.joinpath(*package.split(".")).glob("*.py"))
    others = tuple(stage for stage in STAGES if stage != package)
    assert any(name.startswith("ask.inquiry.") for name in imported)
    assert [name for name in imported if name.startswith(others)] == []


def test_the_renderer_sees_nothing_but_finished_text():
    imported = imported_in([PACKAGE / "cli" / "render" / name for name in ("explanation.py", "quotation.py")])
    modules = {name.rpartition(".")[0] for name in imported}
    assert modules - {"cli.render.quotation"} == {
        "ask.explain.blocks_of_text",
        "texts.rich_text",
        "cli.screen",
        "cli.terminal",
    }
