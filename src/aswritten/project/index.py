"""Reads and writes a book's index.toml, which holds each paragraph's id and fingerprint but no text."""

from collections import Counter
from dataclasses import field
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from pathlib import Path
from typing import Literal

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, refusal
from aswritten.project.toml_writer import toml_table
from aswritten.project.tomlfile import TomlTable, read_toml
from aswritten.texts.blocks import NEWEST_READER
from aswritten.texts.rich_text import Markup, RichText, parse_spans, rich_text

INDEX_FILE = "index.toml"
FORMAT = 1

_HEADER = "# Written by `aswritten import` and `aswritten accept`. Do not edit."
_PLAIN = Markup()
# Most paragraphs have one of a few, and a cached book loads faster if they share them.
_shared_markup = lru_cache(maxsize=4096)(Markup)
_RESTORE = "Restore the file from version control: only `aswritten import` writes it."


@dataclass(frozen=True)
class Entry:
    id: str
    """The full id, such as `pond:jumping.1`."""
    number: str | None
    """The rule's number in the current edition, where the book numbers its rules."""
    heading: str
    """The nearest heading, which is empty for text before the first one."""
    line: int
    words: int
    fingerprint: str
    signs: int = 0
    """The number of punctuation marks and symbols in the paragraph."""
    under: tuple[str, ...] = ()
    """The headings above `heading`, outermost first."""
    page: int | None = None
    """The page number, which is known only for a PDF."""
    markup: Markup = _PLAIN
    file: str = ""
    """The file that `line` and `page` count in, where the book has several."""

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.under, self.heading) if self.heading else self.under

    @property
    def empty(self) -> bool:
        """Whether this stands for a heading that has no text."""
        return self.words + self.signs == 0

    def rich(self, quote: str) -> RichText:
        """Return this paragraph's verified words with their emphasis, links and table cells."""
        return rich_text(quote, self.markup, self.id.partition(":")[0])

    def targets(self, kind: Literal["link", "note"]) -> list[str]:
        """Return the ids of the paragraphs that this one refers to, or of its footnotes."""
        names = (span.target for span in parse_spans(self.markup.spans) if span.kind == kind)
        return [f"{self.id.partition(':')[0]}:{name}" for name in dict.fromkeys(names)]


@dataclass(frozen=True)
class Pending:
    """A paragraph that a new edition changed, and that nobody has accepted since."""

    change: Literal["reworded", "removed"]
    was: Entry
    """The paragraph as it was when it was last accepted."""
    edition: str
    """The edition that was last accepted."""
    text: str = ""
    """The text in that edition, which is stored only for a public book."""


@dataclass(frozen=True)
class Index:
    file: Path
    entries: tuple[Entry, ...] = ()
    retired: tuple[str, ...] = ()
    """Ids of removed paragraphs. They are never given again."""
    pending: tuple[Pending, ...] = ()
    edition: str = ""
    """A fingerprint of the whole text."""
    corrections: str = ""
    """A fingerprint of the corrections under which the text was split."""
    encoding: str = ""
    """The encoding that `import --encoding` named, if any."""
    reader: int = 1
    """The version of the readers that the text was imported with, and is verified with."""
    files: tuple[str, ...] = ()
    """The files of a book that has several, in order."""
    _tables: dict[str, TomlTable] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    def trail(self, entry: Entry) -> tuple[str, ...]:
        """Return as many of the entry's innermost headings as tell its section from every other."""
        path = entry.path
        return next((path[-n:] for n in range(1, len(path)) if self._endings[path[-n:]] < 2), path)

    @cached_property
    def _endings(self) -> Counter[tuple[str, ...]]:
        paths = {entry.path for entry in self.entries}
        return Counter(path[n:] for path in paths for n in range(len(path)))

    def footnotes(self, entry: Entry) -> list[Entry]:
        """Return the paragraphs of the footnotes that the entry refers to."""
        found: list[Entry] = []
        for first in filter(None, map(self.by_id.get, entry.targets("note"))):
            rest = islice(self.entries, self.entries.index(first) + 1, None)
            found += (first, *takewhile(lambda each: each.markup.footnote and not each.markup.mark, rest))
        return found

    def numbered_as(self, id: str) -> Entry | None:
        """Return the paragraph whose number today is this id, unless that is the id's own paragraph."""
        own, name = self.by_id.get(id), _name(id)
        return None if own and own.number == name else self._by_number.get(name)

    @cached_property
    def _by_number(self) -> dict[str, Entry]:
        return {entry.number: entry for entry in reversed(self.entries) if entry.number}

    def place_of(self, id: str) -> Place:
        return self._tables[id].place() if id in self._tables else Place(self.file)


