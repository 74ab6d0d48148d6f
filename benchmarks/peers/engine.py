"""Times `tenon bench engine` beside llama.cpp, or as the context grows.

usage: engine.py TENON MODEL.gguf peer [TYPE…]
       engine.py TENON MODEL.gguf context

Each TYPE, such as Q4_K_M, is timed too, on a copy of the model that llama.cpp makes.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

PROMPT, GENERATION = "prompt_tokens_per_s", "generated_tokens_per_s"
MEGABYTE = 1_000_000
# Guards against regression, as multiples of llama.cpp's speed.
LEAST_RATIOS = {PROMPT: 1.5, GENERATION: 0.8}
MOST_OVERHEAD = 300 * MEGABYTE
# At ten times the context.
MOST_SLOWDOWN = 3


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


def bench(tenon: str, model: str, *flags: str) -> dict:
    return measure(tenon, "bench", "engine", "--model", model, "--threads", "2", "--json", *flags)


def show(name: str, run: dict) -> None:
    speeds = f"prompt {run[PROMPT]:6}/s  generation {run[GENERATION]:5}/s"
    print(f"{name:24} {speeds}  {run['peak'] // MEGABYTE} MB", flush=True)


def beside_peer(tenon: str, model: str, *types: str) -> Iterator[bool]:
    peer_program = [sys.executable, "benchmarks/peers/llama_engine.py"]
    most = bandwidth()
    for name in ["Q4_0", *types]:
        with tempfile.TemporaryDirectory() as folder:
            path = model if name == "Q4_0" else f"{folder}/model.gguf"
            if path != model:
                subprocess.run([*peer_program, "quantize", model, path, name], check=True, capture_output=True)
            own, peer = bench(tenon, path), measure(*peer_program, "time", path)
            show(f"{name}, llama.cpp", peer)
            show(f"{name}, Tenon, {own['kernels']}", own)
            print(f"  Generation draws {own[GENERATION] * os.path.getsize(path) / most:.0%} of {most / 1e9:.1f} GB/s")
        for speed, least in LEAST_RATIOS.items():
            print(f"  {speed}: {own[speed] / peer[speed]:.2f} times llama.cpp's (at least {least})", flush=True)
            yield own[speed] >= least * peer[speed]


def as_context_grows(tenon: str, model: str) -> Iterator[bool]:
    runs = {count: bench(tenon, model, "--prompt-tokens", str(count), "--runs", "1") for count in (800, 8000)}
    for count, run in runs.items():
        show(f"{count} tokens", run)
        overhead = run["peak"] - run["state_bytes"] - os.path.getsize(model)
        print(f"  {overhead // MEGABYTE} MB beyond the weights and the state (at most {MOST_OVERHEAD // MEGABYTE})")
        yield overhead <= MOST_OVERHEAD
    yield all(runs[800][speed] <= MOST_SLOWDOWN * runs[8000][speed] for speed in (PROMPT, GENERATION))


BENCHMARKS = {"peer": beside_peer, "context": as_context_grows}

if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[3] not in BENCHMARKS:
        sys.exit(__doc__)
    results = list(BENCHMARKS[sys.argv[3]](*sys.argv[1:3], *sys.argv[4:]))
    sys.exit(not all(results))
