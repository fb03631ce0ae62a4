"""Gathers the files of a book that has several, in order, within the limits that hold for one file."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from aswritten.problems import Place, refusal
from aswritten.texts import size_limits
from aswritten.texts.blocks import describe_places
from aswritten.texts.readers.foreign import MARKUP_SUFFIXES, SOURCE_SUFFIXES
from aswritten.texts.readers.rulebook import BY_SUFFIX, Rulebook, holds_text, read_rulebook

_READ = {*BY_SUFFIX, ".txt", ".text"}
_REFUSED = {*MARKUP_SUFFIXES, ".doc", ".rtf", ".odt"}
_OPENINGS = ("index", "_index", "readme")
_ORDER_FILE = "SUMMARY.md"
_MOST_ENTRIES = 50 * size_limits.MAX_FILES


def gather(paths: Sequence[Path], language: str, encoding: str | None = None) -> Rulebook:
    """Read these files, and the files in these folders, as one book."""
    if len(paths) == 1 and not paths[0].is_dir():
        return read_rulebook(paths[0], language, encoding)
    paths = [Path(os.path.normpath(each)) for each in paths]
    folder = Path(os.path.commonpath([each if each.is_dir() else each.parent for each in paths]))
    skipped: dict[str, list[str]] = {}
    files = [file for each in paths for file in (_in_folder(each, skipped) if each.is_dir() else [each])]
    seen: set[Path] = set()
    for file in files:
        if file.resolve() in seen:
            raise refusal(
                "This file is given twice.", "Name each file once, in the book's order.", Place(file)
            )
        seen.add(file.resolve())
    left_out = tuple(describe_places(what, "", names) for what, names in skipped.items())
    return replace(read_files(folder, files, language, encoding), left_out=left_out)


def read_files(folder: Path, files: Sequence[Path], language: str, encoding: str | None = None) -> Rulebook:
    tally = size_limits.Tally(folder)
    tally.count("files", len(files), size_limits.MAX_FILES)
    for file in filter(Path.is_file, files):
        tally.weigh("The book", file.stat().st_size, size_limits.MAX_FILE_BYTES)
        tally.weigh("The text", file.stat().st_size * holds_text(file), size_limits.MAX_TEXT_BYTES)
    contents = ((file.relative_to(folder).as_posix(), read_rulebook(file, language).data) for file in files)
    return Rulebook(folder, b"", language, encoding, files=tuple(contents))


def _in_folder(folder: Path, skipped: dict[str, list[str]]) -> list[Path]:
    found = list(islice(_walk(folder), _MOST_ENTRIES + 1))
    if len(found) > _MOST_ENTRIES:
        raise size_limits.too_many(folder, "files of any kind", _MOST_ENTRIES)
    files, others = [], []
    for path in found:
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
            reason = "links that lead out of the folder"
        elif path.is_symlink() and (path.is_dir() or Path(os.path.realpath(path)).suffix.lower() in _READ):
            reason = "links to what the folder holds anyway"
        elif path.suffix.lower() in _READ | _REFUSED and path.is_file():
            files.append(path)
            continue
        else:
            reason = "files of other kinds"
            others.append(path)
        skipped.setdefault(reason, []).append(path.relative_to(folder).as_posix())
    # A folder of nothing but YAML is refused as that.
    files = files or [each for each in others if each.suffix.lower() in SOURCE_SUFFIXES and each.is_file()]
    if not files:
        remedy = "Name a folder of plain text, Markdown, HTML, DOCX or PDF files."
        outside = " Links that lead out of it are not followed." * any("out of" in each for each in skipped)
        raise refusal(f"The folder holds no file that can be read.{outside}", remedy, Place(folder))
    stems: dict[Path, Path] = {}
    for file in files:
        if (twin := stems.setdefault(file.with_suffix(""), file)) != file:
            cause = f"The folder holds both {twin.name} and {file.name}, which may be the same text."
            raise refusal(cause, "Name the book's files, in order, instead of the folder.", Place(file))
    return _as_listed(folder / _ORDER_FILE, files, skipped) if folder / _ORDER_FILE in files else files


def _walk(folder: Path, depth: int = 0) -> Iterator[Path]:
    """Yield all but the hidden files, in the order of their names. No link is followed."""
    if depth > size_limits.MAX_NESTING:
        raise size_limits.too_deep(folder)
    try:
        # Word keeps a lock file that starts with ~$ beside each open document.
        paths = [each for each in folder.iterdir() if not each.name.startswith((".", "~$", "__MACOSX"))]
    except OSError as error:
        cause = f"The folder cannot be read: {error.strerror}."
        raise refusal(cause, "Check its permissions.", Place(folder)) from None
    for path in sorted(paths, key=_natural):
        yield from _walk(path, depth + 1) if path.is_dir() and not path.is_symlink() else [path]


def _natural(path: Path) -> tuple[object, ...]:
    """Sort `2` before `10`, a folder's index before all else, and `combat.md` before `combat/`."""
    stem = (path.name if path.is_dir() else path.stem).casefold()
    pieces = [int(each) if at % 2 else each for at, each in enumerate(re.split(r"([0-9]+)", stem))]
    return stem not in _OPENINGS, pieces, path.is_dir(), path.name


def _as_listed(summary: Path, files: list[Path], skipped: dict[str, list[str]]) -> list[Path]:
    """Return the files that an mdBook's or GitBook's summary links to, in its order."""
    text = read_rulebook(summary, "en").text
    names = re.findall(r"\]\(<?([^()#<>\n]+)[^()\n]*\)", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text))
    linked = dict.fromkeys(Path(os.path.normpath(summary.parent / unquote(name))) for name in names)
    at_hand = set(files) - {summary}
    if not (listed := [file for file in linked if file in at_hand]):
        return files
    for reason, paths in (
        (f"files that {summary.name} does not list", sorted(at_hand - linked.keys())),
        (
            f"links in {summary.name} to what the folder does not hold",
            [each for each in linked if each not in at_hand],
        ),
    ):
        if paths:
            skipped.setdefault(reason, []).extend(os.path.relpath(each, summary.parent) for each in paths)
    return listed
