"""Compares `tenon bench engine` with llama.cpp, and checks how it grows with the context.

Usage: engine.py TENON MODEL.gguf
"""

import json
import os
import subprocess
import sys
import tempfile

PROMPT, GENERATION = "prompt_tokens_per_s", "generated_tokens_per_s"
MEGABYTE = 1_000_000


def measure(*command: str) -> dict:
    """What a command prints, with its peak memory in bytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed.")
    return json.loads(output) | {"peak": usage.ru_maxrss * 1024}


def bandwidth() -> float:
    with tempfile.TemporaryDirectory() as folder:
        source = "benchmarks/peers/bandwidth.c"
        subprocess.run(["cc", "-O2", "-march=native", "-fopenmp", source, "-o", f"{folder}/read"], check=True)
        return float(subprocess.check_output(f"{folder}/read"))


def main(tenon: str, model: str) -> bool:
    def bench(*flags: str) -> dict:
        return measure(tenon, "bench", "engine", "--model", model, "--threads", "2", "--json", *flags)

    own = bench()
    peer = measure(sys.executable, "benchmarks/peers/llama_engine.py", model, "2")
    short, long = (bench("--prompt-tokens", count, "--runs", "1") for count in ("800", "8000"))
    runs = {"llama.cpp": peer, f"Tenon, {own['kernels']}": own, "Tenon, 800 tokens": short, "Tenon, 8000 tokens": long}
    if own["kernels"] == "avx512":
        runs["Tenon, avx2"] = bench("--kernels", "avx2", "--runs", "1")
    for name, run in runs.items():
        print(f"{name:20} prompt {run[PROMPT]:6}/s  generation {run[GENERATION]:5}/s  {run['peak'] // MEGABYTE} MB")

    most = bandwidth()
    print(f"Generation draws {own[GENERATION] * os.path.getsize(model) / most:.0%} of {most / 1e9:.1f} GB/s")

    overhead = max(run["peak"] - run["state_bytes"] for run in (own, short, long)) - os.path.getsize(model)
    # At ten times the context, attention alone would make a token ten times as slow.
    slowdown = max(short[speed] / long[speed] for speed in (PROMPT, GENERATION))
    checks = [
        ("prompt speed over llama.cpp's", own[PROMPT] / peer[PROMPT], 2.2, float("inf")),
        ("generation speed over llama.cpp's", own[GENERATION] / peer[GENERATION], 1, float("inf")),
        ("MB beyond the weights and the state", overhead / MEGABYTE, float("-inf"), 300),
        ("time for a token at 8000 over that at 800", slowdown, float("-inf"), 10),
    ]
    for name, value, least, most in checks:
        print(f"{name}: {value:.2f}{'' if least <= value <= most else ' MISSED'}")
    return all(least <= value <= most for _, value, least, most in checks)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
