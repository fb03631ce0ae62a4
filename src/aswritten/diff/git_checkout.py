"""Writes out a project as a git revision has it. Git is only read: no index, worktree or ref is touched."""

import subprocess
from pathlib import Path, PurePosixPath

from aswritten.problems import refusal

_PARTS = ("specs", "rules", "proofs")
_LINK = b"120000"
_LARGEST_OTHER_FILE = 1_000_000


def commit_named(root: Path, revision: str) -> str:
    inside = _git(root, "rev-parse", "--git-dir")
    if inside.returncode:
        cause = inside.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise refusal(
            f"The project has no git history to compare with: {cause}",
            "Start one with `git init`, commit the rules, and compare after your next edit.",
        )
    named = None
    if revision and not revision.startswith(("-", "^")):
        named = _git(root, "rev-parse", "--verify", "--quiet", revision).stdout.decode().strip()
    commit = _git(root, "rev-parse", "--verify", "--quiet", f"{named}^{{commit}}") if named else None
    if commit is None or commit.returncode:
        raise refusal(
            f"Git knows no revision {revision!r}.",
            "Name one commit, tag or branch, such as HEAD or main. `git log --oneline` lists the commits.",
        )
    return commit.stdout.decode().strip()


def write_out(root: Path, commit: str, folder: Path) -> None:
    """`git archive` would not do, since .gitattributes can make it leave files out or rewrite them."""
    wanted = []
    for row in filter(None, _read(root, "ls-tree", "-r", "-l", "-z", commit).split(b"\0")):
        details, _, name = row.partition(b"\t")
        mode, kind, object_id, size = details.split()
        path = PurePosixPath(name.decode(errors="surrogateescape"))
        # Rules may import helpers or read tables from anywhere in the project.
        if kind == b"blob" and (
            path.parts[0] in _PARTS or not size.isdigit() or int(size) <= _LARGEST_OTHER_FILE
        ):
            wanted.append((folder / path, mode, object_id))
    data, start = _read(root, "cat-file", "--batch", given=b"".join(id + b"\n" for *_, id in wanted)), 0
    for file, mode, _ in wanted:
        end = data.index(b"\n", start)
        size = data[start:end].split()[-1]
        if not size.isdigit():
            raise refusal(
                f"Git lacks {file.name} of that revision.", "Fetch the whole history, and try again."
            )
        content, start = data[end + 1 : end + 1 + int(size)], end + int(size) + 2
        target = file.parent / content.decode(errors="surrogateescape") if mode == _LINK else file
        if all(each.resolve().is_relative_to(folder) for each in (file, target)):
            file.parent.mkdir(parents=True, exist_ok=True)
            if mode == _LINK:
                file.symlink_to(target)
            else:
                file.write_bytes(content)


def _read(root: Path, *words: str, given: bytes = b"") -> bytes:
    done = _git(root, *words, given=given)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()
        raise refusal(f"Git cannot read that revision: {cause}", "Fetch the whole history, and try again.")
    return done.stdout


def _git(root: Path, *words: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *words], cwd=root, input=given, capture_output=True)
    except OSError:
        raise refusal("Git is not installed, or not on PATH.", "Install it; only `diff` needs it.") from None
