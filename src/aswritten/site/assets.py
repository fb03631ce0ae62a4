"""Bundles the scripts and styles. The scripts are not modules, since modules fail from file://."""

import hashlib
import json
import re
from pathlib import Path

STATIC = Path(__file__).parent / "static"
_IDLE = re.compile(rb"(?m)^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)\n|^ +")
"""Indentation and lines of comment, which a phone need not download. No string spans lines."""

_ASKING = (
    *("engine/fractions.js", "engine/evaluator.js", "engine/ranges.js", "engine/partial.js"),
    *("engine/facts.js", "engine/typed.js", "engine/link.js", "engine/cases.js", "engine/situation.js"),
    *("engine/grounds.js", "engine/assess.js", "engine/slices.js"),
    *("ui/controls.js", "ui/form.js", "ui/warnings.js", "ui/answer.js", "ui/card.js"),
)
"""The form, the ruling and their engine, which a rule and a procedure's step share."""

DICE_WORKER = (
    *("engine/fractions.js", "engine/dice/values.js", "engine/dice/nodes.js", "engine/dice/pools.js"),
    *("engine/dice/guesses.js", "engine/dice/elimination.js", "engine/dice/messenger.js"),
)

BUNDLES = {
    "site.css": (
        *("ui/base.css", "ui/book.css", "ui/rule.css"),
        *("ui/code.css", "ui/manual.css", "ui/print.css"),
    ),
    "procedure.css": ("ui/procedure.css",),
    "page.js": (
        "engine/messages.js",
        "ui/dom.js",
        "ui/event.js",
        "ui/page.js",
        "ui/beside.js",
        "ui/offline.js",
        "ui/search-box.js",
    ),
    "rule.js": (
        *_ASKING,
        "engine/ways.js",
        "ui/remedies.js",
        "ui/dock.js",
        "ui/rule-page.js",
    ),
    "odds.js": ("engine/odds.js", "ui/bars.js", "ui/chart.js"),
    "procedure.js": (
        *(*_ASKING, "engine/states.js", "engine/branches.js", "engine/play.js", "engine/play-link.js"),
        *("ui/rows.js", "ui/play-view.js", "ui/step-form.js", "ui/procedure-page.js"),
    ),
    "chapters.js": ("ui/chapters.js",),
    "gateway.js": ("ui/redirect.js",),
    "search-engine.js": ("engine/search.js",),
    "icon.svg": ("ui/icon.svg",),
}


def bundles() -> dict[str, bytes]:
    """Returns the content of each bundle by its path in the site."""
    found = {name: _joined(parts) for name, parts in BUNDLES.items()}
    # A page from file:// cannot start a worker from a file, so the worker travels as text.
    found["odds.js"] += data_script("diceWorker", "self.aswritten = {};\n" + _joined(DICE_WORKER).decode())
    found["rule.js"] = found["rule.js"].replace(
        b"assets/odds.js", f"assets/odds.js?v={digest(found['odds.js'])}".encode()
    )
    return {f"assets/{name}": content for name, content in found.items()}


def _joined(parts: tuple[str, ...]) -> bytes:
    return _IDLE.sub(b"", b"\n".join((STATIC / part).read_bytes() for part in parts))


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
