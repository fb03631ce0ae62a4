"""Writes a git revision into a temporary folder. The repository's index, files and refs stay untouched."""

import os
import subprocess
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.problems import refusal
from aswritten.runtime.installed import is_own_file

_SET_IN_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")
_FETCH = "Fetch it with `git fetch --unshallow --tags`, or set `fetch-depth: 0` for actions/checkout."


@dataclass(frozen=True)
class Checkout:
    commit: str
    work_tree: Path
    """The top folder of today's files."""
    folder: Path
    """The same folder as the commit has it."""

    def counterpart(self, path: Path) -> Path:
        """Return where one of today's paths lies in the checkout. Any other path stays as it is."""
        real = path.resolve()
        return self.folder / real.relative_to(self.work_tree) if is_own_file(real, self.work_tree) else path


def check_out(root: Path, revision: str, folder: Path) -> Checkout:
    """Write out the whole repository, because rules may import or read files outside their project."""
    # In a hook, GIT_DIR makes git take the current folder for the top of the work tree.
    variables = {name: value for name, value in os.environ.items() if name not in _SET_IN_HOOKS}
    if not _Git(root, variables).ask("rev-parse", "--show-toplevel"):
        variables = dict(os.environ)
    git = _Git(root, variables)
    no_history = "Start one with `git init`, commit the rules, and compare after your next edit."
    top = git.need("The project has no git history", no_history, "rev-parse", "--show-toplevel")
    named = "" if revision.startswith(("-", "^")) else git.ask("rev-parse", "--verify", "--quiet", revision)
    commit = named and git.ask("rev-parse", "--verify", "--quiet", f"{named}^{{commit}}")
    if not commit and git.ask("rev-parse", "--is-shallow-repository") == "true":
        raise refusal(f"This clone is shallow, and lacks the revision {revision!r}.", _FETCH)
    if not commit:
        raise refusal(
            f"Git knows no revision {revision!r}.",
            "Name one commit, tag or branch, such as HEAD or main. `git log --oneline` lists the commits.",
        )
    checkout = Checkout(commit, Path(top).resolve(), folder / "files")
    if checkout.counterpart(root) == root:
        raise refusal(f"The project is not among the files of the repository at {top}.", no_history)
    _write_out(_Git(checkout.work_tree, variables), commit, checkout.folder, folder / "index")
    checkout.counterpart(root).mkdir(parents=True, exist_ok=True)
    return checkout


def _write_out(git: "_Git", commit: str, folder: Path, index: Path) -> None:
    """Check out through an index of our own. `git archive` would obey `export-ignore`."""
    git = _Git(git.folder, {**git.variables, "GIT_INDEX_FILE": str(index)})
    failure = f"Git cannot write out {commit:.12} of {git.folder}", "Fetch its history, or free some space."
    git.need(*failure, "-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", commit)
    git.need(*failure, "checkout-index", "--all", f"--prefix={folder.as_posix()}/")
    for row in git.need(*failure, "ls-files", "--stage", "-z").split("\0"):
        details, _, name = row.partition("\t")
        if details.startswith("160000") and (git.folder / name / ".git").exists():
            variables = {key: value for key, value in git.variables.items() if key not in _SET_IN_HOOKS}
            _write_out(_Git(git.folder / name, variables), details.split()[1], folder / name, index)


@dataclass(frozen=True)
class _Git:
    folder: Path
    variables: dict[str, str]

    def ask(self, *words: str) -> str:
        """Return a command's output, or nothing if it fails."""
        done = self._run(words)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()

    def need(self, failure: str, remedy: str, *words: str) -> str:
        """Return a command's output, or refuse with git's own reason."""
        done = self._run(words)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise refusal(f"{failure}: {cause}", remedy)
        return os.fsdecode(done.stdout).strip()

    def _run(self, words: tuple[str, ...]) -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(["git", *words], cwd=self.folder, env=self.variables, capture_output=True)
        except OSError:
            raise refusal("Git is not installed, or not on PATH.", "Install it; `diff` needs it.") from None
