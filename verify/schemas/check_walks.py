"""Checks the output of SchemaWalks with jsonschema, reading numbers as decimals.

usage: check_walks.py CASES.jsonl WALKS.jsonl
"""

import decimal
import functools
import json
import sys

import jsonschema

# Enough for a remainder of any number that the masks allow.
decimal.getcontext().prec = 2000
parse = functools.partial(json.loads, parse_float=decimal.Decimal)

# Tenon checks these, and jsonschema can without further packages.
FORMATS = jsonschema.FormatChecker(["date", "email", "ipv4", "ipv6", "uuid"])


def read(path):
    with open(path, encoding="utf-8", newline="\n") as lines:
        return [parse(line) for line in lines if line.strip()]


def main(cases_path, walks_path):
    validators = {}
    for case in read(cases_path):
        draft = jsonschema.validators.validator_for(case["schema"], default=jsonschema.Draft202012Validator)
        validators[case["id"]] = draft(case["schema"], format_checker=FORMATS)
    walks = read(walks_path)
    failures = 0
    for walk in walks:
        error = next(validators[walk["id"]].iter_errors(parse(walk["text"])), None)
        if error:
            failures += 1
            print(f"{walk['id']} at {error.json_path}: {error.message[:200]!a}")
    schemas = {walk["id"] for walk in walks}
    print(f"{len(walks) - failures} of {len(walks)} walks through {len(schemas)} schemas are valid.")
    return 0 if walks and not failures else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
