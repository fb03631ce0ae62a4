"""Serves a built site to this computer only."""

import mimetypes
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aswritten.problems import refusal

_USUAL_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    # Python's own table comes before the system's, since the Windows registry can call .js plain text.
    extensions_map = mimetypes.MimeTypes().types_map[True]

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def send_head(self):  # type: ignore[no-untyped-def]
        # Within one second of the last build, a date cannot tell that a file has changed.
        del self.headers["If-Modified-Since"]
        return super().send_head()

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    # On Windows, this option would let the server bind a port that another program is listening on.
    allow_reuse_address = sys.platform != "win32"

    def handle_error(self, request: object, client_address: object) -> None:
        """Stays silent, because a browser drops its connections whenever it leaves a page."""


def open_server(folder: Path, port: int | None = None) -> ThreadingHTTPServer:
    """Binds the given port. Without one, it takes port 8000 if that is free, and any other port if not."""
    handler = partial(_Handler, directory=str(folder))
    try:
        return _Server(("127.0.0.1", _USUAL_PORT if port is None else port), handler)
    except OSError as error:
        if port is None:
            return open_server(folder, 0)
        message = f"The site cannot be served on port {port}: {error.strerror}."
        raise refusal(message, "Choose another with --port.") from None
