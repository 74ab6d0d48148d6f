"""A server written with the official SDK, whose tool takes nested pydantic models."""

import sys

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

server = MCPServer("shipping")


class Address(BaseModel):
    city: str
    country: str
    postcode: str | None = None


class Parcel(BaseModel):
    weight_kg: float = Field(gt=0)
    destination: Address


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def quote_shipping(parcel: Parcel) -> str:
    """Quote the price of shipping a parcel."""
    weight, place = parcel.weight_kg, parcel.destination
    return f"Shipping {weight:g} kg to {place.city}, {place.country} costs {5 + 7 * weight:g} euros."


# With a listening socket's descriptor, it speaks HTTP there.
if len(sys.argv) > 1:
    uvicorn.run(server.streamable_http_app(), fd=int(sys.argv[1]), log_level="error")
else:
    server.run()
