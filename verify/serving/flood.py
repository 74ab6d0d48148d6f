"""500 strangers send bodies without end, then a client sends 5,000 requests over all routes. A mock is the model."""

import http.client
import http.server
import json
import os
import random
import socket
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from served import served

KEY = os.environ["TENON_SERVER_KEY"] = "sesame"
HELLO = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-11-25"}}


class Model(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'data: {"choices": [{"delta": {"content": "Soon."}, "finish_reason": "stop"}]}\n\n')


def megabytes(process: int, kind: str) -> int:
    return int(Path(f"/proc/{process}/status").read_text().split(f"{kind}:")[1].split()[0]) >> 10


def flood(port: int) -> None:
    """Each stranger goes on until the server hangs up."""
    lines = ["POST /v1/chat/completions", "POST /mcp", "POST /health", "GET /health", "GET /"]
    strangers = [socket.create_connection(("127.0.0.1", port), timeout=60) for _ in range(500)]
    for number, stranger in enumerate(strangers):
        head = f"{lines[number % 5]} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
        stranger.sendall(head.encode())
    for _ in range(1000):
        for stranger in [stranger for stranger in strangers if stranger.fileno() >= 0]:
            try:
                stranger.sendall(b"10000\r\n" + b" " * 0x10000 + b"\r\n")
            except ConnectionError:
                stranger.close()
    assert all(stranger.fileno() < 0 for stranger in strangers)


def mix(port: int, count: int, chance: random.Random) -> Counter:
    link, statuses = http.client.HTTPConnection("127.0.0.1", port, timeout=120), Counter()
    session = {}
    for _ in range(count):
        text = f"{chance.random()} " * chance.randrange(1, 20)
        asked = {"model": chance.choice(["mock", "agent"]), "stream": chance.random() < 0.5}
        path, body = chance.choice(
            [
                ("/v1/chat/completions", asked | {"messages": [{"role": "user", "content": text}]}),
                ("/v1/responses", asked | {"input": text}),
                ("/v1/completions", asked | {"prompt": text}),
                ("/v1/embeddings", {"model": "minilm", "input": text[:8]}),
                ("/v1/responses", asked | {"input": text, "previous_response_id": "resp_lost"}),
                ("/mcp", HELLO),
                (
                    "/mcp",
                    HELLO | {"method": "tools/call", "params": {"name": "ask_agent", "arguments": {"question": text}}},
                ),
                (chance.choice(["/", "/health", "/metrics", "/v1/models", "/v1/responses/resp_lost"]), None),
            ]
        )
        link.request(
            "POST" if body else "GET", path, body and json.dumps(body), {"Authorization": f"Bearer {KEY}", **session}
        )
        reply = link.getresponse()
        reply.read()
        statuses[reply.status] += 1
        with suppress(KeyError):
            session = {"Mcp-Session-Id": dict(reply.headers)["Mcp-Session-Id"]}
    return statuses


mock = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=mock.serve_forever, daemon=True).start()
with served("--model", "mock", "--endpoint", f"http://127.0.0.1:{mock.server_port}", "--threads", "1") as (
    url,
    process,
):
    port = int(url.rsplit(":", 1)[1])
    flood(port)
    peak = megabytes(process, "VmHWM")
    print(f"500 endless bodies: at most {peak} MB", flush=True)
    total, samples, chance = Counter(), [], random.Random(1)
    for _ in range(10):
        total += mix(port, 500, chance)
        samples.append(megabytes(process, "RssAnon"))
print(f"5,000 requests: {dict(total)}, and MB on the heap after each 500: {samples}")
assert peak < 150 and set(total) <= {200, 400, 404} and total[200] > 3500
assert samples[-1] <= 1.1 * samples[1]
