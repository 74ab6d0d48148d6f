"""The official OpenAI and MCP packages, Pydantic AI and llm, each with only a base URL changed."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import anyio
from mcp import Client
from openai import OpenAI
from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from served import served

MODEL = "smollm3-3b"
QUESTION = "When is high water at Oban?"
SCHEMA = {"type": "object", "required": ["port"], "properties": {"port": {"type": "string"}}}
TOOLS = [
    {
        "type": "function",
        "function": {"name": "tide", "description": "Get the time of high water.", "parameters": SCHEMA},
    }
]
FUNCTION = 'def tide(port: str) -> str:\n    """Get the time of high water at a port."""\n    return "06:12"'


class Port(BaseModel):
    name: str
    berths: int


def check_openai(url: str, streams: bool) -> None:
    completions = OpenAI(base_url=f"{url}/v1", api_key="unused").chat.completions

    def ask(messages: list, **options: object):
        if not streams:
            return completions.create(model=MODEL, messages=messages, **options).choices[0].message
        with completions.stream(model=MODEL, messages=messages, **options) as stream:
            return stream.get_final_completion().choices[0].message

    messages = [{"role": "user", "content": QUESTION}]
    first = ask(messages, tools=TOOLS)
    assert json.loads(first.tool_calls[0].function.arguments) == {"port": "Oban"}, first
    result = {"role": "tool", "tool_call_id": first.tool_calls[0].id, "content": "06:12"}
    assert "6:12" in ask([*messages, first, result], tools=TOOLS).content
    named = {"type": "function", "function": {"name": "tide"}}
    assert ask([{"role": "user", "content": "Hello!"}], tools=TOOLS, tool_choice=named).tool_calls
    assert not ask(messages, tools=TOOLS, tool_choice="none", max_tokens=200).tool_calls
    facts = [{"role": "user", "content": "The port of Wick has 12 berths."}]
    if streams:
        port = ask(facts, response_format=Port).parsed
    else:
        port = completions.parse(model=MODEL, messages=facts, response_format=Port).choices[0].message.parsed
    assert "Wick" in port.name and port.berths == 12, port


def check_pydantic_ai(url: str) -> None:
    def tide(port: str) -> str:
        """Get the time of high water at a port."""
        return "06:12"

    model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=f"{url}/v1", api_key="unused"))
    assert "6:12" in Agent(model, tools=[tide]).run_sync(QUESTION).output


def check_llm(url: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        entry = {"model_id": "tenon", "model_name": MODEL, "api_base": f"{url}/v1", "supports_tools": True}
        Path(folder, "extra-openai-models.yaml").write_text(json.dumps([entry]))
        command = [sys.executable, "-m", "llm", "-m", "tenon", "--functions", FUNCTION, QUESTION]
        environment = os.environ | {"LLM_USER_PATH": folder}
        assert "6:12" in subprocess.check_output(command, env=environment, stdin=subprocess.DEVNULL, text=True)


async def check_mcp(url: str) -> None:
    for mode in ["auto", "legacy"]:
        async with Client(f"{url}/mcp", mode=mode) as client:
            assert (await client.call_tool("calculate", {"expression": "6*7"})).content[0].text == "42"


def check_remote_tool() -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "verify/mcp/server.py", str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()], stderr=subprocess.DEVNULL) as server:
            try:
                time.sleep(2)
                prompt = "Quote the shipping of a parcel that weighs 12 kg to the city of Oslo in the country Norway."
                address = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
                assert "89" in subprocess.check_output(
                    [os.environ["TENON"], "run", prompt, "--mcp", address], text=True
                )
            finally:
                server.kill()


with served("--plugin", "calculator") as (base, _):
    check_openai(base, streams=False)
    check_openai(base, streams=True)
    check_pydantic_ai(base)
    check_llm(base)
    anyio.run(check_mcp, base)
check_remote_tool()
print("ok: openai, Pydantic AI, llm, and MCP over HTTP in both directions")
