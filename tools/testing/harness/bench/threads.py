# SPDX-License-Identifier: GPL-2.0-only
"""The stacks of many threads: /proc/dwunwind/ beside /proc/PID/stack and eu-stack."""

from .. import userspace
from ..kernels import Kernel
from .kernel import COUNTING
from .table import compare, heading, state

KERNEL_FRAMES = """cd /sys/module/dwunwind/parameters; echo frames >detail; echo 0 >user
                   /subjects/race"""


def race(kernel: Kernel, counting: bool, threads: int, script: str) -> dict[str, float]:
    """Return what each way takes, in millions."""
    with userspace.loaded(kernel, 1, COUNTING if counting else ()) as guest:
        output = guest.run(f"id=$(probe leave 0 /subjects/bfd-pie-4096/subject threads {threads})\n"
                           + script, timeout=900).output
    return {way: int(time) / 1000 for way, time in map(str.split, output.splitlines())}


def measure(kernel: Kernel, counting: bool) -> None:
    unit = "M instructions" if counting else "ms"
    heading(f"Threads on {kernel.release}")
    for threads in 200, 2000:
        took = race(kernel, counting, threads, KERNEL_FRAMES)
        compare(f"Kernel stacks of {threads:,} threads", unit, took["stack_files"], took["tasks"])
    took = race(kernel, counting, 500, "/subjects/race $id")
    compare("Kernel and user stacks of 500 threads, beside eu-stack", unit, took["eu-stack"],
            took["backtrace"])
    state("The same from tasks, with every other thread", unit, took["tasks"])
