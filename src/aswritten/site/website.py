"""Collects the files of the reference's website: each page in its layout, the scripts, and the search."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote

from docutils.nodes import Node
from docutils.nodes import paragraph as paragraph_node
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from aswritten.project import urls
from aswritten.project.scan_rules import read_outline
from aswritten.reference import addresses
from aswritten.reference.contents import Contents
from aswritten.reference.events import EventContents
from aswritten.reference.localised import LocalisedView
from aswritten.runtime.cache import Cache, cache_folder, digest
from aswritten.search.build_index import build_index
from aswritten.site import assets
from aswritten.site.assets import asset_addresses, bundles, data_script, interface_script
from aswritten.site.batches import words_key
from aswritten.site.documents.page import Script
from aswritten.site.documents.reference import Document, Reference
from aswritten.site.html_writer import HtmlWriter

THEME = Path(__file__).parent / "theme"
_LONG_TRANSLATIONS = 4000


class Website:
    def __init__(self, reference: Reference, manual: str | None) -> None:
        """`manual` is the address of the author's own pages, from the reference's folder."""
        self.reference, self.manual = reference, manual
        self.files = bundles()
        self.assets = asset_addresses(self.files)
        environment = Environment(
            loader=FileSystemLoader(THEME),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
        languages = [(parts.say, parts.say.name) for parts in reference.parts.values()]
        shared = {"languages": languages, "manual": manual, "asset": self.assets}
        self._layout = environment.get_template("reference.html", globals=shared)

    def page_files(
        self, document: Document, body: Iterable[Node], uri_of: Callable[[str], str]
    ) -> dict[str, bytes]:
        """Returns the page and its own scripts. `uri_of` gives the URI of another page, by its path."""
        page, parts, uri_of = document.page, document.parts, cache(uri_of)

        def resolve(address: str) -> str:
            path, fragment = self.reference.locate(document, address)
            if path == document.path:
                return f"#{fragment}" if fragment else quote(f"{path.rpartition('/')[2]}.html")
            uri = uri_of(path)
            if isinstance(parts.contents, EventContents) and not address.startswith("/"):
                uri += "" if self.reference.documents[path].parts is parts else f"?event={parts.contents.id}"
            return f"{uri}#{fragment}" if fragment else uri

        body, scripts = list(body), page.scripts()
        beside = _set_aside(body, f"terms/{page.book.id}") if page.light and page.book else None
        loaded = [each for each in scripts if isinstance(each, Script)]
        book = page.book and parts.view.title(page.book)
        html = self._layout.render(
            page=page,
            parts=parts,
            say=parts.say,
            title=f"{page.title} · {book}" if book and book != page.title else page.title,
            body=Markup(HtmlWriter(resolve).html(body)),
            data=[each for each in scripts if not isinstance(each, Script)],
            scripts=[
                quote(each.path) if each.content else self.assets[Path(each.path).name] for each in loaded
            ],
            beside=beside and beside.path,
            base="../" * page.name.count("/"),
            root="../" * document.path.count("/"),
        )
        own = {each.path: each.content for each in (*loaded, beside) if each and each.content}
        return {**own, f"{document.path}.html": html.encode()}

    def finish(self) -> dict[str, bytes]:
        """Adds what belongs to no page, and returns all files by their paths."""
        contents = self.reference.contents
        for language, parts in self.reference.parts.items():
            self.files[f"{language}/interface.js"] = interface_script(parts.say)
            self.files[f"{language}/search.js"] = data_script("shown", dict(_search_results(parts.view)))
        self.files["assets/search-index.js"] = _search_index(contents)
        return self.files


def _set_aside(body: list[Node], folder: str) -> Script | None:
    """Moves a page's hidden translations into a script for ui/beside.js, if they are long."""
    hidden = [it for node in body for it in node.findall(paragraph_node) if "beside" in it["classes"]]
    texts = ["".join(map(str, each.children)) for each in hidden]
    if sum(map(len, texts)) < _LONG_TRANSLATIONS:
        return None
    for number, node in enumerate(hidden):
        node.children, node["html"]["data-text"] = [], number
    script = data_script("translations", texts)
    return Script(f"{folder}/{assets.digest(script)}.js", script)


def _search_index(contents: Contents) -> bytes:
    outline, cache = read_outline(contents.report.root), Cache(cache_folder(contents.report.root))
    key = digest(words_key(contents), repr(outline))
    script: bytes | None = cache.recall(key, slot="site index")
    if script is None:
        script = data_script("index", build_index(contents.books, outline, contents.quotes))
        cache.keep(key, script, slot="site index")
    return script


def _search_results(view: LocalisedView) -> Iterator[tuple[str, object]]:
    contents = view.contents
    for id, paragraph in contents.paragraphs.items():
        book = contents.book_of(paragraph)
        wordings = {
            view.say("Official translation"): view.official(paragraph),
            view.say("Translation") if book.is_translated(id) else view.say("Restated"): view.restatement(
                paragraph
            ),
            view.say("Original wording"): view.quote(paragraph),
        }
        notes = [kind for kind, words in wordings.items() if words][:1]
        text = wordings[notes[0]] if notes else None
        notes += [view.say("missing from the text")] if paragraph.no_rule == "missing" else []
        notes += dict.fromkeys(view.say.name_of(each.kind) for each in contents.amendments_to[id])
        shown = {
            "book": view.title(book),
            "title": view.reference(id),
            "address": urls.paragraph_address(id),
            "text": text,
            "notes": notes,
            "rules": [
                [view.title(each), addresses.address(contents, each)] for each in contents.rules_on[id]
            ],
        }
        yield id, shown
