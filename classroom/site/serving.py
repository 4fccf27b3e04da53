"""Serve a built site to this computer alone."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from classroom.errors import CommandError


class Handler(SimpleHTTPRequestHandler):
    # Browsers refuse these under any other type, and Windows' registry often names another.
    extensions_map = {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def handle(self) -> None:
        with suppress(ConnectionError):  # a reader may leave a page that is still loading
            super().handle()

    def end_headers(self) -> None:
        # Or a browser may keep a page of the last build, whose scripts are gone.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        pass


def open_server(folder: Path, port: int, handler: type[Handler] = Handler) -> ThreadingHTTPServer:
    """Port 0 takes any free port."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise CommandError(f"port {port} cannot be used: {error}. Choose another --port.") from None
