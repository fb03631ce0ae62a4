"""Packs a site for its service worker, so that a phone fetches a few files and not a thousand."""

import re
from collections import defaultdict
from collections.abc import Mapping

from aswritten.site.assets import STATIC, compact_json, digest

_PACKED = (".html", ".js", ".css", ".svg")
"""The kinds of text file that the worker can serve from a pack."""

_ICON_SIZES = (192, 512)
_IN_EVENT = re.compile(r"^([^/]+/)events/[^/]+/")
_TOKEN = re.compile(r'[^"#<]+|["#<]')
"""static/worker.js splits the book's page likewise."""
_SHORTEST_RUN = 5


def offline_files(files: Mapping[str, bytes], loose: Mapping[str, bytes], title: str) -> dict[str, bytes]:
    """Returns the worker, packs of the text `files`, and what installs the site under `title`.

    The worker fetches the `loose` files singly, and so any of `files` that is no text.
    """
    made = _app_files(title)
    single = {**loose, **made}
    groups: dict[str, dict[str, object]] = defaultdict(dict)
    for name in sorted(files):
        if name.endswith(_PACKED):
            group, text = groups["/".join(name.split("/")[:-1][:2])], files[name].decode()
            usual = _IN_EVENT.sub(r"\1", name)
            if usual != name and usual in files:
                group[f"{name} from"] = [usual, *_difference(files[usual].decode(), text)]
            else:
                group[name] = text
        else:
            single[name] = files[name]
    packs = {}
    for folder, group in groups.items():
        data = compact_json(group).encode()
        packs[folder] = name = f"offline/{digest(data)}.json"
        made[name] = data
    build = {"packs": packs, "loose": {name: digest(data) for name, data in sorted(single.items())}}
    made["offline/build.json"] = compact_json({"id": digest(compact_json(build).encode()), **build}).encode()
    return {**made, "worker.js": (STATIC / "worker.js").read_bytes()}


def _difference(usual: str, text: str) -> list[str | list[int]]:
    """Returns an event's page as its own words and slices of the book's page, counted in tokens."""
    old, new = _TOKEN.findall(usual), _TOKEN.findall(text)
    starts = defaultdict(list)
    for at in range(len(old)):
        starts[tuple(old[at : at + _SHORTEST_RUN])].append(at)

    def run_from(start: int) -> list[int]:
        end = start
        while end < len(old) and at + end - start < len(new) and old[end] == new[at + end - start]:
            end += 1
        return [start, end]

    pieces: list[str | list[int]] = []
    at = 0
    while at < len(new):
        if found := starts.get(tuple(new[at : at + _SHORTEST_RUN])):
            pieces.append(run := max(map(run_from, found), key=lambda each: each[1] - each[0]))
            at += run[1] - run[0]
        else:
            pieces.append(f"{pieces.pop()}{new[at]}" if pieces and isinstance(pieces[-1], str) else new[at])
            at += 1
    return pieces


def _app_files(title: str) -> dict[str, bytes]:
    """Returns the web app manifest and its icons, whose motif keeps clear of any mask."""
    icons = {f"assets/icon-{size}.png": size for size in _ICON_SIZES}
    manifest = {
        "name": title,
        "start_url": "index.html",
        "scope": "./",
        "display": "standalone",
        "background_color": "#f8f6f1",
        "theme_color": "#14655c",
        "icons": [
            {"src": name, "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
            for name, size in icons.items()
            for purpose in ("any", "maskable")
        ],
    }
    pictures = {name: (STATIC / f"ui/icon-{size}.png").read_bytes() for name, size in icons.items()}
    return {"manifest.json": compact_json(manifest).encode(), **pictures}
