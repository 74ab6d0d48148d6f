"""The settings that tasks run in: how each is laid out, what tenon is given, and what a task can change."""

import csv
import json
import os
import shlex
import shutil
import sqlite3
import stat
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path

from generating.folders import generate

HERE = Path(__file__).resolve().parent

# The text of each thing that a tool could change, by its name.
State = dict[str, str]


class Setting(ABC):
    """Settings of one name take turns in one folder, since its path can be part of the prompt that is cached."""

    changing_tools: frozenset[str] = frozenset()

    def __init__(self, name: str, data: Path | None = None) -> None:
        self.name = name
        self.data = data or HERE / name

    @abstractmethod
    def prepare(self, folder: Path) -> None:
        """Lays the setting out in an empty folder."""

    @abstractmethod
    def flags(self, folder: Path) -> list[str]:
        """The flags that give tenon the setting's tools."""

    @abstractmethod
    def state(self, folder: Path) -> State:
        """What the folder holds now."""

    def instructions(self, folder: Path) -> str | None:
        return None


class Files(Setting):
    """A folder of notes. Its state is the text of each file."""

    changing_tools = frozenset(["write_file", "append_file", "edit_file", "revise_file"])

    def prepare(self, folder: Path) -> None:
        shutil.copytree(self.data / "files", folder / "files")

    def state(self, folder: Path) -> State:
        return {name: data.decode("utf-8", "backslashreplace") for name, data in contents(folder / "files").items()}


class Records(Files):
    """Notes and a database, both read-only."""

    def __init__(self, name: str, database: str) -> None:
        super().__init__(name)
        self.database = database

    def prepare(self, folder: Path) -> None:
        super().prepare(folder)
        with closing(sqlite3.connect(folder / f"{self.database}.db")) as connection:
            connection.executescript((self.data / f"{self.database}.sql").read_text("utf-8"))

    def flags(self, folder: Path) -> list[str]:
        return [
            *(f"--plugin={plugin}" for plugin in ["calculator", "files", "sqlite", "clock", "text"]),
            f"--config=files.root={folder / 'files'}",
            f"--config=sqlite.path={folder / self.database}.db",
        ]


class Notebook(Files):
    """Notes that the agent may change."""

    def flags(self, folder: Path) -> list[str]:
        return [
            *(f"--plugin={plugin}" for plugin in ["files", "calculator", "clock"]),
            f"--config=files.root={folder / 'files'}",
            f"--allow-write={folder / 'files'}",
        ]


class Generated(Files):
    """A folder that is made from folder.txt, beside some bundled plugins."""

    def __init__(self, name: str, plugins: list[str], is_writable: bool) -> None:
        super().__init__(name)
        self.plugins = plugins
        self.is_writable = is_writable

    @cached_property
    def files(self) -> dict[str, bytes]:
        return generate(self.data / "folder.txt")

    def prepare(self, folder: Path) -> None:
        for name, data in self.files.items():
            (folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "files" / name).write_bytes(data)

    def flags(self, folder: Path) -> list[str]:
        flags = [
            *(f"--plugin={plugin}" for plugin in ["files", *self.plugins]),
            f"--config=files.root={folder / 'files'}",
        ]
        return flags + [f"--allow-write={folder / 'files'}"] * self.is_writable


class Office(Generated):
    """A generated folder, the calculator, and a plugin of the setting's own, whose records are parts of the state."""

    def __init__(self, name: str, is_writable: bool) -> None:
        super().__init__(name, ["calculator"], is_writable)
        manifest = json.loads((self.data / "plugin.json").read_text("utf-8"))
        self.plugin = manifest["name"]
        self.changing_tools |= {tool["name"] for tool in manifest["tools"] if tool["changes_state"]}

    def prepare(self, folder: Path) -> None:
        super().prepare(folder)
        for name in ["plugin/plugin.json", "records/records.tsv"]:
            (folder / name).parent.mkdir()
            shutil.copyfile(self.data / Path(name).name, folder / name)
        script = folder / "plugin/plugin.awk"
        script.write_bytes((HERE / "generating/records.awk").read_bytes() + (self.data / script.name).read_bytes())
        script.chmod(0o755)

    def flags(self, folder: Path) -> list[str]:
        return [
            *super().flags(folder),
            f"--plugin={folder / 'plugin/plugin.json'}",
            f"--config={self.plugin}.folder={folder / 'records'}",
            f"--grant={self.plugin}.run={folder / 'plugin/plugin.awk'}",
            f"--grant={self.plugin}.write={folder / 'records'}",
        ]

    def state(self, folder: Path) -> State:
        records = (folder / "records/records.tsv").read_text("utf-8").removesuffix("\n").split("\n")
        return super().state(folder) | dict(record.split("\t", 1) for record in records)


