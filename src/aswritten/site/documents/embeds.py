"""What an author's own pages can link to and embed."""

import inspect
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from aswritten.authoring.declarations import Claim, Declaration
from aswritten.project.urls import paragraph_address
from aswritten.reference.addresses import address
from aswritten.site.documents.elements import Content, code_block, el, joined
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.procedure import numbered_steps

KINDS = ("rule", "procedure", "claim", "paragraph", "amendment")


class Target(NamedTuple):
    kind: str
    name: str
    title: str
    address: str


def targets(parts: Parts) -> Iterator[Target]:
    contents, view, code = parts.contents, parts.view, parts.contents.code
    for kind, declared in (("rule", code.rules), ("procedure", code.procedures), ("claim", code.claims)):
        for name, each in declared.items():
            yield Target(kind, name, view.title(each), address(contents, each))
    for kind, ids in (("paragraph", contents.paragraphs), ("amendment", contents.amendments)):
        for id in ids:
            yield Target(kind, id, view.reference(id), paragraph_address(id))


def embedded(parts: Parts, kind: str, name: str) -> Content:
    contents, code = parts.contents, parts.contents.code
    match kind:
        case "rule":
            source = textwrap.dedent(inspect.getsource(code.rules[name].body)).rstrip()
            return code_block(source, 1), _verdict(parts, code.rules[name])
        case "procedure":
            return numbered_steps(parts, code.procedures[name])
        case "claim":
            return _verdict(parts, code.claims[name])
        case "amendment":
            amendment = contents.amendments[name]
            return parts.amendment(amendment)
    paragraph = contents.paragraphs[name]
    restated = parts.view.restatement(paragraph) and not parts.view.quote(paragraph)
    kind = parts.say("Restated") if restated else ""
    return kind and el("p.kind", kind), parts.words(paragraph), el("p.quiet", parts.view.citation(paragraph))


def _verdict(parts: Parts, subject: Declaration) -> Content:
    proviso = isinstance(subject, Claim) and parts.view.proviso(subject)
    cited = parts.contents.cited(parts.contents.verdicts[subject.name].paragraphs)
    sources = parts.references(paragraph.id for paragraph in cited)
    return el("p", joined(" · ", (parts.verdict(subject), proviso, sources)))
