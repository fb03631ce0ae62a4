import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts.desk import POND, Desk, by_id, rewrap

from aswritten.project.archive import accept_paragraphs, unreviewed
from benchmarks.editions import first_edition, next_edition, rules_of, written

FARTHER = POND.replace("up to 3", "up to 4")


def waiting(desk):
    return {
        each.id: (each.change, each.old, each.new) for each in unreviewed(desk.root, desk.folder, desk.index)
    }


def test_a_new_rule_pushes_an_old_one_down(desk):
    desk.take("4.1 Frogs jump 3 squares.\n4.2 Frogs dive in deep water.\n")
    report = desk.take("4.1 Frogs jump 3 squares.\n4.2 Herons wade.\n4.3 Frogs dive in deep water.\n")
    assert [(each["id"], each["number"], each["change"]) for each in report["paragraphs"]] == [
        ("pond:4.1", "4.1", "unchanged"),
        ("pond:4.2-2", "4.2", "added"),
        ("pond:4.2", "4.3", "moved"),
    ]
    assert waiting(desk) == {}


def weapons(**ranges):
    return "".join(f"# {name}\n\n## Range\n\nIt reaches {far} squares.\n\n" for name, far in ranges.items())


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        ((12, 6), (20, 12, 6), ["unchanged", "unchanged"]),
        ((12, 12), (12, 12, 12), ["unchanged", "unchanged"]),
        ((12, 6), (12, 10, 6), ["reworded", "unchanged"]),
        ((12, 6), (20, 6, 12), ["reworded", "reworded"]),
        ((12, 6), (20, 6, 6), ["reworded", "unchanged"]),
    ],
)
def test_namesake_headings_keep_their_own_paragraphs(desk, before, after, changes):
    desk.take(weapons(Bows=before[0], Slings=before[1]))
    report = desk.take(weapons(Darts=after[0], Bows=after[1], Slings=after[2]))
    assert by_id(report, "change") == dict(
        zip(["darts-range.1", "bows-range.1", "slings-range.1"], ["added", *changes])
    )
    assert by_id(report)["bows-range.1"] == f"It reaches {after[1]} squares."


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ("Storm (+2)", "Storm (+3)", "reworded"),
        ("Save 4+", "Save 4", "reworded"),
        ("Range 12", "Range 18", "reworded"),
        ("3. Storm", "4. Storm", "moved"),
        ("Step 2", "Step 3", "moved"),
        ("Storm", "Gale", "moved"),
    ],
)
@pytest.mark.parametrize("mark", ["", "# "])
def test_a_figure_in_a_heading_is_wording_unless_it_counts_headings(desk, mark, before, after, change):
    name = "a.md" if mark else "a.txt"
    desk.take(f"{mark}{before}\n\nAdd that many dice.", name=name)
    assert list(by_id(desk.take(f"{mark}{after}\n\nAdd that many dice.", name=name), "change").values()) == [
        change
    ]
    assert list(waiting(desk).values()) == [("reworded", before, after)] * (change == "reworded")


def test_a_heading_with_no_text_can_be_reworded(desk):
    desk.take(f"{POND}\nNo diving at night\n")
    assert by_id(desk.take(f"{POND}\nNo diving at noon\n"), "change")["no-diving-at-night.1"] == "reworded"


def test_a_value_that_changes_its_column_is_a_rewording(desk):
    desk.take("| Ground | Frog | Newt |\n|-|-|-|\n| Mud | x | |", name="a.md")
    report = desk.take("| Ground | Frog | Newt |\n|-|-|-|\n| Mud | | x |", name="a.md")
    assert by_id(report, "change") == {"preamble.1": "reworded"}


def test_a_sentence_added_to_a_paragraph_is_a_rewording(desk):
    desk.take(POND)
    report = desk.take(POND.replace("another piece.", "another piece. Flies do not count."))
    assert by_id(report, "change")["jumping.1"] == "reworded"
    assert by_id(report, "difference")["jumping.1"].endswith("another piece. {+Flies do not count.+}")


def test_a_change_waits_until_it_is_accepted_however_many_editions_follow(desk):
    old = by_id(desk.take(POND))["jumping.1"]
    desk.take(FARTHER)
    for _ in range(2):
        desk.take(POND.replace("up to 3", "up to 5"))
        assert waiting(desk) == {"pond:jumping.1": ("reworded", old, old.replace("3", "5"))}
    accept_paragraphs(desk.index, ["pond:jumping.1", "pond:diving.1"])
    assert waiting(desk) == {}


def test_going_back_to_the_accepted_edition_undoes_everything(desk):
    desk.take(POND)
    before = desk.index.entries
    desk.take(FARTHER)
    assert len(desk.take("Chess\n\nKings step once.")["removed"]) == 4
    desk.take(POND)
    assert desk.index.entries == before
    assert list(waiting(desk)) == ["pond:chess.1"]


def test_an_id_is_never_given_again(desk):
    desk.take("Jumping\n\nFrogs jump.\n\nNewts crawl.")
    assert desk.take("Jumping\n\nFrogs jump.")["removed"] == ["pond:jumping.2"]
    accept_paragraphs(desk.index, ["pond:jumping.2"])
    assert list(by_id(desk.take("Jumping\n\nFrogs jump.\n\nHerons wade."))) == ["jumping.1", "jumping.3"]


