"""Hands a random program to the toolkit, as a module in memory or as a project on disk."""

import io
import json
import linecache
import sys
import warnings
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from small_project import FILES
from support import write_files

from aswritten.authoring.declarations import declared_in
from aswritten.cli.main import main
from aswritten.project.import_hook import SourceLoader
from random_programs import shared_rules, vocabulary
from random_programs.reference import public_names

SPECS = {name: FILES[name].rstrip(" ") for name in ("specs/pond/book.toml", "specs/pond/index.toml")}


def load(text):
    """The declarations of a module that starts with the vocabulary and the shared rules."""
    module = ModuleType("random_program")
    vars(module).update(public_names(vocabulary, shared_rules))
    module.__loader__ = loader = SourceLoader("random_program", "/random_program.py")
    loader.text = text
    linecache.cache[loader.path] = len(text), None, text.splitlines(keepends=True), loader.path
    with warnings.catch_warnings(action="ignore"):
        exec(loader.get_code(None), vars(module))
    return {each.name: each for each in declared_in(module)}


def file_of(root, module):
    return root / f"{module.replace('.', '/')}.py"


def module_at(root, file):
    return ".".join(file.relative_to(root).with_suffix("").parts)


def write_modules(root, sources):
    for name, text in sources.items():
        cited = text.replace("rule()", "rule('pond:jumps.1')").replace(
            "question()", "question('pond:jumps.1')"
        )
        write_files(root, {file_of(root, name): cited})


@contextmanager
def project_of(sources):
    """The root of a temporary project that holds these modules."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        root = write_files(Path(folder).resolve(), SPECS)
        write_modules(root, sources)
        yield root
    # Thousands of projects would otherwise slow down every later import.
    for path in [each for each in sys.path_importer_cache if each.startswith(str(root))]:
        del sys.path_importer_cache[path]


def command(root, *words):
    """What the command prints with `--json`."""
    with chdir(root), redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        main([*words, "--json"])
    return json.loads(printed.getvalue())
