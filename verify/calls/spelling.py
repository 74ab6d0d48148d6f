"""Names and sentences in many scripts reach a tool byte for byte, on the default model."""

import json
import os
import subprocess
import tempfile

TEXTS = [
    "bücher.de", "Besançon", "São Paulo", "Łódź", "Ærøskøbing", "Þórshöfn", "İstanbul", "Nguyễn Thị Hà", "Dvořák",
    "Москва", "Θεσσαλονίκη", "東京都渋谷区", "北京欢迎你", "서울특별시", "مرحبا بالعالم", "नमस्ते दुनिया",
    "Où est le café, s'il vous plaît ?", "Größe: 5 µm ± 2", "Happy birthday 🎉🎂", "明日は晴れ ☀️ 🌊",
]  # fmt: skip
SCHEMA = {"type": "object", "required": ["text"], "properties": {"text": {"type": "string"}}}
TOOL = {"name": "look_up", "description": "Look up a text in the archive.", "parameters": SCHEMA}

with tempfile.NamedTemporaryFile("w", suffix=".jsonl", encoding="utf-8") as cases:
    for number, text in enumerate(TEXTS):
        case = {"id": str(number), "prompt": f'Look up "{text}" in the archive.', "tools": [TOOL]}
        print(json.dumps(case), file=cases, flush=True)
    lines = subprocess.check_output([os.environ["TENON"], "eval", cases.name, "--json", "--jobs", "8"]).splitlines()

received = {
    int(result["id"]): [call["arguments"]["text"] for call in result["calls"]] for result in map(json.loads, lines)
}
faults = [(text, received[number]) for number, text in enumerate(TEXTS) if received[number] != [text]]
assert not faults, faults
print(f"ok: {len(TEXTS)} texts")
