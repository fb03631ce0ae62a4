"""Lists what a translator can translate in a book, and where each translation is stored."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from aswritten.check.translations.named_things import vocabulary_of
from aswritten.check.translations.reviewed import Translated, given_original, label_noun, translated_in
from aswritten.light_dataclass import dataclass
from aswritten.problems import refusal
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.labels import stand_in
from aswritten.project.tomlfile import KeyPath, new_table
from aswritten.project.words import LANGUAGE, Words
from aswritten.texts.language_tags import language_tag


@dataclass(frozen=True)
class Segment:
    """One entry of a PO file."""

    source: Translated
    file: Path
    path: KeyPath
    """The TOML table that holds its translations. It may not exist yet."""

    @property
    def context(self) -> str:
        return f"{self.source.id.partition(':')[0]}:{self.source.key}"


def language_in(book: Book, written: str) -> str:
    """Return a language's code as the book spells it."""
    if not LANGUAGE.fullmatch(written):
        raise refusal(f"{written!r} is not a language code.", "Write one such as en, de, fr or pt-BR.")
    known = {language_tag(each).lower(): each for each in book.languages}
    return known.get(language_tag(written).lower(), written)


def segments_of(book: Book, code: Code, quotes: Mapping[str, str], language: str) -> dict[str, Segment]:
    """Return the segments whose original is in another language, keyed by their `msgctxt`."""
    sources = {each.key: each for each in translated_in(book, code, quotes) if each.language != language}
    for each in _unlabelled(book, code, language):
        sources.setdefault(each.key, each)
    written = (each for each in book.paragraphs.values() if each.restatement.table.values)
    files = {each.entry.path[:1]: each.restatement.table.file for each in written}
    segments = (_segment(book, each, files) for each in sources.values() if each.language != language)
    return {each.context: each for each in segments}


def _unlabelled(book: Book, code: Code, language: str) -> Iterator[Translated]:
    """Yield the names that players see, with the original that stands in where labels.toml has none."""
    vocabulary = vocabulary_of(book, code)
    headings = (("headings", (heading,)) for heading in vocabulary.keys["headings"])
    for section, keys in (*vocabulary.shown, *headings):
        key = next((each for each in keys if (section, each) in book.labels), keys[-1])
        words = book.labels.get((section, key)) or Words(
            {}, new_table(book.folder / "labels.toml", section, key)
        )
        given = given_original(book, code, section, key)
        if given is None and language != book.language:
            given = book.language, stand_in(key.removesuffix(".class").rpartition(".")[2]) or key
        if given:
            name, dated = f"{section}/{key}", section in ("book", "claims", "summaries")
            noun = label_noun(section, key)
            yield Translated(f"{book.id}:{name}", name, noun, *given, words.by_language, words, dated)


def _segment(book: Book, source: Translated, files: Mapping[tuple[str, ...], Path]) -> Segment:
    """`files` has the file that holds a chapter's other paragraphs."""
    table = source.words.table
    segment = Segment(source, table.file, table.path)
    if source.quoted and not table.path:
        return Segment(
            source, files.get(book.paragraphs[source.id].entry.path[:1], table.file), (source.key,)
        )
    # A ruling's or an amendment's plain text has no table of its own yet.
    plain = next((key for key in ("why", "text") if isinstance(table.values.get(key), str)), None)
    return replace(segment, path=(*table.path, plain)) if plain else segment
