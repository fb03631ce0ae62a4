"""The browser's dice engine against every roll in CPython, and its chart."""

from fractions import Fraction
from math import comb
from random import Random

import pytest
from plain_dice_forms import FORMS, source_of
from playwright.sync_api import expect
from support import write_files

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.check.check_project import check_project
from aswritten.site.assets import DICE_WORKER, STATIC
from aswritten.site.build import build_site
from aswritten.site.export_terms import export
from random_programs.dice_programs import by_every_roll, situation_for, write_dice_program
from random_programs.exploding import PARAMETERS, mean_by_rolling, write_result
from random_programs.loading import SPECS, load, write_modules

ROLL = """([program, dice, known, inEachWay]) => {
  const big = (rows) => rows.map((row) => row.map(BigInt));
  const faces = new Map(dice.map(([slot, rows]) => [slot, big(rows)]));
  const values = new Map(known.map(([slot, value]) => [slot, BigInt(value)]));
  const { distribution, isSure, waysToRoll } = aswritten.rolling;
  const forms = [...(program.forms ?? []), program].map((form) => ({ ...form, roots: [form.result].flat() }));
  const work = () => new aswritten.Work(() => {}, Infinity);
  const sure = forms.filter((form) => inEachWay && isSure(form, faces, values, work()));
  const ways = sure.flatMap((form) => [...waysToRoll(form, form.roots, faces, values)]);
  const all = ways.map((way) => way(work()));
  all.push(distribution(forms, faces, values));
  return all.map((rows) => rows.map(([row, weight]) => [...row, weight].map(String)));
}"""
RULES = """
from dataclasses import dataclass
from typing import Annotated, Literal
from annotated_types import Interval, Len, MaxLen
from aswritten import Dice, rule

D6 = Annotated[int, Dice(1, 6)]
Few = Annotated[int, Interval(ge=0, le=40)]

@dataclass(frozen=True)
class Haul:
    sixes: int
    total: int

@rule()
def haul(rolls: Annotated[list[D6], Len(30, 30)]) -> Haul:
    return Haul(rolls.count(6), sum(rolls))

@rule()
def swarm(gnats: Few, rolls: Annotated[list[D6], MaxLen(20), Dice.of(lambda gnats: 2 * gnats)]) -> int:
    return rolls.count(6)

@rule()
def sting(size: Few, roll: Annotated[int, Dice.of(1, lambda size: size, explodes=1)]) -> int:
    return roll

@rule()
def bite(hide: Few, aim: D6, roll: Annotated[int, Dice(1, 3, explodes=1)]) -> int:
    return max(0, roll - hide) if aim > 3 else aim - 2

@rule()
def strike(roll: Annotated[int, Dice(1, 3, explodes=1)]) -> Haul:
    return Haul(int(roll > 3), roll)

@rule()
def landing(roll: D6) -> Literal["pad", "water"]:
    return "pad" if roll > 2 else "water"

@rule()
def duel(rolls: Annotated[list[Few], Len(2, 2)]) -> bool:
    return rolls[0] > rolls[1]

@rule()
def tangle(rolls: Annotated[list[Annotated[int, Dice(1, 10_000)]], Len(3, 3)]) -> int:
    return rolls[0] * rolls[1] + rolls[2]
"""


@pytest.fixture
def engine(visit):
    page = visit("about:blank")
    page.add_script_tag(content="var aswritten = {};")
    for part in DICE_WORKER:
        page.add_script_tag(path=STATIC / part)
    return page


def rolled(engine, program, pools, *, in_each_way):
    dice, known = [], []
    for pool, (length, *slots) in zip(pools, program["facts"]):
        known += [(length, len(pool)), *((slot, 0) for slot in slots[len(pool) :])]
        known += [(slot, next(iter(ways))) for slot, ways in zip(slots, pool) if len(ways) == 1]
        dice += [(slot, list(ways.items())) for slot, ways in zip(slots, pool)]
    for rows in engine.evaluate(ROLL, [program, dice, known, in_each_way]):
        total = sum(int(weight) for *_, weight in rows)
        yield {tuple(map(int, row)): Fraction(int(weight), total) for *row, weight in rows}


@pytest.mark.slow
def test_plain_forms_are_exact_for_twelve_dice(engine):
    pools = [[dict.fromkeys(range(1, 7), 1)] * 12] * 2
    for body, expected in FORMS:
        [rule] = load(source_of(body)).values()
        [found] = rolled(engine, export(rule).data, pools, in_each_way=False)
        assert {value: chance for (value,), chance in found.items()}.items() >= expected.items(), body


@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(30, 3_000), marks=pytest.mark.soak)])
def test_random_dice_programs_agree_with_every_roll(engine, seeds):
    decided = 0
    for seed in seeds:
        text = write_dice_program(random := Random(seed))
        (function, pools), [rule] = situation_for(text, random), load(text).values()
        try:
            program = export(rule).data
        except UnsupportedError:
            continue
        expected = by_every_roll(function, pools)
        for found in rolled(engine, program, pools.values(), in_each_way=True):
            assert found == expected, f"seed {seed}:\n{text}"
        decided += 1
    assert decided > 0.95 * len(seeds)


