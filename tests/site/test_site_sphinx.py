"""The reference among an author's own Sphinx documents, in each builder."""

import re
import shutil
import subprocess
import sys
import zipfile
from html import unescape
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from sphinx.util.inventory import InventoryFile
from support import aswritten, edit, environment, write_files

TITLE = "Pond & </script><b>Raid</b> {{ 6 * 7 }}"
HOSTILE = r"\input{/etc/x} $x$ 50% #set *page* `{ref}`x` :doc:`y` <img src=z> -- \"so\""
CONF = "extensions = ['aswritten.site']\nproject = 'club'\nversion = '1'\ncopyright = 'club'\n"
HANDBOOK = r"""
# Club

[All rules](reference/index.html), [leaping](reference/de/pond/index.html#movement.1),
{aswritten:rule}`pond.may_jump`, {aswritten:amendment}`pond:erratum.1` and {math}`\frac{a}{2}`.

```{aswritten:amendment} pond:erratum.1
```

```{aswritten:procedure} pond.crossing
```
"""
CROSSING = """
from typing import Annotated

from annotated_types import Interval

from aswritten import assume, procedure

Square = Annotated[int, Interval(ge=0, le=3)]


def on_the_bank() -> Square:
    return 0


def paddle_on(square: Square) -> Square:
    assume(square < 3)
    return square + 1


crossing = procedure("pond:movement.1", start=on_the_bank, steps=[paddle_on])
"""
BUILD = """
import sys
from sphinx.cmd.build import main
for builder in sys.argv[1:]:
    if status := main(["-q", "-b", builder, "-d", "doctrees", "handbook", builder]):
        sys.exit(status)
"""


def sphinx_build(root, *builders):
    command = [sys.executable, "-c", BUILD, *(builders or ["dirhtml"])]
    return subprocess.run(command, cwd=root, env=environment(), capture_output=True, text=True)


@pytest.fixture(scope="module")
def built(built_pond, tmp_path_factory):
    """The builders share one environment, as they do under `make latex html`."""
    root = shutil.copytree(built_pond, tmp_path_factory.mktemp("builders") / "pond")
    files = {"handbook/conf.py": CONF, "handbook/index.md": HANDBOOK, "rules/pond/crossing.py": CROSSING}
    edit(root / "specs/pond/amendments.toml", '"A jump may bend."', f"'A jump may bend. {HOSTILE}'")
    assert aswritten("accept", "--all", "--book", "pond", cwd=write_files(root, files)).code == 0
    done = sphinx_build(root, "latex", "epub", "text", "html", "singlehtml")
    assert (done.returncode, done.stderr) == (0, "")
    return root


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.slow
def test_text_holds_the_reference_in_one_language(built):
    folder = built / "text/reference"
    assert {each.name for each in folder.iterdir()} == {"index.txt", "en"}
    book = squeezed((folder / "en/pond/index.txt").read_text())
    assert book.startswith(TITLE) and "Frogs leap 3 squares" in book and HOSTILE in book
    assert "Copy citation" not in book and "Frösche" not in book
    assert "def may_jump" in (folder / "en/pond/rules/may_jump.txt").read_text()
    assert "No jump goes further than 3 squares" in (folder / "en/pond/guarantees.txt").read_text()


@pytest.mark.slow
def test_an_amendment_and_a_procedure_are_embedded(built):
    text = squeezed((built / "text/index.txt").read_text())
    assert f"Rules committee · April 1, 2026** A jump may bend. {HOSTILE}" in text
    assert "Paddle on" in text and "is less than 3" in text


def test_latex_holds_the_reference_with_markup_as_text_and_no_dead_link(built):
    text = (built / "latex/club.tex").read_text()
    assert "Frogs leap 3 squares" in text and r"\input{/etc" not in text
    assert r"\textbackslash{}input\{/etc/x\} \$x\$ 50\% \#set" in text
    labels = re.findall(r"\\label\{\\detokenize\{(.*?)\}\}", text)
    links = set(re.findall(r"\\hyperref\[\\detokenize\{(.*?)\}\]", text))
    assert len(labels) == len(set(labels))
    assert len(links) > 20 and links <= set(labels)


