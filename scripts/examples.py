"""Runs Examples/ and the manual's examples outside the checkout, as a user would.

Usage: examples.py BUILT_TENON

Examples/ gets Tenon from a git URL and a tag. In each page below, the Swift blocks together are one program, a block
that starts with a comment naming a file is that file's content, and each line after a `$` must succeed.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PAGES = ["README.md", "docs/command-line.md", "docs/sessions.md"]
ASSISTANT_STEPS = ["[costing]", "calculate(", "[advising]", "ask_guide(", "[writing]", "activate_skill(", "Summary of"]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"// (\S+\.swift)\n")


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


def run_commands(page: str, folder: Path) -> None:
    for language, text in BLOCK.findall(Path(page).read_text()):
        if language == "swift" and (name := FILE_NAME.match(text)):
            (folder / name[1]).write_text(text)
        elif language == "console":
            for command in re.findall(r"^\$ (.*)$", text, re.MULTILINE):
                run(command, folder)


def run_programs(package: Path, repository: Path) -> None:
    shutil.copytree(repository / "Examples", package)
    manifest = (package / "Package.swift").read_text()
    manifest = manifest.replace('name: "Tenon", path: ".."', f'url: "{repository.as_uri()}", from: "1.0.0"')
    if repository.as_uri() not in manifest:
        sys.exit("Examples/Package.swift no longer names its dependency as this script expects.")
    programs = []
    for page in PAGES:
        blocks = BLOCK.findall(Path(page).read_text())
        code = [text for language, text in blocks if language == "swift" and not FILE_NAME.match(text)]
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
