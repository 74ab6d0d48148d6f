"""Times query_csv on 3 MB and 30 MB of CSV beside the sqlite3 shell, and fails if a target is missed.

The time is the processor's, of a command and all that it starts, and the least of five runs.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

QUERY = "SELECT port, count(*), round(sum(amount), 2) FROM csv WHERE count > 2 GROUP BY port ORDER BY port"
MOST_BESIDE_SHELL = 2
MOST_FOR_TEN_TIMES = 12


def write(path: Path, row_count: int) -> None:
    draw = random.Random(1)
    with path.open("w") as file:
        file.write("id,day,customer,port,count,amount\n")
        for number in range(row_count):
            day = f"2025-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
            port = draw.choice(["Oban", "Wick", "Tromsø", '"Leith, East"'])
            amount = draw.randrange(100_000) / 100
            file.write(f"{number},{day},Customer {draw.randrange(5000)},{port},{draw.randint(1, 9)},{amount:.2f}\n")


def measure(command: list[str], folder: str) -> tuple[float, list[str]]:
    times = []
    for _ in range(5):
        start = sum(os.times()[2:4])
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        times.append(sum(os.times()[2:4]) - start)
    return min(times), done.stdout.splitlines()


def main() -> bool:
    query = [os.environ["TENON"], "call", "files", "query_csv", json.dumps({"path": "a.csv", "sql": QUERY})]
    table = "CREATE TABLE csv (id INTEGER, day, customer, port, count INTEGER, amount REAL)"
    shell = ["sqlite3", ":memory:", table, ".import --csv --skip 1 a.csv csv", ".separator ' | '", QUERY]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.csv")
        for row_count in 64_000, 640_000:
            write(path, row_count)
            (own, answer), (peer, expected) = measure(query, folder), measure(shell, folder)
            assert answer[1:] == expected, (answer, expected)
            print(f"{path.stat().st_size / 1e6:5.1f} MB: Tenon {own:.2f} s, sqlite3 {peer:.2f} s")
            times.append(own)
    print(f"Beside the shell: {own / peer:.2f} times (target {MOST_BESIDE_SHELL})")
    print(f"For ten times the rows: {own / times[0]:.1f} times (target {MOST_FOR_TEN_TIMES})")
    return own / peer <= MOST_BESIDE_SHELL and own / times[0] <= MOST_FOR_TEN_TIMES


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
