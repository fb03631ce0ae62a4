"""Texts that version 0.1.0 misread still verify as it read them, until their owner imports them again.

`reader1/specs` is what that version stored for each file in `reader1/texts`.
"""

import shutil
from pathlib import Path

import pytest

from aswritten.editions.plan import plan_import
from aswritten.editions.write import carry_out
from aswritten.problems import Refusal
from aswritten.project.index import read_index
from aswritten.project.sources import verify_source

STORED = Path(__file__).with_name("reader1")
RIGHT = {
    "deleted_mark": ("1.1", "Frogs may jump three squares unless they are tired."),
    "equations": (None, "A wounded frog moves 1/2 of its speed."),
    "footnotes": (None, "Deeper Digging. A mole digs 3 squares."),
    "grid_before": (None, "| | Short | Long |\n| Bow | 3+ | 5+ |"),
    "grouped_contents": ("200.1", "A mole digs up to 3 squares in a turn."),
    "japanese": (
        None,
        "もぐらは毎ターン最大３マスまで掘り進める。粘土のマスでは停止（ストップ）しなければならない。",
    ),
    "lead_in": ("300.2", "Worms are lost as follows:"),
    "legal_numbers": ("1.1", "Frogs may swim two squares each turn."),
    "list_style": ("1.3", "Frogs may eat one fly on each turn."),
    "other_numbers": ("16.1.1.II", "Pay 1 worm for each layer."),
    "repeated_heading": (None, "Bite. A mole bitten by the fox loses 5 worms."),
    "roll_list": (None, "7. The rope holds."),
    "rowspan": (None, "| Bow | Near | Far |\n| Short | 3+ | 6+ |\n| Long | 3+ | 4+ |"),
    "running_header": (None, "The rules for clay apply to every mole in the garden."),
    "soft_hyphen": (None, "A near target is 0 - 5 squares away. A far target is 6-9 squares away."),
    "struck_by_style": (None, "A frog jumps 3 squares. Area is 2²."),
    "table_head": (None, "| DIG | BITE | NOSE |\n| 14 (+2) | 16 (+3) | 12 (+1) |"),
    "tracked_move": ("1.1", "Frogs may swim two squares each turn."),
    "wrapped_table": (None, "Roll 1D3 on this table."),
}
"""A number and a paragraph that each file has when it is read right."""


@pytest.mark.parametrize("text", sorted(STORED.glob("texts/*")), ids=lambda each: each.stem)
def test_the_old_reading_verifies_and_the_new_one_is_a_new_edition(tmp_path, text):
    folder = shutil.copytree(STORED / "specs" / text.stem, tmp_path / "specs" / text.stem)
    (tmp_path / "sources").mkdir()
    file = Path(shutil.copy(text, tmp_path / "sources"))
    old = read_index(folder, [])
    assert verify_source(tmp_path, folder, old, caching=False).status == "verified"
    if text.stem not in RIGHT:
        with pytest.raises(Refusal, match=r"LaTeX|YAML"):
            plan_import(tmp_path, file, text.stem)
        return
    carry_out(plan := plan_import(tmp_path, file, text.stem))
    assert RIGHT[text.stem] in [(each.entry.number, each.text) for each in plan.paragraphs]
    assert plan.removed or any(each.change != "unchanged" for each in plan.paragraphs)
    assert verify_source(tmp_path, folder, read_index(folder, []), caching=False).status == "verified"
