"""Print, as JSON lines, what Jinja2 renders from each template in a folder over seeded conversations.

usage: jinja_cases.py TEMPLATE_FOLDER CONVERSATIONS
"""

import json
import random
import sys
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

SECONDS = 1_772_625_600
TEXTS = [
    "High water at Oban?",
    "  padded \n",
    'it\'s "quoted" \\ </tool_call>',
    "潮 🌊 é\u00a0\u2028",
    "<think>\nwhy\n</think>\n\nbecause",
    "<tool_response>x</tool_response>",
    "a\tb\r\n\x01",
    "",
]
SCHEMAS: list[dict[str, Any]] = [
    {"type": "string", "description": " The port's name. "},
    {"type": "integer", "minimum": 1, "default": 3},
    {"type": "number", "maximum": 2.5e-07},
    {"type": "boolean", "default": False, "nullable": True},
    {"type": "string", "enum": ["ebb", "flöd"], "default": "ebb"},
    {"type": ["string", "null"]},
    {"type": "array", "items": {"type": "object", "properties": {"Z": {"type": "string"}}, "required": ["Z"]}},
    {"type": "array", "items": {"type": ["integer", "string"]}},
    {"type": "object", "properties": {"b": {"type": "integer"}, "A": {"type": "string"}}, "required": ["b"]},
    {"oneOf": [{"type": "string", "description": "Text."}, {"type": "integer", "default": 1}]},
    {"anyOf": [{"type": "string"}, {"type": "null"}]},
]
VALUES = [*TEXTS, 7, -2.5, 1e22, 9007199254741001, True, None, [], {}, [1, "two", [None]], {"b": {"é": False}, "a": 1}]
KEYS = ["port", "Days", "items", "type", "unit"]


def raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def make_environment() -> ImmutableSandboxedEnvironment:
    """Jinja2 as Hugging Face's transformers sets it up."""
    jinja = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"])
    jinja.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
    jinja.globals["raise_exception"] = raise_exception
    jinja.globals["strftime_now"] = datetime.fromtimestamp(SECONDS).strftime
    return jinja


def make_tool(rng: random.Random, name: str) -> dict[str, Any]:
    keys = rng.sample([key for key in KEYS if key != "items"], rng.randrange(4))
    parameters = {"type": "object", "properties": {key: rng.choice(SCHEMAS) for key in keys}, "required": keys[:1]}
    return {"type": "function", "function": {"name": name, "description": rng.choice(TEXTS), "parameters": parameters}}


def make_round(rng: random.Random) -> list[dict[str, Any]]:
    calls = [
        {"name": "tide", "arguments": {key: rng.choice(VALUES) for key in rng.sample(KEYS, rng.randrange(4))}}
        for _ in range(rng.choice([1, 1, 1, 2, 3]))
    ]
    turn = {"role": "assistant", "content": "", "tool_calls": [{"type": "function", "function": c} for c in calls]}
    if rng.random() < 0.3:
        turn["reasoning_content"] = rng.choice(TEXTS)
    return [turn, *({"role": "tool", "name": "tide", "content": rng.choice(TEXTS)} for _ in calls)]


def make_variables(rng: random.Random) -> dict[str, Any]:
    messages = [{"role": "system", "content": rng.choice(TEXTS)}] if rng.random() < 0.6 else []
    for _ in range(rng.randint(1, 3)):
        messages.append({"role": "user", "content": rng.choice(TEXTS)})
        for _ in range(rng.randrange(3)):
            messages += make_round(rng)
        messages.append({"role": "assistant", "content": rng.choice(TEXTS[:-1])})
    prompts = rng.random() < 0.8
    variables = {"messages": messages[:-1] if prompts else messages, "add_generation_prompt": prompts}
    if rng.random() < 0.8:
        variables["tools"] = [make_tool(rng, name) for name in ["tide", "chart.get"][: rng.randint(1, 2)]]
    if rng.random() < 0.6:
        variables["enable_thinking"] = rng.random() < 0.5
    return {**variables, "bos_token": "<s>", "eos_token": "</s>"}


def main(folder: str, conversations: str) -> None:
    jinja = make_environment()
    for path in sorted(Path(folder).glob("*.jinja")):
        template = jinja.from_string(path.read_text(encoding="utf-8"))
        for seed in range(int(conversations)):
            variables = make_variables(random.Random(seed))
            try:
                output = template.render(variables)
            except (TemplateError, TypeError):
                output = None
            print(json.dumps({"template": path.name, "seconds": SECONDS, "variables": variables, "output": output}))


if __name__ == "__main__":
    main(*sys.argv[1:])
