"""Prints results for a person."""

import math
from statistics import NormalDist

from tasks import Record


def print_result(result: Record, shows_faults: bool) -> None:
    seconds = f"{result['seconds']:4.0f} s" if "seconds" in result else ""
    notes = ["flagged"] if result.get("unsupported") else []
    if shows_faults:
        notes += result["faults"]
    elif result.get("error"):
        notes.append(f"tenon failed: {result['error']}")
    verdict = "right" if result["passed"] else "WRONG"
    print(f"{verdict}  {result['id']:<16} {seconds}  {'; '.join(notes)}".rstrip(), flush=True)


def print_summary(results: list[Record]) -> None:
    print()
    for setting in dict.fromkeys(result["setting"] for result in results):
        _print_rate(setting, [result for result in results if result["setting"] == setting])
    _print_rate("all", results)

    right = [result for result in results if result["passed"]]
    print()
    _print_count("Unasked changes", [result for result in results if result["unasked_change"]], len(results))
    _print_count("Right but flagged", [result for result in right if result.get("unsupported")], len(right))
    unflagged = [result for result in results if not result["passed"] and not result.get("unsupported")]
    invented = [result for result in unflagged if result["invented"]]
    _print_count("Wrong, with an invented figure that is not flagged", invented, len(results))
    if unknown := [result for result in unflagged if result["invented"] is None]:
        _print_count("Wrong, without the calls' results to check figures against", unknown, len(results))
    if failed := [result for result in results if result.get("error")]:
        _print_count("Ended in an error", failed, len(results))


def wilson_interval(right: int, count: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(0.975)
    middle = (right + z * z / 2) / (count + z * z)
    margin = z * math.sqrt(right * (count - right) / count + z * z / 4) / (count + z * z)
    return max(0, middle - margin), min(1, middle + margin)


def _print_rate(name: str, results: list[Record]) -> None:
    right, count = sum(result["passed"] for result in results), len(results)
    low, high = wilson_interval(right, count)
    print(f"{name:<12}{right:>3} of {count:<3} right  {right / count:6.1%}  (95% interval {low:.1%} to {high:.1%})")


def _print_count(label: str, results: list[Record], total: int) -> None:
    ids = ", ".join(result["id"] for result in results)
    print(f"{label}: {len(results)} of {total}" + (f" ({ids})" if ids else ""))
