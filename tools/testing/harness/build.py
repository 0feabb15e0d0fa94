# SPDX-License-Identifier: GPL-2.0-only
"""Builds modules for a test kernel, in a copy of the tree: before 6.13, kbuild builds in place."""

import functools
import re
from pathlib import Path

from .host import BUILD, JOBS, ROOT, TESTING, CommandFailed, locked, run
from .kernels import Arch, Kernel

SOURCES = ("Kbuild", "VERSION", "arch", "include", "kunit", "module", "tools/testing/modules")

# Debian's sparse cannot parse the headers of newer kernels.
SPARSE_SERIES = "6.12"

# objtool takes .eh_frame for data that points at code, which is what one test module is for.
EXPECTED = re.compile(r"_eh\.o: warning: objtool|Skipping BTF|the compiler differs|"
                      r"The kernel was built by|You are using|pahole version", re.I)


def tree(kernel: Kernel) -> Path:
    return BUILD / kernel.name


@functools.cache
def modules(kernel: Kernel, folder: str = ".") -> Path:
    """Build the Kbuild file in @folder with W=1 and return where; any warning is a failure."""
    kernel.fetch()
    output = tree(kernel) / folder
    flags = ["W=1", "CONFIG_DEBUG_INFO_BTF_MODULES="]
    if kernel.series == SPARSE_SERIES:
        flags.append("C=1")
    if folder != ".":
        flags.append(f"KBUILD_EXTRA_SYMBOLS={modules(kernel)}/Module.symvers")
    with locked(tree(kernel)):
        present = [source for source in SOURCES if (ROOT / source).exists()]
        run("rsync", "-aR", "--delete", "--exclude=*.mod.c", "--include=*/", "--include=*.[chS]",
            "--include=Kbuild", "--include=VERSION", "--exclude=*", *present, tree(kernel),
            cwd=ROOT)
        printed = run("sh", "-c", '"$@" 2>&1', "sh", "make", "-s", f"-j{JOBS}", "-C", kernel.kdir,
                      f"M={output}", *kernel.make_flags, *flags, "modules")
        warnings = [line for line in printed.splitlines()
                    if re.search(r"warning|error", line, re.I) and not EXPECTED.search(line)
                    and not line.startswith(str(kernel.root))]
        if warnings:
            # Otherwise the next run would find everything built, and pass.
            for name in re.findall(r"^\S+?(?=\.[co]:)", printed, re.M):
                (output / f"{name}.o").unlink(missing_ok=True)
            raise CommandFailed(f"warnings in the build for {kernel.name}:\n{printed}")
    return output


@functools.cache
def guest_program(arch: Arch, name: str) -> Path:
    """Build tools/testing/guest/@name.c as a static program."""
    program = BUILD / f"guest-{arch.name}" / name
    with locked(program):
        run(f"{arch.triple}-gcc", "-O2", "-Wall", "-Wextra", "-Werror", "-static", "-o", program,
            TESTING / f"guest/{name}.c")
    return program


def dwunwind(kernel: Kernel) -> Path:
    return modules(kernel) / "dwunwind.ko"


def helper(kernel: Kernel, name: str) -> Path:
    return modules(kernel, "tools/testing/modules") / f"{name}.ko"


def objcopy(kernel: Kernel, source: Path, target: Path, *options: str) -> Path:
    run(f"{kernel.arch.triple}-objcopy", *options, source, target)
    return target


def only_cfi(kernel: Kernel, source: Path, target: Path, *options: str) -> Path:
    """A debug file with all that the module reads of @source, which is quicker to copy."""
    return objcopy(kernel, source, target, "--only-keep-debug", "--remove-section=.debug_[ilrsa]*",
                   *options)


def stripped_victim(kernel: Kernel, folder: Path) -> Path:
    return objcopy(kernel, helper(kernel, "victim"), folder / "stripped.ko", "--strip-debug",
                   "--remove-section=*.eh_frame")