class PublicFolder(Files):
    """A folder of the public data, read-only."""

    def prepare(self, folder: Path) -> None:
        mirror(self.data, folder / "files")

    def flags(self, folder: Path) -> list[str]:
        return ["--plugin=files", f"--config=files.root={folder / 'files'}"]

    def columns(self) -> Iterator[list[str]]:
        for path in self.data.glob("*.csv"):
            with path.open(encoding="utf-8", newline="") as file:
                yield from map(list, zip_longest(*list(csv.reader(file))[1:], fillvalue=""))


class PublicDatabase(Setting):
    """A database of the public data, read-only."""

    def prepare(self, folder: Path) -> None:
        shutil.copyfile(self.data, folder / self.data.name)

    def flags(self, folder: Path) -> list[str]:
        return ["--plugin=sqlite", f"--config=sqlite.path={folder / self.data.name}"]

    def state(self, folder: Path) -> State:
        return {name: sha256(data).hexdigest() for name, data in contents(folder).items()}

    def columns(self) -> Iterator[list[str]]:
        with closing(sqlite3.connect(f"{self.data.as_uri()}?immutable=1", uri=True)) as connection:
            for (table,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
                for column in zip(*connection.execute(f'SELECT * FROM "{table}"'), strict=True):
                    yield list(map(str, column))


class Repository(Setting):
    """A git repository behind mcp-server-git. Its state is the current branch, each branch's log, and what is dirty."""

    changing_tools = frozenset(["git_add", "git_checkout", "git_commit", "git_create_branch", "git_reset"])

    def prepare(self, folder: Path) -> None:
        git(folder, "init", "--initial-branch=main")
        git(folder, "config", "user.name", "Maintainer")
        git(folder, "config", "user.email", "maintainer@example.invalid")
        git(folder, "fast-import", "--quiet", stdin=(self.data / "history.txt").read_text("utf-8"))
        git(folder, "reset", "--hard")
        shutil.copytree(self.data / "staged", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        git(folder, "add", ".")
        shutil.copytree(self.data / "unstaged", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def flags(self, folder: Path) -> list[str]:
        server = shutil.which("mcp-server-git")
        if server is None:
            raise FileNotFoundError("mcp-server-git is not on PATH. Install it from verify/requirements.txt.")
        return [f"--mcp={shlex.join([server, '--repository', str(folder)])}"]

    def instructions(self, folder: Path) -> str:
        return f"The user's git repository is at {folder}."

    def state(self, folder: Path) -> State:
        branches = git(folder, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()
        return {
            "head": git(folder, "branch", "--show-current"),
            "staged": git(folder, "diff", "--cached", "--name-only"),
            "unstaged": git(folder, "ls-files", "--modified", "--others"),
            **{f"branch {name}": git(folder, "log", "--format=%h %s", f"refs/heads/{name}") for name in branches},
        }


def contents(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def mirror(source: Path, folder: Path) -> None:
    """Makes a folder equal to another. Files that already are stay untouched, so that a search index of them holds."""
    wanted, present = contents(source), contents(folder)
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(path.relative_to(folder))
        if path.is_dir() and not (source / name).is_dir():
            path.rmdir()
        elif present.get(name) != wanted.get(name) and not path.is_dir():
            path.unlink()
    for path in [source, *filter(Path.is_dir, source.rglob("*"))]:
        (folder / path.relative_to(source)).mkdir(parents=True, exist_ok=True)
    for name, data in wanted.items():
        if present.get(name) != data:
            (folder / name).write_bytes(data)
            (folder / name).chmod((source / name).stat().st_mode | stat.S_IWUSR)


def git(folder: Path, *arguments: str, stdin: str = "") -> str:
    """Runs git without the user's own configuration, so that every machine builds the same repository."""
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_DIR": str(folder / ".git")}
    return subprocess.check_output(["git", *arguments], cwd=folder, env=environment, input=stdin, encoding="utf-8")
