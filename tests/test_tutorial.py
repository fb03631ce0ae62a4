"""Follows docs/tutorial.md to the letter, against the installed wheel.

It saves each block that follows "Save this as `file`:", and runs each command of a `console` block. The
lines shown under a command must be in its output, where … stands for anything. `sh` blocks need a network.
"""

import os
import re
import subprocess

from support import ROOT, environment, write_files

BLOCK = re.compile(
    r"(?:[Ss]ave this as\s+`(?P<file>[^`]+)`:\n\n)?```(?P<kind>\w+)\n(?P<text>.*?)```", re.DOTALL
)


def test_the_tutorial_works_as_written(installed, install, tmp_path):
    identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    path = f"{installed}{os.pathsep}{os.environ['PATH']}"
    variables = environment(PATH=path, GIT_CONFIG_GLOBAL=os.devnull, **identity)
    folder, refuted = tmp_path, 0
    for block in BLOCK.finditer((ROOT / "docs/tutorial.md").read_text(encoding="utf-8")):
        if block["file"]:
            write_files(folder, {block["file"]: block["text"]})
            continue
        assert block["kind"] in ("console", "sh")
        for step in re.split(r"(?m)^\$ ", block["text"])[1:]:
            command, *shown = step.splitlines()
            if command.startswith("cd "):
                folder /= command.removeprefix("cd ")
                continue
            done = subprocess.run(
                command, shell=True, cwd=folder, env=variables, capture_output=True, encoding="utf-8"
            )
            output, fails = done.stdout + done.stderr, any(line.startswith("refuted") for line in shown)
            assert done.returncode == int(fails), f"{command}\n{output}"
            refuted += fails
            for line in shown:
                assert re.search(".*".join(re.escape(each.strip()) for each in line.split("…")), output), (
                    output
                )
    assert refuted == 1
    assert "A roll of 6 always hits." in (folder / "build/site/en/archery/index.html").read_text("utf-8")
    tracked = subprocess.run(["git", "ls-files"], cwd=folder, capture_output=True, text=True).stdout
    assert ".github/workflows/rules.yml" in tracked
    assert "cache" not in tracked
    assert "build/" not in tracked

    # What the project's CI installs must be a working toolkit too.
    (vendored,) = folder.glob("vendor/*.whl")
    subprocess.run([install(vendored) / "aswritten", "check"], cwd=folder, env=environment(), check=True)
