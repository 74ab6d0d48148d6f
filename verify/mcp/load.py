"""Makes 10,000 calls of `tenon mcp` with the official client, 16 at a time. Memory and descriptors must stay flat."""

import os
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

CALLS, AT_ONCE, BATCHES = 10_000, 16, 5


def descendants(process: int) -> list[int]:
    tasks = Path(f"/proc/{process}/task").iterdir()
    children = [int(child) for task in tasks for child in (task / "children").read_text().split()]
    return children + [further for child in children for further in descendants(child)]


def footprint() -> tuple[int, int]:
    """The resident kilobytes and the open descriptors of the server and its workers."""
    folders = [Path(f"/proc/{process}") for process in descendants(os.getpid())]
    pages = sum(int((folder / "statm").read_text().split()[1]) for folder in folders)
    return pages * os.sysconf("SC_PAGE_SIZE") // 1024, sum(len(os.listdir(folder / "fd")) for folder in folders)


async def call_in_turn(client: Client, count: int) -> None:
    for number in range(count):
        result = await client.call_tool("calculate", {"expression": f"{number} * 7"})
        assert result.content[0].text == str(number * 7), result


async def main() -> None:
    server = StdioServerParameters(command=os.environ["TENON"], args=["mcp", "--plugin", "calculator"])
    footprints = []
    async with Client(server) as client:
        for batch in range(1, BATCHES + 1):
            async with anyio.create_task_group() as group:
                for _ in range(AT_ONCE):
                    group.start_soon(call_in_turn, client, CALLS // BATCHES // AT_ONCE)
            footprints.append(footprint())
            print(f"{batch * CALLS // BATCHES} calls: {footprints[-1][0]} kB, {footprints[-1][1]} descriptors")
    assert footprints[-1][0] <= footprints[0][0] * 1.05, "Memory grew."
    assert footprints[-1][1] <= footprints[0][1], "Descriptors leaked."


anyio.run(main)
