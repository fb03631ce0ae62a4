"""Each kind of type in the site's forms and links, against the rule called as plain Python."""

import copy

import pytest
from every_type.game import situations
from playwright.sync_api import expect

from aswritten.check.check_project import check_project
from aswritten.reference.addresses import rule_page, ruling_fragment
from aswritten.reference.contents import Contents
from aswritten.reference.localised import LocalisedView
from aswritten.site.build import build_site
from aswritten.site.export_terms import export

READ = """(fragments) => {
  const rule = JSON.parse(document.querySelector(".form-data").textContent);
  return fragments.map((fragment) => {
    const { entries, fault } = aswritten.link.read(rule, fragment);
    const situation = new aswritten.Situation(rule, aswritten.program, entries);
    if (fault || situation.problems.size) return `${fault} ${[...situation.problems]}`;
    const { signature, facts } = situation;
    const entriesOf = ({ name, shape }, at) => aswritten.facts.entriesOf(shape, facts[at], name);
    const again = signature.facts.flatMap(entriesOf);
    if (`${again}` !== `${[...entries]}`) return `written back as ${again}`;
    return aswritten.answer.outcomeWords(signature.result, aswritten.assess(situation).outcome);
  });
}"""


@pytest.mark.soak
def test_links_and_forms(fair, visit):
    report = check_project(fair, hypothesis=False)
    assert build_site(report, fair / "site") == []
    view = LocalisedView(Contents(report, with_quotes=False), "en")
    pages = {}
    for rule in report.code.rules.values():
        cases, version = situations(rule, 15), export(rule).version
        page = pages[rule.short_name] = visit((fair / "site/en" / rule_page(view.contents, rule)).as_uri())
        results = [rule.body(**copy.deepcopy(facts)) for facts in cases]
        found = page.evaluate(READ, [ruling_fragment(rule, facts, {}, version) for facts in cases])
        assert found == [view.wording(rule).value(rule.signature.result, each) for each in results], rule.name

    def tap(page, name, value):
        page.locator(f'input[name="{name}"][value="{value}"]').dispatch_event("click")

    page = pages["harm"]
    tap(page, "effect", "Burn")
    tap(page, "effect.Burn.damage", "3")
    tap(page, "effect.Burn.lasting", "yes")
    page.locator('input[name="target.name"]').fill("Old <b>Tom")
    expect(page.locator(".result").first).to_have_text("4")
    page.reload()
    expect(page.locator('input[name="target.name"]')).to_have_value("Old <b>Tom")

    page = pages["is_far"]
    tap(page, "band.near", "1")
    tap(page, "band.far", "5")
    expect(page.get_by_text("These values do not go together.").first).to_be_visible()

    page = pages["harvest"]
    for good, count in (("wood", "1"), ("iron ore", "-"), ("wool", "-")):
        page.locator(f'[name="stock.{good}"]').first.evaluate(
            "(each, value) => each.options ? (each.value = value, each.dispatchEvent(new Event('change')))"
            " : document.querySelector(`[name='${each.name}'][value='${value}']`).click()",
            count,
        )
    tap(page, "roll", "6")
    expect(page.locator(".result").first).to_contain_text("2")

    tap(pages["mood"], "roll", "1")
    expect(pages["mood"].locator(".result").first).to_have_text("<b>grim</b>")
