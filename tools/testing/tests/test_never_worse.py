# SPDX-License-Identifier: GPL-2.0-only
"""Wrong tables, trashed stacks and faults of our own. CRASHES=1000 gives the long form."""

import collections
import os
import re

import pytest

from harness import build, lies, packs, prover, traces, victim
from harness.objects import RESCAN, assert_exact_crash

pytestmark = pytest.mark.kernels("x86_64-7.3", "arm64-7.3")

CRASHES = int(os.environ.get("CRASHES", 16))
CRASHES_IN_A_ROUND = (("task", "warn", ["act_warn"]), ("task", "leaf", ["leaf", "act_leaf"]),
                      ("task", "realigned", ["leaf", "act_realigned"]),
                      ("task", "null_call", ["0x0", "act_null_call"]),
                      ("kthread", "leaf", ["leaf", "act_leaf"]), ("irq", "warn", ["act_warn"]),
                      ("nested", "warn", ["act_warn"]), ("bh_enable", "warn", ["act_warn"]))
LEAVES = ("act_warn", "leaf", "0x0", "spin_leaf")
SECOND_FAULT = re.compile(r"KASAN: (?!null-ptr)|UBSAN|recursive fault|circular|\[dwunwind\]")


def crash(guest, context, action, innermost):
    """Check that the true chain is in the log, and return our trace."""
    log = guest.run(victim.command(context, action)).log
    assert not SECOND_FAULT.search(log), log
    [ours], truth = traces.ours(log), innermost + victim.callers(log)
    # Frame pointers cannot vouch for a leaf's caller, so there a lie can go unnoticed.
    vouched = [name for before, name in zip([""] + truth, truth)
               if guest.kernel.arch.name == "x86_64" or before not in LEAVES]
    shown = ours.names if ours.complete else [frame.name for frame in traces.stock(log)[0].frames]
    assert traces.is_subsequence(vouched[1:], shown), log
    assert traces.is_subsequence(ours.names, truth), log
    return ours


def test_lying_tables(bare_guest, tmp_path):
    guest, kernel, outcomes = bare_guest, bare_guest.kernel, collections.Counter()
    originals = [kernel.vmlinux, build.helper(kernel, "victim")]
    debug_files = [build.only_cfi(kernel, file, tmp_path / name)
                   for file, name in zip(originals, ("vmlinux", "victim.ko"))]
    guest.run("insmod /tmp/dwunwind.ko debug_path=/tmp/lies user=0; insmod /tmp/victim.ko")
    honest = [crash(guest, *how).outcome for how in CRASHES_IN_A_ROUND]
    for seed in range(-(-CRASHES // len(CRASHES_IN_A_ROUND))):
        in_packs, share = seed % 3 == 1, (0.4, 0.2, 0.1, 0.03)[seed % 4]
        make_lie = lies.wrong_pack if in_packs else lies.with_wrong_cfi
        guest.run("rm -rf /tmp/lies")
        # With more, vmlinux would pass the limit on distinct rules.
        for file, most in zip(map(packs.pack_of, originals) if in_packs else debug_files, (0.1, 1)):
            lie = make_lie(file, seed, min(share, most))
            guest.put(lie, f"/tmp/lies/{file.name}")
        assert guest.run(RESCAN + "cat /proc/dwunwind/objects").output.count("path=/tmp/lies/") == 2
        for how, unmisled in zip(CRASHES_IN_A_ROUND, honest):
            ours = crash(guest, *how)
            outcomes["unaffected" if ours.outcome == unmisled else
                     "complete by other means" if ours.complete else "beside the kernel's"] += 1
    print(f"{kernel.name}: {dict(outcomes)}")
    assert outcomes["unaffected"] < outcomes.total()


def test_trashed_stacks(guest):
    count = 0
    for _ in range(-(-CRASHES // 8)):
        log = guest.run(victim.command("task", "trashed") * 8).log
        assert not SECOND_FAULT.search(log), log
        # The kernel's own unwinder may warn of what it finds.
        ours = [trace for trace in traces.ours(log) if trace.names[0] == "act_warn"]
        stock = [trace for trace in traces.stock(log) if "unwind" not in "".join(trace.names[:1])]
        assert len(ours) == 8 and len(stock) >= sum(not trace.complete for trace in ours), log
        count += sum(not trace.complete for trace in ours)
    print(f"{guest.kernel.name}: {count} beside the kernel's")
    assert count


def test_wild_registers(guest):
    log = guest.run(prover.insmod(f"wild={CRASHES * 100}")).log
    assert f"prover: walks={CRASHES * 100} " in log and not SECOND_FAULT.search(log), log
    assert not traces.parse(log)


@pytest.mark.parametrize("action", ["warn", "leaf"])
def test_fault_or_warning_in_our_own_crash_path(guest, action):
    guest.run(victim.command("kprobe", action, "dwu_trace_take"))
    guest.start(victim.command("task", "warn"))
    log = guest.read_until(re.compile(b"end trace"), 180).string.decode()
    # The kernel's trace of the second event holds the first one's chain as well.
    assert "dwunwind: " not in log
    names = re.findall(r"(\w+)\+0x", log[log.index("on_kprobe", log.index("Call ")):])
    assert traces.is_subsequence(["dwu_trace_take", "on_dump", "chain_a", "victim_write"], names)
    # A task that dies in a kprobe handler leaves the kernel unwell.
    if action == "warn":
        guest.wait()
        assert "walks_declined: 1\n" in guest.run("cat /proc/dwunwind/status").output
        assert_exact_crash(guest)
