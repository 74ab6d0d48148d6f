"""Runs Examples/ and the manual's examples outside the checkout, as a user would.

Usage: examples.py BUILT_TENON

Examples/ gets Tenon from a git URL and a tag. In each page below:

- A block is a file's content if it starts with a comment that names a Swift file, or follows the words "in `FILE`:".
- The other Swift blocks together are one program.
- Each line after a `$` must succeed, and print the tool outputs (`← …`) shown under it. `cd` holds for the page.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PAGES = ["README.md", "docs/tutorial.md", "docs/command-line.md", "docs/sessions.md", "docs/plugins/recipes.md"]
ASSISTANT_STEPS = ["[costing]", "calculate(", "[advising]", "ask_guide(", "[writing]", "activate_skill(", "Summary of"]
BLOCK = re.compile(r"(?:\bin `([\w./-]+\.\w+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_COMMENT = re.compile(r"// (\S+\.swift)\n")


class Block(NamedTuple):
    language: str
    text: str
    file: str | None


def blocks(page: str) -> Iterator[Block]:
    for file, language, text in BLOCK.findall(Path(page).read_text()):
        comment = FILE_COMMENT.match(text)
        yield Block(language, text, comment[1] if comment else file or None)


def run(command: str | list[str], folder: Path) -> None:
    print(f"$ {command if isinstance(command, str) else ' '.join(command)}", flush=True)
    subprocess.run(command, cwd=folder, shell=isinstance(command, str), stdin=subprocess.DEVNULL, check=True)


def publish(repository: Path) -> None:
    """Makes a tagged repository of the working tree."""
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], text=True
    )
    for name in filter(os.path.isfile, listing.split("\0")):
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(name, repository / name)
    identity = "-c user.name=Tenon -c user.email=tenon@example.invalid"
    run(f"git init -q -b main && git add -A && git {identity} commit -q -m Release && git tag 1.0.0", repository)


def run_expecting(command: str, lines: list[str], folder: Path) -> None:
    print(f"$ {command}", flush=True)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.run(command, cwd=folder, shell=True, text=True, check=False, **streams)
    print(process.stdout, end="", flush=True)
    process.check_returncode()
    if missing := [line for line in lines if line not in process.stdout.splitlines()]:
        sys.exit(f"The command's output lacks: {missing}")


def run_commands(page: str, folder: Path) -> None:
    for block in blocks(page):
        if block.file:
            (folder / block.file).write_text(block.text)
        elif block.language == "console":
            for example in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                command, *shown = example.splitlines()
                if change := re.fullmatch(r"cd (\S+)", command):
                    folder /= change[1]
                else:
                    run_expecting(command, [line for line in shown if line.startswith("← ")], folder)


def run_programs(package: Path, repository: Path) -> None:
    shutil.copytree(repository / "Examples", package)
    manifest = (package / "Package.swift").read_text()
    manifest = manifest.replace('name: "Tenon", path: ".."', f'url: "{repository.as_uri()}", from: "1.0.0"')
    if repository.as_uri() not in manifest:
        sys.exit("Examples/Package.swift no longer names its dependency as this script expects.")
    programs = []
    for page in PAGES:
        code = [block.text for block in blocks(page) if block.language == "swift" and not block.file]
        if not code:
            continue
        name = f"{Path(page).stem.title()}Page"
        (package / "Sources" / name).mkdir()
        (package / "Sources" / name / "main.swift").write_text("\n".join(code))
        manifest += f'package.targets.append(.executableTarget(name: "{name}", dependencies: ["Tenon"]))\n'
        programs.append(name)
    (package / "Package.swift").write_text(manifest)
    run(["swift", "build", "-debug-info-format", "none"], package)
    for name in programs:
        run([f".build/debug/{name}"], package)
    if "own modifier saw" not in subprocess.check_output([".build/debug/Ported"], cwd=package, text=True):
        sys.exit("Code for Apple's framework did not run as it was written.")
    story = subprocess.check_output([".build/debug/Assistant"], cwd=package, text=True)
    print(story)
    if missing := [step for step in ASSISTANT_STEPS if step not in story]:
        sys.exit(f"The assistant's output lacks: {missing}")


def main(tenon: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        run(["scripts/install.sh", str(tenon.parent), str(root / "prefix")], Path.cwd())
        os.environ["PATH"] = f"{root}/prefix/bin:{os.environ['PATH']}"
        publish(root / "Tenon")
        for page in PAGES:
            run_commands(page, Path(tempfile.mkdtemp(dir=root)))
        os.environ["TENON_PLUGIN_PATH"] = f"{root}/prefix/lib/tenon"
        run_programs(root / "Examples", root / "Tenon")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
