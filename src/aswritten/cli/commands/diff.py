"""Show how rulings changed since a git revision, or how an event's differ from the book's.

For each rule and procedure, Z3 proves that it gives the same results as before, or finds facts or a
play for which it does not. The revision's rules are run from a temporary folder; the working tree
stays as it is.
"""

import argparse
import json
import shlex
from collections import Counter

from aswritten.ask.explain.chart import percent
from aswritten.ask.explain.to_command import ask_command, ask_words, play_words
from aswritten.cli.terminal import Style, inert, print_json, print_line, styled, write
from aswritten.diff.compare import Difference, RuleChange, difference_at, difference_since
from aswritten.diff.equivalence import RuleResult
from aswritten.diff.moved_odds import MovedOdds
from aswritten.diff.play_comparison import END
from aswritten.i18n.messages import Messages
from aswritten.problems import refusal
from aswritten.project.root import need_root

_STYLES: dict[str, Style] = {
    "differs": "red",
    "signature": "yellow",
    "unknown": "yellow",
    "added": "green",
    "removed": "red",
    "equivalent": "dim",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("revision", nargs="?", metavar="REV", help="a commit, tag or branch, such as HEAD")
    parser.add_argument(
        "--event", metavar="ID", help="compare this event with the book, or with itself at REV"
    )
    parser.add_argument("--book", metavar="ID", help="only this book")
    parser.add_argument(
        "--format",
        choices=("text", "markdown"),
        default="text",
        help="markdown gives errata notes for players",
    )
    parser.add_argument("--lang", metavar="L", help="the language of the errata notes (default: the book's)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.json and arguments.format != "text":
        raise refusal("Both --json and --format markdown were given.", "Choose one.")
    if arguments.revision is None and arguments.event is None:
        raise refusal("There is nothing to compare with.", "Give a git revision REV, or --event ID.")
    root, only = need_root(), [] if arguments.book is None else [arguments.book]
    if arguments.revision is None:
        difference = difference_at(root, arguments.event, only)
    else:
        difference = difference_since(root, arguments.revision, only, arguments.event)
    if arguments.json:
        print_json(
            {
                "commit": difference.commit,
                "rules": [_json(each) for each in difference.rules],
                "claims": [vars(each) for each in difference.claims],
            }
        )
    elif arguments.format == "markdown":
        from aswritten.diff.errata import errata_notes

        print_line(errata_notes(difference, arguments.revision, arguments.lang))
    else:
        _print(difference, arguments.revision, arguments.event)
    return 0


def _json(rule: RuleChange) -> dict[str, object]:
    return {
        "name": rule.name,
        "change": rule.change,
        "example": rule.inputs and rule.inputs[1].facts,
        "before": rule.before and rule.before.to_json(),
        "after": rule.after and rule.after.to_json(),
        "readings_before": rule.before.readings if rule.before else {},
        "readings_after": rule.after.readings if rule.after else {},
        "part": rule.part,
        "play": rule.moves and rule.moves.to_json(),
        "odds": rule.odds and rule.odds.to_json(),
        "through": rule.through,
        "notes": rule.notes,
    }


def _print(difference: Difference, revision: str | None, event: str | None) -> None:
    before, after = ("before", "after ") if revision else ("book ", "event")
    usual = {(name, each.in_force) for name, each in difference.new.survey.questions.items()}
    for rule in (each for change in _STYLES for each in difference.rules if each.change == change):
        if rule.change == "equivalent" and not rule.notes:
            continue
        write(f"{styled(f'{rule.change:<9}', _STYLES[rule.change])}  {inert(rule.name)}")
        if rule.inputs and rule.before and rule.after:
            old, new = rule.inputs
            if rule.moves:
                tried = [
                    f"{name.rpartition('.')[2]}.{it}"
                    for name, it in new.readings.items()
                    if (name, it) not in usual
                ]
                words = play_words(rule.name, rule.moves.facts, rule.moves.steps, tried, event)
                print_line(f"  For {shlex.join(words)}")
                print_line("  Whether it is then over:" if rule.part == END else "  The last move gives:")
            elif rule.part:
                print_line(f"  For {rule.part} with {json.dumps(new.facts, ensure_ascii=False)}")
            else:
                print_line(f"  For {ask_command(rule.name, new.facts, _readings(rule.after), event)}")
            if old.facts != new.facts and not rule.part:
                print_line(f"  which was {ask_command(rule.name, old.facts, _readings(rule.before))}")
            other_readings = rule.before.readings != rule.after.readings
            for word, outcome in ((before, rule.before), (after, rule.after)):
                under = (
                    f"  (reading {', '.join(_readings(outcome))})"
                    if other_readings and outcome.readings
                    else ""
                )
                print_line(f"    {word}  {outcome.shown}{under}")
        if rule.odds:
            _print_odds(rule.odds, with_facts=not rule.inputs)
        if rule.through:
            print_line(f"  It calls {', '.join(rule.through)}.")
        for note in rule.notes:
            print_line(f"  {note}")
    for claim in difference.claims:
        word = styled(f"{'claim':<9}", "green" if claim.after == "proved" else "red")
        if claim.before and claim.after:
            what = f"was {claim.before} and is now {claim.after}"
        else:
            what = f"is new, and {claim.after}" if claim.after else f"was {claim.before} and is gone"
        write(f"{word}  {inert(claim.name)} {what}")
    counts = Counter(each.change for each in difference.rules)
    rules = (
        ", ".join(
            f"{count} {'differ' if change == 'differs' and count > 1 else change}"
            for change, count in counts.most_common()
        )
        or "none"
    )
    lead = f"Since {revision}" if revision else f"At the event {event}"
    print_line(f"{lead}, rules: {rules}. Claims with another verdict: {len(difference.claims)}.", "bold")


def _print_odds(odds: MovedOdds, *, with_facts: bool) -> None:
    say, shifts = Messages("en"), odds.largest
    others = {name: each for name, each in odds.facts.items() if name not in odds.after.dice}
    facts = f" and {shlex.join(ask_words('', others)[3:])}" if with_facts and others else ""
    print_line(
        f"  With {', '.join(odds.after.dice)} still to roll{facts}, the odds {'move:' if shifts else 'stay.'}"
    )
    rows = [(it.shown, percent(say, before), percent(say, after)) for it, before, after in shifts]
    if shifts and (means := odds.means):
        rows.append(("mean", *means))
    if odds.before.cut_off or odds.after.cut_off:
        rows.append(("explodes further", percent(say, odds.before.cut_off), percent(say, odds.after.cut_off)))
    width = max((len(name) for name, *_ in rows), default=0)
    for name, before, after in rows:
        print_line(f"    {name:<{width}}  {before:>6} -> {after}")


def _readings(outcome: RuleResult) -> list[str]:
    return [f"{question}.{reading}" for question, reading in outcome.readings.items()]
