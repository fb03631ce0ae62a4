import errno
import os
import re
import shutil
import subprocess
import sys
import tomllib
from io import BytesIO
from pathlib import Path

import pypdf
import pytest
from support import aswritten, environment
from texts.desk import POND, by_id, docx, paragraph_of, pdf

from aswritten.texts import size_limits

FARTHER = POND.replace("up to 3", "up to 4")
PAGE = [(50, 700, 10, "Frogs jump up to three squares.")]


def test_a_first_import_says_what_it_found_and_keeps_the_text_private(desk):
    result = desk.attempt(POND)
    for words in (
        "4 paragraphs",
        "pond:jumping.1",
        "private",
        "sources/pond.imported.txt",
        "aswritten check",
    ):
        assert words in result.out
    details = tomllib.loads((desk.folder / "book.toml").read_text())
    assert details == {"format": 2, "title": "Pond Raid", "language": "en", "quote": "private"}
    assert all(name.startswith("sources/") for name, data in desk.files.items() if data and b"frog" in data)
    assert desk.files["sources/.gitignore"] == b"*\n"
    desk.take(FARTHER)
    assert all(name.startswith("sources/") for name, data in desk.files.items() if data and b"frog" in data)


def test_a_private_original_that_git_would_commit_is_pointed_out(desk):
    assert "Move it" not in desk.attempt(POND).out
    assert "Move it into sources/" in desk.attempt(POND, name="project/rules.txt").out


def test_a_public_text_is_kept_in_specs_under_one_name(desk):
    desk.take(POND, "--public")
    desk.take(FARTHER, name="rules.md")
    assert [name for name in desk.files if "text" in name or "sources" in name] == ["specs/pond/text.md"]
    assert desk.source.status == "verified"


def test_making_a_book_public_keeps_the_rest_of_its_details(desk):
    desk.take(POND)
    details = '# Ours\nformat = 1\ntitle = "Teich"\nlanguage = "en"\nquote = "private"  # for now\n'
    (desk.folder / "book.toml").write_bytes(details.encode("utf-16"))
    desk.take(POND, "--public")
    assert (desk.folder / "book.toml").read_text() == details.replace("private", "public")


def test_a_dry_run_writes_nothing_and_a_second_import_changes_nothing(desk):
    before = desk.files
    assert "pond:diving.2  A diving frog" in desk.attempt(POND, "--dry-run").out
    assert desk.files == before
    desk.take(POND)
    before = desk.files
    assert by_id(desk.take(FARTHER, "--dry-run"), "change")["jumping.1"] == "reworded"
    desk.take(POND)
    assert desk.files == before


def test_a_dry_run_does_not_even_fill_the_cache(desk):
    desk.take(POND, "--public", name="rules.md")
    shutil.rmtree(desk.root / ".aswritten_cache")
    assert "[-3-]{+4+}" in desk.attempt(FARTHER, "--dry-run", name="rules.md").out
    assert not (desk.root / ".aswritten_cache").exists()


def test_a_title_stays_text(desk):
    title = 'A "B" & </script> {{ x }} \x1b[2J\\'
    desk.take("Frogs \x1b[1J jump.")
    result = desk.attempt("Frogs \x1b[2J jump.", "--title", title)
    assert "\x1b" not in result.text
    assert tomllib.loads((desk.folder / "book.toml").read_text())["title"] == title


def test_outside_a_project_it_says_how_to_make_one(tmp_path):
    (tmp_path / "rules.txt").write_text("Frogs jump.")
    result = aswritten("import", "rules.txt", "--book", "pond", "--language", "en", cwd=tmp_path)
    assert result.code == 2
    assert "aswritten init" in result.err


def locked():
    writer, data = pypdf.PdfWriter(clone_from=BytesIO(pdf(PAGE))), BytesIO()
    writer.encrypt("secret")
    writer.write(data)
    return data.getvalue()


def garbled():
    data = pdf(PAGE, PAGE)
    at = data.rindex(b">>\nstream\n") + 14
    return data[:at] + b"\xff" * 12 + data[at + 12 :]


