"""The German and French pages of the bundled books hold no Python and no English label."""

import json
import re
import tokenize
from html.parser import HTMLParser

import pytest
from support import ROOT

from aswritten.project.code import load_code
from aswritten.project.example_files import worked_examples
from aswritten.project.specs import read_books

PYTHON = re.compile(r"[A-Za-z]+_[A-Za-z]+|\b[A-Z][a-z]+\.[A-Z]{2,}|[=!<>]=|`|\b(?:True|False|None|lambda)\b")
UNWORDED = ("die nur im Code steht", "que seul le code énonce")
SHOWN_KEYS = ("label", "title", "summary", "requires")


class Texts(HTMLParser):
    """Collects what a reader can see, outside listings and what is marked as another language."""

    def __init__(self, page):
        super().__init__()
        self.found, self._skipped = [], None
        self.feed(page.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if not self._skipped and (tag in ("pre", "script") or "beside" in (given.get("class") or "").split()):
            self._skipped = tag, given.get("class")

    def handle_endtag(self, tag):
        if self._skipped and self._skipped[0] == tag:
            self._skipped = None

    def handle_data(self, data):
        if self._skipped == ("script", "form-data"):
            self.found += form_texts(json.loads(data))
        elif not self._skipped:
            self.found.append(data)


def form_texts(data, shown=False):
    if isinstance(data, dict):
        return [text for key, part in data.items() for text in form_texts(part, key in SHOWN_KEYS)]
    if isinstance(data, list):
        return [text for part in data for text in form_texts(part, shown)]
    return [data] if shown and isinstance(data, str) else []


def plain(text):
    return " ".join(text.split()).strip(" :→").lower()


def pieces_of(text):
    return map(plain, [text, *re.split(r"[„“«»›;=/()]|:\s", text)])


def english_of(book, code, language):
    """The English labels, docstrings and names, and the Python names that would stand in for a label."""
    own = [each for each in code.checked.values() if each.book == book.id]
    texts = [words.get("en") or "" for words in book.labels.values()]
    texts += [each.summary for each in own] + [each.name for each in worked_examples(book)]
    for file in (file for file in code.files if book.id in file.parts):
        tokens = tokenize.generate_tokens(iter(file.read_text("utf-8").splitlines(True)).__next__)
        texts += (each.string.replace("_", " ") for each in tokens if re.fullmatch(r"\w{4,}", each.string))
    # A word such as "action" is French as well, and a game's own terms are often left in English.
    prose = [words for each in book.paragraphs.values() for words in (each.restatement, *each.notes)]
    written = (words.get(language) or "" for words in (*book.labels.values(), *prose))
    translated = {piece for text in written for piece in pieces_of(text)}
    if language == book.language:
        translated |= {plain(heading) for entry in book.index.entries for heading in entry.path}
    catalogue = (ROOT / f"src/aswritten/i18n/locale/{language}.po").read_text("utf-8")
    translated |= set(map(plain, re.findall(r'msgstr\S* "(.*)"', catalogue)))
    return set(map(plain, texts)) - translated - {"", plain(book.title)}


@pytest.mark.parametrize("language", ["de", "fr"])
def test_no_page_has_python_or_english(books, language):
    folder = books / "site" / language
    built = [each.parent.name for each in folder.glob("*/guarantees.html")]
    assert built
    code, faults = load_code(ROOT, built), set()
    for book in read_books(ROOT, [], built).values():
        english = english_of(book, code, language)
        for page in (folder / book.id).rglob("*.html"):
            for text in Texts(page).found:
                if PYTHON.search(text) or any(each in text for each in UNWORDED):
                    faults.add((page.name, text))
                faults |= {(page.name, each) for each in pieces_of(text) if each in english}
    assert sorted(faults) == []