def pages_of(visit, tmp_path, rules):
    write_modules(write_files(tmp_path, SPECS), {"rules.pond.pools": rules})
    book = tmp_path / "specs/pond/book.toml"
    book.write_text('format = 1\ntitle = "Pond"\nlanguage = "en"\nlanguages = ["en"]\n', encoding="utf-8")
    assert build_site(check_project(tmp_path, hypothesis=False), tmp_path / "site") == []
    return lambda name: visit((tmp_path / f"site/en/pond/rules/{name}.html").as_uri())


@pytest.fixture
def dice_page(visit, isolated, tmp_path):
    return pages_of(visit, tmp_path, RULES)


@pytest.mark.slow
def test_charts_of_real_sizes(dice_page):
    def binomial(n):
        return [Fraction(comb(n, k) * 5 ** (n - k), 6**n) for k in range(n + 1)]

    page = dice_page("haul")
    expect(page.locator(".odds .what").last).to_contain_text("Other results")
    page.get_by_label("Odds of").select_option("total")
    expect(page.locator(".mean")).to_have_text("Mean: 105")
    expect(page.locator(".odds .what").first).to_have_text("30 to 75")
    assert page.locator(".odds .what").count() <= 30
    page.get_by_label("Odds of").select_option("sixes")
    expect(page.locator(".mean")).to_have_text("Mean: 5")
    expect(page.locator(".odds .at-least").nth(6)).to_have_text(
        f"at least {float(sum(binomial(30)[5:])):.1%}"
    )
    rows = page.locator(".odds li:not(.heads)").first.locator("> span")
    assert max(tops := [each.bounding_box()["y"] for each in rows.all()]) - min(tops) < 15
    page.get_by_text("Exact fractions").click()
    expect(page.locator(".fractions p")).to_have_text([f"{k}: {each}" for k, each in enumerate(binomial(30))])

    page = dice_page("swarm")
    expect(page.locator(".chart")).to_contain_text("For the odds, fill in: gnats.")
    expect(page.locator(".fields")).not_to_contain_text("does not matter here", use_inner_text=True)
    page.locator("[name=gnats]").fill("4")
    expect(page.locator(".odds .quiet")).to_have_text(list(map(str, binomial(8))))
    page.locator("[name=gnats]").fill("11")
    expect(page.locator(".refused")).to_contain_text("do not fit")

    page = dice_page("sting")
    page.locator("[name=size]").fill("3")
    expect(page.locator(".odds .what")).to_have_text(["1", "2", "4", "5"])
    expect(page.locator(".odds .quiet")).to_have_text(["1/3", "1/3", "1/9", "1/9"])
    expect(page.locator(".cut-off")).to_contain_text("1/9")
    expect(page.locator(".mean")).to_have_text("Mean: 3")

    page = dice_page("bite")
    page.locator("[name=hide]").fill("2")
    # Half of the bites hit. A die shows 3 on average, and the hide takes 1 off a third of the rolls, else 2.
    expect(page.locator(".mean")).to_have_text("Mean: 2/3 ≈ 0.67")
    page.locator("[name=hide]").fill("8")
    # Only a die that has exploded three times gets through, by 1 + 3 on average.
    expect(page.locator(".mean")).to_have_text(f"Mean: {Fraction(4, 27) / 2} ≈ 0.07")

    page = dice_page("strike")
    expect(page.locator(".cut-off")).to_be_visible()
    page.get_by_label("Odds of").select_option("sixes")
    page.reload()
    expect(page.locator(".odds .quiet")).to_have_text(["2/3", "1/3"])
    expect(page.locator(".cut-off")).to_have_count(0)

    page = dice_page("landing")
    expect(page.locator(".odds .quiet")).to_have_text(["2/3", "1/3"])
    expect(page.locator(".mean")).to_have_count(0)

    page = dice_page("duel")
    page.get_by_label("If these are dice (rolls), which?").select_option("4")
    expect(page.locator(".odds .quiet")).to_have_text(["3/8", "5/8"])
    page.locator("[name='rolls.1']").fill("1")
    page.reload()
    expect(page.locator(".odds .quiet")).to_have_text(["3/4", "1/4"])
    expect(page.locator(".assumes")).to_contain_text("Already rolled")

    # The button is pressed in the same turn that starts the work, so the work cannot end first.
    page = dice_page("tangle")
    expect(page.locator(".refused")).to_contain_text("too much work")
    page.evaluate(
        "() => ['.clear', '.working button'].forEach((each) => document.querySelector(each).click())"
    )
    expect(page.locator(".chart")).to_contain_text("Stopped.")
    page.get_by_role("button", name="Work out the odds").click()
    expect(page.locator(".refused")).to_contain_text("too much work")


@pytest.mark.slow
def test_means_of_exploding_dice_agree_with_rolling_on(visit, isolated, tmp_path):
    results = [f"a + {write_result(Random(seed))}" for seed in range(16)]
    rules = (f"@rule()\ndef r{at}({PARAMETERS}) -> int: return {each}\n" for at, each in enumerate(results))
    open_page = pages_of(visit, tmp_path, RULES[: RULES.index("D6")] + "".join(rules))
    given = 0
    for at, result in enumerate(results):
        page = open_page(f"r{at}")
        expect(page.locator(".cut-off")).to_be_visible()
        for text in page.locator(".mean").all_text_contents():
            assert float(text.split()[-1]) == pytest.approx(mean_by_rolling(result), abs=0.0051), result
            given += 1
    assert given > len(results) / 3
