"""Checks that each Swift target in Package.swift depends on exactly the package's modules that its files import."""

import json
import re
import subprocess
import sys
from pathlib import Path

IMPORT = re.compile(r"^\s*(?:@\w+(?:\(\w+\))? )*(?:\w+ )?import (?:\w+ )?(\w+)", re.MULTILINE)
LONG_STRING = re.compile(r'""".*?"""', re.DOTALL)


def imported(folder: Path) -> set[str]:
    sources = (path for path in folder.rglob("*.swift") if "Fixtures" not in path.parts)
    return {name for path in sources for name in IMPORT.findall(LONG_STRING.sub("", path.read_text()))}


def faults() -> list[str]:
    targets = json.loads(subprocess.check_output(["swift", "package", "dump-package"]))["targets"]
    modules = {target["name"] for target in targets if target["type"] != "macro"}
    found = []
    for target in targets:
        name, folder = target["name"], Path(target["path"])
        if not any(folder.rglob("*.swift")):
            continue
        declared = {details[0] for dependency in target["dependencies"] for details in dependency.values()} & modules
        used = imported(folder) & modules
        found += [f"{name} imports {module}. Declare it in Package.swift." for module in sorted(used - declared)]
        found += [f"{name} never imports {module}. Remove it in Package.swift." for module in sorted(declared - used)]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
