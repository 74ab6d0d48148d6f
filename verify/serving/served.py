"""Runs `tenon serve` for as long as a block lasts."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def served(*flags: str) -> Iterator[tuple[str, int]]:
    """Gives the base URL and the process's id."""
    command = [os.environ["TENON"], "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url, "The server did not start."
            yield url, process.pid
        finally:
            process.terminate()
    assert process.returncode == 0, process.returncode
