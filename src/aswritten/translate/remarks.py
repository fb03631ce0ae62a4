"""Keeps what a PO file holds besides finished translations, so that the next export gives it back."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from aswritten.problems import Problem, Refusal
from aswritten.project.official import TRANSLATIONS
from aswritten.project.toml_writer import toml_table
from aswritten.project.tomlfile import read_toml
from aswritten.translate.po_file import PoEntry

Remarks = dict[tuple[str, str], PoEntry]
"""The header, and entries with comments or a draft. Each has a `msgstr` only if that is not in the book."""

_HEADER = "# Written by `aswritten translate --import`: the translators' comments and drafts.\n"


def key_of(entry: PoEntry) -> tuple[str, str]:
    return entry.msgctxt, entry.msgid if entry.obsolete or not entry.msgctxt else ""


def revision(translation: str) -> str:
    """Return a short name for a translation's wording, by which an import tells who changed it."""
    return sha256(" ".join(translation.split()).encode(errors="replace")).hexdigest()[:8]


def remarks_file(folder: Path, language: str) -> Path:
    return folder / TRANSLATIONS / f"{language}.comments.toml"


def read_remarks(folder: Path, language: str) -> tuple[Remarks, dict[str, str]]:
    """Return the remarks, and the revision of each translation as a PO file last brought it."""
    problems: list[Problem] = []
    top = read_toml(remarks_file(folder, language), problems)
    top.allow_only("entry", "imported")
    entries = [
        PoEntry(
            table.get("msgctxt", str) or "",
            table.get("msgid", str) or "",
            table.get("msgstr", str) or "",
            comments=list(table.texts("comments")),
            flags=list(table.texts("flags")),
            obsolete=bool(table.get("obsolete", bool)),
        )
        for table in top.tables("entry")
    ]
    imported = top.table("imported")
    revisions = {context: imported.get(context, str) or "" for context in imported.values}
    if problems:
        raise Refusal(*problems)
    return {key_of(entry): entry for entry in entries}, revisions


def remarks_text(remarks: Remarks, imported: Mapping[str, str]) -> str:
    names = ("msgctxt", "msgid", "msgstr", "comments", "flags", "obsolete")
    tables = (
        toml_table({name: getattr(entry, name) or None for name in names}, "[[entry]]")
        for _, entry in sorted(remarks.items())
    )
    revisions = toml_table(dict(sorted(imported.items())), "[imported]", quote_keys=True)
    return "\n".join((_HEADER, *tables, revisions))
