"""Serves a built site to this computer alone."""

import errno
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aswritten.problems import refusal

_USUAL_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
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

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that leaves a page drops its connections. That is no news."""


def open_server(folder: Path, port: int | None = None) -> ThreadingHTTPServer:
    """With no port given, the usual one if it is free, else any."""
    handler = partial(_Handler, directory=str(folder))
    try:
        return _Server(("127.0.0.1", _USUAL_PORT if port is None else port), handler)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return open_server(folder, 0)
        message = f"The site cannot be served on port {port or _USUAL_PORT}: {error.strerror}."
        raise refusal(message, "Choose another with --port.") from None
