import pickle
from fractions import Fraction

from support import copy_checkout

from aswritten.runtime import cache
from aswritten.runtime.cache import Cache, toolkit_digest


def test_an_entry_can_name_only_the_classes_that_the_reader_expects(tmp_path):
    kept = Cache(tmp_path)
    kept.keep("half", [Fraction(1, 2)])
    assert kept.recall("half", classes=[Fraction]) == [Fraction(1, 2)]
    assert kept.recall("half") is None
    kept.keep("function", pickle.loads)
    assert kept.recall("function", classes=[Fraction]) is None


def test_a_slot_holds_its_last_entry_only(tmp_path):
    kept = Cache(tmp_path)
    kept.keep("old", 1, slot="index")
    kept.keep("new", 2, slot="index")
    assert [kept.recall(key, slot="index") for key in ("old", "new")] == [None, 2]


def test_another_toolkit_finds_no_entry(tmp_path, monkeypatch):
    Cache(tmp_path).keep("key", 1)
    monkeypatch.setattr(cache, "toolkit_digest", lambda: "another")
    assert Cache(tmp_path).recall("key") is None


def test_the_digest_sees_an_edit_in_every_folder_of_the_package(tmp_path):
    copy = copy_checkout("src/aswritten", tmp_path / "copy")
    digest = toolkit_digest.__wrapped__
    seen = [digest(copy)]
    assert seen == [toolkit_digest()]
    for file in {each.parent: each for each in copy.rglob("*.py")}.values():
        file.write_bytes(file.read_bytes() + b"#")
        seen.append(digest(copy))
    assert len(set(seen)) == len(seen) > 10
