"""A model on a loopback port, whose replies a function works out."""

import contextlib
import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def serve(reply: Callable[[bytes], dict]) -> list[str]:
    """Starts the server, and returns the flags that point `tenon` at it. `reply` turns a body into a delta."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

        def do_POST(self) -> None:
            # A client may be killed at any moment.
            with contextlib.suppress(OSError, ValueError):
                delta = reply(self.rfile.read(int(self.headers["Content-Length"])))
                chunk = json.dumps({"choices": [{"delta": delta, "finish_reason": "stop"}]})
                self.send_response(200)
                self.end_headers()
                self.wfile.write(f"data: {chunk}\n\ndata: [DONE]\n\n".encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return ["--model", "scripted", "--endpoint", f"http://127.0.0.1:{server.server_port}"]
