# SPDX-License-Identifier: GPL-2.0-only
"""A guest that has the dwunwind command, built for its architecture, and Debian's gdb."""

import functools
import platform
from pathlib import Path

from . import build, pool, userspace
from .guest import Guest, Machine
from .host import BUILD, JOBS, ROOT, locked, run
from .kernels import Arch, Kernel
from .programs import program

PACKAGES = ("gdb-minimal", "libdw-dev", "libiberty-dev", "libjansson-dev", "libzstd-dev")

SETUP = userspace.MOUNT_DEBIAN + """
ln -s /debian/usr/bin/gdb /tmp/dwunwind /bin/
insmod /tmp/dwunwind.ko
insmod /tmp/locals.ko
"""


def _root(arch: Arch) -> Path:
    """Serves the compiler as a sysroot, and the guest as a disk."""
    return userspace.debian_root(arch, "debugger", PACKAGES)


@functools.cache
def _command(arch: Arch) -> Path:
    if arch.triple.startswith(platform.machine()):
        return program("dwunwind")
    out = BUILD / f"command-{arch.name}"
    with locked(out):
        run("make", "-C", ROOT / "tools", f"-j{JOBS}", f"OUT={out}", "CFLAGS=-O1 -Werror",
            f"CC={arch.triple}-gcc --sysroot={_root(arch)}", out / "dwunwind")
    return out / "dwunwind"


def guest(kernel: Kernel) -> Guest:
    """dwunwind and the helper module "locals" are loaded, from /tmp."""
    machine = Machine(kernel, megabytes=2048, disks=(_root(kernel.arch).with_name("ext2"),))
    files = [build.dwunwind(kernel), build.helper(kernel, "locals"), _command(kernel.arch)]
    return pool.resume(machine, files, SETUP)
