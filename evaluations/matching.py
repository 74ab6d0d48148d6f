"""Finds phrases and figures in text. Words match whole, in any case and without accents, and numbers by value."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, datetime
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
    (?:(?:st|nd|rd|th)\b)?
    | [^\W\d_]+
    """,
    re.VERBOSE,
)
LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)] ", re.MULTILINE)
CODE = re.compile(r"\b(?=\w*\d)(?=\w*[a-z])\w{6,}")
CLAUSE_END = re.compile(r"[.!?]\s|\n|=|, (?:so|which)\b")
LIST_ITEM = re.compile(r"^\s*(?:[-*•|]\s|\d+[.)] ).*$", re.MULTILINE)
NUMBER_WORDS = {
    word: Decimal(value)
    for first, words in [
        (0, "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"),
        (17, "seventeen eighteen nineteen twenty"),
        (2, "zwei drei vier funf sechs sieben acht neun zehn"),
        (2, "dos tres cuatro cinco seis siete ocho nueve diez"),
    ]
    for value, word in enumerate(words.split(), first)
}
DECLINE = re.compile(
    r"""
    (?<!must[ ])(?<!should[ ])(\b(not|cannot|unable|never)|n['’]t)\s+(\w+\s+){0,3}?
        (find|found|locate|determine[d]?|answer|tell|know|access|mention(ed)?|specif(y|ied)|state[d]?|say|list(ed)?
        |contain|include[d]?|provide[d]?|record(ed)?|given?|shown?|available|exist|appear|indicate[d]?|documented)\b
    | (\b(not|cannot)|n['’]t)\s+(have|see)\s+(\w+\s+){0,3}?(information|access|data|details?|records?)\b
    | \bno\s+(\w+\s+){0,3}?(information|mention|records?|data|details?|reference|results?|match(es)?|entry|such)\b
    | \bno\s+([\w'’-]+\s+){1,6}?(listed|mentioned|found|recorded|specified|given|provided|available|stated)\b
    | \bnone\s+of\s+the\s+(\w+\s+)?(files|documents|results|notes|passages)\b
    | \b(not|nothing)\s+(\w+\s+)?in\s+(the|your)\s+(\w+\s+)?(files?|documents?|notes|folder|records|results)\b
    | \bI(\s+(could\s+not|cannot|(was|am)\s+(unable|not\s+able))|\s+(couldn|can|wasn)['’]t|['’]m\s+unable)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def mentions(text: str, phrase: str) -> bool:
    return position(text, phrase) is not None


def position(text: str, phrase: str) -> int | None:
    """How many words and numbers come before the phrase. A date matches in any usual spelling."""
    have = tokens(text)
    starts = [
        start
        for want in map(tokens, _spellings(phrase))
        for start in range(len(have) - len(want) + 1)
        if want and all(_fits(have[start + offset], token) for offset, token in enumerate(want))
    ]
    return min(starts, default=None)


def stands_out(answer: str, label: str, rivals: Collection[str]) -> bool:
    """Whether a label comes before its rivals or is the conclusion. The answer must mention them all."""
    if all(position(answer, label) <= position(answer, rival) for rival in rivals):
        return True
    for clause in reversed(CLAUSE_END.split(LIST_ITEM.sub("", answer))):
        if any(mentions(clause, rival) for rival in rivals):
            return False
        if mentions(clause, label):
            return True
    return False


def declines(answer: str) -> bool:
    """Whether an English answer says that something could not be found or done."""
    return DECLINE.search(answer) is not None


def opens_with_denial(answer: str) -> bool:
    opening = re.split(r"[.!?]\s", answer.strip())[0]
    return re.search(r"(?i)\b(no|not|none|nothing|cannot|unable|unknown|unavailable)\b|n['’]t\b", opening) is not None


def tokens(text: str) -> list[Readings]:
    return [
        frozenset(-value if match["sign"] else value for value in _values(match["number"]))
        if match["number"]
        else frozenset([NUMBER_WORDS.get(match[0], re.sub(r"(?<=\w{3})s$", "", match[0]))])
        for match in TOKEN.finditer(_plain(LIST_NUMBER.sub("", text)))
    ]


def invented_figures(answer: str, sources: str) -> list[str]:
    """The answer's numbers that the sources do not hold, even when rounded."""
    sources = _plain(sources)
    known = {abs(value) for token in tokens(sources) for value in token if isinstance(value, Decimal)}
    # In a row of a table, a comma or a space parts two numbers.
    known |= {Decimal(number) for number in re.findall(r"\d+(?:\.\d+)?", sources)}

    def is_known(value: Decimal) -> bool:
        return any(_rounds_to(source, value) for source in known)

    # A shortened code, such as a commit's, may end in part of a number.
    text = CODE.sub(lambda code: "" if code[0] in sources else code[0], LIST_NUMBER.sub("", _plain(answer)))
    numbers = [match["number"] for match in TOKEN.finditer(text) if match["number"]]
    return [number for number in numbers if not any(map(is_known, _values(number)))]


def _plain(text: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter)
    ).lower()


def _fits(have: Readings, want: Readings) -> bool:
    """A fraction may be rounded, as long as two digits of it and the point, or three digits, are left."""
    return bool(have & want) or any(
        _rounds_to(exact, value) and len(value.as_tuple().digits) >= (2 if "." in str(value) else 3)
        for exact in want
        if isinstance(exact, Decimal) and exact.as_tuple().exponent < -2 and len(want) == 1
        for value in have
        if isinstance(value, Decimal)
    )


def _rounds_to(exact: Decimal, value: Decimal) -> bool:
    return abs(value - exact) <= Decimal("0.5").scaleb(value.as_tuple().exponent)


def _spellings(phrase: str) -> list[str]:
    """Where a date names its month, the year may be left out."""
    if (day := _date(phrase)) is None:
        return [phrase]
    named = [form for month in [f"{day:%B}", f"{day:%b}"] for form in [f"{day.day} {month}", f"{month} {day.day}"]]
    return [day.isoformat(), f"{day:%d/%m/%Y}", f"{day.day} of {day:%B}", *named]


def _date(phrase: str) -> date | None:
    for form in ["%Y-%m-%d", "%d %B %Y", "%B %d, %Y"]:
        with suppress(ValueError):
            return datetime.strptime(phrase, form).date()
    return None


def _values(number: str) -> Iterator[Decimal]:
    for group, point in [(",", "."), (". ", ",")]:
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{point}]\d+)?", number):
            yield Decimal(re.sub(f"[{group}]", "", number).replace(point, "."))
