"""Calls search_files as a user would, with an index of its own."""

import json
import os
import subprocess
from pathlib import Path


class Searcher:
    def __init__(self, tenon: str, home: Path) -> None:
        """`home` gets the user's embedding model, and nothing else of theirs."""
        model = Path(subprocess.check_output([tenon, "pull", "minilm"], text=True).splitlines()[-1])
        home.mkdir()
        (home / "models").symlink_to(model.parents[2])
        self.tenon = tenon
        self.environment = {**os.environ, "TENON_HOME": str(home)}

    def search(self, root: Path, query: str, *flags: str) -> str:
        """The result, which is empty if nothing is close."""
        command = [self.tenon, "call", "files", "search_files", json.dumps({"query": query})]
        done = subprocess.run(
            [*command, f"--config=files.root={root}", *flags], env=self.environment, capture_output=True, text=True
        )
        if done.returncode and "Nothing in the files is close" not in done.stderr:
            raise SystemExit(done.stderr)
        return done.stdout

    def index(self, root: Path) -> None:
        self.search(root, "index", "--config=files.index_seconds=86400", "--timeout=86400")
