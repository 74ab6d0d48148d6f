"""An MCP server with no dependencies. Its argument chooses which revision it speaks, and how badly."""

import json
import os
import signal
import sys
import time

MANNER = sys.argv[1]
VERSION = "io.modelcontextprotocol/protocolVersion"
NAMES = ["echo", "environment", "fail", "crash", "hang", "blocks", "pid", "ask", "picture"]
TOOLS = [{"name": name, "inputSchema": {"type": "object"}} for name in NAMES]
TOOLS[0]["inputSchema"]["properties"] = {"n": {"type": "integer"}}
TOOLS[0]["annotations"] = {"readOnlyHint": True}
TOOLS += [{"name": "echo"}, {"name": "broken", "inputSchema": {"$ref": "#/nowhere"}}]
CAPABILITIES = {"tools": {}, "experimental": {"acme/x": {"on": True}}}
ACCOUNT = {"capabilities": CAPABILITIES, "instructions": "Echo first."}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def text(words, **more):
    return {"content": [{"type": "text", "text": words}], **more}


def call(params):
    match params["name"]:
        case "echo":
            progress = {"progressToken": params["_meta"]["progressToken"], "progress": 1, "total": 4}
            send(method="notifications/progress", params=progress)
            return text(json.dumps(params["arguments"]))
        case "environment":
            return text(json.dumps({"cwd": os.getcwd(), **os.environ}))
        case "fail":
            return text("No such port.", isError=True)
        case "crash":
            sys.exit("Out of ink")
        case "blocks":
            image = {"type": "image", "mimeType": "image/png", "data": ""}
            return {"content": [image, {"type": "resource", "resource": {"uri": "a:b", "text": "Inside."}}]}
        case "picture":
            return {"content": [{"type": "image", "mimeType": "image/png", "data": "iVBORw=="}]}
        case "pid":
            return text(str(os.getpid()))
        case "ask":
            if "requestState" in params:
                return text(params["requestState"])
            return {"resultType": "input_required", "requestState": "second try", **params["arguments"]}


if MANNER == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
if MANNER == "slow":
    time.sleep(3.5)
print("A stray print", flush=True)
ready = False
for line in sys.stdin:
    message = json.loads(line)
    method, params = message.get("method"), message.get("params", {})
    if "id" not in message or not method:
        print(method or f"answer {message.get('result')}", file=sys.stderr, flush=True)
        continue
    if MANNER == "future":
        send(id=message["id"], error={"code": -32022, "message": "No", "data": {"supported": ["2099-01-01"]}})
        continue
    if MANNER in ("stateless", "slow"):
        ready = params.get("_meta", {}).get(VERSION) == "2026-07-28"
    elif method == "initialize":
        ready = True
        send(id="ping", method="ping")
    if not ready:
        if MANNER == "fragile":
            sys.exit(1)
        if MANNER != "silent":
            send(id=message["id"], error={"code": -32602, "message": "Not initialized"})
    elif method == "server/discover":
        send(id=message["id"], result={"supportedVersions": ["2026-07-28"], **ACCOUNT})
    elif method == "initialize":
        send(id=message["id"], result={"protocolVersion": "2024-11-05", **ACCOUNT})
    elif method == "tools/list":
        start = 0 if MANNER == "endless" else int(params.get("cursor", 0))
        cursor = {"nextCursor": str(start + 3)} if start + 3 < len(TOOLS) else {}
        send(id=message["id"], result={"tools": TOOLS[start : start + 3], **cursor})
    elif result := call(params):
        send(id=message["id"], result=result)
if MANNER == "stubborn":
    time.sleep(600)