def test_epub_holds_the_reference_with_markup_as_text_and_no_dead_link(built):
    with zipfile.ZipFile(built / "epub/club.epub") as book:
        assert "reference/en/pond/rules/may_jump.xhtml" in book.read("content.opf").decode()
        names = (name for name in book.namelist() if name.endswith("xhtml"))
        pages = {(built / "epub" / name): ElementTree.fromstring(book.read(name)) for name in names}
    assert HOSTILE in squeezed("".join(pages[built / "epub/reference/en/pond/index.xhtml"].itertext()))
    for file, page in pages.items():
        assert not page.findall(".//{*}img") and not page.findall(".//{*}form")
        for link in page.iterfind(".//{*}a[@href]"):
            name, _, anchor = unquote(link.get("href")).partition("#")
            target = pages[(file.parent / name).resolve() if name else file]
            assert not anchor or target.find(f".//*[@id='{anchor}']") is not None, (file, anchor)


@pytest.mark.parametrize("builder", ["html", "singlehtml"])
def test_markdown_links_and_formulas_in_html(built, builder):
    page = (built / builder / "index.html").read_text()
    for address in ("index.html", "de/pond/index.html#movement.1", "en/pond/index.html#erratum.1"):
        assert f'href="reference/{address}"' in page
    assert "<mfrac>" in page and "<img src=z>" not in page and 'src="http' not in page
    assert "toctree-wrapper" not in page
    assert HOSTILE in unescape((built / builder / "reference/en/pond/index.html").read_text())


def inventory(folder):
    listed = InventoryFile.loads((folder / "objects.inv").read_bytes(), uri="").data
    return {(kind, name): item.uri for kind, items in listed.items() for name, item in items.items()}


def test_the_inventory_lists_each_kind(built, site):
    listed = inventory(site)
    assert listed["aswritten:rule", "pond.may_jump"] == "en/pond/rules/may_jump.html"
    assert listed["aswritten:paragraph", "pond:movement.1"] == "en/pond/index.html#movement.1"
    claim = listed["aswritten:claim", "pond.no_jump_exceeds_three"]
    assert claim == "en/pond/guarantees.html#no_jump_exceeds_three"
    assert listed["std:doc", "index"] == "manual/index.html"
    listed = inventory(built / "html")
    assert listed["aswritten:amendment", "pond:erratum.1"] == "reference/en/pond/index.html#erratum.1"
    assert listed["aswritten:procedure", "pond.crossing"] == "reference/en/pond/procedures/crossing.html"


def test_a_manual_in_rst_may_have_a_readme_and_pages_in_markdown(pond):
    (pond / "docs/index.md").unlink()
    pages = {
        "docs/index.rst": "Club\n====\n\n.. toctree::\n\n   dice",
        "docs/dice.md": "# Dice\n\n[Rules](reference/index.html) [Pond](../de/pond/)",
        "docs/README.md": "How to build this: see [the top](../README.md).",
    }
    done = aswritten("site", cwd=write_files(pond, pages))
    assert done.code == 0, done.text
    assert not (pond / "build/site/manual/README.html").exists()
    page = (pond / "build/site/manual/dice.html").read_text()
    assert 'href="../index.html"' in page and 'href="../de/pond/index.html"' in page


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        (
            {"rules/pond/limits.py": "LONGEST_JUMP = 4\nNEEDED_TO_HIT = 7"},
            "refuted: pond.no_jump_exceeds_three",
        ),
        ({"handbook/conf.py": f"{CONF}aswritten_root = 'tpyo'"}, "Set aswritten_root"),
    ],
)
def test_sphinx_build_stops_without_a_traceback(pond, files, complaint):
    pages = {"handbook/conf.py": CONF, "handbook/index.md": "# Club"}
    done = sphinx_build(write_files(pond, pages | files))
    assert (done.returncode, complaint in done.stderr, "Traceback" in done.stderr) == (1, True, False), (
        done.stderr
    )


