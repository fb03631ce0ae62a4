"""What `import` found, and what to do next."""

import shlex
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from aswritten.cli.terminal import Style, inert, print_line, styled, write
from aswritten.editions.doubts import located_doubts, warnings_of
from aswritten.editions.plan import Imported, Plan
from aswritten.editions.write import kept_file
from aswritten.problems import Place
from aswritten.project.index import Entry
from aswritten.texts.word_diff import MARKS, pieces

_CHANGES = ("unchanged", "moved", "reworded", "added", "removed")
_COLOURS: dict[str, Style | None] = {"same": None, "old": "red", "new": "green"}
_MOST_LINES = 25
_CONTEXT_WORDS = 7
_LONG_PARAGRAPH = 300
_LARGE_BOOK = 300


def report_json(plan: Plan, *, written: bool) -> dict[str, object]:
    def place(entry: Entry) -> dict[str, object]:
        return {
            "id": entry.id,
            "number": entry.number,
            "heading": entry.heading,
            "line": entry.line,
            "page": entry.page,
            "file": entry.file or None,
        }

    def before(entry: Entry) -> dict[str, object]:
        return {**place(entry), "text": plan.old_words.get(entry.fingerprint)}

    def paragraph(each: Imported) -> dict[str, object]:
        was = before(each.was) if each.was and each.change != "unchanged" else None
        difference = "".join(MARKS[kind].format(text) for kind, text in _difference(plan, each))
        return {
            **place(each.entry),
            "mark": each.entry.markup.mark or None,
            "text": each.text,
            "change": each.change,
            "was": was,
            "difference": difference or None,
        }

    return {
        "ok": True,
        "book": plan.folder.name,
        "quote": "public" if plan.details.public else "private",
        "written": written,
        "kept": Place(kept_file(plan)).path_from(plan.root),
        "paragraphs": [paragraph(each) for each in plan.paragraphs],
        "removed": [entry.id for entry in plan.removed],
        "unsure": [{"removed": id, "added": list(added)} for id, added in plan.unsure.items()],
        "files": list(plan.index.files),
        "left_out": plan.document.left_out,
        "doubts": [{"cause": cause, **place(entry)} for cause, entry in located_doubts(plan)],
        "problems": [each.to_json(plan.root) for each in warnings_of(plan)],
    }


def print_report(plan: Plan, files: Sequence[Path], *, written: bool) -> None:
    entries = plan.index.entries
    found = {
        "paragraph": len(entries),
        "section": len({entry.path for entry in entries if entry.path}),
        "numbered rule": sum(bool(entry.number) for entry in entries),
        "list item": sum(bool(block.mark) and not block.number for block in plan.document.blocks),
        "table": sum(block.table for block in plan.document.blocks),
        "footnote": sum(bool(entry.markup.footnote and entry.markup.mark) for entry in entries),
        "cross-reference": sum(entry.markup.spans.count("link:") for entry in entries),
        "correction": plan.splitting.applied,
    }
    names = plan.index.files
    source = _counted(len(names), "file") if names else files[0].name
    formats = " and ".join(dict.fromkeys(part.format for part in plan.rulebook.parts.values()))
    print_line(f"{plan.details.title} ({plan.folder.name}), read from {source} as {formats}", "bold")
    _print_some([f"  {name}" for name in names], whole=not written)
    print_line(", ".join(_counted(count, noun) for noun, count in found.items() if count))
    for each in plan.document.left_out:
        print_line(f"Left out: {each}.")
    print_line()
    if plan.old.entries:
        if not written and all(each.change == "unchanged" for each in plan.paragraphs):
            _print_paragraphs(plan.paragraphs)
        _print_changes(plan, whole=not written)
    elif written:
        print_line("The sections, each with its first id and its number of paragraphs:")
        _print_sections(plan)
    else:
        _print_paragraphs(plan.paragraphs)
    print_line()
    _print_next_steps(plan, shlex.join(map(str, files)), written=written)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _cut(text: str, used: int) -> str:
    room = max(shutil.get_terminal_size((100, 24)).columns - used - 1, 30)
    text = " ".join(text.split())
    return text if len(text) <= room else f"{text[: room - 1]}…"


