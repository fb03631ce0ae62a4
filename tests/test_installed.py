"""Installed from a wheel or from a git address, the toolkit works in an empty folder."""

import json
import shutil
import subprocess

import pytest
from support import ROOT, copy_checkout, environment


@pytest.fixture(scope="module")
def from_git(install, tmp_path_factory):
    """A repository of its own, so that the test sees what is not yet committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("src", "specs", "rules", "proofs", "docs"):
        copy_checkout(name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
    return install(f"git+{folder.as_uri()}")


@pytest.mark.parametrize("source", ["installed", "from_git"])
@pytest.mark.slow
def test_cite_runs_in_an_empty_folder(source, request, tmp_path):
    programs = request.getfixturevalue(source)

    def run(*words):
        variables = environment(ASWRITTEN_CACHE=tmp_path / "cache")
        done = subprocess.run(
            [programs / words[0], *words[1:]], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    where = "import aswritten, importlib.util as u; "
    where += "print(aswritten.__file__, u.find_spec('rules'), u.find_spec('proofs'))"
    file, *top_level = run("python", "-c", where).stdout.split()
    assert file.startswith(str(programs.parent)) and top_level == ["None", "None"]
    assert list(programs.parent.glob("lib/*/site-packages/aswritten/py.typed"))

    cited = run("aswritten", "cite", "power_fist_strength", "--json")
    assert json.loads(cited.stdout)["results"][0]["id"] == "assault:spezialwaffen.1"