def read_index(folder: Path, problems: list[Problem]) -> Index:
    """Read the index of the book in specs/<book>. It is empty if nothing was imported yet."""
    file, book = folder / INDEX_FILE, folder.name
    top = read_toml(file, problems)
    version = top.need("format", int) if top.values else FORMAT
    if version is not None and version > FORMAT:
        message = f"The index has format {version}, and this aswritten reads only up to {FORMAT}."
        raise refusal(message, "Upgrade aswritten.", top.place("format"))

    entries: list[Entry] = []
    tables: dict[str, TomlTable] = {}
    for table in top.tables("paragraph"):
        if (entry := _entry(table, book)) is None:
            continue
        if entry.id in tables:
            table.complain("id", f"The id `{entry.id}` occurs twice.", _RESTORE)
            continue
        entries.append(entry)
        tables[entry.id] = table
    pending: list[Pending] = []
    for table in top.tables("unreviewed"):
        if (was := _entry(table, book)) is not None:
            removed = table.choice("change", ("reworded", "removed")) == "removed"
            edition, text = table.get("edition", str) or "", table.get("text", str) or ""
            pending.append(Pending("removed" if removed else "reworded", was, edition, text))
            tables.setdefault(was.id, table)
    retired = tuple(f"{book}:{name}" for name in top.texts("retired"))
    edition, corrections = top.get("edition", str) or "", top.get("corrections", str) or ""
    if not 0 < (reader := top.get("reader", int) or 1) <= NEWEST_READER:
        message = (
            f"The text was read by version {reader} of the readers, and this aswritten has {NEWEST_READER}."
        )
        raise refusal(message, "Upgrade aswritten.", top.place("reader"))
    reading = top.get("encoding", str) or "", reader, top.texts("files")
    return Index(file, tuple(entries), retired, tuple(pending), edition, corrections, *reading, tables)


def _entry(table: TomlTable, book: str) -> Entry | None:
    name, fingerprint = table.need("id", str), table.need("fingerprint", str)
    line, words, signs = table.need("line", int), table.need("words", int), table.need("signs", int)
    if name is None or fingerprint is None or line is None or words is None or signs is None:
        return None
    if min(words, signs) < 0:
        table.complain("words", "A count cannot be negative.", _RESTORE)
        return None
    number, heading = table.get("number", str), table.get("heading", str) or ""
    under, page = table.texts("under"), table.get("page", int)
    markup, file = _markup(table), table.get("file", str) or ""
    return Entry(
        f"{book}:{name}", number, heading, line, words, fingerprint, signs, under, page, markup, file
    )


def _markup(table: TomlTable) -> Markup:
    if table.values.keys().isdisjoint(Markup._fields):
        return _PLAIN
    return _shared_markup(
        table.get("mark", str) or "",
        table.get("depth", int) or 0,
        table.get("footnote", bool) or False,
        table.get("head_rows", int) or 0,
        table.get("spans", str) or "",
    )


def index_text(index: Index) -> str:
    """Return the content of index.toml. Ids omit their book, so that its folder can be renamed."""
    top = {
        "format": FORMAT,
        "edition": index.edition,
        "corrections": index.corrections,
        "encoding": index.encoding,
        "reader": index.reader if index.reader > 1 else None,
        "files": list(index.files),
        "retired": [_name(id) for id in index.retired],
    }
    parts = [_table(_HEADER, top)]
    for each in index.pending:
        values = {**_values(each.was), "change": each.change, "edition": each.edition, "text": each.text}
        parts.append(_table("[[unreviewed]]", values))
    parts += (_table("[[paragraph]]", _values(entry)) for entry in index.entries)
    return "\n".join(parts)


def _name(id: str) -> str:
    return id.partition(":")[2]


def _values(entry: Entry) -> dict[str, object]:
    return {
        "id": _name(entry.id),
        "number": entry.number,
        "heading": entry.heading,
        "under": list(entry.under),
        "file": entry.file,
        "page": entry.page,
        "line": entry.line,
        "words": entry.words,
        "signs": entry.signs,
        "fingerprint": entry.fingerprint,
        **{key: value for key, value in entry.markup._asdict().items() if value},
    }


def _table(header: str, values: dict[str, object]) -> str:
    return toml_table({key: value for key, value in values.items() if value not in ("", [])}, header)
