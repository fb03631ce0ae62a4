"""Writes a planned import, so that a kill or a full disk leaves the complete old or new edition.

Every file is first written in full under a hidden name. Then each is renamed. The edition changes at
the moment when the index is renamed.
"""

import os
from pathlib import Path

from aswritten.editions.plan import Plan
from aswritten.editions.splitting import SPLITTING_FILE
from aswritten.problems import Place, refusal
from aswritten.project.archive import archive_data, archive_file
from aswritten.project.index import INDEX_FILE, index_text
from aswritten.project.sources import remember_verified, waiting_name
from aswritten.project.specs import FORMAT
from aswritten.project.text_files import private_files, public_files
from aswritten.project.toml_writer import edited_toml, toml_table
from aswritten.project.tomlfile import read_toml
from aswritten.runtime.cache import write_cached
from aswritten.runtime.files import holds, remove
from aswritten.texts.blocks import as_text

_SUFFIXES = {"Markdown": ".md", "HTML": ".html"}


def kept_file(plan: Plan) -> Path:
    """Return where the text is kept: in a copy, or in what was imported if that is already in place."""
    at_hand = public_files(plan.folder) if plan.details.public else private_files(plan.root)
    inside = {each.resolve(): each for each in reversed(at_hand) if each.is_relative_to(plan.root)}
    rulebook = plan.rulebook
    if all(each.path.resolve() in inside for each in rulebook.parts.values()):
        return rulebook.path if rulebook.files else inside[rulebook.path.resolve()]
    return _copy_name(plan, _SUFFIXES.get(rulebook.format, ".txt") if rulebook.is_text else ".txt")


def _copy_name(plan: Plan, suffix: str) -> Path:
    if plan.details.public:
        return plan.folder / f"text{suffix}"
    return plan.root / "sources" / f"{plan.folder.name}.imported{suffix}"


def carry_out(plan: Plan) -> None:
    book, kept = plan.folder.name, kept_file(plan)
    contents = _files(plan, kept)
    files = {path: data for path, data in contents.items() if not holds(path, data)}
    waiting = {path: path.with_name(waiting_name(book, plan.index.edition, path.name)) for path in files}
    made = sorted({each for path in files for each in path.parents if not each.exists()})
    # An earlier import of this very edition may have been killed with its copy still waiting.
    ours = [each for each in waiting.values() if not each.exists()]
    path = plan.folder
    try:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with waiting[path].open("wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
    except BaseException as error:
        remove(*ours, *reversed(made))
        if not isinstance(error, OSError):
            raise
        cause = f"The file cannot be written: {error.strerror}. Nothing was changed."
        raise refusal(cause, "Check the free space and the permissions.", Place(path)) from None
    try:
        for path in files:
            waiting[path].replace(path)
    except OSError as error:
        cause = f"The file cannot be replaced: {error.strerror}."
        raise refusal(cause, "Close whatever holds it open, and import again.", Place(path)) from None
    copies = {_copy_name(plan, suffix) for suffix in (".txt", *_SUFFIXES.values())}
    imported = {each.path.resolve() for each in plan.rulebook.parts.values()}
    remove(*(each for each in copies - {kept} if each.resolve() not in imported))
    for place in (plan.folder, plan.root / "sources", plan.root / "sources" / ".editions"):
        remove(*place.glob(waiting_name(book, "?" * len(plan.index.edition), "*")))
    if plan.details.public:
        archive = archive_file(plan.root, book, public=True)
        write_cached(archive.parent, archive.name, _archive(plan))
    if not kept.is_dir():
        quotes = {each.entry.id: each.text for each in plan.paragraphs if each.text}
        remember_verified(plan.root, plan.index, kept, contents.get(kept, plan.rulebook.data), quotes)


def _files(plan: Plan, kept: Path) -> dict[Path, bytes]:
    """Return the content of each file to write, in the order in which they must be replaced."""
    files: dict[Path, bytes] = {}
    if not plan.details.public:
        if not (ignore := plan.root / "sources" / ".gitignore").exists():
            files[ignore] = b"*\n"
        files[archive_file(plan.root, plan.folder.name, public=False)] = _archive(plan)
    if plan.splitting.file_text is not None:
        files[plan.folder / SPLITTING_FILE] = plan.splitting.file_text.encode()
    files[plan.folder / INDEX_FILE] = index_text(plan.index).encode()
    if kept.resolve() != plan.rulebook.path.resolve():
        files[kept] = plan.rulebook.data if plan.rulebook.is_text else as_text(plan.document.blocks).encode()
    if plan.details != plan.known_details:
        files[plan.folder / "book.toml"] = _details(plan).encode()
    return files


def _archive(plan: Plan) -> bytes:
    """Return the archive's content. It keeps the old text too, since it is replaced before the index."""
    return archive_data({**plan.old_words, **{each.entry.fingerprint: each.text for each in plan.paragraphs}})


def _details(plan: Plan) -> str:
    details, known = plan.details, plan.known_details
    values: dict[str, object] = {"format": FORMAT, "title": details.title, "language": details.language}
    others = sorted(plan.root.glob("specs/*/book.toml"))
    languages = [each for file in others for each in read_toml(file, []).texts("languages")]
    if set(languages) - {details.language}:
        values["languages"] = list(dict.fromkeys((details.language, *languages)))
    values["quote"] = "public" if details.public else "private"
    if known is None:
        return toml_table(values)
    edits = {
        "title": details.title != known.title,
        "language": not known.language,
        "quote": details.public != known.public,
    }
    return edited_toml(plan.folder / "book.toml", {key: values[key] for key in edits if edits[key]})
