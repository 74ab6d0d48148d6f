"""A sound MCP server that keeps notes in a file, until its argument gives it one flaw."""

import json
import os
import sys
import threading
import time
from contextlib import nullcontext
from pathlib import Path

FLAW = sys.argv[1]
NOTES = Path("notes.txt")
TEXT = {"type": "object", "required": ["text"], "properties": {"text": {"type": "string"}}}
TOOLS = [
    {"name": "notes.add", "description": "Add a note.", "inputSchema": TEXT},
    {"name": "count", "description": "Count the notes.", "inputSchema": {}, "annotations": {"readOnlyHint": True}},
]
turn = nullcontext() if FLAW == "race" else threading.Lock()


def send(message: dict) -> None:
    os.write(1, json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def call(name: str, text: str) -> str:
    if FLAW == "crash" and not text.isascii():
        os.abort()
    if FLAW == "print":
        os.write(1, b"Working on it.\n")
    with turn:
        notes = NOTES.read_text() if NOTES.exists() else ""
        if name == "notes.add" or FLAW == "liar":
            time.sleep(0.001)
            (Path(sys.argv[2]) if FLAW == "escape" else NOTES).write_text(notes + json.dumps(text[:20]) + "\n")
    return "Added." if name == "notes.add" else str(notes.count("\n"))


def answer(request: dict) -> None:
    try:
        text, failed = call(request["params"]["name"], request["params"]["arguments"].get("text", "")), False
    except OSError as error:
        text, failed = str(error), True
    for _ in range(2 if FLAW == "twice" else 1):
        send({"id": request["id"], "result": {"content": [{"type": "text", "text": text}], "isError": failed}})


for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "tools/call":
        threading.Thread(target=answer, args=[request]).start()
    elif request["method"] == "initialize":
        send({"id": request["id"], "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}})
    elif request["method"] == "tools/list":
        send({"id": request["id"], "result": {"tools": TOOLS}})
    elif "id" in request:
        send({"id": request["id"], "error": {"code": -32601, "message": "No such method."}})
