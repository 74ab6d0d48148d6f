"""32 clients on the 135M model, a fifth of whose requests leave in mid-stream. Then four clients beside one."""

import json
import random
import time
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from served import served

MODEL = "smollm2-135m"
SECONDS = 300
TOPICS = ["tides", "ferries", "lighthouses", "herring"]


def post(url: str, topic: str, **members: object):
    messages = [{"role": "user", "content": f"Write a long story about {topic}."}]
    body = json.dumps({"model": MODEL, "messages": messages, "temperature": 1, **members}).encode()
    return urllib.request.urlopen(f"{url}/v1/chat/completions", body)


def client(url: str, seed: int, end: float) -> Counter:
    chance, outcomes = random.Random(seed), Counter()
    while time.time() < end:
        try:
            with post(url, f"{chance.randrange(1000)} boats", stream=True, max_tokens=40) as response:
                if chance.random() < 0.2:
                    response.readline()
                    outcomes["left"] += 1
                else:
                    text = response.read()
                    outcomes["whole" if text.endswith(b"[DONE]\n\n") and b'"error"' not in text else "broken"] += 1
        except urllib.error.HTTPError as error:
            outcomes["429" if error.code == 429 else "broken"] += 1
    return outcomes


def footprint(process: int) -> tuple[int, int]:
    """Megabytes and descriptors."""
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages >> 8, len(list(Path(f"/proc/{process}/fd").iterdir()))


def rate(url: str, clients: int) -> float:
    def tokens(number: int) -> int:
        reply = json.load(post(url, TOPICS[number % 4], seed=number, max_tokens=150))
        return reply["usage"]["completion_tokens"]

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(tokens, range(8))) / (time.perf_counter() - start)


with served("--model", MODEL) as (base, process), ThreadPoolExecutor(32) as crowd:
    deadline = time.time() + SECONDS
    running = [crowd.submit(client, base, seed, deadline) for seed in range(32)]
    samples = []
    for _ in range(9):
        time.sleep(SECONDS / 10)
        samples.append(footprint(process))
    total = sum((future.result() for future in running), Counter())
    alone, together = rate(base, 1), rate(base, 4)

print(dict(total), "MB and descriptors:", samples)
print(f"One client: {alone:.0f} tokens/s; four: {together:.0f}; ratio {together / alone:.2f}")
assert total["whole"] and not total["broken"]
assert samples[-1][0] < 1.1 * max(size for size, _ in samples[:3]) and samples[-1][1] < samples[0][1] + 16
assert together >= 2 * alone
