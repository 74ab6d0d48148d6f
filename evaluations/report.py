"""Prints results for a person."""

import math
from collections import Counter
from collections.abc import Callable
from statistics import NormalDist

from tasks import AMONG_RIVALS, Record

RIGHT, WARNED, SILENT = "right", "warned", "SILENT"


def verdict(result: Record) -> str:
    """Right, wrong with a warning, or wrong with none."""
    return RIGHT if result["passed"] else WARNED if result["warnings"] else SILENT


def print_result(result: Record, shows_faults: bool) -> None:
    seconds = f"{result['seconds']:4.0f} s" if "seconds" in result else ""
    notes = [*result["warnings"], *(result.get("account_faults") or []), *(result.get("undo_faults") or [])]
    if shows_faults:
        notes += result["faults"]
    elif result.get("error"):
        notes.append(f"tenon failed: {result['error']}")
    cost = f"{seconds} {len(result.get('calls', [])):2} calls"
    print(f"{verdict(result):<7}{result['id']:<16} {cost}  {'; '.join(notes)}".rstrip(), flush=True)


def print_summary(results: list[Record]) -> None:
    print(f"\n{'':<14}{'right':>10}{'wrong, warned':>15}{'wrong, silent':>15}{'calls':>7}{'seconds':>9}")
    for key in ["category", "setting"] if any(r["category"] != r["setting"] for r in results) else ["category"]:
        if len(names := dict.fromkeys(result[key] for result in results)) > 1:
            for name in names:
                _print_row(name, [result for result in results if result[key] == name])
            print()
    _print_row("all", results)

    verdicts, count = Counter(map(verdict, results)), len(results)
    for label, part in [("\nRight", verdicts[RIGHT]), ("Wrong with no warning", verdicts[SILENT])]:
        low, high = wilson_interval(part, count)
        print(f"{label}: {part / count:.1%} (95% interval {low:.1%} to {high:.1%})")

    def those(test: Callable[[Record], object]) -> list[Record]:
        return list(filter(test, results))

    _print_count("Unasked changes", those(lambda r: r["unasked_change"]), count)
    _print_count("Right but flagged", those(lambda r: r["passed"] and r.get("unsupported")), verdicts[RIGHT])
    for label, some in [
        ("Wrong with no warning, and with an invented figure", those(lambda r: verdict(r) == SILENT and r["invented"])),
        ("Wrong only because the label stands among rivals", those(lambda r: r["faults"] == [AMONG_RIVALS])),
        ("Ran out of time", those(lambda r: r.get("timed_out"))),
        ("Ended in an error", those(lambda r: r.get("error"))),
    ]:
        if some:
            _print_count(label, some, count)
    if edits := those(lambda r: "account_faults" in r):
        _print_count("Edits that changed another file", those(lambda r: r.get("other_files")), len(edits))
        _print_count(
            "The account or status disagrees with the disk", those(lambda r: r.get("account_faults")), len(edits)
        )
        undone = those(lambda r: "undo" in r)
        _print_count("Undo was tried and did not restore", those(lambda r: r.get("undo_faults")), len(undone))


def print_comparison(pairs: list[tuple[Record, Record]]) -> None:
    for before, after in pairs:
        mark = "fixed" if after["passed"] > before["passed"] else "BROKEN" if after["passed"] < before["passed"] else ""
        sides = [
            f"{verdict(r):<7}{r.get('seconds', 0):4.0f} s {len(r.get('calls', [])):2} calls" for r in (before, after)
        ]
        print(f"{'  ->  '.join(sides)}  {before['id']:<16} {mark}".rstrip())
    for title, results in zip(["Before", "After"], zip(*pairs, strict=True), strict=True):
        print(f"\n{title}", end="")
        print_summary(list(results))
    fixed = sum(after["passed"] > before["passed"] for before, after in pairs)
    broken = sum(after["passed"] < before["passed"] for before, after in pairs)
    print(f"\nOf {len(pairs)}: {fixed} fixed, {broken} broken (McNemar's exact p = {mcnemar(fixed, broken):.3f})")


def wilson_interval(right: int, count: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(0.975)
    middle = (right + z * z / 2) / (count + z * z)
    margin = z * math.sqrt(right * (count - right) / count + z * z / 4) / (count + z * z)
    return max(0, middle - margin), min(1, middle + margin)


def mcnemar(fixed: int, broken: int) -> float:
    count = fixed + broken
    return min(1, 2 * sum(math.comb(count, fewer) for fewer in range(min(fixed, broken) + 1)) / 2**count)


def _print_row(name: str, results: list[Record]) -> None:
    verdicts = Counter(map(verdict, results))
    calls, seconds = sum(len(r.get("calls", [])) for r in results), sum(r.get("seconds", 0) for r in results)
    right = f"{verdicts[RIGHT]} of {len(results)}"
    print(f"{name:<14}{right:>10}{verdicts[WARNED]:>15}{verdicts[SILENT]:>15}{calls:>7}{seconds:>9.0f}")


def _print_count(label: str, results: list[Record], total: int) -> None:
    ids = ", ".join(result["id"] for result in results)
    print(f"{label}: {len(results)} of {total}" + (f" ({ids})" if ids else ""))
