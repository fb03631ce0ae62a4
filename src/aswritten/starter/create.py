"""Drafts a starter project in a temporary folder, then moves it in without overwriting anything."""

import os
import re
import shutil
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from aswritten.check.accept import acceptances
from aswritten.editions.plan import plan_import
from aswritten.editions.write import carry_out
from aswritten.problems import Place, Problem, Refusal, nearest, refusal
from aswritten.project.code import load_code
from aswritten.project.root import bundled_root
from aswritten.project.specs import read_books
from aswritten.project.toml_writer import edited_toml, toml_value
from aswritten.runtime.files import remove
from aswritten.starter.wheel import own_wheel

GAME = "pond"

_HERE = Path(__file__).parent
_TITLES = {"en": "Pond Hop", "de": "Teichhüpfen", "fr": "Saute-étang"}


def make_project(folder: Path, book: str | None, languages: Sequence[str]) -> None:
    """Create a project with the sample game, or with a copy of the bundled `book`."""
    try:
        if any(folder.glob("specs/*/book.toml")):
            raise refusal(f"{folder} is a project already.", "Add a book to it with `aswritten import`.")
        with TemporaryDirectory(prefix="aswritten-") as temporary:
            draft = Path(temporary).resolve() / "project"
            if book is None:
                _draft_game(draft, languages or ["en"])
            else:
                _draft_copy(draft, book, languages)
            wheel, packed = own_wheel()
            _fill(_HERE / "project", draft, {"BOOK": book or GAME, "WHEEL": wheel})
            (draft / "vendor").mkdir()
            (draft / "vendor" / wheel).write_bytes(packed)
            _move_in(draft, folder)
    except OSError as error:
        cause = f"The project cannot be written to {folder}: {error.strerror}."
        raise refusal(cause, "Check the path, the permissions and the free space.") from None


def _fill(templates: Path, draft: Path, blanks: Mapping[str, str]) -> None:
    """Copy the templates into the draft, replacing each @BLANK@."""
    for template in templates.rglob("*.in"):
        text = re.sub(r"@([A-Z]+)@", lambda blank: blanks[blank[1]], template.read_text(encoding="utf-8"))
        file = draft / template.relative_to(templates).with_suffix("").as_posix().replace("dot-", ".")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())


def _drop_translations(table: MutableMapping[str, Any], unwanted: Callable[[str, str], bool]) -> None:
    """Delete each text that is unwanted, given its key and itself, and each table that this leaves empty."""
    for key, value in list(table.items()):
        if isinstance(value, dict):
            _drop_translations(value, unwanted)
        if value == {} or (isinstance(value, str) and unwanted(key, value)):
            del table[key]


def _draft_game(draft: Path, languages: Sequence[str]) -> None:
    language = next((each for each in languages if each in _TITLES), "en")
    languages = list(dict.fromkeys([*languages, language]))
    words = (_HERE / "texts" / f"{language}.md.in").read_text(encoding="utf-8")
    text = draft.with_name("text.md")
    text.write_bytes(words.encode())
    draft.mkdir()
    carry_out(plan_import(draft, text, GAME, language=language, public=True))
    blanks = {
        "TITLE": _TITLES[language],
        "HEADING": words.partition("\n")[0].removeprefix("# "),
        "LANGUAGE": language,
        "LANGUAGES": toml_value(languages),
    }
    _fill(_HERE / "game", draft, blanks)

    def unwanted(key: str, text: str) -> bool:
        original = key == language and text in (blanks["TITLE"], blanks["HEADING"])
        return original or (key in _TITLES and key not in languages)

    for file in (draft / "specs" / GAME / name for name in ("labels.toml", "paragraphs.toml")):
        document = tomlkit.parse(file.read_bytes())
        _drop_translations(document, unwanted)
        file.write_bytes(f"{document.as_string().rstrip()}\n".encode())
    for acceptance in acceptances(read_books(draft, []), load_code(draft), None):
        acceptance.write()


def _draft_copy(draft: Path, book: str, languages: Sequence[str]) -> None:
    bundled = bundled_root()
    ids = [file.parent.name for file in sorted(bundled.glob("specs/*/book.toml"))]
    if book not in ids:
        guess = "".join(f"Did you mean {near}? " for near in nearest(book, ids))
        raise refusal(
            f"No book {book!r} is bundled.",
            f"{guess}The books are: {', '.join(ids)}. For a book of your own, leave out --book.",
        )
    for file in (
        file for part in ("specs", "rules", "proofs") for file in (bundled / part / book).rglob("*")
    ):
        # The bundled events are only examples, which nobody wants on their own site.
        if file.is_file() and {"__pycache__", "events"}.isdisjoint(file.relative_to(bundled).parts):
            # Only the content: an installed file may be read-only.
            copy = draft / file.relative_to(bundled)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    details = draft / "specs" / book / "book.toml"
    # Citations must not link to the original's site, which lacks the house rules.
    changes: dict[str, object] = {"site": None}
    if languages:
        changes["languages"] = languages
        if not set(languages) <= set(read_books(draft, [])[book].languages):
            changes["complete"] = False
    note = "set this to true once the new languages are translated"
    details.write_bytes(edited_toml(details, changes, complete=note).encode())


def _move_in(draft: Path, folder: Path) -> None:
    files = {folder / file.relative_to(draft): file for file in sorted(draft.rglob("*")) if file.is_file()}
    if taken := [target for target in files if os.path.lexists(target)]:
        message, remedy = "`init` would overwrite this.", "Move it aside, or name a new folder."
        raise Refusal(*(Problem(Place(target), message, remedy) for target in taken))
    made: list[Path] = []
    try:
        for target, file in files.items():
            for parent in (each for each in reversed(target.parents) if not each.is_dir()):
                parent.mkdir()
                made.append(parent)
            with target.open("xb") as stream:
                made.append(target)
                stream.write(file.read_bytes())
    except BaseException:
        remove(*reversed(made))
        raise
