"""A project to import into, and files to import."""

import textwrap
import zipfile
import zlib
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import BytesIO, StringIO
from pathlib import Path

from support import Result

from aswritten.cli.main import main
from aswritten.project.index import read_index
from aswritten.project.sources import verify_source
from aswritten.texts.blocks import passages
from aswritten.texts.readers.formats import Rulebook, read_document

POND = """\
Pond Raid

Jumping

A frog jumps up to 3 squares in a straight line, and may not land on a square that holds another piece.

A tired frog jumps 1 square only – even downhill, and even when a heron is “hunting” it across the café.

Diving

- A frog in deep water may dive instead of jumping, which hides it until the end of the next round.
- A diving frog has -2 to hit and cannot carry a fly, however small that fly may happen to be.
"""


class Desk:
    """Runs the command line in this process, which is quick."""

    def __init__(self, folder):
        self.outside, self.root = folder, folder / "project"
        self.folder = self.root / "specs" / "pond"
        (self.root / "specs" / "other").mkdir(parents=True)
        (self.root / "specs/other/book.toml").write_text('format = 1\ntitle = "Other"\nlanguage = "en"\n')

    def run(self, *words):
        out, err = StringIO(), StringIO()
        with chdir(self.root), redirect_stdout(out), redirect_stderr(err):
            code = main([str(word) for word in words])
        return Result(code, out.getvalue(), err.getvalue())

    def file(self, content, name="rules.txt"):
        path = self.outside / name
        path.write_bytes(as_bytes(content))
        return path

    def attempt(self, content, *flags, name="rules.txt"):
        file = content if isinstance(content, Path) else self.file(content, name)
        return self.run("import", file, "--book", "pond", "--language", "en", *flags)

    def take(self, content, *flags, name="rules.txt"):
        result = self.attempt(content, "--json", *flags, name=name)
        assert result.code == 0, result.text
        return result.json

    @property
    def index(self):
        problems = []
        index = read_index(self.folder, problems)
        assert problems == []
        return index

    @property
    def source(self):
        return verify_source(self.root, self.folder, self.index, caching=False)

    @property
    def files(self):
        return {
            each.relative_to(self.root).as_posix(): each.is_file() and each.read_bytes()
            for each in self.root.rglob("*")
            if ".aswritten_cache" not in each.parts
        }


def by_id(report, key="text"):
    return {each["id"].partition(":")[2]: each[key] for each in report["paragraphs"]}


def as_bytes(content):
    return content if isinstance(content, bytes) else textwrap.dedent(content).encode()


def read(content, name="rules.txt", language="en"):
    return list(passages(read_document(Rulebook(Path(name), as_bytes(content), language)).blocks))


def texts(content, name="rules.txt"):
    return [each.text for each in read(content, name)]


def rewrap(text, width):
    lines = (
        textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
        for line in text.split("\n")
    )
    return "\n".join(lines)


def docx(body, **parts):
    """A DOCX with this XML in its body, and with further parts by name."""
    spaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    data = BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {spaces}>{xml}</w:{name}>")
    return data.getvalue()


def run_of(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph_of(text, style=""):
    return f"<w:p><w:pPr>{style}</w:pPr>{text if text.startswith('<') else run_of(text)}</w:p>"


def drawn(lines):
    """The operators that draw each (x, y, size, text)."""
    return b"".join(
        b"BT /F %g Tf %g %g Td <%b> Tj ET\n" % (size, x, y, text.encode("cp1252").hex().encode())
        for x, y, size, text in lines
    )


def pdf(*pages, form=b"", font=b""):
    """Each page is its lines or its operators. `/X Do` on a page draws the form, and `/B` is a bold font."""

    def stream(content, entries=b""):
        packed = zlib.compress(content, 1)
        return b"<< %b /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (
            entries,
            len(packed),
            packed,
        )

    kids = b" ".join(b"%d 0 R" % (5 + 2 * at) for at in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%b] /Count %d /MediaBox [0 0 595 842] >>" % (kids, len(pages)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding %b >>" % font,
        stream(form, b"/Subtype /Form /BBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >>"),
    ]
    bold = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold /Encoding /WinAnsiEncoding >>"
    resources = b"/Resources << /Font << /F 3 0 R /B %b >> /XObject << /X 4 0 R >> >>" % bold
    for page in pages:
        objects.append(b"<< /Type /Page /Parent 2 0 R %b /Contents %d 0 R >>" % (resources, len(objects) + 2))
        objects.append(stream(page if isinstance(page, bytes) else drawn(page)))
    data, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, body in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%b" % (size, b"".join(offsets))
    return b"%b%btrailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (
        data,
        table,
        size,
        len(data),
    )
