"""Reads, applies and writes splitting.toml, the author's corrections to the paragraph breaks."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast, get_args

from aswritten.editions.recutting import recut, same_edition
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, Refusal
from aswritten.project.index import Index
from aswritten.project.toml_writer import toml_table
from aswritten.project.tomlfile import TomlTable, read_toml
from aswritten.texts.blocks import Document, RawParagraph, passages
from aswritten.texts.corrections import Action, Anchor, Correction, Cut, Draft
from aswritten.texts.fingerprint import fingerprint_of
from aswritten.texts.readers.formats import Rulebook

SPLITTING_FILE = "splitting.toml"

_HEADER = """\
# Corrections to the splitting, written by `aswritten import`. Delete an entry to undo it.
# `before` and `after` are fingerprints of the words on either side of the spot.
"""


@dataclass(frozen=True)
class Request:
    """A correction as given on the command line, with the words at which it applies."""

    action: Action
    phrase: str
    level: int = 0


@dataclass(frozen=True)
class Splitting:
    passages: Sequence[RawParagraph]
    file_text: str | None
    """The new content of splitting.toml, where it has to change."""
    fingerprint: str
    applied: int
    warnings: Sequence[Problem]


def split_text(
    folder: Path,
    old: Index,
    document: Document,
    requests: Sequence[Request],
    rulebook: Rulebook,
) -> Splitting:
    problems: list[Problem] = []
    saved = read_corrections(folder, problems)
    if problems:
        raise Refusal(*problems)
    blocks = document.blocks
    cuts: dict[int, Cut] = {}
    current: list[tuple[Correction, int | None]] = []
    lost = []
    if saved or requests:
        draft = Draft(blocks)
        for correction in (
            *saved,
            *(draft.correction(each.action, each.phrase, each.level) for each in requests),
        ):
            if cut := draft.locate(correction):
                cuts[cut.position] = cut
            else:
                lost.append(correction)
        # New anchors at each import keep the corrections valid through any number of editions.
        current = [(draft.anchored(cut), blocks[draft.block_at(at)].line) for at, cut in sorted(cuts.items())]
        blocks = draft.cut(list(cuts.values()))
    corrections = [*(each for each, _ in current), *lost]
    found = None
    format = rulebook.format
    # Deleting a correction must undo it, so the last edition's cuts count only under the same corrections.
    if old.entries and not requests and _fingerprint(saved) == old.corrections:
        if format == "plain text" and rulebook.is_text and old.reader == rulebook.version and not old.files:
            found = same_edition(old.entries, rulebook.text)
        if found is None and format in ("plain text", "PDF"):
            blocks = recut(blocks, old.entries)
    warnings = [
        Problem(
            saved.get(each),
            f"This `{each.action}` correction no longer applies: the words on both sides of it have changed.",
            f"Make it again with --{each.action} if it is still needed, and delete this entry.",
            warning=True,
        )
        for each in lost
    ]
    text = (
        corrections_text([*((each, None) for each in lost), *current])
        if set(corrections) != set(saved)
        else None
    )
    return Splitting(found or list(passages(blocks)), text, _fingerprint(corrections), len(cuts), warnings)


def _fingerprint(corrections: Iterable[Correction]) -> str:
    parts = sorted(
        f"{each.action} {each.before.fingerprint} {each.length} {each.level}" for each in corrections
    )
    return fingerprint_of(parts)[-12:] if parts else ""


def read_corrections(folder: Path, problems: list[Problem]) -> dict[Correction, Place]:
    top = read_toml(folder / SPLITTING_FILE, problems)
    top.allow_only("correction")
    corrections = {}
    for table in top.tables("correction"):
        table.allow_only("action", "line", "before", "after", "length", "level")
        action = table.need("action", str) and table.choice("action", get_args(Action))
        before = _anchor(table, "before", table.need("before", str))
        after = _anchor(table, "after", table.get("after", str))
        length, level = (max(table.get(key, int) or 0, 0) for key in ("length", "level"))
        if action and before:
            corrections[Correction(cast(Action, action), before, after, length, level)] = table.place()
    return corrections


def _anchor(table: TomlTable, key: str, value: str | None) -> Anchor | None:
    if value is None:
        return None
    fingerprint, _, length = value.partition("/")
    if length.isdecimal() and len(length) < 9 and int(length):
        return Anchor(fingerprint, int(length))
    table.complain(key, f"`{key}` cannot be {value!r}.", "Delete this entry and make the correction again.")
    return None


def corrections_text(corrections: Iterable[tuple[Correction, int | None]]) -> str:
    """Return the content of splitting.toml. Its line numbers only help people to find the place."""
    parts = [_HEADER]
    for each, line in corrections:
        values: dict[str, object] = {"line": line, "length": each.length or None, "level": each.level or None}
        for key, anchor in (("before", each.before), ("after", each.after)):
            values[key] = anchor and f"{anchor.fingerprint}/{anchor.length}"
        parts.append(toml_table({"action": each.action, **values}, "[[correction]]"))
    return "\n".join(parts)
