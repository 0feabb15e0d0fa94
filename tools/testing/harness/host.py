# SPDX-License-Identifier: GPL-2.0-only
"""Places and commands on the machine that runs the tests."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterator, Optional, Union

ROOT = Path(__file__).resolve().parents[3]
TESTING = ROOT / "tools/testing"
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("DWUNWIND_CACHE")
             or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dwunwind")
JOBS = len(os.sched_getaffinity(0))

Word = Union[str, Path]


class CommandFailed(Exception):
    pass


def progress(message: str) -> None:
    print(f"# {message}", file=sys.stderr, flush=True)


def run(*command: Word, cwd: Optional[Path] = None, stdin: str = "") -> str:
    """Return the command's standard output; on failure raise with all that it printed."""
    # An outer make's jobserver and variables must not reach kbuild.
    env = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")}
    done = subprocess.run(command, cwd=cwd, input=stdin, env=env, capture_output=True,
                          text=True, errors="replace")
    if done.returncode:
        raise CommandFailed(f"{' '.join(map(str, command))} exited with {done.returncode}:\n"
                            f"{done.stdout[-4000:]}{done.stderr[-8000:]}")
    return done.stdout


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads and processes away from @path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path.with_name(path.name + ".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def cached(folder: Path, recipe: str) -> Iterator[bool]:
    """Yield whether @folder, now empty, must be filled: it was unfinished or of another recipe."""
    stamp = folder / ".recipe"
    with locked(folder):
        stale = not stamp.exists() or stamp.read_text() != recipe
        if stale:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        yield stale
        if stale:
            stamp.write_text(recipe)