def _print_some(lines: Sequence[str], *, whole: bool = False) -> None:
    for line in lines if whole else lines[:_MOST_LINES]:
        print_line(line)
    if not whole and len(lines) > _MOST_LINES:
        print_line(f"  … and {len(lines) - _MOST_LINES:,} more; --dry-run or --json lists them all", "dim")


def _print_sections(plan: Plan) -> None:
    sections = [list(each) for _, each in groupby(plan.index.entries, lambda entry: entry.path)]
    width = max(len(each[0].id) for each in sections[:_MOST_LINES])
    _print_some(
        [
            f"  {each[0].id:{width}}  {each[0].heading or 'Before the first heading'} ({len(each)})"
            for each in sections
        ]
    )


def _print_paragraphs(paragraphs: Iterable[Imported]) -> None:
    for path, section in groupby(paragraphs, lambda each: each.entry.path):
        print_line(" > ".join(path[-3:]) or "(before the first heading)", "bold")
        for each in section:
            text = f"{each.entry.markup.mark.strip('•')} {each.text or '(no text)'}"
            print_line(f"  {each.entry.id}  {_cut(text, len(each.entry.id) + 4)}")


def _print_changes(plan: Plan, *, whole: bool) -> None:
    counts = Counter[str](each.change for each in plan.paragraphs)
    counts["removed"] = len(plan.removed)
    if counts["unchanged"] == counts.total():
        print_line("Every paragraph is unchanged.")
        return
    if plan.old.reader < plan.index.reader:
        print_line("An earlier version read the last edition, so some changes may only be better readings.\n")
    for each in plan.paragraphs:
        if each.change == "reworded" and each.was:
            _print_change("reworded", "yellow", each.entry)
            shown = (
                styled(MARKS[kind].format(text), _COLOURS[kind])
                for kind, text in _abridged(_difference(plan, each))
            )
            write("  " + ("".join(shown) or styled(f"The old words are not at hand. Now: {each.text}", None)))
    for entry in plan.removed:
        _print_change("removed", "red", entry)
        if text := plan.old_words.get(entry.fingerprint):
            print_line(f"  {_cut(text, 2)}")
        if entry.id in plan.unsure:
            print_line(f"  Unsure: it may have become {' or '.join(plan.unsure[entry.id])}.")
    added = [each for each in plan.paragraphs if each.change == "added"]
    _print_some(
        [f"added     {each.entry.id}  {_cut(each.text, len(each.entry.id) + 12)}" for each in added],
        whole=whole,
    )
    moved = [(each.was, each.entry) for each in plan.paragraphs if each.change == "moved" and each.was]
    _print_some([f"moved     {now.id}  {_move(was, now)}" for was, now in moved], whole=whole)
    print_line()
    print_line(", ".join(f"{counts[change]:,} {change}" for change in _CHANGES), "bold")


def _print_change(change: str, colour: Style, entry: Entry) -> None:
    place = f"page {entry.page}" if entry.page else f"line {entry.line}"
    where = ", ".join(
        filter(None, (entry.heading, entry.number and f"rule {entry.number}", entry.file, place))
    )
    write(f"{styled(f'{change:9}', colour)} {inert(entry.id)}  {styled(f'({where})', 'dim')}")


def _move(was: Entry, now: Entry) -> str:
    if was.number != now.number:
        return f"is now {f'number {now.number}' if now.number else 'unnumbered'}"
    if was.path == now.path and was.markup.mark and now.markup.mark.strip("•") not in ("", was.markup.mark):
        return f"is now item {now.markup.mark}"
    if was.path == now.path:
        return f"within “{now.heading}”" if now.heading else "within the preamble"
    depth = 2 if was.heading == now.heading else 1
    return f"from “{' > '.join(was.path[-depth:])}” to “{' > '.join(now.path[-depth:])}”"


