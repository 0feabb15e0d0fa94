# SPDX-License-Identifier: GPL-2.0-only
"""The stacks of many threads: /proc/dwunwind/ beside /proc/PID/stack, eu-stack and gdb."""

from .. import pool, userspace
from ..guest import Machine
from ..kernels import Kernel
from .kernel import COUNTING
from .table import compare, heading

KERNEL_FRAMES = """cd /sys/module/dwunwind/parameters; echo frames >detail; echo 0 >user
                   /subjects/race"""


def race(kernel: Kernel, counting: bool, scene: str, script: str) -> dict[str, float]:
    """Return what each way takes, in millions."""
    root = userspace.debian_root(kernel.arch, "peers", ("elfutils", "gdb-minimal"))
    machine = Machine(kernel, cpus=1, megabytes=1024, disks=userspace.disks(kernel.arch, root),
                      qemu_options=COUNTING if counting else ())
    with pool.with_files(machine, userspace.MOUNT) as guest:
        output = guest.run(f"id=$(probe leave 0 /subjects/bfd-pie-4096/subject {scene})\n" + script,
                           timeout=900).output
    return {way: int(time) / 1000 for way, time in map(str.split, output.splitlines())}


def measure(kernel: Kernel, counting: bool) -> None:
    unit = "M instructions" if counting else "ms"
    heading(f"Threads on {kernel.release}")
    for threads in 200, 2000:
        took = race(kernel, counting, f"threads {threads}", KERNEL_FRAMES)
        compare(f"Kernel stacks of {threads:,} threads", unit, took["stack_files"], took["tasks"])
    for what, scene in (("50 threads", "threads 50"), ("500 threads", "threads 500"),
                        ("100 frames", "deep 100"), ("1,000 frames", "deep 1000")):
        took = race(kernel, counting, scene, "/subjects/race $id")
        for peer in "eu-stack", "gdb":
            compare(f"Kernel and user stacks of {what}, beside {peer}", unit, took[peer],
                    took["backtrace"])
