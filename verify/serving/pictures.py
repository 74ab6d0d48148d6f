"""Writes three plain pictures into a folder, and has a model name their colours through the command and the server."""

import base64
import json
import os
import struct
import subprocess
import sys
import urllib.request
import zlib
from pathlib import Path

from served import served

COLOURS = {"red": (220, 20, 20), "green": (20, 170, 40), "blue": (20, 40, 220)}
QUESTION = "What colour is this picture?"
SIDE = 64


def png(colour: tuple[int, int, int]) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0)
    rows = zlib.compress((b"\0" + bytes(colour) * SIDE) * SIDE)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def is_right(door: str, name: str, answer: str) -> bool:
    print(f"{door}, {name}: {answer.strip()}", flush=True)
    return name in answer.lower()


model, folder = sys.argv[1], Path(sys.argv[2])
flags = ["--model", model, "--threads", "1", "--context", "2048", "--max-tokens", "12"]
results = []
for name, colour in COLOURS.items():
    (folder / f"{name}.png").write_bytes(png(colour))
    # An attachment is labelled with its file's name, which must not give the answer away.
    unnamed = folder / "picture.png"
    unnamed.write_bytes(png(colour))
    command = [os.environ["TENON"], "run", QUESTION, "--attach", unnamed, "--json", *flags]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    unnamed.unlink()
    results.append(is_right("run", name, result.get("answer") or json.dumps(result)))

with served(*flags) as (url, _):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for name, colour in COLOURS.items():
        address = "data:image/png;base64," + base64.b64encode(png(colour)).decode()
        content = [{"type": "image_url", "image_url": {"url": address}}, {"type": "text", "text": QUESTION}]
        body = json.dumps({"model": model, "messages": [{"role": "user", "content": content}]}).encode()
        request = urllib.request.Request(f"{url}/v1/chat/completions", body, {"Content-Type": "application/json"})
        results.append(is_right("serve", name, json.load(opener.open(request))["choices"][0]["message"]["content"]))
sys.exit(not all(results))
