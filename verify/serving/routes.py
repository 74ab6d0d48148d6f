"""Asks the leaderboard's last cases through chat completions and through responses, streamed and not.

All four must give the same calls, and each response and event must fit the official package's types.

usage: routes.py COUNT [BASE_URL MODEL]      By default it starts `tenon serve`.
"""

import json
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from openai import OpenAI
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter
from served import served

MODEL = sys.argv[3] if sys.argv[3:] else "smollm3-3b"
LIMIT = 256
EVENT = TypeAdapter(ResponseStreamEvent)
cases = Path(os.environ["TENON_DATA"], "data/calls.jsonl").read_text().splitlines()[-int(sys.argv[1]) :]


def chat(client: OpenAI, case: dict, streams: bool) -> list:
    request = {
        "model": MODEL,
        "messages": [{"role": "user", "content": case["prompt"]}],
        "tools": [{"type": "function", "function": tool} for tool in case["tools"]],
        "max_tokens": LIMIT,
    }
    if streams:
        chunks = client.chat.completions.create(**request, stream=True)
        calls = [call for chunk in chunks for call in chunk.choices[0].delta.tool_calls or []]
    else:
        calls = client.chat.completions.create(**request).choices[0].message.tool_calls or []
    return [(call.function.name, call.function.arguments) for call in calls]


def responses(client: OpenAI, case: dict, streams: bool) -> list:
    tools = [{"type": "function", **tool} for tool in case["tools"]]
    request = {"model": MODEL, "input": case["prompt"], "tools": tools, "max_output_tokens": LIMIT}
    if streams:
        with client.responses.with_streaming_response.create(**request, stream=True) as reply:
            lines = [line for line in reply.iter_lines() if line.startswith("data: ")]
        events = [EVENT.validate_json(line.removeprefix("data: ")) for line in lines]
        items = [event.item for event in events if event.type == "response.output_item.done"]
        assert items == events[-1].response.output
    else:
        items = Response.model_validate_json(client.responses.with_raw_response.create(**request).text).output
    return [(item.name, item.arguments) for item in items if item.type == "function_call"]


with nullcontext((sys.argv[2], 0)) if sys.argv[2:] else served() as (url, _):
    client = OpenAI(base_url=f"{url}/v1", api_key="unused", timeout=3600)
    calling = 0
    for case in map(json.loads, cases):
        replies = [ask(client, case, streams) for ask in [chat, responses] for streams in [False, True]]
        assert replies == replies[:1] * 4, (case["id"], replies)
        calling += bool(replies[0])
assert calling
print(f"ok: {len(cases)} cases, {calling} of them with calls, are the same in all four ways")
