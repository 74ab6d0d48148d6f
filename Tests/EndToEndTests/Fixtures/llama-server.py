#!/usr/bin/env python3
"""Plays llama-server: it notes each start and request in the file LOG, and answers as its last message asks."""

import http.server
import json
import os
import socketserver
import sys


def note(**entry):
    with open(os.environ["LOG"], "a") as log:
        print(json.dumps(entry), file=log)


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        self.reply({"status": "ok"})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        note(request=body)
        last = json.dumps(body["messages"][-1])
        if "Crash" in last:
            print("GGML_ASSERT(keel) failed", file=sys.stderr, flush=True)
            os._exit(3)
        if "Hang" in last:
            self.rfile.read(1)
        call = {"name": "calculate", "arguments": {"expression": "6 * 7"}}
        text = f"<tool_call>{json.dumps(call)}</tool_call>" if "Multiply" in last else "Done."
        self.reply({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})


if "--list-devices" in sys.argv:
    print("Available devices:\n  BLAS: MKL (0 MiB, 0 MiB free)\n" + os.environ.get("DEVICE", ""))
    sys.exit()
socket = sys.argv[sys.argv.index("--host") + 1]
note(start=sys.argv[1:], pid=os.getpid(), folder=os.path.dirname(os.path.realpath(socket)))
if "REFUSAL" in os.environ:
    sys.exit(f"0.00.1 I srv main: loading\n0.00.2 E llama_model_load: {os.environ['REFUSAL']}")
socketserver.UnixStreamServer(socket, Handler).serve_forever()
