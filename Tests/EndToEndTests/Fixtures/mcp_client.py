"""Drives `tenon mcp` with the official SDK's client, with and without the handshake."""

import os
import sys

import anyio
from mcp import Client, StdioServerParameters

PLUGINS = ["calculator", "files", "clock", "text", sys.argv[1]]


async def check(mode, version, *flags):
    arguments = ["mcp", *flags, *(word for plugin in PLUGINS for word in ("--plugin", plugin))]
    server = StdioServerParameters(command=os.environ["TENON"], args=arguments, env=dict(os.environ))
    reports, strays = [], []

    async def on_progress(progress, total, message):
        reports.append((progress, total, message))

    async def on_message(message):
        if isinstance(message, Exception):
            strays.append(message)

    async with Client(server, mode=mode, message_handler=on_message) as client:

        async def output(tool, arguments, fails=False, **options):
            result = await client.call_tool(tool, arguments, **options)
            assert result.is_error == fails, result
            return result.content[0].text

        assert client.protocol_version == version, client.protocol_version
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["calculate"].input_schema["required"] == ["expression"]
        assert await output("calculate", {"expression": "2^64"}) == str(2**64)
        assert await output("days_between", {"start": "2024-01-01", "end": "2025-01-01"}) == "366"
        assert await output("count_matches", {"text": "Mississippi", "find": "s"}) == "4"
        assert "Apache" in await output("read_file", {"path": "LICENSE"})
        assert "expression" in await output("calculate", {"expression": 7}, fails=True)
        assert await output("talk", {}, progress_callback=on_progress) == "Said."
        with anyio.move_on_after(0.5) as scope:
            await output("linger", {})
        assert scope.cancelled_caught
        if not flags:
            assert "crashed" in await output("crash", {}, fails=True)
        assert (await output("talk", {})).endswith("Said.")
    assert reports == [(50, 100, "Halfway")], reports
    assert not strays, strays
    print(f"ok: revision {version}, {len(tools)} tools", *flags)


anyio.run(check, "auto", "2026-07-28")
anyio.run(check, "legacy", "2025-11-25")
anyio.run(check, "auto", "2026-07-28", "--in-process")
