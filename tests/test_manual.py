"""The code in the manual's pages on rules and recipes is proved."""

import re

from support import ROOT, aswritten


def test_the_rules_and_claims_of_the_manual_are_proved(tmp_path):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/rules.md").read_text("utf-8"))
    (tmp_path / "manual.py").write_text("\n\n".join(blocks), "utf-8")
    result = aswritten("prove", "manual.py", "--json", cwd=tmp_path, ASWRITTEN_CACHE=tmp_path / "cache")
    assert [claim["status"] for claim in result.json["claims"]] == ["proved"] * 8


def test_the_procedure_of_the_manual_is_proved(tmp_path):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/procedures.md").read_text("utf-8"))
    (tmp_path / "manual.py").write_text("\n\n".join(blocks), "utf-8")
    result = aswritten("prove", "manual.py", "--json", cwd=tmp_path, ASWRITTEN_CACHE=tmp_path / "cache")
    assert [claim["status"] for claim in result.json["claims"]] == ["proved"] * 3


def test_each_recipe_is_proved_as_a_file_of_its_own(tmp_path):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"))
    for number, block in enumerate(blocks):
        (tmp_path / f"recipe{number}.py").write_text(block, "utf-8")
    files = sorted(tmp_path.glob("*.py"))
    result = aswritten("prove", *files, "--json", cwd=tmp_path, ASWRITTEN_CACHE=tmp_path / "cache")
    assert [claim["status"] for claim in result.json["claims"]] == ["proved"] * 9
