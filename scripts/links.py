"""Checks that every link in the manual leads to a file and a heading that exist.

Usage: links.py

A page that is installed may link only to what is installed with it. Links to the web are not followed.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECKOUT_PAGES = [ROOT / "CONTRIBUTING.md", ROOT / "Examples/README.md"]
FENCED_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"`[^`\n]*`")
LOCAL_LINK = re.compile(r"\]\((?![a-z]+:)([^)\s]+)")


def installed_paths() -> list[Path]:
    """The files and folders that install.sh copies as the manual."""
    command = re.search(r'^cp -R (.+) "\$prefix/share/tenon"$', (ROOT / "scripts/install.sh").read_text(), re.MULTILINE)
    if not command:
        sys.exit("scripts/install.sh no longer copies the manual as this script expects.")
    return [ROOT / name for name in command[1].split()]


def prose(page: Path) -> str:
    """A page with its code blocks blanked, so that lines keep their numbers."""
    return FENCED_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page: Path, reachable: list[Path]) -> Iterator[str]:
    for number, line in enumerate(prose(page).split("\n"), start=1):
        for link in LOCAL_LINK.findall(CODE_SPAN.sub("", line)):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            place = f"{page.relative_to(ROOT)}:{number}: {link}"
            if not target.exists():
                yield f"{place} does not exist."
            elif not any(target.is_relative_to(root) for root in reachable):
                yield f"{place} is not installed with the manual. Name it without a link."
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                yield f"{place} names no heading of that page."


def main() -> int:
    installed = installed_paths()
    pages = [page for path in installed for page in (path, *sorted(path.rglob("*"))) if page.suffix == ".md"]
    faults = [fault for page in pages for fault in dead_links(page, installed)]
    faults += [fault for page in CHECKOUT_PAGES for fault in dead_links(page, [ROOT])]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
