"""Words an import's warnings: the places where the text that was read may not mean what the book does."""

import re
from bisect import bisect_right

from aswritten.editions.plan import Plan
from aswritten.problems import Place, Problem
from aswritten.project.index import INDEX_FILE, Entry

_MOST_PLACES = 25


def warnings_of(plan: Plan) -> list[Problem]:
    by_cause: dict[str, list[Entry]] = {}
    for cause, entry in located_doubts(plan):
        by_cause.setdefault(cause, []).append(entry)
    doubts = [
        Problem(
            Place(plan.rulebook.path / entries[0].file, entries[0].line),
            f"{cause}: {_listed([f'{each.id} ({_position(each)})' for each in entries])}.",
            "Compare with the book. If the meaning is lost, write it out in the file and import again.",
            warning=True,
        )
        for cause, entries in by_cause.items()
    ]
    return [*plan.splitting.warnings, *doubts, *_unsure_starts(plan), *_recounted(plan)]


def located_doubts(plan: Plan) -> list[tuple[str, Entry]]:
    """Return the cause of each doubt, with the paragraph that it lies in or else the nearest."""
    by_file: dict[str, list[Entry]] = {}
    for entry in sorted(plan.index.entries, key=lambda each: each.line) if plan.document.doubts else ():
        by_file.setdefault(entry.file, []).append(entry)
    found = [
        (cause, entry)
        for passage, entry in zip(plan.splitting.passages, plan.index.entries)
        for block in filter(None, (*passage.opened, passage.block))
        for cause in block.doubts
    ]
    for doubt in plan.document.doubts:
        entries = by_file.get(doubt.file) or plan.index.entries[:1]
        at = bisect_right(entries, doubt.line, key=lambda each: each.line)
        found.append((doubt.cause, entries[max(at - 1, 0)]))
    return list(dict.fromkeys(found))


def _position(entry: Entry) -> str:
    return f"{entry.file}{entry.file and ', '}{f'page {entry.page}' if entry.page else f'line {entry.line}'}"


def _listed(places: list[str]) -> str:
    more = f" and {len(places) - _MOST_PLACES:,} more" if places[_MOST_PLACES:] else ""
    return ", ".join(places[:_MOST_PLACES]) + more


def _unsure_starts(plan: Plan) -> list[Problem]:
    # A later edition is cut as the one before, and has had its look.
    starts = {(entry.file, entry.line) for entry in plan.index.entries}
    by_file: dict[str, list[int]] = {}
    for file, line in () if plan.old.entries else plan.document.unsure_starts:
        if (file, line) not in starts:
            by_file.setdefault(file, []).append(line)
    return [
        Problem(
            Place(plan.rulebook.path / file, lines[0]),
            "The text is wrapped and has no empty lines between its paragraphs, so a full line may hide the "
            f"end of one. These lines were taken to continue theirs: {_listed(list(map(str, lines)))}.",
            'If one starts a paragraph, import again with --split "its first words".',
            warning=True,
        )
        for file, lines in by_file.items()
    ]


def _recounted(plan: Plan) -> list[Problem]:
    """Warn of cited items that have another count now. That is no wording, but may be a roll's result."""
    moved = [
        (each.entry, each.was)
        for each in plan.paragraphs
        if each.change == "moved" and each.was and not each.entry.markup.footnote
        if "" != _count(each.was) != _count(each.entry) != ""
    ]
    files = (*plan.root.glob("rules/**/*.py"), *plan.root.glob("specs/**/*.toml")) if moved else ()
    texts = (
        each.read_text("utf-8", "replace") for each in files if each.is_file() and each.name != INDEX_FILE
    )
    cited = {id for text in texts for id in re.findall(r"[\w-]+:[\w.-]*\w", text)}
    return [
        Problem(
            Place(plan.rulebook.path / entry.file, entry.line),
            f"{entry.id} was item {_count(was)} of its list, and is now item {_count(entry)}.",
            "`check` asks for no review of a count. If it is a roll's result, correct what cites the item.",
            warning=True,
        )
        for entry, was in moved
        if entry.id in cited
    ]


def _count(entry: Entry) -> str:
    return re.sub(r"\W", "", entry.markup.mark)
