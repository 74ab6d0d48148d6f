"""Times the tool of round-trip.sh behind the official MCP SDK over stdio, and prints the median in microseconds."""

import asyncio
import statistics
import sys
import time

from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.server import MCPServer

CALLS = 2000


async def add(a: int, b: int) -> str:
    """Add two integers."""
    return str(a + b)


def serve() -> None:
    # The SDK at its quickest: no thread for the tool, no output schema to check, and no log.
    server = MCPServer("adder", log_level="ERROR")
    server.tool(structured_output=False)(add)
    server.run()


async def measure() -> float:
    server = StdioServerParameters(command=sys.executable, args=[__file__, "serve"])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        times = []
        for number in range(CALLS):
            arguments = {"a": number, "b": 1}
            start = time.perf_counter()
            result = await session.call_tool("add", arguments)
            times.append(time.perf_counter() - start)
            assert result.content[0].text == str(number + 1)
    return statistics.median(times) * 1e6


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        serve()
    else:
        print(asyncio.run(measure()))
