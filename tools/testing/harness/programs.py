# SPDX-License-Identifier: GPL-2.0-only
"""The programs that tools/Makefile builds for this machine."""

import functools
from pathlib import Path

from .host import BUILD, JOBS, ROOT, locked, run

OUT = BUILD / "host"


@functools.cache
def program(name: str) -> Path:
    """Bring build/host/@name up to date, and return it."""
    with locked(OUT):
        run("make", "-C", ROOT / "tools", f"-j{JOBS}", OUT / name)
    return OUT / name
