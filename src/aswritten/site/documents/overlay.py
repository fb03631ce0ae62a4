"""Lays an event over the book's pages, at the cost of only what it changes.

A rule that differs gets a page in the event's folder. The book's other pages serve every event: a link
carries `?event=`, and static/ui/event.js swaps in the parts that differ, from the event's one script.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from urllib.parse import quote, unquote

from docutils.nodes import Element, Node, bullet_list, container

from aswritten.authoring.declarations import Procedure, Rule
from aswritten.authoring.replacements import replacing
from aswritten.reference.addresses import address, reading_key
from aswritten.reference.chapters import Chapter
from aswritten.reference.contents import Contents
from aswritten.reference.events import EventContents
from aswritten.reference.tabulate import Cases
from aswritten.site.assets import compact_json, data_script, joined
from aswritten.site.documents import event_page
from aswritten.site.documents.elements import Content, el, flat
from aswritten.site.documents.page import Page, Script, ScriptData
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.shown_code import ShownCode
from aswritten.site.export_procedure import ProcedureExport
from aswritten.site.export_terms import Export
from aswritten.site.html_writer import HtmlWriter


class EventCode(ShownCode):
    """Takes from the book whatever the event leaves as it is."""

    def __init__(self, contents: EventContents, usual: ShownCode) -> None:
        super().__init__(contents)
        self._differs, self._usual = contents.differs, usual

    def _export(self, rule: Rule) -> Export | str:
        return super()._export(rule) if self._differs(rule) else self._usual.export(rule)

    def _procedure(self, procedure: Procedure) -> ProcedureExport | str:
        if self._differs(procedure):
            return super()._procedure(procedure)
        with replacing({}):
            return self._usual.procedure(procedure)

    def _cases(self, rule: Rule) -> Cases | None:
        return super()._cases(rule) if self._differs(rule) else self._usual.cases(rule)

    def _chapters(self, book: str) -> list[Chapter]:
        """The event's paragraphs may have more rules or amendments, but are in the same chapters."""
        own = self._contents.books[book].paragraphs
        usual = self._usual.chapters(book)
        return [replace(each, paragraphs=[own[one.id] for one in each.paragraphs]) for each in usual]


class Overlay:
    """One event in one language."""

    def __init__(
        self, parts: Parts, pages: Iterable[Page], usual: Mapping[str, Page], code: ShownCode
    ) -> None:
        """`pages` are all pages as the event would have them, and `usual` and `code` are the book's."""
        self.parts, self._contents, self._usual = parts, event_page.contents_of(parts), usual
        contents = self._contents
        subjects = {_name(address(contents, each)): each for each in contents.code.encoded.values()}
        differing = {name: each for name, each in subjects.items() if contents.differs(each)}
        self._differing, self._usual_code = differing, code
        same = {name for name, each in subjects.items() if not contents.claims_differ(each)} - {*differing}
        books = {each.id for each in contents.taking_part}
        errata = {f"{id}/errata" for id in books}
        books |= {contents.book_of(each).id for name, each in subjects.items() if name not in same}
        self._own = {"index": event_page.front_page(parts)}
        self._shared: list[Page] = []
        same |= {each.page for id in books for each in parts.code.chapters(id) if not self._may_differ(each)}
        for page in pages:
            if page.name in differing or page.name in errata or page.name not in usual:
                self._own[page.name] = page
            elif page.name not in same and page.book and page.book.id in books:
                self._shared.append(page)

    def _may_differ(self, chapter: Chapter) -> bool:
        """Most of a large book is only words, which need not be written again for each event."""
        contents = self._contents
        added = contents.rules_on, contents.claims_on, contents.questions_on, contents.amendments_to
        return any(each.notes or any(on[each.id] for on in added) for each in chapter.paragraphs)

    def pages(self) -> Iterator[Page]:
        for page in self._own.values():
            body, scripts = partial(self._body, page), partial(self._scripts, page)
            yield replace(page, body=body, scripts=scripts, reads=None)

    def _body(self, page: Page) -> list[Node]:
        way_out = quote(page.name if page.name in self._usual else "index") + ".html"
        contents, keys = self._contents, None
        if (subject := self._differing.get(page.name)) and page.name in self._usual:
            usual = _link_keys(contents.usual, self._usual_code, contents.usual.code.encoded[subject.name])
            keys = compact_json([_link_keys(contents, self.parts.code, subject), usual])
        with contents.replacing():
            return list(flat((event_page.banner(self.parts, way_out, keys), page.body())))

    def _scripts(self, page: Page) -> list[Script | ScriptData]:
        with self._contents.replacing():
            return [self._script, *page.scripts()]

    @cached_property
    def _script(self) -> Script:
        data = {
            "id": self._contents.id,
            "folder": self.parts.folder,
            "pages": list(self._own),
            "banner": self._html(event_page.banner(self.parts, "index.html")),
            "entries": list(event_page.searchable_entries(self.parts)),
            "parts": {page.name: found for page in self._shared if (found := self._differing_parts(page))},
        }
        path = f"{self.parts.view.language}/{self.parts.folder}event.js"
        return Script(path, data_script("event", data) + joined(["ui/event.js"]))

    def _differing_parts(self, page: Page) -> dict[str, str]:
        with replacing({}):
            usual = dict(_addressed(self._usual[page.name].body()))
        ours = ((id, node) for id, node in _addressed(page.body()) if id in usual)
        return {
            id: self._html(self._less(node, usual[id]))
            for id, node in ours
            if self._html(node) != self._html(usual[id])
        }

    def _less(self, node: Element, usual: Element, path: str = "") -> Element:
        """Puts a gap in place of each part that the book's page has already, with that part's positions."""
        children = [each for each in usual.children if isinstance(each, Element)]
        kept = {self._html(each): at for at, each in enumerate(children)}
        alike = defaultdict(list)
        for position, each in enumerate(children):
            alike[each.get("tag"), *each["classes"]].append(position)
        for place, child in enumerate(node.children):
            if not isinstance(child, Element):
                continue
            twins = alike[child.get("tag"), *child["classes"]]
            twin = twins.pop(0) if twins else None
            if (at := kept.get(self._html(child))) is not None:
                node.children[place] = el("u", data_keep=f"{path}{at}")
            elif isinstance(child, container | bullet_list) and twin is not None:
                self._less(child, children[twin], f"{path}{twin}.")
        return node

    @staticmethod
    def _html(node: Element) -> str:
        """Its links are left as they are given, from the language's folder, for the script to resolve."""
        return HtmlWriter(lambda given: given.removeprefix("/")).html([node])


def _link_keys(contents: Contents, code: ShownCode, subject: Rule | Procedure) -> dict[str, str]:
    """Returns what a link to a ruling or a play holds besides its facts."""
    with replacing(contents.code.replacements):
        exported = code.export(subject) if isinstance(subject, Rule) else code.procedure(subject)
    if isinstance(exported, str):
        return {}
    questions = (
        exported.questions
        if isinstance(exported, ProcedureExport)
        else contents.verdicts[subject.name].questions
    )
    readings = {reading_key(subject, each): contents.in_force(each).name for each in questions}
    return {**dict(sorted(readings.items())), "rule-version": exported.version}


def _name(page_address: str) -> str:
    return unquote(page_address).removesuffix(".html")


def _addressed(content: Content) -> Iterator[tuple[str, Element]]:
    """Yields the outermost elements that have an id."""
    for node in flat(content):
        if isinstance(node, Element):
            yield from [(node["ids"][0], node)] if node["ids"] else _addressed(node.children)
