"""Defines the roles and directives that link or embed a rule, a paragraph or a claim in a page."""

import inspect
import posixpath
import textwrap
from collections.abc import Set
from dataclasses import dataclass
from typing import Any, ClassVar

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.builders import Builder
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment
from sphinx.roles import XRefRole
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from aswritten.authoring.declarations import Claim
from aswritten.problems import nearest
from aswritten.project.urls import paragraph_address
from aswritten.reference.addresses import address
from aswritten.reference.contents import Contents
from aswritten.reference.localised import LocalisedView

logger = logging.getLogger(__name__)

KINDS = ("rule", "paragraph", "claim")
BUILDERS_WITH_REFERENCE = ("html", "dirhtml", "singlehtml")
"""In a PDF or an e-book, a link to the reference would lead nowhere."""


@dataclass(frozen=True)
class LinkTarget:
    title: str
    address: str
    """The address is relative to the top of Sphinx's own pages."""
    texts: tuple[tuple[str, str], ...]
    """Each text comes with its caption, such as "Restated" or "Proved"."""
    code: str | None = None
    cites: tuple[str, ...] = ()


def catalogue(contents: Contents, language: str, folder: str) -> dict[str, dict[str, LinkTarget]]:
    """Returns all targets by kind and name. They are plain data, since Sphinx pickles them."""
    view = LocalisedView(contents, language)
    top = posixpath.join(folder, language)
    found: dict[str, dict[str, LinkTarget]] = {kind: {} for kind in KINDS}
    for name, subject in contents.code.checked.items():
        verdict = contents.verdicts[name]
        is_rule = subject.kind == "rule"
        proviso = view.proviso(subject) if isinstance(subject, Claim) else ""
        found["rule" if is_rule else "claim"][name] = LinkTarget(
            view.title(subject),
            f"{top}/{address(contents, subject)}",
            ((view.say.name_of(verdict.status), proviso and f"{proviso} "),),
            textwrap.dedent(inspect.getsource(subject.body)).rstrip() if is_rule else None,
            tuple(paragraph.id for paragraph in contents.cited(verdict.paragraphs)),
        )
    for id, paragraph in contents.paragraphs.items():
        book = contents.book_of(paragraph)
        texts = [
            (view.say("Original wording"), view.quote(paragraph)),
            (view.say("Restated"), view.restatement(paragraph)),
            *(
                (view.say.name_of(each.kind), view.text(each.text, book))
                for each in contents.amendments_to[id]
            ),
        ]
        shown = (*((what, text.words) for what, text in texts if text), ("", view.citation(paragraph)))
        found["paragraph"][id] = LinkTarget(view.reference(id), f"{top}/{paragraph_address(id)}", shown)
    return found


class Link(XRefRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        # Sphinx cannot see that a rule has changed, so such pages are read afresh in every build.
        self.env.note_reread()
        return super().run()


class Embed(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        kind, name = self.name.rpartition(":")[2], self.arguments[0]
        box = nodes.admonition(classes=["aswritten-embed"])
        box += nodes.title("", "", self._link(kind, name))
        target: LinkTarget | None = self.env.domaindata["aswritten"]["catalogue"][kind].get(name)
        if target is None:
            return [box]  # The link in its title reports it.
        if target.code:
            box += nodes.literal_block(target.code, target.code, language="python")
        for what, words in target.texts:
            line = nodes.paragraph()
            if what:
                line += [nodes.strong(what, what), nodes.Text(" · " if words or target.cites else "")]
            line += nodes.inline(words, words, support_smartquotes=False)
            for position, id in enumerate(target.cites):
                line += [nodes.Text(", " if position else ""), self._link("paragraph", id)]
            box += line
        return [box]

    def _link(self, kind: str, name: str) -> pending_xref:
        link = pending_xref("", refdomain="aswritten", reftype=kind, reftarget=name, refexplicit=False)
        link += nodes.inline(name, name)
        self.set_source_info(link)
        return link


class RulesDomain(Domain):
    name = "aswritten"
    label = "aswritten"
    object_types: ClassVar[dict[str, ObjType]] = {kind: ObjType(kind, kind) for kind in KINDS}
    roles: ClassVar[dict[str, Any]] = {kind: Link(innernodeclass=nodes.inline) for kind in KINDS}
    directives: ClassVar[dict[str, Any]] = dict.fromkeys(KINDS, Embed)

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> Any:
        known: dict[str, LinkTarget] = self.data["catalogue"][typ]
        if target not in known:
            guess = "".join(f" Did you mean {near}?" for near in nearest(target, known))
            logger.error("There is no %s %r.%s", typ, target, guess, location=node)
            self.data["broken"] = True  # This fails the build, with or without -W.
            return None
        text = contnode if node.get("refexplicit") else nodes.Text(known[target].title)
        if builder.name not in BUILDERS_WITH_REFERENCE:
            return nodes.inline("", "", text)
        up = "../" * builder.get_target_uri(fromdocname).partition("#")[0].count("/")
        return nodes.reference("", "", text, internal=True, refuri=up + known[target].address)

    def resolve_any_xref(self, *arguments: Any, **keywords: Any) -> list[tuple[str, nodes.reference]]:
        return []

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        """Reading a page adds nothing to the catalogue."""
