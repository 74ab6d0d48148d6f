"""The tools that `tenon mcp` serves, for a peer to call."""

import json
import subprocess
from pathlib import Path

# It has Tenon's own engine do the writing, so the peer is led to the exact tool instead.
NEEDS_TENONS_MODEL, EXACT_TOOL = "revise_file", "edit_file"


class Tools:
    def __init__(self, tenon: str, flags: list[str], folder: Path) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.server = subprocess.Popen([tenon, "mcp", "--yes", *flags], cwd=folder, encoding="utf-8", **pipes)
        self.count = 0
        client = {"name": "peer", "version": "1"}
        greeting = self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})
        self.instructions: str = greeting.get("instructions", "").replace(NEEDS_TENONS_MODEL, EXACT_TOOL)
        self.definitions = [tool for tool in self._ask("tools/list")["tools"] if tool["name"] != NEEDS_TENONS_MODEL]

    def call(self, name: str, arguments: dict) -> str:
        result = self._ask("tools/call", name=name, arguments=arguments)
        text = "\n".join(part.get("text", "") for part in result["content"])
        return f"Error: {text}" if result.get("isError") else text

    def close(self) -> None:
        self.server.communicate()

    def _send(self, message: dict) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.server.stdin, flush=True)

    def _ask(self, method: str, **parameters: object) -> dict:
        self.count += 1
        self._send({"id": self.count, "method": method, "params": parameters})
        reply = next(reply for reply in map(json.loads, self.server.stdout) if reply.get("id") == self.count)
        return reply.get("result") or {"content": [{"text": reply["error"]["message"]}], "isError": True}