@pytest.mark.parametrize("imported_first", [False, True])
def test_without_the_old_text_an_unsure_pair_is_left_to_the_author(desk, imported_first):
    desk.take(POND)
    shutil.rmtree(desk.root / "sources")
    second = FARTHER.replace("A diving frog", "Any diver")
    report = desk.take(second, *["--dry-run"] * (not imported_first))
    assert by_id(report, "change")["jumping.1"] == "reworded"
    assert report["unsure"] == [{"removed": "pond:diving.2", "added": ["pond:diving.3"]}]
    report = desk.take(second, "--same", "diving.2=pond:diving.3")
    assert (by_id(report, "change")["diving.2"], report["removed"]) == ("reworded", [])
    assert {id: each[:2] for id, each in waiting(desk).items()} == dict.fromkeys(
        ("pond:jumping.1", "pond:diving.2"), ("reworded", None)
    )
    assert "pond:diving.2" not in desk.index.retired


def test_a_text_that_is_edited_where_it_lies_still_has_its_old_words(desk):
    (file := desk.root / "sources" / "mine.txt").parent.mkdir()
    file.write_text(POND, encoding="utf-8")
    assert desk.take(file)["kept"] == "sources/mine.txt"
    file.write_text(FARTHER, encoding="utf-8")
    assert (desk.source.status, desk.source.differing) == ("differs", ("pond:jumping.1",))
    assert "[-3-]{+4+}" in desk.attempt(file).out


def test_a_public_text_has_its_old_words_from_git_and_keeps_them_in_the_index(desk):
    desk.take(POND, "--public")
    for words in (
        ["init"],
        ["add", "specs"],
        ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "1"],
    ):
        subprocess.run(["git", *words], cwd=desk.root, check=True, capture_output=True)
    shutil.rmtree(desk.root / ".aswritten_cache")
    (desk.folder / "text.txt").write_text(FARTHER, encoding="utf-8")
    desk.take(desk.folder / "text.txt")
    shutil.rmtree(desk.root / ".aswritten_cache")
    assert "[-3-]{+4+}" in unreviewed(desk.root, desk.folder, desk.index)[0].difference


def test_wrapping_that_hides_a_paragraph_break_changes_no_id(desk):
    lines = [
        "Frogs jump far when they are well fed.",
        "Newts crawl along the bottom and are hard to see.",
        "Herons wade 2 squares in every round of the game.",
    ]
    desk.take("\n".join(lines))
    report = desk.take(rewrap(" ".join(lines[:2]), 40) + "\n\n" + lines[2].replace("2", "3"))
    assert list(by_id(report, "change").values()) == ["unchanged", "unchanged", "reworded"]


def test_a_new_rule_elsewhere_does_not_inherit_an_id_by_following_the_same_formula(desk):
    rule = "A frog of kind {} may jump 3 squares, and must then rest for one round.\n\n".format
    desk.take("".join(map(rule, range(1, 9))))
    report = desk.take("".join(map(rule, [1, 3, 4, 5, 6, 7, 99, 8])))
    assert (report["removed"], by_id(report, "change")["preamble.9"]) == (["pond:preamble.2"], "added")


def test_a_rule_that_is_both_moved_and_reworded_keeps_its_id(desk):
    rule = by_id(desk.take(POND))["jumping.1"]
    report = desk.take(POND.replace(rule, "") + f"\nResting\n\n{rule.replace('3', '4')}\n")
    assert (report["removed"], by_id(report, "heading")["jumping.1"]) == ([], "Resting")


def follow(desk, first, second, *, blind=False, **style):
    """Checks what must always hold, and returns how many rules lasted and how many kept their ids."""
    before = dict(zip(by_id(desk.take(written(first, **style))), rules_of(first), strict=True))
    if blind:
        shutil.rmtree(desk.root / "sources")
    report = desk.take(written(second, **style))
    after = dict(zip(by_id(report), rules_of(second), strict=True))
    assert {f"pond:{id}" for id in before.keys() - after.keys()} == set(report["removed"])
    changed = {id for id in before.keys() & after.keys() if before[id].text != after[id].text}
    assert changed == {id for id, change in by_id(report, "change").items() if change == "reworded"}
    assert {each.was.id for each in desk.index.pending} == {
        *report["removed"],
        *(f"pond:{id}" for id in changed),
    }
    assert desk.source.status == "verified"
    lasting = {rule.serial for rule in before.values()} & {rule.serial for rule in after.values()}
    followed = [id for id in before.keys() & after.keys() if before[id].serial == after[id].serial]
    return len(lasting), len(followed), len(before.keys() & after.keys())


def test_ids_follow_their_rules_through_a_large_book(desk):
    book = first_edition(3000, seed=7)
    lasting, followed, _ = follow(desk, book, next_edition(book, seed=8), mark="")
    assert followed >= 0.99 * lasting


def test_without_the_old_text_no_id_is_guessed(desk):
    book = first_edition(400, seed=7)
    lasting, followed, kept = follow(desk, book, next_edition(book, seed=8), blind=True)
    assert 0.8 * lasting < followed == kept


@settings(max_examples=25)
@given(
    st.integers(12, 50),
    st.integers(0, 999),
    st.floats(0, 1),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["", "## "]),
)
def test_no_rewording_is_missed(tmp_path_factory, size, seed, reworded, blind, numbers, mark):
    book = first_edition(size, seed)
    follow(
        Desk(tmp_path_factory.mktemp("desk")),
        book,
        next_edition(book, seed, reworded),
        blind=blind,
        numbers=numbers,
        mark=mark,
    )
