# SPDX-License-Identifier: GPL-2.0-only
"""The trace is right wherever the kernel is stopped. SAMPLES=100000 gives the long form."""

import os
import re

import pytest

from harness import build, pool, prover
from harness.guest import Machine
from harness.host import run

SAMPLES = int(os.environ.get("SAMPLES", 2000))
# Never run; or refused by arm64's kprobes: ftrace's nop, and the check of a signature.
PADDING = re.compile(r"nop|int3|xchg +%ax,%ax|udf|\.inst|\.word|autiasp")


def offsets(ranges):
    return {offset for part in ranges.split(",") for ends in [list(map(int, part.split("-")))]
            for offset in range(ends[0], ends[-1] + 1)}


def test_every_instruction(guest):
    log = guest.run(prover.insmod()).log
    assert "prover: wrong=0\n" in log, log
    stopped = dict(re.findall(r"prover: (subject_\w+) stops=\d+ offsets=(\S+)", log))
    assert len(stopped) >= 7
    for name, ranges in stopped.items():
        code = re.findall(r"^ +(\w+):\t(.*)", run(
            f"{guest.kernel.arch.triple}-objdump", f"--disassemble={name}", "--no-show-raw-insn",
            build.helper(guest.kernel, "prover")), re.M)
        start = int(code[0][0], 16)
        missed = [(address, text) for address, text in code
                  if int(address, 16) - start not in offsets(ranges) and not PADDING.search(text)]
        assert not missed, name


def check_samples(guest, options, one_incomplete_in):
    guest.put_program("load")
    result = guest.run(prover.START_LOAD + prover.insmod(f"samples={SAMPLES} {options}")
                       + "killall load; cat /proc/dwunwind/status", timeout=180 + SAMPLES / 50)
    counts = prover.counts(result.log)
    stopped = re.findall(r"walks_(?!complete)(\w+): ([1-9]\d*)", result.output)
    print(f"{guest.kernel.name} {options}: {counts} {stopped}\n{result.log}")
    assert counts["samples"] >= SAMPLES and counts["wrong"] == 0, result.log
    incomplete = counts["samples"] - counts["complete"]
    # The short form allows for chance.
    assert incomplete <= max(counts["samples"], 10000) // one_incomplete_in, result.log
    assert sum(int(count) for _, count in stopped) >= incomplete
    assert not re.search(r"WARNING|BUG|Call [Tt]race", result.log), result.log
    return counts


@pytest.mark.kernels("x86_64-6.1", "x86_64-6.12", "x86_64-7.3-fp", "arm64-6.1", "arm64-6.12",
                     "arm64-7.3-clang", "x86_64-6.12-rt")
def test_timer_samples(guest):
    counts = check_samples(guest, "", 1000)
    if guest.kernel.arch.name == "arm64":
        assert counts["stock_lost"] > 0


@pytest.mark.kernels("x86_64-6.12")
def test_nmi_samples_with_page_table_isolation(kernel):
    with pool.loaded(Machine(kernel, append="pti=on")) as guest:
        # An NMI can also hit a context switch, where the stack is not yet the current task's.
        assert check_samples(guest, "nmi=1", 100)["in_assembly"] > 0
