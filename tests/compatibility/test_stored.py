"""What users stored with a release opens, whole and unchanged."""

import json
import shutil

import pytest
from compatibility.surface import RELEASES, open_stored
from playwright.sync_api import expect
from support import aswritten

from aswritten.cli.main import main
from aswritten.project.catalogue import read_catalogue

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def specs_of(root):
    return {file: file.read_bytes() for file in (root / "specs").rglob("*") if file.is_file()}


@each_release
def test_a_stored_project_passes_and_its_texts_verify(release, tmp_path):
    root = open_stored(release, tmp_path)
    before = specs_of(root)
    checked = aswritten("check", "--json", cwd=root).json
    assert checked["ok"], checked["problems"]
    assert {book["source"] for book in checked["books"]} == {"verified"}
    pond = next(book for book in checked["books"] if book["id"] == "pond")
    assert [pond[key] for key in ("paragraphs", "rules", "questions", "examples")] == [9, 13, 4, 6]
    assert specs_of(root) == before


@each_release
def test_rulings_amendments_corrections_and_pending_reviews_are_kept(release, tmp_path):
    root = open_stored(release, tmp_path)
    answer = aswritten("ask", "may_jump", "squares=1", "ground=SHALLOWS", "--json", cwd=root).json
    assert answer["value"] is True
    assert [(each["reading"], each["by"]) for each in answer["rulings"]] == [("LIKE_WATER", "Head judge")]
    assert aswritten("cite", "pond:movement.1", "--json", cwd=root).json["results"][0]["amendments"]
    (reworded,) = aswritten("cite", "marsh:5.1", "--json", cwd=root).json["results"]
    assert reworded["unreviewed"] and "roll of 4" in reworded["quote"]
    again = aswritten("import", "specs/marsh/text.txt", "--book", "marsh", "--json", cwd=root).json
    assert [each["change"] for each in again["paragraphs"]] == ["unchanged"] * 4


@each_release
@pytest.mark.slow
def test_shared_links_give_their_rulings(release, stored_site, visit):
    site = stored_site(release)
    files = (release / "links.json", release.parent / "links_with_unknowns.json")
    for fragment, result in (each for file in files for each in json.loads(file.read_text("utf-8")).items()):
        page = visit(f"{site.as_uri()}/ruling.html#{fragment}")
        expect(page.locator(".ruling .result")).to_contain_text(result)
        expect(page.locator(".link-notices")).to_be_empty()


@each_release
def test_texts_in_any_encoding_verify_and_import_again(release, tmp_path, monkeypatch, capsys):
    root = shutil.copytree(release / "encodings", tmp_path / "project")
    (root / "texts").rename(root / "sources")
    books = json.loads((root / "quotes.json").read_text("utf-8"))
    catalogue = read_catalogue(root)
    assert catalogue.quotes == {id: words for quotes in books.values() for id, words in quotes.items()}
    assert not catalogue.differing
    monkeypatch.chdir(root)
    for book, quotes in books.items():
        (file,) = (*root.glob(f"specs/{book}/text.*"), *root.glob(f"sources/{book}.*"))
        assert main(["import", str(file), "--book", book, "--json"]) == 0
        again = json.loads(capsys.readouterr().out)["paragraphs"]
        assert {each["id"]: each["text"] for each in again if each["change"] == "unchanged"} == quotes


@pytest.mark.slow
def test_the_project_on_the_srd_opens(shared, tmp_path):
    root = shutil.copytree(shared / "released/srd-combat", tmp_path / "srd", copy_function=shutil.copyfile)
    for folder in (root, *filter(lambda each: each.is_dir(), root.rglob("*"))):
        folder.chmod(0o755)
    before = specs_of(root)
    built = aswritten("site", "--json", cwd=root).json
    assert built["ok"], built["problems"]
    assert [(book["source"], book["paragraphs"]) for book in built["books"]] == [("verified", 193)]
    assert specs_of(root) == before