def _difference(plan: Plan, each: Imported) -> list[tuple[str, str]]:
    if each.change != "reworded" or each.was is None:
        return []
    if each.was.fingerprint == each.entry.fingerprint:
        return list(pieces(" > ".join(each.was.path), " > ".join(each.entry.path)))
    old = plan.old_words.get(each.was.fingerprint)
    return [] if old is None else list(pieces(old, each.text))


def _abridged(difference: list[tuple[str, str]]) -> Iterable[tuple[str, str]]:
    for position, (kind, text) in enumerate(difference):
        words = text.split(" ")
        if kind == "same" and len(words) > 2 * _CONTEXT_WORDS + 4:
            start = words[:_CONTEXT_WORDS] if position else []
            end = words[-_CONTEXT_WORDS - 1 :] if position + 1 < len(difference) else []
            text = " ".join((*start, "…", *end))
        yield kind, text


def _print_next_steps(plan: Plan, file: str, *, written: bool) -> None:
    book, kept = plan.folder.name, Place(kept_file(plan)).path_from(plan.root)
    again = f"aswritten import {file} --book {book}"
    verb = "is" if written else "would be"
    if plan.details.public:
        print_line(f"The text is public. It {verb} kept in {kept}, to be committed and quoted everywhere.")
    else:
        print_line(f"The text is private. It {verb} kept in {kept}, which git ignores, and")
        print_line(
            "the site does not quote it. If you have the right to publish it, import it with --public."
        )
    original = plan.rulebook.path.resolve()
    if (
        not plan.details.public
        and original.is_relative_to(plan.root)
        and not original.is_relative_to(plan.root / "sources")
    ):
        print_line(
            f"{file} itself lies where git may commit it. Move it into sources/, or out of the project.",
            "yellow",
        )
    carried = sum(each.change != "added" for each in plan.paragraphs)
    if len(plan.old.entries) > 4 and carried * 5 < len(plan.old.entries):
        print_line(
            "Hardly anything is as it was. If this is another book, it needs a --book of its own;", "yellow"
        )
        print_line("importing the last edition again brings every id back.", "yellow")
    if not written:
        print_line("Nothing was written. To import it, leave out --dry-run.", "bold")
        return
    steps = []
    if plan.unsure:
        old, added = next(iter(plan.unsure.items()))
        pair = f"{old.partition(':')[2]}={added[0].partition(':')[2]}"
        steps.append(("Keep the id of an unsure paragraph, if it is the same", f"{again} --same {pair}"))
    if plan.index.pending:
        steps.append(("See what rests on the reworded and removed paragraphs", "aswritten check"))
        steps.append(("Once you have reviewed a paragraph, say so", "aswritten accept ID"))
    if not plan.old.entries:
        entries = plan.index.entries
        later = plan.paragraphs[len(entries) // 4 :]
        cited = next((each for each in later if any(map(str.isdigit, each.text))), later[0]).entry.id
        longest = max(entries, key=lambda entry: entry.words)
        if longest.words > _LONG_PARAGRAPH:
            steps.append(
                (f"Split {longest.id}, which has {longest.words:,} words", f'{again} --split "WORDS"')
            )
        tops = {entry.path[0] for entry in entries if entry.path}
        if plan.details.title in tops and len(tops) > 1:
            steps.append((f"Name the book, if it is not “{plan.details.title}”", f'{again} --title "TITLE"'))
        if len(entries) > _LARGE_BOOK:
            steps.append(("Mark the chapters that you will encode later", f"in specs/{book}/sections.toml"))
        steps.append(("Read a paragraph", f"aswritten cite {cited}"))
        steps.append((f"Write a rule in rules/{book}/<topic>.py", f'@rule("{cited}")'))
        steps.append(("Check it", "aswritten check"))
    if steps:
        print_line("\nNext:", "bold")
    for what, command in steps:
        print_line(f"  {what + ':':{max(len(each) for each, _ in steps) + 1}}  {command}")
