# SPDX-License-Identifier: GPL-2.0-only
"""Measures each piece of work beside its peer. Arguments choose among the groups."""

import sys
from typing import Callable

from .. import kernels, programs
from ..host import run
from . import kernel, prepare, threads
from .table import compare, figures, heading


def in_guests(counting: bool) -> None:
    for stock in kernels.selected("x86_64-6.12", "arm64-6.12"):
        kernel.measure(stock, counting)


def many_threads() -> None:
    for counting in True, False:
        threads.measure(kernels.KERNELS["x86_64-6.12"], counting)


def host_walker() -> None:
    heading("The portable walker on this machine, beside libunwind")
    for line in map(figures, run(programs.program("walker-bench")).splitlines()):
        compare(f"One frame of {line['frames']:.0f}, warm", "ns", line["libunwind"], line["ours"])


GROUPS: dict[str, Callable[[], None]] = {
    "instructions": lambda: in_guests(True),
    "time": lambda: in_guests(False),
    "threads": many_threads,
    "host": host_walker,
    "prepare": prepare.main,
}


def main() -> None:
    for name in sys.argv[1:] or GROUPS:
        if name not in GROUPS:
            raise SystemExit(f"There is no benchmark {name}. BENCH may name: {' '.join(GROUPS)}")
        GROUPS[name]()


main()
