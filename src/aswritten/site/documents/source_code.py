"""A page for each Python file, in which every rule, claim and question links back to its paragraphs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from docutils.nodes import Element

from aswritten.authoring.declarations import Claim, Declaration, Rule
from aswritten.project.books import Book
from aswritten.reference.addresses import code_page
from aswritten.site.documents.elements import Content, code_block, el, fold, link, screen_only
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts


def pages(parts: Parts) -> Iterator[Page]:
    root = parts.contents.report.root
    for file in parts.contents.code.files:
        title = file.relative_to(root).as_posix()
        book = parts.contents.books.get(title.split("/")[1].removesuffix(".py"))
        name = code_page(root, file).removesuffix(".html")
        yield Page(name, title, partial(_body, parts, file, title, book), book, reads=[file])


def _body(parts: Parts, file: Path, title: str, book: Book | None) -> Iterator[Content]:
    back = book is not None and screen_only(
        el("p.quiet", link(f"{quote(book.id)}/index.html", parts.view.title(book)))
    )
    yield el("header.rule-header", back, el("h1.file", title))
    for passage in parts.code.listing(file):
        code = code_block(passage.code, passage.first_line)
        yield _declared(parts, passage.declared, code) if passage.declared else code


def _declared(parts: Parts, declared: Declaration, code: Element) -> Element:
    contents = parts.contents
    verdict = contents.verdicts.get(declared.name)
    proviso = isinstance(declared, Claim) and parts.view.proviso(declared)
    claims = contents.claims_reaching[declared] if isinstance(declared, Rule) else []
    count = parts.say("{n} guarantee", plural="{n} guarantees", n=len(claims))
    return el(
        "section.declared",
        el("h2", parts.link(declared), verdict is not None and (" ", parts.verdict(declared))),
        proviso and el("p.caution", proviso),
        el("p.quiet", parts.references(getattr(declared, "cites", verdict.paragraphs if verdict else ()))),
        code,
        bool(claims) and screen_only(fold("details.proofs", count, parts.claim_list(claims))),
        id=declared.short_name,
    )
