"""Defines the roles and directives that link or embed a part of the reference in an author's page."""

from collections.abc import Iterator, Set
from typing import Any, ClassVar, NamedTuple

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.builders import Builder
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment
from sphinx.roles import XRefRole
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from aswritten.problems import nearest
from aswritten.site.documents.embeds import KINDS

logger = logging.getLogger(__name__)


class Location(NamedTuple):
    title: str
    docname: str
    anchor: str


class Embedded(nodes.General, nodes.Element):
    """Stands for an embedded part until its page is written."""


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
        link = pending_xref("", refdomain="aswritten", reftype=kind, reftarget=name, refexplicit=False)
        link["refwarn"] = True
        link += nodes.inline(name, name)
        self.set_source_info(link)
        title = nodes.title("", "", link)
        return [nodes.admonition("", title, Embedded(kind=kind, name=name), classes=["aswritten-embed"])]


class RulesDomain(Domain):
    name = "aswritten"
    label = "aswritten"
    object_types: ClassVar[dict[str, ObjType]] = {kind: ObjType(kind, kind) for kind in KINDS}
    roles: ClassVar[dict[str, Any]] = {
        kind: Link(innernodeclass=nodes.inline, warn_dangling=True) for kind in KINDS
    }
    directives: ClassVar[dict[str, Any]] = dict.fromkeys(KINDS, Embed)

    @property
    def objects(self) -> dict[str, dict[str, Location]]:
        """Where each object stands, by its kind and its name."""
        return self.data.setdefault("objects", {})  # type: ignore[no-any-return]

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        for kind, objects in self.objects.items():
            for name, (title, docname, anchor) in objects.items():
                yield name, " ".join(title.split()), kind, docname, anchor, -1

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
        if found := self.objects.get(typ, {}).get(target):
            text = contnode if node.get("refexplicit") else nodes.Text(found.title)
            return make_refnode(builder, fromdocname, found.docname, found.anchor, text)
        return None

    def resolve_any_xref(self, *arguments: Any, **keywords: Any) -> list[tuple[str, nodes.reference]]:
        return []

    def report_missing(self, node: pending_xref) -> None:
        kind, target = node["reftype"], node["reftarget"]
        guess = "".join(f" Did you mean {near}?" for near in nearest(target, self.objects[kind]))
        logger.error("There is no %s %r.%s", kind, target, guess, location=node)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        """Reading a page adds no object."""
