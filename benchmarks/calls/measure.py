"""Measures tool calls, and exits with 1 if a target is missed.

usage: measure.py accuracy|many-tools [COUNT]

COUNT shortens a run to that many cases. TENON_DATA names the folder of public data.
"""

import random
import sys

import jsonschema
from runners import Bench, leaderboard
from score_calls import report

# Cases that run together share the model's passes, which changes no result.
TOGETHER = ["--jobs", "8"]


def check(label: str, value: float, least: float = float("-inf"), most: float = float("inf")) -> bool:
    is_met = least <= value <= most
    target = f"at most {most:g}" if most < float("inf") else f"at least {least:g}"
    print(f"{label}: {value:.3g} (target {target}){'' if is_met else ' MISSED'}")
    return is_met


def score(name: str, cases: list[dict], results: list[dict], seconds: float) -> float:
    print(f"\n{name}, {seconds:.0f} s")
    return round(100 * report(cases, results), 6)


def invalid_calls(cases: list[dict], results: list[dict]) -> int:
    tools = {case["id"]: {tool["name"]: tool["parameters"] for tool in case["tools"]} for case in cases}
    return sum(
        not jsonschema.Draft202012Validator(tools[result["id"]].get(call["name"], False)).is_valid(call["arguments"])
        for result in results
        for call in result["calls"]
    )


def accuracy(count: int = 100) -> list[bool]:
    cases = leaderboard()[-count:]
    results, seconds = Bench().tenon(cases, *TOGETHER)
    return [
        check("\nright of 100", score("Tenon", cases, results, seconds), least=79),
        check("invalid calls", invalid_calls(cases, results), most=0),
    ]


def many_tools(count: int = 30) -> list[bool]:
    """Every case is asked with the same 100 tools: those of all the cases, and then others from the file."""
    cases, tools = [], {}
    for case in leaderboard()[:200]:
        is_single = len(case["expected"]) == 1 and len(cases) < count
        if is_single and all(tools.get(tool["name"], tool) == tool for tool in case["tools"]):
            cases.append(case)
            tools.update((tool["name"], tool) for tool in case["tools"])
    for tool in (tool for case in leaderboard()[:200] for tool in case["tools"]):
        if len(tools) < 100:
            tools.setdefault(tool["name"], tool)
    loaded = random.Random(0).sample(list(tools.values()), len(tools))
    bench = Bench()
    few = score("Own tools", cases, *bench.tenon(cases, *TOGETHER))
    crowded = [{**case, "tools": loaded} for case in cases]
    # Each case gets a shortlist of its own, and the prompts of eight would crowd one another out of memory.
    results, seconds = bench.tenon(crowded, "--jobs", "2")
    many = score(f"{len(loaded)} tools", cases, results, seconds)
    for result in results:
        for fault in result["faults"]:
            print(f"{result['id']}: {fault}")
    return [check("\npoints lost", few - many, most=5), check("right of 100 with their own tools", few, least=70)]


if __name__ == "__main__":
    measures = {f.__name__.replace("_", "-"): f for f in (accuracy, many_tools)}
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in measures:
        sys.exit(__doc__)
    sys.exit(not all(measures[sys.argv[1]](*map(int, sys.argv[2:]))))
