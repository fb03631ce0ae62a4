"""The code in the manual's page on rules is proved."""

import re

from support import ROOT, aswritten


def test_the_rules_and_claims_of_the_manual_are_proved(tmp_path):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/rules.md").read_text("utf-8"))
    (tmp_path / "manual.py").write_text("\n\n".join(blocks), "utf-8")
    result = aswritten("prove", "manual.py", "--json", cwd=tmp_path, ASWRITTEN_CACHE=tmp_path / "cache")
    assert [claim["status"] for claim in result.json["claims"]] == ["proved"] * 7
