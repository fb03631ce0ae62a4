"""A rule's page: the frame of its form, what the book says, its table, examples, guarantees and code."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from docutils.nodes import Element

from aswritten.authoring.declarations import Rule
from aswritten.i18n.messages import Messages
from aswritten.project.books import Paragraph
from aswritten.reference.addresses import rule_page
from aswritten.reference.cases import ShownCase
from aswritten.reference.guarantees import premises_of
from aswritten.reference.tables import Cell, QuickTable, Row, lay_out
from aswritten.site.assets import digest
from aswritten.site.documents import stating
from aswritten.site.documents.elements import (
    Content,
    code_block,
    el,
    fold,
    link,
    screen_only,
    sentence,
    table,
)
from aswritten.site.documents.page import Page, Script, ScriptData
from aswritten.site.documents.parts import Parts
from aswritten.site.form_data import form_data
from aswritten.site.pack_terms import terms_script


def pages(parts: Parts) -> Iterator[Page]:
    contents = parts.contents
    for rule in contents.code.rules.values():
        yield Page(
            rule_page(contents, rule).removesuffix(".html"),
            parts.view.title(rule),
            partial(_body, parts, rule),
            contents.book_of(rule),
            partial(_scripts, parts, rule),
            light=True,
            has_dice=partial(_has_dice, parts, rule),
            reads=[rule],
        )


def _has_dice(parts: Parts, rule: Rule) -> bool:
    exported = parts.code.export(rule)
    return not isinstance(exported, str) and "hasDice" in exported.data


def _scripts(parts: Parts, rule: Rule) -> list[Script | ScriptData]:
    exported = parts.code.export(rule)
    if isinstance(exported, str):
        return []
    terms = terms_script(exported.data)
    return [
        ScriptData("form-data", form_data(parts.view, rule, exported, parts.code.version)),
        # The name depends on the content, so that a page never loads another build's terms.
        Script(f"terms/{parts.contents.book_of(rule).id}/{digest(terms)}.js", terms),
        Script("assets/rule.js"),
    ]


def _body(parts: Parts, rule: Rule) -> Iterator[Content]:
    say, exported = parts.say, parts.code.export(rule)
    examples, paragraphs = parts.cases.examples(rule), parts.contents.cited(rule.cites)
    yield _header(parts, rule, paragraphs)
    if isinstance(exported, str):
        unproved = rule.unproved and f"{say('Tested, not proved')}. "
        yield el("p.notice", unproved, say("This rule cannot run in the browser."), f" ({exported})")
    else:
        yield _form(say, sum(bool(case.fragment) for _, case, _ in examples))
    quick = quick_table(parts, rule)
    yield el(
        "div.background",
        book_says(parts, paragraphs),
        quick and el("section", el("h2", say("Quick reference")), caution(parts, rule), quick),
        el("section.folds", _examples(parts, rule, examples), _guarantees(parts, rule), _code(parts, rule)),
    )


def _header(parts: Parts, rule: Rule, paragraphs: list[Paragraph]) -> Element:
    view, book = parts.view, parts.contents.book_of(rule)
    first = bool(paragraphs) and (" ", el("span", "›"), " ", parts.references([paragraphs[0].id]))
    summary = view.summary(rule)
    from_code = parts.say.spoken == "en" and not view.wording(rule).labels.summary(rule.short_name)
    return el(
        "header.rule-header",
        screen_only(el("p.quiet.trail", link(f"{quote(book.id)}/index.html", view.title(book)), first)),
        el("h1", view.title(rule)),
        summary and el("p.lead", summary, lang=from_code and "en"),
    )


def _form(say: Messages, examples: int) -> Content:
    """The scripts fill this frame."""
    presets = el(
        "select.presets", el("option", say("Examples"), value=""), aria_label=say("Start from an example")
    )
    situation = el(
        "form.situation.card",
        el("div.situation-head", el("h2", say("Your situation")), examples > 1 and presets),
        el(
            "p.situation-actions",
            examples > 0 and (el("button.first-example", say("Show a worked example"), type="button"), " "),
            el("button.clear", say("Clear the form"), type="button"),
        ),
        el("div.fields"),
        novalidate=True,
    )
    answer = el(
        "div.answer",
        el("button.to-ruling", say("See the ruling"), " ↓", type="button"),
        el(
            "div.ruling",
            el("div", role="status", aria_atomic="true"),
            el("button.share", say("Share"), type="button"),
        ),
        el("div.explanation"),
    )
    no_script = say("The form needs JavaScript. The examples and the text below do not.")
    return (
        el("noscript", el("p.notice", no_script)),
        screen_only(el("div.link-notices", role="status")),
        screen_only(el("div.try.needs-script", situation, answer)),
    )


def book_says(parts: Parts, paragraphs: list[Paragraph]) -> Content:
    articles = [
        el(
            "article.paragraph",
            parts.place(paragraph, parts.references([paragraph.id])),
            parts.words(paragraph, beside=True),
            bool(paragraph.notes) and el("div.open", parts.notes(paragraph, beside=True)),
            data_id=paragraph.id,
        )
        for paragraph in paragraphs
    ]
    return articles and el("section", el("h2", parts.say("What the book says")), articles)


def caution(parts: Parts, rule: Rule) -> Content:
    contents = parts.contents
    ids = contents.overturning(rule, *contents.verdicts[rule.name].reaches)
    return ids and el("p.caution", parts.say("An amendment may overturn this."), " ", parts.references(ids))


def quick_table(parts: Parts, rule: Rule) -> Content:
    """Returns the table with its footnotes, or None if the rule has too many cases for one."""
    say, cases = parts.say, parts.code.cases(rule)
    laid_out = cases and lay_out(rule, cases, parts.view.wording(rule))
    if not cases or not laid_out:
        return None
    results = cases.results.values()
    disputed = f"{say('* Another reading gives a different result.')} {say('Read as')}{say(': ')}"
    return (
        _table(say, laid_out),
        not all(each.applies for each in results)
        and el("p.quiet", f"– {sentence(say('the rule does not apply'))}."),
        any(each.presumed for each in results)
        and el("p.caution", say("† The text is silent here, so this result is presumed.")),
        bool(cases.readings)
        and (el("p.quiet", disputed), parts.read_as(parts.cases.readings(cases.readings))),
    )


def _table(say: Messages, quick: QuickTable) -> Element:
    def cell(each: Cell) -> Element:
        kind = "presumed" if "†" in each.signs else "yes" if each.text == say("yes") else ""
        return el(f"td.{kind}", each.text, each.signs)

    def rows(row: Row) -> list[Content]:
        facts = [
            text if quick.down else el("div", el("span.quiet", sentence(label), say(": ")), text)
            for label, text in row.facts
        ]
        if quick.stacked:
            return [el("th", facts, scope="rowgroup", colspan=len(row.cells)), map(cell, row.cells)]
        return [(el("th", facts, scope="row"), map(cell, row.cells))]

    down = sentence(quick.down or say("Situation"))
    corner = not quick.stacked and el("td") if quick.across else el("th", down, scope="col")
    made = table(
        [(corner, (el("th", column, scope="col") for column in quick.columns))],
        (each for row in quick.rows for each in rows(row)),
        classes=[
            "grid" if quick.across else "list",
            *["stacked"] * quick.stacked,
            *["terse"] * (not quick.wordy),
        ],
        caption=f"↓ {down} \u00a0 → {sentence(quick.across)}" if quick.across else "",
    )
    if quick.across and not quick.stacked:
        made["axes"] = down, sentence(quick.across)  # A printed page has room for them in the head.
    return made


def _counted(title: str, count: int) -> Content:
    return title, screen_only(el("span.quiet", f" {count}"))


def _examples(parts: Parts, rule: Rule, examples: list[tuple[str, ShownCase, str]]) -> Content:
    def example(name: str, case: ShownCase, paragraph: str) -> Element:
        result = sentence(case.result)
        return el(
            "div.example",
            el("p", el("b", name), " ", el("span.quiet", parts.references([paragraph]))),
            parts.pairs(case.facts),
            parts.read_as(case.readings),
            el("p.outcome", link(f"#{case.fragment}", result) if case.fragment else result),
        )

    return bool(examples) and fold(
        "details",
        _counted(parts.say("Examples"), len(examples)),
        caution(parts, rule),
        (example(*each) for each in examples),
        level=2,
        open=not parts.code.version(rule),
    )


def _guarantees(parts: Parts, rule: Rule) -> Element:
    say, claims = parts.say, parts.contents.claims_reaching[rule]
    total = rule.unproved or say("It gives an answer for every situation within its bounds.")
    bounded = parts.code.version(rule) and rule.signature.parameters
    stated = premises_of(rule, parts.view.wording(rule)) if bounded else None
    within = stated is not None and (
        el("p.kind", say("Within these bounds")),
        stating.bounds(say, stated.bounds),
        stating.conditions(say("Provided that"), stated.conditions),
    )
    return fold(
        "details",
        _counted(say("Guarantees"), len(claims) + (not rule.unproved)),
        el("ul.claims", el("li", parts.verdict(rule), " ", total)),
        parts.claim_list(claims),
        within,
        level=2,
        id="ui:guarantees",
    )


def _code(parts: Parts, rule: Rule) -> Element | None:
    passage, address = parts.code.passage(rule), parts.code_address(rule)
    if not passage or not address:
        return None
    whole = el("p", link(address, parts.say("See the whole file")))
    return fold("details", parts.say("Code"), code_block(passage.code, passage.first_line), whole, level=2)
