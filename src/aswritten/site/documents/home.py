"""The home page of a language, and the two pages that have none and send readers on to their own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from urllib.parse import quote

from docutils.nodes import Element

from aswritten.project.books import Book
from aswritten.reference.addresses import address, event_folder
from aswritten.site.documents.elements import Content, el, link
from aswritten.site.documents.event_page import contents_of, title_of
from aswritten.site.documents.page import Page, Script, ScriptData
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.procedure import play_links


def home_page(parts: Parts, title: str, events: Sequence[Parts]) -> Page:
    return Page("index", title, lambda: (_books(parts), _events(parts, events)), layout="home")


def _events(parts: Parts, events: Sequence[Parts]) -> Content:
    def card(at_event: Parts) -> Element:
        books = contents_of(at_event).taking_part
        dates = [parts.say.date(each.event.date) for each in books[:1] if each.event and each.event.date]
        return el(
            "li.card",
            el("h3", link(f"{quote(at_event.folder)}index.html", title_of(at_event))),
            el("p.quiet", " · ".join([*map(parts.view.title, books), *dates])),
        )

    return bool(events) and (el("h2.kind", parts.say("Events")), el("ul.books", map(card, events)))


def _books(parts: Parts) -> Content:
    cards = (_book(parts, book) for book in parts.contents.books.values())
    return el("h2.kind", parts.say("Rulebooks")), el("ul.books", cards)


def _book(parts: Parts, book: Book) -> Element:
    say, contents, credit = parts.say, parts.contents, parts.view.credit(book)
    counts = [say("{n} rule to try", plural="{n} rules to try", n=len(contents.rules_in[book.id]))]
    if questions := contents.open_questions_in(book):
        counts.append(say("{n} open question", plural="{n} open questions", n=len(questions)))
    if claims := contents.claims_in[book.id]:
        counts.append(say("{n} guarantee", plural="{n} guarantees", n=len(claims)))
    return el(
        "li.card",
        el("h3", link(f"{quote(book.id)}/index.html", parts.view.title(book))),
        credit and el("p.quiet", " · ".join(credit)),
        play_links(parts, book),
        el("ul.counts", (el("li", each) for each in counts)),
    )


def gateways(main: Parts, languages: Iterable[Parts], title: str) -> Iterator[Page]:
    """Their names and links start at the top of the site."""

    def body(name: str) -> Content:
        no_script = el("noscript", el("p.notice", main.say("Opening a ruling needs JavaScript.")))
        return (
            el("div.hero", el("h1", title)),
            name == "ruling" and no_script,
            el("p.notice", role="status", hidden=True),
            el("ul.books", map(_language, languages)),
        )

    def scripts(name: str) -> list[Script | ScriptData]:
        rules = {key: address(main.contents, rule) for key, rule in main.contents.code.encoded.items()}
        for id, report in main.contents.report.events.items():
            added = report.code.encoded.keys() - main.contents.code.encoded.keys()
            rules |= {
                f"{id}/{key}": event_folder(id) + address(main.contents, report.code.encoded[key])
                for key in sorted(added)
            }
        return [
            ScriptData("rule-addresses", rules if name == "ruling" else None),
            Script("assets/gateway.js"),
        ]

    for name in ("index", "ruling"):
        yield Page(name, title, partial(body, name), scripts=partial(scripts, name), layout="gateway")


def _language(parts: Parts) -> Element:
    say = parts.say
    onward = link(
        f"{quote(parts.view.language)}/index.html",
        say.name,
        lang=say.tag,
        hreflang=say.tag,
        data_gone=say(
            "This link’s rule is not on this site. It was renamed or removed, or the link is damaged."
        ),
        data_damaged=say("This link was cut short. Check the facts, or ask for the link again."),
        data_newer=say(
            "This link comes from a newer version of the site. Reload, or ask for the link again."
        ),
    )
    return el("li.card", el("h2", onward))
