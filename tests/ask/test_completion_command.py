import shutil
import subprocess
import sys

import pytest
from support import edit, environment


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("c", "check cite completion"),
        ("completion ", "bash fish zsh"),
        ("ask --f", "--format"),
        ("ask punch --format ", "markdown text"),
        ("cite --lang=", "--lang=de --lang=en --lang=fr"),
        ("check --book ", "pond"),
        ("cite ", "pond. pond:"),
        ("cite pond:7", "pond:7.1 pond:7.2"),
        ("ask pond.p", "pond.punch"),
        ("odds --lang de may", "may_jump"),
        ("ask may_jump distance=3 ", "frog.size= frog.tired= ground="),
        ("ask may_jump ground=S", "ground=SWAMP"),
        ("ask tangle bonus=", "bonus=none"),
        ("ask may_jump tired=", "tired=no tired=yes"),
        ("ask may_jump --reading L", "Limit.EXCLUDED Limit.INCLUDED"),
        ("ask nonsense ", ""),
        ("nonsense ", ""),
        ("import ", ""),
    ],
)
def test_what_may_follow(pond, command, line, expected):
    assert command("completion bash", f"--line=aswritten {line}").out.split() == expected.split()


def test_a_name_that_means_something_to_the_shell_is_not_offered(own_pond, command):
    edit(own_pond / "specs/pond/index.toml", 'id = "7.1"', 'id = "7.$(date)"')
    assert command("completion bash", "--line=aswritten cite pond:7").out.split() == ["pond:7.2"]


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not on PATH")
def test_bash_gets_only_the_part_that_it_replaces(pristine_pond):
    script = """
        aswritten() { "$PYTHON" -m aswritten "$@"; }
        eval "$(aswritten completion bash)"
        COMP_LINE='aswritten ask may_jump ground=sw' COMP_POINT=99
        _aswritten aswritten sw =
        echo "${COMPREPLY[@]}"
        """
    variables = environment(PYTHON=sys.executable)
    done = subprocess.run(
        ["bash", "-c", script], cwd=pristine_pond, env=variables, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("swamp\n", "")
