# SPDX-License-Identifier: GPL-2.0-only
"""Fresh guests in under a second: each machine boots once, and tests resume its snapshot."""

import hashlib
from pathlib import Path
from typing import Sequence

from . import build
from .guest import Guest, Machine
from .host import BUILD, cached


def resume(machine: Machine, files: Sequence[Path] = (), script: str = "") -> Guest:
    """Return a guest that has been given @files, in /tmp, and has run @script."""
    machine.kernel.fetch()
    setting = repr((machine, [file.name for file in files], script))
    folder = BUILD / "snapshots" / f"{machine.kernel.name}-{_digest(setting.encode())}"
    inputs = [*files, *machine.disks, machine.kernel.image, Path(__file__).with_name("guest.py")]
    recipe = repr([(path.stat().st_mtime_ns, path.stat().st_size) for path in inputs])
    with cached(folder, recipe) as stale:
        if stale:
            with resume(machine) if files or script else Guest(machine) as guest:
                for file in files:
                    guest.put(file, f"/tmp/{file.name}")
                guest.run(script)
                guest.save(folder / "state")
    return Guest(machine, folder / "state")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def with_files(machine: Machine, script: str = "") -> Guest:
    """A guest with dwunwind.ko and the helper modules in /tmp."""
    kernel = machine.kernel
    helpers = sorted(build.helper(kernel, "victim").parent.glob("*.ko"))
    return resume(machine, [build.dwunwind(kernel), *helpers], script)


def loaded(machine: Machine) -> Guest:
    """
    The same, with dwunwind and then victim loaded. User frames are off until a test
    asks for them: they come late, and would land in the log of its next step.
    """
    return with_files(machine, "insmod /tmp/dwunwind.ko user=0; insmod /tmp/victim.ko")
