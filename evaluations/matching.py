"""Finds phrases and figures in text. Words match whole and in any case, and numbers match by value."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

# What a word or a number may mean. "1.250" has two readings, since French and German swap the separators.
Readings = frozenset[str | Decimal]

TOKEN = re.compile(
    r"""
    (?P<sign>(?<!\w)-)?
    (?P<number>
        [1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?     # 1,250.5
      | [1-9]\d{0,2}(?:[. ]\d{3})+(?!\d)(?:,\d+)?   # 1.250,5 or 1 250,5
      | \d+(?:[.,]\d+)?
    )
    | [^\W\d_]+
    """,
    re.VERBOSE,
)
LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)] ", re.MULTILINE)
CODE = re.compile(r"\b(?=\w*\d)(?=\w*[a-z])\w{6,}")


def mentions(text: str, phrase: str) -> bool:
    have, want = list(_tokens(text)), list(_tokens(phrase))
    return any(
        all(have[start + offset] & token for offset, token in enumerate(want))
        for start in range(len(have) - len(want) + 1)
    )


def invented_figures(answer: str, sources: str) -> list[str]:
    """The answer's numbers that the sources do not hold, even when rounded."""
    sources = _plain(sources)
    known = {abs(value) for token in _tokens(sources) for value in token if isinstance(value, Decimal)}
    # In a row of a table, a comma or a space parts two numbers.
    known |= {Decimal(number) for number in re.findall(r"\d+(?:\.\d+)?", sources)}

    def is_known(value: Decimal) -> bool:
        half_of_last_digit = Decimal("0.5").scaleb(-len(str(value).partition(".")[2]))
        return any(abs(value - source) <= half_of_last_digit for source in known)

    # A shortened code, such as a commit's, may end in part of a number.
    text = CODE.sub(lambda code: "" if code[0] in sources else code[0], LIST_NUMBER.sub("", _plain(answer)))
    numbers = [match["number"] for match in TOKEN.finditer(text) if match["number"]]
    return [number for number in numbers if not any(map(is_known, _values(number)))]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _tokens(text: str) -> Iterator[Readings]:
    for match in TOKEN.finditer(_plain(text)):
        if match["number"]:
            yield frozenset(-value if match["sign"] else value for value in _values(match["number"]))
        else:
            yield frozenset([match[0]])


def _values(number: str) -> Iterator[Decimal]:
    for group, point in [(",", "."), (". ", ",")]:
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{point}]\d+)?", number):
            yield Decimal(re.sub(f"[{group}]", "", number).replace(point, "."))
