"""Holds `diff` and `mutate` against running both versions of a rule on every input."""

import os
import subprocess
from collections import Counter
from functools import partial
from unittest import mock

from support import ROOT

from aswritten.mutate.run_mutants import mutate_book
from aswritten.project.specs import read_books
from random_programs.loading import command, file_of, module_at, project_of, write_modules
from random_programs.projects import cases_of, readings_in, subject_of
from random_programs.reference import FAILS, NOT_APPLICABLE, Reference


def _rulings(rule, sources):
    """The ruling on each input under each reading."""
    return {
        (
            *(rule.parameters[name].domain.plain(each) for name, each in facts.items()),
            *it.readings.values(),
        ): (rule.ruling(it))
        for facts, it in cases_of(rule, sources)
    }


def _hold_example(rule, sources, facts, readings, shown):
    """The ruling on facts in JSON, having asserted that it is the one shown."""
    values = {name: each.domain.from_json(facts[name]) for name, each in rule.parameters.items()}
    assert all(each.domain.admits(values[name], []) for name, each in rule.parameters.items())
    outcome = rule.run(values, readings_in(sources)[0] | readings)
    ruling = rule.ruling(outcome)
    if outcome.subclasses and shown == {"status": "fails"}:
        return FAILS
    if ruling in (FAILS, NOT_APPLICABLE):
        assert shown == {"status": "fails" if ruling == FAILS else "not_applicable"}
    else:
        assert rule.result.plain(rule.result.from_json(shown)) == ruling, (rule.name, facts, shown, ruling)
    return ruling


def hold_diffs(pairs):
    """The change of each subject. The pairs share one project, since `diff` starts processes."""
    old, new = ({name: text for each in side for name, text in each.items()} for side in zip(*pairs))
    with project_of(old) as root:
        identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ]
        for words in (["init"], ["add", "."], [*identity, "commit", "--message=Before"]):
            subprocess.run(["git", *words], cwd=root, check=True, capture_output=True)
        write_modules(root, new)
        # The root is on the path, as it is for authors who run their own scripts.
        paths = [str(ROOT / "tests"), str(root), *filter(None, [os.environ.get("PYTHONPATH")])]
        with mock.patch.dict(
            os.environ, PYTHONPATH=os.pathsep.join(paths), ASWRITTEN_CACHE=str(root / ".cache")
        ):
            report = command(root, "diff", "HEAD")
    assert "rules" in report, report
    changes = {each["name"]: each for each in report["rules"]}
    return [partial(_hold_change, changes, *pair) for pair in pairs]


def _hold_change(changes, old, new):
    earlier, later = subject_of(old), subject_of(new)
    change = changes[f"pond.{later.name}"]
    before, after = _rulings(earlier, old), _rulings(later, new)
    if change["example"] is not None:
        sides = [(earlier, old, "before"), (later, new, "after")]
        first, second = (
            _hold_example(rule, sources, change["example"], change[f"readings_{side}"], change[side])
            for rule, sources, side in sides
        )
        assert first != second, change
    elif change["change"] == "equivalent":
        assert before == after, change
    elif change["change"] == "signature":
        assert all(before[each] == after[each] for each in before.keys() & after.keys()), change
    else:
        assert change["change"] == "unknown", change
    return change["change"]


def hold_mutants(sources, random):
    """The book has no example and no claim, so only a failure kills a mutant."""
    with project_of(sources) as root, mock.patch.dict(os.environ, ASWRITTEN_CACHE=str(root / ".cache")):
        fates = mutate_book(root, read_books(root, [])["pond"]).fates
        written = {name: file_of(root, name).read_text("utf-8") for name in sources}
    rules = Reference(sources).declared
    original = {name: _rulings(rule, sources) for name, rule in rules.items()}
    for fate in (each for each in fates if each.status in ("equivalent", "survived")):
        module = module_at(root, fate.mutant.place.file)
        changed = Reference(written | {module: fate.mutant.applied_to(written[module])}).declared
        if fate.status == "equivalent":
            assert {name: _rulings(changed[name], sources) for name in rules} == original, fate
        else:
            name, facts = fate.rule.removeprefix("pond."), fate.inputs.facts
            readings = {it.removeprefix("pond."): each for it, each in fate.inputs.readings.items()}
            first = _hold_example(rules[name], sources, facts, readings, fate.original.to_json())
            second = _hold_example(changed[name], sources, facts, readings, fate.mutated.to_json())
            assert first != second, fate
    statuses = Counter(each.status for each in fates)
    return next(
        (each for each in ("undecided", "equivalent", "survived", "killed") if statuses[each]), "refused"
    )
