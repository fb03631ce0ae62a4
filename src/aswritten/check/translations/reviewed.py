"""Lists a book's translated texts, and reads and writes reviewed.toml, which records their reviews.

The file keeps a hash of each original as it was when its translations were last accepted. Editing a
translation needs no review. Editing the original does, even if the translations changed as well,
since nothing tells which edit came last. A translation that came from a PO file, which names its original,
has a record of its own.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.labels import language_of_examples
from aswritten.project.specs import NEWER_SECTIONS
from aswritten.project.toml_writer import toml_table
from aswritten.project.tomlfile import read_toml
from aswritten.project.words import Words
from aswritten.runtime.files import holds, write_atomically

REVIEWED_FILE = "reviewed.toml"

_HEADER = "# Written by `aswritten accept`: each original, as its translations last saw it. Do not edit."
_DOCSTRINGS = ("claims", "summaries")
"""In these sections a docstring is the original."""
_NOUNS = {
    "book": "the book's {}",
    "headings": 'the heading "{}"',
    "rules": "the title of the rule {}",
    "facts": "the label of the fact {}",
    "values": "the label of {}",
    "questions": "the question {}",
    "claims": "the claim {}",
    "procedures": "the title of the procedure {}",
    "steps": "the label of the step {}",
    "summaries": "the summary of the rule {}",
    "examples": 'the name of the example "{}"',
    "conditions": "the label of the condition `{}`",
}


@dataclass(frozen=True)
class Translated:
    """An original with its translations."""

    id: str
    """What `accept` takes. A paragraph's id stands for its restatement and all its notes."""
    key: str
    """Its name in reviewed.toml."""
    noun: str
    language: str
    original: str
    translations: Mapping[str, str]
    words: Words
    dated: bool = True
    """False where the original is the key itself, or the book's text, whose changes the index records."""
    quoted: bool = False
    """Whether the original is the book's text."""

    @property
    def section(self) -> str:
        """For a label, this is its section of labels.toml."""
        return self.key.partition("/")[0]

    @property
    def hash(self) -> str:
        wording = " ".join(unicodedata.normalize("NFC", self.original).split())
        return sha256(f"{self.language} {wording}".encode(errors="replace")).hexdigest()[:10]

    def place(self, language: str) -> Place:
        return self.words.table.place(language)

    def key_in(self, language: str) -> str:
        return f"{self.key}@{language}"

    def seen_by(self, language: str, reviewed: Mapping[str, str]) -> str | None:
        """Return the hash of the original as it was when this translation was last reviewed."""
        shared = None if self.quoted else reviewed.get(self.key)
        return reviewed.get(self.key_in(language), shared)


def only_warns(book: Book, section: str) -> bool:
    return book.format < 2 and section in NEWER_SECTIONS


def side_by_side(rows: Iterable[tuple[str, str]]) -> str:
    """Return a line for each name and text, to follow a message."""
    return "".join(f"\n  {name}: {' '.join(text.split())}" for name, text in rows)


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def label_noun(section: str, key: str) -> str:
    return _NOUNS[section].format(key)


def given_original(book: Book, code: Code, section: str, key: str) -> tuple[str, str] | None:
    """Return the language and text of a label's original, if that is written outside labels.toml."""
    if section in _DOCSTRINGS:
        declared = code.checked.get(f"{book.id}.{key}")
        return ("en", declared.summary) if declared and declared.summary else None
    if section == "examples":
        return language_of_examples(book), key
    if section in ("book", "headings"):
        return book.language, book.title if section == "book" else key
    return None


def translated_in(book: Book, code: Code, quotes: Mapping[str, str] = {}) -> Iterator[Translated]:
    """Yield each of the book's translatable texts, including those that have no translation yet.

    A public paragraph that is not restated in its own language is itself the original, if `quotes` has it.
    """

    def of(
        name: str, noun: str, words: Words, *, part: str = "", given: tuple[str, str] | None = None
    ) -> Iterator[Translated]:
        others = dict(words.by_language)
        if given is None and others:
            language = next(each for each in (book.language, *book.languages, *others) if each in others)
            given = language, others.pop(language)
        if given:
            dated = not name.startswith(("headings/", "examples/"))
            yield Translated(f"{book.id}:{name}", name + part, noun, *given, others, words, dated)

    for id, paragraph in book.paragraphs.items():
        name = id.partition(":")[2]
        words, noun = paragraph.restatement, f"the restatement of {id}"
        is_original = book.public and not words.get(book.language)
        # In format 1, the first translation stands in for the text as well.
        if not is_original or book.format < 2:
            yield from of(name, noun, words)
        if is_original and id in quotes:
            text, others = quotes[id], words.by_language
            yield Translated(id, name, noun, book.language, text, others, words, dated=False, quoted=True)
        for number, note in enumerate(paragraph.notes, 1):
            yield from of(name, f"note {number} on {id}", note, part=f"/note{number}")
    for id, amendment in book.amendments.items():
        yield from of(id.partition(":")[2], f"the amendment {id}", amendment.text, part="/text")
    for question, ruling in book.rulings.items():
        yield from of(f"rulings/{question}", f"the ruling on {question}", ruling.why)
    for id, confirmation in book.confirmations.items():
        yield from of(f"rulings/{id.partition(':')[2]}", f"the ruling on {id}", confirmation.why)
    for (section, key), words in book.labels.items():
        if section not in _DOCSTRINGS or f"{book.id}.{key}" in code.checked:
            given = given_original(book, code, section, key)
            yield from of(f"{section}/{key}", label_noun(section, key), words, given=given)


def read_reviewed(book: Book, problems: list[Problem]) -> dict[str, str]:
    faults: list[Problem] = []
    table = read_toml(book.folder / REVIEWED_FILE, faults)
    hashes = {key: table.get(key, str) or "" for key in table.values}
    remedy = (
        f"Restore the file, or review the translations and run `aswritten accept --all --book {book.id}`."
    )
    problems += (Problem(fault.place, fault.message, remedy) for fault in faults[:1])
    return hashes


def reviewed_text(hashes: Mapping[str, str]) -> str:
    # Sorted, a line each, so that two people's reviews merge.
    return toml_table(dict(sorted(hashes.items())), _HEADER, quote_keys=True)


def write_reviewed(book: Book, hashes: Mapping[str, str]) -> None:
    data = reviewed_text(hashes).encode()
    file = book.folder / REVIEWED_FILE
    if (hashes or file.exists()) and not holds(file, data):
        write_atomically(file, data)
