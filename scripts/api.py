"""Keeps the API that the manual shows from breaking, and builds its reference from what `make test` built.

api.py check      fails if api/ lacks a public declaration, or if one that the manual shows has gone or changed and the
                  changelog's newest release does not name it
api.py record     writes every public declaration to api/, unless one has gone in that way
api.py document   builds the DocC archives in .build/documentation, and fails on any warning
"""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(".build/debug").resolve()
GRAPHS = Path(".build/symbol-graphs")
RECORD = Path("api")
SHOWN = RECORD / "shown-in-manual.txt"
PRODUCTS = ["Tenon", "TenonEvaluations", "TenonMCP", "TenonTesting"]
# Users reach these through `import Tenon`, so they are recorded and documented as part of it.
REEXPORTED = ["TenonLocal", "TenonPlugins", "TenonRemote", "TenonSDK", "TenonSession", "TenonSupport", "TenonUtilities"]


def extract(product: str) -> None:
    target = json.loads(subprocess.check_output(["swiftc", "-print-target-info"]))["target"]["triple"]
    maps = [*BUILD.glob("C*.build/module.modulemap"), *Path("Sources").glob("*/C*/module.modulemap")]
    maps += Path("sdk/c/include").glob("module.modulemap")
    headers = subprocess.run(["pkg-config", "--cflags-only-I", "llama"], capture_output=True, text=True).stdout.split()
    folder = GRAPHS / product
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    command = ["swift-symbolgraph-extract", "-module-name", product, "-target", target, "-output-dir", str(folder)]
    command += ["-I", str(BUILD / "Modules"), "-module-cache-path", str(BUILD / "SymbolGraphCache"), *headers]
    command += ["-skip-synthesized-members", "-skip-inherited-docs", "-emit-extension-block-symbols"]
    command += [word for path in maps for word in ("-Xcc", f"-fmodule-map-file={path}")]
    if product == "Tenon":
        command.append(f"-experimental-allowed-reexported-modules={','.join(REEXPORTED)}")
    subprocess.run(command, check=True)


def declarations(product: str) -> set[str]:
    """One line for each public declaration, conformance and protocol requirement."""
    graphs = [json.loads(path.read_text()) for path in (GRAPHS / product).glob("*.json")]
    symbols = {symbol["identifier"]["precise"]: symbol for graph in graphs for symbol in graph["symbols"]}
    relations = [relation for graph in graphs for relation in graph["relationships"]]
    required = {relation["source"] for relation in relations if relation["kind"] == "requirementOf"}
    lines = set()
    for key, symbol in symbols.items():
        if symbol["kind"]["identifier"] != "swift.extension":
            text = "".join(fragment["spelling"] for fragment in symbol["declarationFragments"])
            owner = ".".join(symbol["pathComponents"][:-1]) or product
            lines.add(f"{owner}{' requires' if key in required else ':'} {' '.join(text.split())}")
    for relation in relations:
        if relation["kind"] == "conformsTo" and relation["source"] in symbols:
            known = symbols.get(relation["target"])
            name = known["pathComponents"][-1] if known else relation.get("targetFallback", "").rpartition(".")[2]
            if name not in ("", "Copyable", "Escapable", "SendableMetatype"):
                lines.add(f"{'.'.join(symbols[relation['source']]['pathComponents'])} is {name}")
    return lines


def extract_all() -> None:
    with ThreadPoolExecutor() as pool:
        list(pool.map(extract, PRODUCTS))


def code_words(markdown: str) -> set[str]:
    """The identifiers in a page's Swift blocks and code spans."""
    blocks = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    code = [text for language, text in blocks.findall(markdown) if language == "swift"]
    return set(re.findall(r"\w+", " ".join(code + re.findall(r"`([^`]+)`", blocks.sub("", markdown)))))


def name_of(line: str) -> str:
    """What a recorded line declares. An initializer, a subscript, an operator or a conformance goes by its type."""
    owner, _, declaration = line.partition(" ")
    named = re.search(
        r"\b(?:func|var|let|case|struct|class|enum|actor|protocol|macro|typealias|associatedtype) `?(\w+)", declaration
    )
    return named[1] if named else owner.rstrip(":").rpartition(".")[2]


def manual_words() -> set[str]:
    """What the manual shows, or showed when the API was last recorded, since a page may go along with its subject."""
    pages = [Path("README.md"), *Path("docs").rglob("*.md")]
    return set(SHOWN.read_text().split()).union(*(code_words(page.read_text()) for page in pages))


def recorded(product: str) -> set[str]:
    return set((RECORD / f"{product}.txt").read_text().splitlines())


def unannounced_losses() -> list[str]:
    newest_release = Path("CHANGELOG.md").read_text().split("\n## ")[1]
    guarded = manual_words() - code_words(newest_release)
    return [
        f"{product} lost what the manual shows. Give the upgrade step for `{name_of(line)}` in CHANGELOG.md: {line}"
        for product in PRODUCTS
        for line in sorted(recorded(product) - declarations(product))
        if name_of(line) in guarded
    ]


def record() -> None:
    extract_all()
    if faults := unannounced_losses():
        sys.exit("\n".join(faults))
    names = set()
    for product in PRODUCTS:
        lines = sorted(declarations(product))
        (RECORD / f"{product}.txt").write_text("".join(f"{line}\n" for line in lines))
        names.update(map(name_of, lines))
    SHOWN.write_text("".join(f"{name}\n" for name in sorted(names & manual_words())))


def check() -> None:
    extract_all()
    faults = unannounced_losses() + [
        f"{product} gained, for `make api` to record: {line}"
        for product in PRODUCTS
        for line in sorted(declarations(product) - recorded(product))
    ]
    if faults:
        sys.exit("\n".join(faults))


def document() -> None:
    Path(".build/documentation").mkdir(exist_ok=True)
    for product in PRODUCTS:
        catalogs = [str(path) for path in Path("Sources", product).glob("*.docc")]
        command = ["docc", "convert", *catalogs, "--warnings-as-errors", "--fallback-display-name", product]
        command += ["--fallback-bundle-identifier", product, "--additional-symbol-graph-dir", str(GRAPHS / product)]
        subprocess.run([*command, "--output-path", f".build/documentation/{product}.doccarchive"], check=True)


if __name__ == "__main__":
    actions = {"record": record, "check": check, "document": document}
    if len(sys.argv) != 2 or sys.argv[1] not in actions:
        sys.exit(__doc__)
    actions[sys.argv[1]]()
