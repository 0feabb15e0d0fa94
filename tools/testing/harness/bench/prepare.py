# SPDX-License-Identifier: GPL-2.0-only
"""Times `dwunwind prepare` beside llvm-gsymutil, on Debian's x86_64 kernel."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable

from .. import packs
from ..host import Word
from ..kernels import KERNELS
from ..programs import program

ROUNDS = 5
LINE_PARTS = ("index", "spans", "functions", "strings")

Command = Callable[[Path], list[Word]]


def measure(command: Command) -> tuple[float, float, float, float]:
    """Seconds of wall time and of CPU; megabytes of memory and of output."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        with subprocess.Popen(command(Path(folder)), stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{process.args!r} failed")
        return (time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 977,
                sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6)


def main() -> None:
    kernel = KERNELS["x86_64-6.12"]
    pack = packs.kernel_pack(kernel)

    def prepare(file: Path) -> Command:
        return lambda folder: [program("dwunwind"), "prepare", "-o", folder, file]

    commands: dict[str, Command] = {
        "llvm-gsymutil vmlinux": lambda folder: ["llvm-gsymutil-19", "--quiet", "--convert",
                                                 kernel.vmlinux, "-o", folder / "gsym"],
        "prepare vmlinux": prepare(kernel.vmlinux),
    }
    for name in ("virtio_blk.ko", "xfs.ko"):
        commands[f"prepare {name}"] = prepare(next((kernel.root / "usr/lib/debug").rglob(name)))
    rounds = [list(map(measure, commands.values())) for _ in range(ROUNDS)]

    print(f"\n{'median of ' + str(ROUNDS):24}  wall s   CPU s  memory MB  output MB")
    for name, results in zip(commands, zip(*rounds)):
        wall, cpu, memory, output = map(statistics.median, zip(*results))
        print(f"{name:24}{wall:8.2f}{cpu:8.2f}{memory:11.0f}{output:11.2f}")
    lines = sum(len(packs.contents(pack, f".dwu.{part}")) for part in LINE_PARTS)
    print(f"lines and inline frames of vmlinux: {lines / 1e6:.2f} MB; "
          f"load average {os.getloadavg()[0]:.1f}")
