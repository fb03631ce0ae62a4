"""Random plays agree among CPython, `play` and the browser, which is never surer than `play`."""

from collections import Counter
from pathlib import Path

import pytest
from support import ROOT, run_python

from aswritten.site.assets import BUNDLES, STATIC

HERE = Path(__file__).parent
ENGINE = ["engine/messages.js", *(each for each in BUNDLES["procedure.js"] if each.startswith("engine/"))]
COMPARE = (HERE / "compare_plays.js").read_text()


@pytest.fixture
def compare(visit, tmp_path):
    def compared(root, count, asked):
        done = run_python(HERE / "play_oracle.py", root, tmp_path, count, asked)
        assert done.code == 0, done.err
        page = visit("data:,")
        page.add_script_tag(
            content="\n".join((STATIC / each).read_text() for each in ENGINE) + "aswritten.words = {}"
        )
        script = f"(json) => {{ const compare =\n{COMPARE} return compare(JSON.parse(json)); }}"
        results = {
            file.stem: page.evaluate(script, file.read_text()) for file in sorted(tmp_path.glob("*.json"))
        }
        for name, plays in results.items():
            statuses = Counter(status for each in plays for status in each["statuses"])
            weaker = Counter(change for each in plays for change in each["weaker"])
            print(f"{name}: {len(plays)} plays, {dict(statuses)}; the page says less: {dict(weaker)}")
        assert [
            (each["link"], each["faults"]) for plays in results.values() for each in plays if each["faults"]
        ] == []
        assert all(sum(each["isWhole"] for each in plays) == count for plays in results.values())
        return results

    return compared


@pytest.mark.parametrize(("count", "asked"), [(30, 6), pytest.param(200, 200, marks=pytest.mark.soak)])
@pytest.mark.slow
def test_the_river(compare, river, count, asked):
    plays = compare(river, count, asked)["river.cross"]
    assert {"settled", "needs_facts", "depends_on_reading"} <= {
        each for play in plays for each in play["statuses"]
    }
    assert {step for play in plays for step in play["steps"]} == {
        "gather",
        "set_out",
        "swim",
        "rest",
        "dive",
        "land",
    }


@pytest.mark.soak
def test_each_procedure_of_the_bundled_books(compare):
    books = {name.partition(".")[0] for name in compare(ROOT, 200, 200)}
    assert books == {each.parent.name for each in ROOT.glob("specs/*/book.toml")}
