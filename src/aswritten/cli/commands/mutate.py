"""Change constants, comparisons, operators, branches and marks in rules and procedures, one at a
time, and report the changes that no example, worked play or claim notices. No file is edited.
"""

import argparse
import json
import shlex
from pathlib import Path

from aswritten.ask.explain.to_command import ask_command, play_words
from aswritten.cli.terminal import inert, print_json, print_line, print_problems, styled, write
from aswritten.mutate.run_mutants import Fate, Mutation, mutate_book
from aswritten.problems import Problem, Refusal, refusal
from aswritten.project.root import need_root
from aswritten.project.specs import read_books

_COUNTED = ("killed", "survived", "equivalent", "undecided")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("book", nargs="?", metavar="BOOK", help="only this book")
    parser.add_argument(
        "--at-least",
        type=int,
        default=95,
        metavar="PERCENT",
        help="fail if a book catches a smaller share of the mutants that are not equivalent (default: 95)",
    )
    parser.add_argument(
        "--whole-tables",
        action="store_true",
        help="change every constant of a large table, not just a sample",
    )


def run(arguments: argparse.Namespace) -> int:
    if not 0 <= arguments.at_least <= 100:
        raise refusal(f"--at-least cannot be {arguments.at_least}.", "Give a percentage from 0 to 100.")
    root = need_root()
    faults: list[Problem] = []
    books = read_books(root, faults, [] if arguments.book is None else [arguments.book])
    if faults:
        raise Refusal(*faults)
    results = []
    for book in books.values():
        results.append(mutate_book(root, book, whole_tables=arguments.whole_tables))
        if not arguments.json:
            _print_findings(results[-1], root)
    problems = [problem for each in results for problem in each.problems if not problem.warning]
    if not problems and not any(each.fates for each in results):
        problems = [Problem(None, "There is no rule to mutate.", "Write one in rules/<book>/.")]
        if not arguments.json:
            print_problems(problems, root)
    ok = not problems and all(_percent(each) >= arguments.at_least for each in results)
    if arguments.json:
        print_json(
            {
                "ok": ok,
                "books": [{"id": r.book, **{s: len(r.having(s)) for s in _COUNTED}} for r in results],
                "survivors": [_json(r, fate, root) for r in results for fate in r.having("survived")],
                "undecided": [_json(r, fate, root) for r in results for fate in r.having("undecided")],
                "sampled": [
                    {
                        "book": r.book,
                        "file": each.place.path_from(root),
                        "line": each.place.line,
                        "mutants": each.mutants,
                        "left_out": each.left_out,
                    }
                    for r in results
                    for each in r.sampled
                ],
                "problems": [each.to_json(root) for each in problems],
                "warnings": [each.to_json(root) for r in results for each in r.problems if each.warning],
            }
        )
    else:
        _print_summary(results, arguments.at_least, root)
    return 0 if ok else 1


def _percent(result: Mutation) -> float:
    killed, missed = len(result.having("killed")), len(result.having("survived") + result.having("undecided"))
    return 1000 * killed // (killed + missed) / 10 if missed else 100


def _readings(fate: Fate) -> dict[str, str]:
    if fate.moves and fate.inputs:
        return {name.rpartition(".")[2]: reading for name, reading in fate.inputs.readings.items()}
    return fate.original.readings | fate.mutated.readings if fate.original and fate.mutated else {}


def _json(result: Mutation, fate: Fate, root: Path) -> dict[str, object]:
    mutant = fate.mutant
    return {
        "book": result.book,
        "file": mutant.place.path_from(root),
        "line": mutant.place.line,
        "original": mutant.before,
        "mutated": mutant.after,
        "rule": fate.rule,
        "example": fate.inputs and fate.inputs.facts,
        "part": fate.part,
        "play": fate.moves and fate.moves.to_json(),
        "readings": _readings(fate),
        "before": fate.original and fate.original.to_json(),
        "after": fate.mutated and fate.mutated.to_json(),
        "reason": fate.reason or None,
    }


def _print_findings(result: Mutation, root: Path) -> None:
    print_problems(result.problems, root)
    for fate in result.having("survived") + result.having("undecided"):
        word = styled(fate.status, "red" if fate.status == "survived" else "yellow")
        write(f"{word}  {inert(fate.mutant.place.shown_from(root))}")
        print_line(f"  - {fate.mutant.before}\n  + {fate.mutant.after}")
        if fate.reason:
            print_line(f"  {fate.reason}")
        if fate.rule and fate.inputs and fate.original and fate.mutated:
            readings = [f"{question}.{reading}" for question, reading in _readings(fate).items()]
            if fate.moves:
                apart = shlex.join(play_words(fate.rule, fate.moves.facts, fate.moves.steps, readings))
            elif fate.part:
                apart = (
                    f"{fate.part} of {fate.rule}, with {json.dumps(fate.inputs.facts, ensure_ascii=False)}"
                )
            else:
                apart = ask_command(fate.rule, fate.inputs.facts, readings)
            print_line(f"  Tell them apart: {apart}")
            if fate.original != fate.mutated:
                print_line(f"    as written: {fate.original.shown}\n    mutated:    {fate.mutated.shown}")
        print_line()


def _print_summary(results: list[Mutation], at_least: int, root: Path) -> None:
    for result in (each for each in results if each.fates):
        counts = ", ".join(f"{len(result.having(status))} {status}" for status in _COUNTED)
        percent = _percent(result)
        print_line(
            f"{result.book}: {percent:g}% caught ({counts})", "green" if percent >= at_least else "red"
        )
        for table in result.sampled:
            print_line(
                f"  Left out: {table.left_out:,} of the {table.mutants:,} changes to the constants of "
                f"the table at {table.place.shown_from(root)}. --whole-tables tries them all."
            )
    if any(each.having("survived") for each in results):
        print_line(
            "For each survivor, work out from the text what the ruling should be, and add it as an example."
        )
