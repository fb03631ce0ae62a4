"""Plain `pytest` gives the verdicts that `check` gives, and touches no other project."""

import pytest
from small_project import make_pond
from support import edit, run_python, write_files

RULES = "rules/pond/jumps.py"
TEST = """
    import sys
    from rules.pond import jumps

    def test_a_jump():
        assert sys.modules["rules.pond.jumps"] is jumps
        assert jumps.reach(jumps.Ground.BANK) == 3
"""


def run_pytest(folder, *words, **variables):
    return run_python("-m", "pytest", "-p", "no:cacheprovider", "-v", *words, cwd=folder, **variables).out


def test_a_project_with_an_mdbook_is_left_alone(tmp_path):
    files = {
        "specs/protocol/book.toml": '[book]\ntitle = "Protocol"\n[output.pdf]\nformat = "A4"\n',
        "rules/deploy.py": "open('deployed', 'w').close()",
        "test_own.py": "def test_own(): pass",
    }
    assert "1 passed" in run_pytest(write_files(tmp_path, files))
    assert not (tmp_path / "deployed").exists()


@pytest.mark.parametrize(("named", "optimise"), [([RULES, "proofs"], ""), (["rules", "proofs"], "1")])
@pytest.mark.slow
def test_assertions_are_proved_however_the_tests_imported_them(tmp_path, named, optimise):
    make_pond(
        tmp_path, **{"tests/test_jumps.py": TEST, "limits.py": "def need(n):\n    assert n < 9\n    return n"}
    )
    edit(tmp_path / RULES, "    return FULL", "    assert need(FULL_JUMP) > 0\n    return FULL")
    edit(tmp_path / RULES, "FULL_JUMP = 3", "from limits import need\nFULL_JUMP = 3")
    assert "= 3 passed" in run_pytest(tmp_path, "tests", *named, PYTHONOPTIMIZE=optimise)


def test_every_claim_is_listed_and_later_tests_keep_pytests_assertions(tmp_path):
    claim = "from aswritten import invariant\n@invariant\ndef {}(n: int) -> bool:\n    return n > 0\n"
    files = {
        "proofs/pond/test_named.py": claim.format("in_a_test_file"),
        "proofs/pond/__init__.py": claim.format("in_a_package"),
        "proofs/pond/build/walls.py": claim.format("in_a_skipped_folder"),
        "elsewhere/claims.py": claim.format("behind_a_link"),
        "proofs/pond/common.py": "from aswritten import invariant\ndef declare(f):\n    return invariant(f)",
        "proofs/pond/limits.py": "from .common import declare\ndef by_a_helper() -> bool:\n    return False\n"
        "declare(by_a_helper)",
        "tests/test_later.py": "def test_sum():\n    two = 2\n    assert two + two == 5",
    }
    (make_pond(tmp_path, **files) / "proofs/pond/linked").symlink_to(tmp_path / "elsewhere")
    out = run_pytest(tmp_path)
    for name in ("in_a_test_file", "in_a_package", "in_a_skipped_folder", "behind_a_link", "by_a_helper"):
        assert out.count(f"refuted  pond.{name}") == 1
    assert "assert (2 + 2) == 5" in out
