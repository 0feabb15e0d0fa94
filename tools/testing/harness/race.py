# SPDX-License-Identifier: GPL-2.0-only
"""Times /proc/dwunwind/ against /proc/PID/stack and eu-stack, in a guest: race [KERNEL]."""

import sys

from . import userspace
from .kernels import KERNELS, Kernel

# eu-stack takes too long for more.
MOST_FOR_EU_STACK = 500


def milliseconds(kernel: Kernel, threads: int) -> dict[str, float]:
    with userspace.loaded(kernel) as guest:
        output = guest.run(f"""
            id=$(probe leave 0 /subjects/bfd-pie-4096/subject threads {threads})
            /subjects/race {"$id" if threads <= MOST_FOR_EU_STACK else ""}""", timeout=900).output
    return {way: int(time) / 1000 for way, time in map(str.split, output.splitlines())}


if __name__ == "__main__":
    for count in 50, 200, 500, 2000:
        print(count, "threads:", milliseconds(KERNELS[(sys.argv + ["x86_64-6.12"])[1]], count))