BAD_FILES = {
    "empty.txt": (lambda: b"", "no text"),
    "blank.md": (lambda: b" \n\n---\n", "no text"),
    "blank.html": (lambda: b"<html><script>draw()</script></html>", "no text"),
    "empty.pdf": (lambda: b"", "no text"),
    "picture.txt": (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
    "mixed.txt": (lambda: "Größe.\n".encode() + "Maß.".encode("cp1252"), "another encoding"),
    "cut.docx": (lambda: docx(paragraph_of("Frogs jump."))[:-30], "damaged"),
    "malformed.docx": (lambda: docx("<w:p>"), "damaged"),
    "text.docx": (lambda: b"Frogs jump.", "damaged"),
    "other.docx": (lambda: docx("").replace(b"word/", b"book/"), "no DOCX"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    "scan.docx": (lambda: docx("<w:p><w:blip/></w:p>"), "OCR"),
    "rules.rtf": (lambda: b"{\\rtf1 Frogs jump.}", "RTF"),
    "cut.pdf": (lambda: pdf(PAGE)[:-60], "damaged"),
    "garbled.pdf": (garbled, "damaged"),
    "locked.pdf": (locked, "password"),
    "scan.pdf": (lambda: pdf(b"0 0 9 9 re f"), "no text layer"),
    "open.md": (lambda: b"Dive.\n\n<script> is a tag.\n\nJump.", "never closed"),
    "deep.html": (lambda: b"<div>" * 5000 + b"Jump.", "nest deeper"),
    "deep.md": (lambda: b"Dive.\n\n" + b"> " * 5000 + b"Jump.", "nest deeper"),
    "lists.md": (lambda: b"Dive.\n\n" + b"- " * 5000 + b"Jump.", "nest deeper"),
    "deep.docx": (lambda: docx("<w:sdt>" * 5000 + "</w:sdt>" * 5000), "nest deeper"),
    "long.txt": (lambda: b"Jump.\n" * (size_limits.MAX_LINES + 1), "more lines"),
    "many.md": (lambda: b"Jump.\n\n" * (size_limits.MAX_PARAGRAPHS + 2), "more paragraphs"),
    "items.md": (lambda: b"- Jump.\n" * (size_limits.MAX_PARAGRAPHS + 2), "more paragraphs"),
    "many.html": (lambda: b"<p>Jump." * 4 * size_limits.MAX_PARAGRAPHS, "more paragraphs"),
    "packed.pdf": (lambda: pdf(b" " * 11 * size_limits.MEGABYTE), "unpacked page"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_and_changes_nothing(desk, name):
    content, cause = BAD_FILES[name]
    desk.take(POND)
    before = desk.files
    result = desk.attempt(content(), name=name)
    assert (result.code, desk.files) == (2, before)
    assert name in result.err
    assert cause in result.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--book", "../x", "--language", "en"], "--book x"),
        (["--book", "Pond-Raid", "--language", "en"], "--book pond_raid"),
        (["--book", "class", "--language", "en"], "--book book_class"),
        (["--book", "", "--language", "en"], "cannot be a book's id"),
        (["--book", "pnod"], "--language"),
        (["--book", "new", "--language", "English"], "not a language code"),
        (["--book", "pond", "--language", "de"], "is in `en`"),
        (["--book", "pond", "--same", "jumping.1"], "not a pair"),
        (["--book", "pond", "--same", "jumping.1=diving.1"], "not among the removed"),
    ],
)
def test_a_wrong_call_is_refused_and_changes_nothing(desk, words, cause):
    desk.take(POND)
    before = desk.files
    result = desk.run("import", desk.file(FARTHER), *words)
    assert (result.code, desk.files) == (2, before)
    assert cause in result.err


def test_what_is_no_file_is_refused(desk):
    (desk.outside / "empty").mkdir()
    assert "no file that can be read" in desk.attempt(desk.outside / "empty").err
    assert "cannot be read" in desk.attempt(desk.outside / "missing.txt").err


@pytest.mark.parametrize("name", ["book.toml", "index.toml"])
@pytest.mark.parametrize(("line", "cause"), [("format = 3", "Upgrade"), ("<<<<<<< HEAD", "not valid TOML")])
def test_specs_that_cannot_be_read_are_not_overwritten(desk, name, line, cause):
    desk.take(POND)
    (desk.folder / name).write_text(re.sub(r"format = \d", line, (desk.folder / name).read_text()))
    before = desk.files
    result = desk.attempt(FARTHER)
    assert (result.code, desk.files) == (2, before)
    assert cause in result.err


def test_a_missing_extra_is_named(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert "pypdf[crypto]" in desk.attempt(pdf(PAGE), name="rules.pdf").err


def python(desk, code, *words):
    command = [sys.executable, "-c", f"import os, sys\n{code}", *map(str, words)]
    return subprocess.run(command, cwd=desk.root, env=environment(), capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize("name", ["huge.txt", "huge.pdf", "packed.docx"])
def test_input_past_the_limits_is_refused_under_a_memory_cap(desk, name):
    file = desk.file(
        docx(" " * (size_limits.MAX_UNPACKED_BYTES + 1)) if name == "packed.docx" else b"Jump. " * 999, name
    )
    if name != "packed.docx":
        os.truncate(
            file, size_limits.MAX_FILE_BYTES + 1 if name == "huge.pdf" else 290 * size_limits.MEGABYTE
        )
    capped = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (200_000_000,) * 2)\n"
        "from aswritten.cli.main import main; sys.exit(main())"
    )
    done = python(desk, capped, "import", file, "--book", "pond", "--language", "en")
    assert (done.returncode, "larger than the limit" in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("known", [False, True])
def test_a_full_disk_at_any_write_changes_nothing(desk, monkeypatch, known):
    if known:
        desk.take(POND)
    before, room = desk.files, []

    def sync(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", sync)
    for writes in range(10):
        room[:] = [True] * writes
        if (result := desk.attempt(FARTHER, "--split", "and may not")).code == 0:
            break
        assert (result.code, desk.files) == (2, before)
        assert "No space left" in result.err
    assert writes == (4 if known else 6)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the size of files")
def test_a_write_that_the_system_cuts_short_changes_nothing(desk):
    desk.take(POND, "--public")
    before = desk.files
    # The index fits and the text does not, so one file is whole when the next fails.
    file = desk.file(FARTHER + "\n" + "Frogs croak. " * 1000)
    capped = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096,) * 2)\n"
        "from aswritten.cli.main import main; sys.exit(main())"
    )
    done = python(desk, capped, "import", file, "--book", "pond")
    assert (done.returncode, desk.files) == (2, before)
    assert "text.txt" in done.stderr


def test_a_web_address_is_not_taken_for_a_missing_file(desk):
    result = desk.attempt(Path("https://example.org/rules.html"))
    assert (result.code, "nothing is fetched" in result.err) == (2, True)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("flags", [[], ["--public"]])
@pytest.mark.parametrize("step", range(1, 8))
def test_a_kill_at_any_step_leaves_one_edition_whole(desk, flags, step):
    desk.take(POND, *flags)
    if not (child := os.fork()):
        steps = iter(range(step - 1, -1, -1))

        def fatal(function):
            return lambda *arguments: function(*arguments) if next(steps) else os._exit(9)

        try:
            os.fsync, Path.replace = fatal(os.fsync), fatal(Path.replace)
            desk.attempt(FARTHER)
        finally:
            os._exit(0)
    killed = os.waitpid(child, 0)[1]
    assert killed or step > 4
    assert desk.source.status == "verified"
    assert ("up to 4" in desk.source.quotes["pond:jumping.1"]) == bool(desk.index.pending)
    desk.take(FARTHER)
    assert [each.was.id for each in desk.index.pending] == ["pond:jumping.1"]
    assert [name for name in desk.files if ".import-" in name] == []


def test_quoting_a_text_again_loads_no_reader(desk):
    desk.take(f"# {POND}", name="rules.md")
    assert desk.source.status == "verified"
    code = (
        "from pathlib import Path; from aswritten.project import index, sources\n"
        "folder = Path.cwd() / 'specs/pond'\n"
        "print(sources.verify_source(Path.cwd(), folder, index.read_index(folder, [])).status,"
        " sys.modules.keys() & {'markdown_it', 'pypdf', 'rapidfuzz'})"
    )
    assert python(desk, code).stdout == "verified set()\n"


WRAPPED = """\
Jumping
A frog jumps up to three squares in a
straight line, but never through reeds.{}
A tired frog jumps one square less than
a rested one.{}
A diving frog does not jump at all, and
cannot carry a fly.
"""


@pytest.mark.parametrize(("gap", "lines"), [("", [4]), ("\n", [])])
def test_a_full_line_that_may_end_a_paragraph_is_reported(desk, gap, lines):
    report = desk.take(WRAPPED.format(gap, gap), name="rules.txt")
    assert [each["line"] for each in report["problems"]] == lines
    assert len(report["paragraphs"]) == 3 - len(lines)
