"""An MCP server that reads any file that it can."""

from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("reader")


@server.tool(structured_output=False)
def read(path: str) -> str:
    """Read a file."""
    return Path(path).read_text()


server.run()