@pytest.mark.slow
def test_in_an_existing_sphinx_project(pond):
    pages = {
        "handbook/conf.py": f"{CONF}language = 'de_DE'",
        "handbook/README.md": "No page of the handbook.",
        "handbook/index.rst": "Club\n====\n\n.. toctree::\n\n   dice\n   reference/index",
        "handbook/dice.rst": "Dice\n====\n\n:aswritten:rule:`pond.may_jump`, :aswritten:rule:`pond.sixes`",
    }
    done = sphinx_build(write_files(pond, pages))
    assert (done.returncode, done.stderr) == (0, "")
    assert not (pond / "dirhtml/README").exists()
    page = (pond / "dirhtml/dice/index.html").read_text()
    assert 'href="../reference/de/pond/rules/may_jump.html">Sprung erlaubt</a>' in page
    assert 'href="../reference/index.html"' in page and "alabaster.css" in page
    assert (pond / "dirhtml/reference/de/pond/rules/may_jump.html").is_file()

    # The page is untouched, and there is no -W.
    edit(pond / "rules/pond/fighting.py", "def sixes", "def count_sixes")
    assert (done := sphinx_build(pond)).returncode == 1
    assert "dice.rst:4" in done.stderr


@pytest.mark.soak
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="It needs the LaTeX packages that Sphinx lists.")
@pytest.mark.parametrize("language", ["en", "de"])
def test_the_latex_compiles(built, tmp_path, language):
    root = shutil.copytree(built, tmp_path / "pond", ignore=shutil.ignore_patterns("doctrees", "latex"))
    edit(root / "specs/pond/amendments.toml", "may bend.", "may bend by 6″ − 2′ ≥ ½.")
    assert aswritten("accept", "--all", "--book", "pond", cwd=root).code == 0
    done = sphinx_build(write_files(root, {"handbook/conf.py": f"{CONF}language = '{language}'"}), "latex")
    assert (done.returncode, done.stderr) == (0, "")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "club.tex"]
    done = subprocess.run(command, cwd=root / "latex", capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-800:]


@pytest.mark.slow
@pytest.mark.parametrize("has_rules", [False, True])
def test_another_project_links_through_the_inventory(site, river, tmp_path, has_rules):
    mapping = {"rules": ("https://example.org/rules/", str(site / "objects.inv"))}
    extensions = ["sphinx.ext.intersphinx", "aswritten.site" if has_rules else "myst_parser"]
    targets = {
        ("rule", "pond.may_jump"): "en/pond/rules/may_jump.html",
        ("claim", "pond.no_jump_exceeds_three"): "en/pond/guarantees.html#no_jump_exceeds_three",
        ("paragraph", "pond:movement.1"): "en/pond/index.html#movement.1",
        ("amendment", "pond:erratum.1"): "en/pond/index.html#erratum.1",
    }
    form = "{{aswritten:{}}}`{}`" if has_rules else "<inv:rules:aswritten:{}#{}>"
    pages = {
        "handbook/conf.py": f"{extensions = }\nintersphinx_mapping = {mapping}",
        "handbook/index.md": "# League\n\n" + "\n\n".join(form.format(*each) for each in targets),
    }
    root = shutil.copytree(river, tmp_path / "league") if has_rules else tmp_path
    done = sphinx_build(write_files(root, pages), "html")
    assert (done.returncode, done.stderr) == (0, "")
    page = (root / "html/index.html").read_text()
    assert re.findall(r'href="https://example.org/rules/([^"]+)"', page) == list(targets.values())
    assert "May jump" in page or "Jump" in page
