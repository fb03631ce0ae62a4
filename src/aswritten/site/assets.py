"""Bundles the scripts and styles. The scripts are not modules, since modules fail from file://."""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from aswritten.i18n.messages import Messages, in_every_language

STATIC = Path(__file__).parent / "static"
_IDLE = re.compile(rb"(?m)^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)\n|^ +")
"""Indentation and lines of comment, which a phone need not download. No string spans lines."""
_SPACED = {
    ".js": re.compile(rb"""("(?:[^"\\\n]|\\.)*"|['`/].*\n)| ?([=,:;?&|(){}<>*]) ?(?:(?<=[,;{])\n)?"""),
    ".css": re.compile(rb"""("[^"\n]*")|(?<!:) ?([;{}>])\s*|(,|:(?! ;)) """),
}
"""The space around punctuation. What may be a template, a pattern or a comment stays up to its line's end."""
_COMPILE_AT_ONCE = b"//# allFunctionsCalledOnLoad\n"
"""Has Chromium compile a script on another thread as it arrives, and not each function at the first tap."""

_ASKING = (
    *("engine/fractions.js", "engine/evaluator.js", "engine/ranges.js", "engine/partial.js"),
    *("engine/facts.js", "engine/typed.js", "engine/link.js", "engine/cases.js", "engine/situation.js"),
    *("engine/grounds.js", "engine/assess.js", "engine/slices.js"),
    *("ui/controls.js", "ui/form.js", "ui/warnings.js", "ui/answer.js", "ui/card.js"),
)
"""The form, the ruling and their engine, which a rule and a procedure's step share."""

DICE_WORKER = (
    *("engine/fractions.js", "engine/dice/values.js", "engine/dice/nodes.js", "engine/dice/pools.js"),
    *("engine/dice/guesses.js", "engine/dice/symmetry.js", "engine/dice/elimination.js"),
    *("engine/dice/residuals.js", "engine/dice/each-roll.js", "engine/dice/work.js"),
    *("engine/dice/rolling.js", "engine/dice/messenger.js"),
)

BUNDLES = {
    "site.css": ("ui/base.css", "ui/book.css", "ui/pages.css", "ui/rule.css", "ui/code.css", "ui/print.css"),
    "rule.css": ("ui/base.css", "ui/book.css", "ui/rule.css", "ui/code.css", "ui/print.css"),
    "manual.css": ("ui/manual.css",),
    "manual.js": ("ui/manual.js",),
    "procedure.css": ("ui/procedure.css",),
    "page.js": (
        "engine/messages.js",
        "ui/dom.js",
        "ui/event-link.js",
        "ui/page.js",
        "ui/beside.js",
        "ui/offline.js",
        "ui/search-box.js",
    ),
    "rule.js": (*_ASKING, "ui/dock.js", "ui/rule-page.js"),
    "remedies.js": ("engine/ways.js", "ui/remedies.js"),
    "odds.js": ("engine/tails.js", "engine/odds.js", "ui/bars.js", "ui/chart.js"),
    "procedure.js": (
        *(*_ASKING, "engine/states.js", "engine/branches.js", "engine/play.js", "engine/play-link.js"),
        *("ui/rows.js", "ui/play-view.js", "ui/step-form.js", "ui/procedure-page.js"),
    ),
    "chapters.js": ("ui/chapters.js",),
    "gateway.js": ("ui/redirect.js",),
    "search-engine.js": ("engine/search.js", "ui/search-results.js"),
    "icon.svg": ("ui/icon.svg",),
}


_FIRST = {*BUNDLES["page.js"], *BUNDLES["rule.js"]}
"""A language's interface.js translates these. The other scripts bring their own translations."""


def interface_script(say: Messages) -> bytes:
    words = say.for_scripts(STATIC / each for each in sorted(_FIRST))
    return data_script("words", words) + data_script("spoken", say.spoken)


def _translations(parts: Iterable[str]) -> bytes:
    files = [STATIC / each for each in parts if each.endswith(".js") and each not in _FIRST]
    speakers = (Messages(each.language, typeset=True) for each in in_every_language())
    words = {say.spoken: found for say in speakers if (found := say.for_scripts(files))}
    script = f"Object.assign(aswritten.words, {compact_json(words)}[aswritten.spoken]);\n"
    return script.encode() if words else b""


def bundles() -> dict[str, bytes]:
    """Returns the content of each bundle by its path in the site."""
    found = {name: _translations(parts) + joined(parts) for name, parts in BUNDLES.items()}
    # The worker travels as text, for `aswritten.newWorker`.
    found["odds.js"] += data_script("diceWorker", "self.aswritten = {};\n" + joined(DICE_WORKER).decode())
    for name in ("rule.js", "procedure.js", "odds.js", "search-engine.js"):
        found[name] = _COMPILE_AT_ONCE + found[name]
    for name in ("odds.js", "remedies.js"):
        address = f"assets/{name}?v={digest(found[name])}"
        found["rule.js"] = found["rule.js"].replace(f"assets/{name}".encode(), address.encode())
    return {f"assets/{name}": content for name, content in found.items()}


def joined(parts: Iterable[str]) -> bytes:
    return b"\n".join(map(_lean, parts))


@cache
def _lean(part: str) -> bytes:
    text, spaced = _IDLE.sub(b"", (STATIC / part).read_bytes()), _SPACED.get(Path(part).suffix)
    return spaced.sub(lambda found: found[found.lastindex or 0], text) if spaced else text


def asset_addresses(assets: dict[str, bytes]) -> dict[str, str]:
    """Maps each file name to an address that changes with the content, so that no old copy is used."""
    return {path.rpartition("/")[2]: f"{path}?v={digest(data)}" for path, data in assets.items()}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


def compact_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def data_script(name: str, data: object) -> bytes:
    """Returns a script that sets `aswritten.<name>`. It uses JSON, since a literal mishandles `__proto__`."""
    return f"aswritten.{name} = JSON.parse({compact_json(compact_json(data))});\n".encode()
