"""The parts that several pages share, for one set of contents in one language."""

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from docutils.nodes import Element

from aswritten.authoring.declarations import Claim, Declaration
from aswritten.project.books import Amendment, Book, Note, Paragraph
from aswritten.project.urls import paragraph_address, paragraph_anchor
from aswritten.project.words import Words
from aswritten.reference import addresses
from aswritten.reference.cases import ShownCase, ShownCases
from aswritten.reference.contents import Contents
from aswritten.reference.guarantees import Pairs
from aswritten.reference.localised import LocalisedView, Text
from aswritten.site.documents.elements import Content, definitions, el, joined, link, screen_only, sentence
from aswritten.site.documents.shown_code import ShownCode
from aswritten.site.documents.text import quote_nodes, text_nodes, translation_nodes
from aswritten.texts.language_tags import language_tag
from aswritten.texts.rich_text import is_table


class Parts:
    def __init__(self, contents: Contents, language: str, code: ShownCode, folder: str = "") -> None:
        """With a `folder` such as "events/winter/", the pages stand there, and links prefer its pages."""
        self.contents, self.code, self.folder = contents, code, folder
        self.view = LocalisedView(contents, language)
        self.say = self.view.say
        self.cases = ShownCases(self.view, code.version)

    def link(self, declared: Declaration) -> Element:
        return link(addresses.address(self.contents, declared), self.view.title(declared))

    def references(self, ids: Iterable[str]) -> Content:
        return joined(", ", (link(self._address_of(id), name) for name, id in self.view.references(ids)))

    def _address_of(self, id: str) -> str:
        """An event's amendment has no place on the book's page until a script adds it."""
        book = self.contents.books.get(id.partition(":")[0])
        is_the_events = book and book.event and id in book.event.amendments
        return addresses.errata_address(id) if is_the_events else paragraph_address(id)

    def verdict(self, subject: Declaration) -> Element:
        if self.contents.verdicts[subject.name].given_up:
            return el("span.badge.unproved", self.say("Given up at this event"))
        status = self.contents.verdicts[subject.name].status
        return el(f"span.badge.{status}", self.say.name_of(status))

    def code_address(self, declared: Declaration) -> str | None:
        if not self.code.passage(declared):
            return None
        page = addresses.code_page(self.contents.report.root, declared.place.file)
        return f"{quote(page)}#{quote(declared.short_name)}"

    def code_link(self, declared: Declaration, words: str) -> Element | None:
        address = self.code_address(declared)
        return link(address, words, classes=["to-code"]) if address else None

    def claim_list(self, claims: Sequence[Claim]) -> Element | None:
        def item(claim: Claim) -> Element:
            kind = claim.kind == "possible" and self.say("What can happen") + self.say(": ")
            proviso = self.view.proviso(claim)
            caution = proviso and (" ", el("span.caution", proviso))
            return el("li", self.verdict(claim), " ", kind, self.link(claim), caution)

        return el("ul.claims", map(item, claims)) if claims else None

    def chips(self, rules: Iterable[Declaration], label: str | None = None) -> Element:
        return el("ul.chips", (el("li", self.link(rule)) for rule in rules), aria_label=label)

    def pairs(self, items: Pairs) -> Element | None:
        return definitions("dl.pairs", ((sentence(label), text) for label, text in items))

    def read_as(self, readings: Iterable[tuple[str, str]]) -> Content:
        return [el("p.read-as", question, " ", el("b", sentence(reading))) for question, reading in readings]

    def ruling_address(self, case: ShownCase) -> str:
        return addresses.address(self.contents, case.rule) + (f"#{case.fragment}" if case.fragment else "")

    def ruling(self, case: ShownCase) -> Element:
        title = el("span", self.view.title(case.rule), self.say(": "))
        return el("p.outcome", link(self.ruling_address(case), title, el("u", case.result)))

    def book_header(self, book: Book, tab: str) -> Element:
        title, say = self.view.title(book), self.say
        credit = ([book.title] if title != book.title else []) + self.view.credit(book)
        tabs = {"index": say("Rules"), "questions": say("Open questions"), "guarantees": say("Guarantees")}
        tabs["errata"] = say("Errata")
        current = {"index": "true"} if tab == "chapter" else {tab: "page"}
        links = (
            link(f"{quote(book.id)}/{name}.html", words, aria_current=current.get(name))
            for name, words in tabs.items()
        )
        header = el(
            "header.book-header",
            el("h1" if tab == "index" else "p.title", title),
            credit and el("p.quiet", " · ".join(credit)),
            tab == "index" and (el("p.quiet", each) for each in self.view.terms_of_use(book)),
            el("nav.tabs", joined(" ", links), aria_label=title),
        )
        return header if tab == "index" else screen_only(header)

    def versions(self, written: Words, book: Book, *, beside: bool = False, kind: str = "") -> Content:
        """Gives a text in the reader's language. With `beside`, its translations wait hidden after it."""
        text = self.view.text(written, book)
        others = [
            Text(words, language_tag(language))
            for language in (self.contents.languages if beside else ())
            if language != self.view.language and (words := written.get(language))
        ]
        return kind and el("span.kind", kind), el(
            "div.versions",
            text and text_nodes(text),
            (text_nodes(other, beside=True) for other in others if text and other.language != text.language),
        )

    def note(
        self, note: Note, book: Book, *, beside: bool = False, kind: str = "", anchored: bool = False
    ) -> Element:
        """With `anchored`, a note that a rule can presume has an address."""
        say, ruling = self.say, book.confirmations.get(note.id or "")
        anchor = paragraph_anchor(note.id) if note.id and anchored else None
        confirmed = ruling is not None and say(
            "Confirmed by {by}, {date}", by=ruling.by, date=say.date(ruling.date)
        )
        return el(
            "div.note",
            self.versions(note, book, beside=beside, kind=kind),
            ruling is not None
            and (el("p", el("span.badge.proved", confirmed)), self.versions(ruling.why, book)),
            anchor and screen_only(el("p.quiet", link(f"#{quote(anchor)}", say("Link to this note")))),
            id=anchor,
        )

    def notes(self, paragraph: Paragraph, *, beside: bool = False) -> list[Element]:
        book = self.contents.book_of(paragraph)
        return [
            self.note(note, book, beside=beside, kind="" if position else self.say("Left open"))
            for position, note in enumerate(paragraph.notes)
        ]

    def place(self, paragraph: Paragraph, name: Content, *more: Content) -> Element:
        """Gives the line above a paragraph's words, which says where they stand in the original."""
        view = self.view
        restated = view.restatement(paragraph) and not view.quote(paragraph)
        notes = (restated and el("span", self.say("Restated")), el("span", view.place(paragraph)))
        return el("p.place", joined(" ", (name, *notes, *more)))

    def words(
        self, paragraph: Paragraph, *, beside: bool = False, anchored: bool = False
    ) -> Iterator[Content]:
        """Gives the quotation, the restatement and the amendments. `anchored` gives those their address."""
        yield self.book_words(paragraph, beside=beside)
        for each in self.contents.amendments_to[paragraph.id]:
            id = paragraph_anchor(each.id) if anchored else each.id
            # An id may stand only once on a page, so it goes with the first paragraph.
            yield self.amendment(each, beside=beside, id=id if each.amends == paragraph.id else None)

    def book_words(self, paragraph: Paragraph, *, beside: bool = False) -> Iterator[Content]:
        say, book = self.say, self.contents.book_of(paragraph)
        quoted, restated = self.view.quote(paragraph), self.view.restatement(paragraph)
        if quoted:
            words = quote_nodes(self.view, paragraph, quoted, with_notes=not beside)
            yield el("blockquote.original", el("span.kind", say("Original wording")), words)
        if official := self.view.official(paragraph):
            yield el(
                "blockquote.original",
                el("span.kind", say("Official translation")),
                translation_nodes(self.view, paragraph, official),
            )
        for language in book.official if beside else ():
            if language != self.view.language and (other := self.view.official(paragraph, language)):
                yield text_nodes(other, beside=True)
        kind = say("Translation") if book.is_translated(paragraph.id) else say("Restated")
        if restated and quoted and is_table(restated.words):
            yield el("span.kind", kind)
            yield el("div.versions", translation_nodes(self.view, paragraph, restated))
        elif restated:
            yield self.versions(paragraph.restatement, book, beside=beside, kind=kind if quoted else "")
        elif quoted and beside:
            for language, written in paragraph.restatement.by_language.items():
                yield text_nodes(Text(written, language_tag(language)), beside=True)
        elif not quoted and paragraph.no_rule != "missing":
            yield el("p.quiet", say("This paragraph has not been restated yet. Look it up in the original."))

    def amendment(
        self,
        amendment: Amendment,
        *,
        beside: bool = False,
        id: str | None = None,
        linked: bool = True,
    ) -> Element:
        say, contents = self.say, self.contents
        ahead = amendment.id in contents.unfollowed and any(
            contents.rules_on[id] for id in amendment.paragraphs
        )
        heading = f"{say.name_of(amendment.kind)} · {amendment.author} · {say.date(amendment.date)}"
        return el(
            "div.amendment",
            el("p.kind", link(addresses.errata_address(amendment.id), heading) if linked else heading),
            self.versions(amendment.text, contents.books[amendment.id.partition(":")[0]], beside=beside),
            ahead and el("p.caution", say("The rules on this site do not follow this amendment yet.")),
            id=id,
        )
