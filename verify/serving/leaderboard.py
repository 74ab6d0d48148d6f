"""Asks an OpenAI-compatible server the leaderboard's last cases, and scores its calls.

usage: leaderboard.py COUNT [BASE_URL]      By default it starts `tenon serve`.
"""

import json
import os
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

from openai import OpenAI
from served import served

data = Path(os.environ["TENON_DATA"])
cases = [json.loads(line) for line in (data / "data/calls.jsonl").read_text().splitlines()][-int(sys.argv[1]) :]


def ask(client: OpenAI, case: dict) -> dict:
    message = (
        client.chat.completions.create(
            model="smollm3-3b",
            messages=[{"role": "user", "content": case["prompt"]}],
            tools=[{"type": "function", "function": tool} for tool in case["tools"]],
            temperature=0,
            max_tokens=1024,
        )
        .choices[0]
        .message
    )
    calls = [call.function for call in message.tool_calls or []]
    return {"id": case["id"], "calls": [{"name": call.name, "arguments": json.loads(call.arguments)} for call in calls]}


with nullcontext((sys.argv[2], 0)) if sys.argv[2:] else served() as (url, _), ThreadPoolExecutor(8) as pool:
    client = OpenAI(base_url=f"{url}/v1", api_key="unused", timeout=3600)
    results = list(pool.map(lambda case: ask(client, case), cases))
runpy.run_path("benchmarks/calls/score_calls.py")["report"](cases, results)
