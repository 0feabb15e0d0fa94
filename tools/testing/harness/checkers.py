# SPDX-License-Identifier: GPL-2.0-only
"""Guests under KASAN, UBSAN, lockdep, RCU checking and kmemleak."""

import re
from collections import Counter

from .guest import Guest, Machine
from .kernels import Kernel

KERNELS = ("x86_64-7.3", "arm64-7.3")
# The victim's WARN is wanted.
REPORT = re.compile(r"BUG|KASAN|UBSAN|INFO: (?!NMI handler)|Oops: |WARNING: (?!.*act_warn)")


def machine(kernel: Kernel) -> Machine:
    """The watchdogs allow for how slow this is."""
    return Machine(kernel, append="kmemleak=on irqchip.gicv3_pseudo_nmi=1 watchdog_thresh=60 "
                                  "rcupdate.rcu_cpu_stall_timeout=120")


def assert_no_report(log: str) -> None:
    report = REPORT.search(log)
    assert not report, (Counter(re.findall(f"(?:{REPORT.pattern}).{{0,80}}", log)),
                        log[max(report.start() - 1000, 0):report.start() + 8000])


def assert_no_leak(guest: Guest) -> None:
    """kmemleak spares what is under five seconds old, and what it sees for the first time."""
    result = guest.run("""until rmmod dwunwind 2>/dev/null; do sleep 0.1; done; sleep 5
                          cd /sys/kernel/debug; echo scan >kmemleak; echo scan >kmemleak
                          echo scan >kmemleak; cat kmemleak""", timeout=600)
    assert_no_report(result.log)
    assert not result.output, result.output
