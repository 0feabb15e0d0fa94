# SPDX-License-Identifier: GPL-2.0-only
"""Crashes the sample driver on a stock kernel, and shows both traces side by side."""

import itertools
import shutil
import sys
import textwrap

from . import build, entries, packs, traces, userspace
from .guest import Guest, Machine
from .host import progress
from .kernels import KERNELS

ARCHES = {"x86_64": "x86_64", "x86": "x86_64", "amd64": "x86_64", "arm64": "arm64",
          "aarch64": "arm64"}
CRASH = "/tmp/story || true"
AWAIT_USER_FRAMES = "until dmesg | grep -A99 'User trace' | grep -q dwunwind:; do sleep 0.1; done"


def side_by_side(left: list[str], right: list[str]) -> str:
    def is_register_dump(line: str) -> bool:
        return not line.startswith((" ", "Call", "dwunwind", "RIP", "User", "WITH", "-"))

    columns = [[line for line in lines if not is_register_dump(line)] for lines in (left, right)]
    left_width = max(map(len, columns[0]))
    right_width = max(shutil.get_terminal_size((160, 0)).columns - left_width - 3, 60)
    wrapped = [part for line in columns[1]
               for part in textwrap.wrap(line, right_width, subsequent_indent=" " * 9)]
    return "\n".join(f"{old:{left_width}} | {new}".rstrip()
                     for old, new in itertools.zip_longest(columns[0], wrapped, fillvalue=""))


def main() -> None:
    arch = "".join(sys.argv[1:]).strip().lower() or "x86_64"
    if arch not in ARCHES:
        raise SystemExit(f"The demo has no kernel for {arch}: use ARCH=x86_64 or ARCH=arm64.")
    kernel = KERNELS[f"{ARCHES[arch]}-6.12"]
    kernel.fetch()
    progress(f"building dwunwind.ko and the sample driver for {kernel.release}")
    modules = build.dwunwind(kernel), build.helper(kernel, "demo")
    progress("making packs of the kernel's and the driver's debug info")
    made = packs.kernel_pack(kernel), packs.pack_of(modules[1])
    story = userspace.gcc(kernel.arch, build.tree(kernel) / "story", "-static", "story.c")
    progress("booting Debian's kernel in QEMU")
    with Guest(Machine(kernel)) as guest:
        for file in (*modules, story):
            guest.put(file, f"/tmp/{file.name}")
        for pack in made:
            guest.put(pack, f"/var/lib/dwunwind/{pack.name}")
        progress("crashing the driver from a signal handler, loading dwunwind, and again")
        before = guest.run(f"insmod /tmp/demo.ko; {CRASH}").log
        after = guest.run(f"rmmod demo; insmod /tmp/dwunwind.ko; insmod /tmp/demo.ko; {CRASH}\n"
                          + AWAIT_USER_FRAMES).log
    print()
    print(side_by_side(["WITHOUT dwunwind", "-" * 16, *traces.stock(before)[0].lines],
                       ["WITH dwunwind", "-" * 13, *traces.ours(after)[0].lines,
                        *entries.user_traces(after)[0].lines]))


if __name__ == "__main__":
    main()
