"""Prints texts with the reference's tokens and, for those that fit its window, its vectors: a line of JSON each."""

import json
import random
import unicodedata
from pathlib import Path

from reference import WINDOW, Reference

SENTENCES = [
    "",
    "Wann fährt die nächste Fähre nach Föhr?",
    "¿A qué hora sale el transbordador?",
    "Паром отходит в девять утра.",
    "渡轮早上九点出发。フェリーは９時に出ます。",
    "تغادر العبارة في التاسعة صباحاً",
    "नौका सुबह नौ बजे निकलती है",
    "เรือข้ามฟากออกเวลาเก้าโมง",
    "Chuyến phà khởi hành lúc chín giờ. 페리는 아홉 시에 출발합니다.",
    "ﬁrst ½ ™ Ｆｅｒｒｙ\u00a0at\u200b9\r\n\t🌊👩‍👩‍👧 ▁ \x00 𓀀𓀁",
]


def texts() -> list[str]:
    manual = [line for page in sorted(Path("docs").rglob("*.md")) for line in page.read_text().splitlines() if line]
    generator = random.Random(1)
    known = [chr(code) for code in range(0x20000) if unicodedata.category(chr(code)) not in ("Cn", "Cs", "Co")]
    pools = [known, known[:1500], list("".join(SENTENCES))]
    noise = ["".join(generator.choices(generator.choice(pools), k=generator.randint(1, 30))) for _ in range(5000)]
    return SENTENCES + [unicodedata.normalize("NFD", text) for text in SENTENCES] + manual + noise


def main() -> None:
    reference = Reference()
    for number, text in enumerate(texts()):
        tokens = reference.tokens(text)
        case = {"text": text, "tokens": tokens}
        if len(tokens) <= WINDOW and (number < 2 * len(SENTENCES) or number % 20 == 0):
            case["vector"] = reference.vectors([tokens])[0].tolist()
        print(json.dumps(case))


main()
