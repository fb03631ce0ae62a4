"""Lists the documented surface of the installed toolkit, using only what the manual describes.

At a release, run `python tests/compatibility/surface.py tests/compatibility/<commit>` to store it.
"""

import inspect
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from enum import Enum
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support import ROOT, aswritten, edit, environment

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/surface.json"))
# Their keys are a rule's facts and fields, not the toolkit's.
USERS_DATA = {
    "facts",
    "example",
    "value",
    "assumed",
    "choices",
    "state",
    "start",
    "before",
    "after",
    "covers",
}


def open_stored(release, folder):
    """A copy of the release's project, with its private texts at hand."""
    root = shutil.copytree(release / "pond", folder / "pond")
    shutil.copytree(release / "texts", root / "sources")
    return root


def parameters(function):
    """Each as a caller may pass it: by its position, or by its name."""
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{position}" if each.kind is each.POSITIONAL_ONLY else f"{position}:{each.name}"
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            yield f"{each.name}="
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield "*" if each.kind is each.VAR_POSITIONAL else "**"
        elif each.default is not each.empty:
            yield f"{each.name} is optional"


def callable_entries(name, thing):
    yield name
    if callable(thing):
        yield from (f"{name}({each})" for each in parameters(thing))


def python_api(root):
    import aswritten as package
    from aswritten.problems import Refusal

    for name in package.__all__:
        yield from callable_entries(name, getattr(package, name))
    yield f"{Refusal.__module__}.{Refusal.__name__}"
    project = package.load(root)
    for name in ("cite", "ask", "odds", "rules", "types"):
        yield from callable_entries(f"Project.{name}", getattr(project, name))
    odds = project.odds("pond.tongue_hits")
    results = {
        "cite": project.cite("pond:movement.1")[0],
        "ask": project.ask("pond.tongue_hits", roll=7),
        "odds": odds,
    }
    for name, result in results.items():
        yield from (f"{name}().{key}" for key in result.to_json() if hasattr(result, key))
    yield from (f"outcome.{key}" for key in odds.to_json()["outcomes"][0] if hasattr(odds.outcomes[0], key))


def commands():
    for command in re.findall(r"(?m)^    (\w+)\b", aswritten("--help").out):
        yield command
        for line in re.findall(r"(?m)^  (-.*?)(?:  |$)", aswritten(command, "--help").out):
            yield from (f"{command} {flag}" for flag in re.findall(r"(?<![\w-])--?[a-z][a-z-]*", line))


def key_paths(data, path):
    if isinstance(data, list):
        for item in data:
            yield from key_paths(item, f"{path}[]")
    elif isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            if key not in USERS_DATA and not key.startswith("readings"):
                yield from key_paths(value, f"{path}.{key}")


def json_keys(root):
    """Changes the project, so that there are failures and differences to report."""

    def keys(*words):
        return list(key_paths(aswritten(*words, "--json", cwd=root).json, words[0]))

    yield from keys("cite", "pond:movement.1") + keys("cite", "pond:movement.2")
    yield from keys("ask", "may_jump", "squares=2", "tired=yes", "ground=REEDS", "--save")
    yield from keys("ask", "may_jump", "squares=1", "ground=SHALLOWS") + keys("ask", "no_such_rule")
    yield from keys("odds", "tongue_hits") + keys("odds", "catches_fly", "squares=2")
    yield from keys("mutate", "pond") + keys("accept", "--all") + keys("init", "other")
    yield from keys("import", "sources/pond.md", "--book", "pond")
    edit(root / "sources/pond.md", "roll of 7", "roll of 8")
    yield from keys("import", "sources/pond.md", "--book", "pond", "--dry-run")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        subprocess.run(["git", *words], cwd=root, check=True, capture_output=True)
    edit(root / "rules/pond/limits.py", "LONGEST_JUMP = 3", "LONGEST_JUMP = 4")
    yield from keys("diff", "HEAD") + keys("prove") + keys("check") + keys("site")


def bundled_names():
    import aswritten as package

    project = package.load(ROOT)
    for name, function in project.rules.items():
        yield f"rule {name}"
        yield from (
            f"rule {name}({n}:{each})" for n, each in enumerate(inspect.signature(function).parameters)
        )
    for name, cls in project.types.items():
        parts = cls.__members__ if issubclass(cls, Enum) else inspect.signature(cls).parameters
        yield from (f"type {name}.{part}" for part in parts)
    for claim in aswritten("prove", "--json").json["claims"]:
        yield f"{claim['kind']} {claim['name']}"
    for index in ROOT.glob("specs/*/index.toml"):
        paragraphs = tomllib.loads(index.read_text("utf-8"))["paragraph"]
        yield from (f"paragraph {index.parent.name}:{each['id']}" for each in paragraphs)


def addresses(site):
    """Each page outside the manual, and each of its anchors."""
    pages = {page.relative_to(site).as_posix(): page.read_text("utf-8") for page in site.rglob("*.html")}
    for name, html in pages.items():
        if not name.startswith(("manual/", "_")):
            yield name
            yield from (f"{name}#{id}" for id in re.findall(r'\bid="([^"]+)"', html))


def promised(address, names):
    page, _, anchor = address.partition("#")
    return not anchor or (anchor in names and "/rules/" not in page.replace("source-code/rules/", ""))


def site_addresses(root, site):
    """Keeps the anchors that are a paragraph's or an amendment's id, or the name of a declaration."""
    text = "\n".join(
        file.read_text("utf-8") for part in ("specs", "rules", "proofs") for file in _files(root / part)
    )
    names = set(
        re.findall(r'(?m)^id = "(.+)"', text)
        + re.findall(r"(?m)^@.*\n(?:[ )].*\n)*(?:def|class) (\w+)", text)
    )
    return (address for address in addresses(site) if promised(address, names))


def _files(folder):
    return [file for file in folder.rglob("*") if file.suffix in (".toml", ".py")]


def in_process(function, *arguments):
    """A process holds one project's code, so each listing that loads some gets its own."""
    code = f"import surface, sys; print(*surface.{function.__name__}(*sys.argv[1:]), sep='\\n')"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=Path(__file__).parent, env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def store(release):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        root = open_stored(release, folder)
        for project, out in ((root, "small"), (ROOT, "bundled")):
            assert aswritten("site", "--out", folder / out, cwd=project).code == 0
        surface = {
            "python": in_process(python_api, root),
            "commands": list(commands()),
            "bundled names": in_process(bundled_names),
            "addresses": list(site_addresses(root, folder / "small")),
            "bundled addresses": list(site_addresses(ROOT, folder / "bundled")),
            "json": list(json_keys(root)),
        }
    sorted_lists = {part: sorted(set(entries)) for part, entries in surface.items()}
    (release / "surface.json").write_text(json.dumps(sorted_lists, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    store(Path(sys.argv[1]).resolve())
