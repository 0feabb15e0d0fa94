# SPDX-License-Identifier: GPL-2.0-only
"""Counts the instructions of /proc/dwunwind/, /proc/PID/stack and eu-stack: race [KERNEL]."""

import sys

from . import userspace
from .kernels import KERNELS, Kernel

# The guest's clock then advances by a nanosecond for each instruction.
COUNTING = ("-icount", "shift=0,sleep=off")

ALL_STACKS = """
/subjects/race | sed s/tasks/tasks_with_user/
echo 0 >/sys/module/dwunwind/parameters/user
/subjects/race"""
ONE_PROCESS = "/subjects/race $id"


def millions_of_instructions(kernel: Kernel, threads: int, script: str) -> dict[str, float]:
    with userspace.loaded(kernel, 1, COUNTING) as guest:
        output = guest.run(f"id=$(probe leave 0 /subjects/bfd-pie-4096/subject threads {threads})\n"
                           + script, timeout=900).output
    return {way: int(time) / 1000 for way, time in map(str.split, output.splitlines())}


def main() -> None:
    kernel = KERNELS["".join(sys.argv[1:]) or "x86_64-6.12"]
    for threads, script in (200, ALL_STACKS), (2000, ALL_STACKS), (500, ONE_PROCESS):
        print(threads, "threads:", millions_of_instructions(kernel, threads, script))


if __name__ == "__main__":
    main()
