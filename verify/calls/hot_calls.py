"""Has a small, hot model call tools with seeded schemas, and validates every call independently.

usage: hot_calls.py [COUNT]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from decimal import Decimal

import jsonschema

WORDS = ["port", "day", "depth", "crew", "cargo", "flag", "note", "speed", "café", 'the "best"']
SCALARS = [
    {"type": "string"},
    {"type": "string", "minLength": 2, "maxLength": 12},
    {"type": "string", "pattern": "^[A-Z]{2}-[0-9]{1,3}$"},
    {"type": "string", "format": "date"},
    {"type": "string", "format": "ipv4"},
    {"type": "integer"},
    {"type": "integer", "minimum": -7, "exclusiveMaximum": 120},
    {"type": "integer", "minimum": 1, "maximum": 99, "multipleOf": 7},
    {"type": "number", "exclusiveMinimum": 0, "maximum": 2.5},
    {"type": "boolean"},
    {"type": ["integer", "null"]},
    {"enum": ["north", "north-east", 3, None, "🌊"]},
    {"const": "fixed"},
    {"$ref": "#/$defs/leg"},
]
LEG = {"type": "object", "properties": {"miles": SCALARS[6], "next": {"$ref": "#/$defs/leg"}}, "required": ["miles"]}


def record(rng, depth):
    names = rng.sample(WORDS, rng.randint(1, 3))
    properties = {name: value(rng, depth - 1) for name in names}
    return {"type": "object", "properties": properties, "required": names[: rng.randint(1, len(names))]}


def value(rng, depth):
    kind = rng.randrange(8) if depth > 0 else None
    if kind == 0:
        return record(rng, depth)
    if kind == 1:
        return {"type": "array", "items": value(rng, depth - 1), "minItems": 1, "maxItems": 3}
    if kind == 2:
        return {"anyOf": [value(rng, depth - 1), value(rng, depth - 1)]}
    if kind == 3:
        return {"type": "array", "prefixItems": rng.sample(SCALARS, 2), "items": False}
    return rng.choice(SCALARS)


def case(seed):
    parameters = record(random.Random(seed), 2)
    if "#/$defs/leg" in json.dumps(parameters):
        parameters["$defs"] = {"leg": LEG}
    tool = {"name": "log_voyage", "description": "Record a voyage.", "parameters": parameters}
    return {"id": str(seed), "prompt": "Log today's voyage to Oban.", "tools": [tool]}


def main(count=200):
    cases = [case(seed) for seed in range(count)]
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps(case) + "\n" for case in cases)
        file.flush()
        flags = "--json --model smollm2-135m --mode required --temperature 1.5 --seed 1".split()
        run = subprocess.run([os.environ["TENON"], "eval", file.name, *flags], check=True, stdout=subprocess.PIPE)
    results = {r["id"]: r for r in (json.loads(line, parse_float=Decimal) for line in run.stdout.splitlines())}
    calls, faults = 0, []
    for each in cases:
        result = results[each["id"]]
        validator = jsonschema.Draft202012Validator(
            each["tools"][0]["parameters"], format_checker=jsonschema.Draft202012Validator.FORMAT_CHECKER
        )
        calls += len(result["calls"])
        if not result["calls"] or any("error" in c or not validator.is_valid(c["arguments"]) for c in result["calls"]):
            faults.append(result)
    print(*faults, f"{count - len(faults)} of {count} requests ended in valid calls ({calls} calls).", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
