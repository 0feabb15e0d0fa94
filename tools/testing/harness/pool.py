# SPDX-License-Identifier: GPL-2.0-only
"""Fresh guests in under a second: each machine boots once, and tests resume its snapshot."""

import hashlib
from pathlib import Path
from typing import Sequence

from . import build
from .guest import Guest, Machine
from .host import BUILD, cached
from .kernels import Kernel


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
                guest.put_all(files)
                guest.run(script)
                guest.save(folder / "state")
    return Guest(machine, folder / "state")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def module_files(kernel: Kernel) -> list[Path]:
    return [build.dwunwind(kernel), *sorted(build.helper(kernel, "victim").parent.glob("*.ko"))]


def with_files(machine: Machine, script: str = "") -> Guest:
    """A guest with dwunwind.ko and the helper modules in /tmp."""
    return resume(machine, module_files(machine.kernel), script)


def loaded(machine: Machine) -> Guest:
    """
    The same, with dwunwind and then victim loaded. User frames are off until a test
    asks for them: they come late, and would land in the log of its next step.
    """
    return with_files(machine, "insmod /tmp/dwunwind.ko user=0; insmod /tmp/victim.ko")
