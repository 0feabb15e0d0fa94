# SPDX-License-Identifier: GPL-2.0-only
"""The kernel's own crash suite and decoders. LKDTM=all runs every crash type."""

import os
import re
import subprocess

import pytest

from harness import build, kernels, pool, traces, victim
from harness.guest import GuestDied, GuestHung, Machine

pytestmark = pytest.mark.kernels("x86_64-7.3", "arm64-7.3")

USUAL_TYPES = ("PANIC", "WARNING", "EXCEPTION", "EXHAUST_STACK", "CORRUPT_STACK", "EXEC_STACK",
               "WRITE_AFTER_FREE")
# These never return, or only after an age, and print nothing unless a watchdog does.
ENDLESS_TYPES = ("LOOP", "SPINLOCKUP", "SOFTLOCKUP", "HARDLOCKUP", "SMP_CALL_LOCKUP", "HUNG_TASK",
                 "ATOMIC_TIMING", "REFCOUNT_TIMING")
TRIGGER = "/sys/kernel/debug/provoke-crash/DIRECT"
LOAD_LKDTM = "insmod /lib/modules/*/kernel/drivers/misc/lkdtm/lkdtm.ko\n"


def crash_types():
    if os.environ.get("LKDTM") != "all":
        return USUAL_TYPES
    sources = (kernels.source_tree() / "drivers/misc/lkdtm").glob("*.c")
    found = {name for source in sources
             for name in re.findall(r"\tCRASHTYPE\((\w+)\)", source.read_text())}
    return sorted(found - set(ENDLESS_TYPES))


def provoke(kernel, setup, crash_type):
    """Return the guest's fate and its log."""
    with pool.with_files(Machine(kernel), setup + LOAD_LKDTM) as guest:
        try:
            return "lives", guest.run(
                f"{victim.AVOID_CPU_0}(echo {crash_type} >{TRIGGER}) || true").log
        except GuestHung as hung:
            return "hangs", hung.log
        except GuestDied as death:
            return "dies", death.log


def reliable(trace):
    # Without the minus one, arm64 names the neighbour of a caller that never returns.
    return [frame.name for frame in trace.frames
            if not frame.guess and frame.offset and frame.name != "dump_backtrace"]


@pytest.mark.parametrize("crash_type", crash_types())
def test_lkdtm(kernel, crash_type):
    fate, log = provoke(kernel, "", crash_type)
    our_fate, our_log = provoke(kernel, "insmod /tmp/dwunwind.ko user=0\n", crash_type)
    assert our_fate == fate, our_log
    without, ours, remaining = traces.stock(log), traces.ours(our_log), traces.stock(our_log)
    if "Insufficient stack space" in log:
        # With KASAN's large frames, arm64's overflow stack has no room for us.
        # The kernel's own trace may overflow it too, so what follows that varies.
        assert not ours and remaining[0].names == without[0].names
        return
    assert len(ours) == len(without) and (without or crash_type not in USUAL_TYPES), our_log
    assert len(remaining) == sum(not trace.complete for trace in ours)
    for stock, trace in zip(without, ours):
        shown = trace.unfolded if trace.complete else remaining.pop(0).names
        assert traces.is_subsequence(reliable(stock), shown), f"{stock}\n{trace}"
    print(f"lkdtm: {fate}, {len(ours)} traces, {sum(trace.complete for trace in ours)} complete")


def script(name, kernel, *arguments, stdin=""):
    environment = {**os.environ, "CROSS_COMPILE": f"{kernel.arch.triple}-",
                   "ARCH": kernel.arch.name}
    return subprocess.run([kernels.source_tree() / "scripts" / name, *arguments], input=stdin,
                          env=environment, text=True, capture_output=True, check=True).stdout


def test_decoders(guest):
    kernel, module = guest.kernel, build.helper(guest.kernel, "victim")
    log = guest.run(victim.command("irq", "warn")).log
    trace = victim.sole_trace(log)
    text = "".join(f"[    1.000000] {line}\n" for line in trace.lines if "Code:" not in line)
    decoded = script("decode_stacktrace.sh", kernel, kernel.vmlinux, "auto", module.parent,
                     stdin=text)
    for frame in trace.frames:
        assert re.search(rf"[ :]{frame.name} \(\S+\.[chS]:\d+", decoded), decoded
    assert all(line in decoded for line in trace.lines if line.startswith(("     at", "dwunwind")))

    for frame, file in zip((trace.frames[1], trace.frames[trace.names.index("kthread")]),
                           (module, kernel.vmlinux)):
        line = script("faddr2line", kernel, file, f"{frame.name}+{frame.offset:#x}/{frame.size:#x}")
        assert re.search(rf"{frame.name} at \S+\.c:\d+", line)
