# SPDX-License-Identifier: GPL-2.0-only
"""Wrong tables, trashed stacks and faults of our own. CRASHES=1000 gives the long form."""

import collections
import os
import re

import pytest

from harness import build, lies, prover, traces, victim

pytestmark = pytest.mark.kernels("x86_64-7.3", "arm64-7.3")

CRASHES = int(os.environ.get("CRASHES", 48))
CRASHES_IN_A_ROUND = (("task", "warn", ["act_warn"]), ("task", "leaf", ["leaf", "act_leaf"]),
                      ("task", "realigned", ["leaf", "act_realigned"]),
                      ("task", "null_call", ["0x0", "act_null_call"]),
                      ("kthread", "leaf", ["leaf", "act_leaf"]), ("irq", "warn", ["act_warn"]),
                      ("nested", "warn", ["act_warn"]), ("bh_enable", "warn", ["act_warn"]))
LEAVES = ("leaf", "0x0", "spin_leaf")
SECOND_FAULT = re.compile(r"KASAN: (?!null-ptr)|UBSAN|recursive fault|circular|\[dwunwind\]")


def test_lying_tables(bare_guest, tmp_path):
    guest, kernel, outcomes = bare_guest, bare_guest.kernel, collections.Counter()
    files = {"vmlinux": kernel.vmlinux, "victim.ko": build.helper(kernel, "victim")}
    for name, file in files.items():
        build.only_cfi(kernel, file, tmp_path / name)
    guest.run("rm /usr/lib/debug; insmod /tmp/victim.ko\n"
              "insmod /tmp/dwunwind.ko debug_path=/tmp/lies\n")
    for seed in range(-(-CRASHES // len(CRASHES_IN_A_ROUND))):
        for name in files:
            guest.put(lies.with_wrong_cfi(tmp_path / name, seed, (0.03, 0.1, 0.5)[seed % 3]),
                      f"/tmp/lies/{name}")
        listed = guest.run("echo rescan >/proc/dwunwind/control; cat /proc/dwunwind/objects").output
        assert listed.count("path=/tmp/lies/") == 2
        for context, action, innermost in CRASHES_IN_A_ROUND:
            log = guest.run(victim.command(context, action)).log
            assert not SECOND_FAULT.search(log), log
            [ours], truth = traces.ours(log), innermost + victim.callers(log)
            # Frame pointers cannot vouch for a leaf's caller, so there a lie can go unnoticed.
            vouched = [name for before, name in zip([""] + truth, truth)
                       if kernel.arch.name == "x86_64" or before not in LEAVES]
            shown = ours.names if ours.complete else [
                frame.name for frame in traces.stock(log)[0].frames]
            assert traces.is_subsequence(vouched[1:], shown), log
            assert traces.is_subsequence(ours.names, truth), log
            outcomes[re.sub(r"[\d(].*frames|,.*", "", ours.outcome)] += 1
    print(f"{kernel.name}: {dict(outcomes)}")
    assert len(outcomes) > 1


def test_trashed_stacks(guest):
    count = 0
    for _ in range(-(-CRASHES // 8)):
        log = guest.run(victim.command("task", "trashed") * 8).log
        assert not SECOND_FAULT.search(log), log
        ours = traces.ours(log)
        assert len(ours) == log.count("WARNING:") - log.count("WARNING: stack") == 8, log
        assert len(traces.stock(log)) == sum(not trace.complete for trace in ours)
        count += sum(not trace.complete for trace in ours)
    assert count


def test_wild_registers(guest):
    log = guest.run(prover.insmod(f"wild={CRASHES * 100}")).log
    assert f"prover: walks={CRASHES * 100} " in log and not SECOND_FAULT.search(log), log
    assert not traces.parse(log)


@pytest.mark.parametrize("action", ["warn", "leaf"])
def test_fault_or_warning_in_our_own_crash_path(guest, action):
    guest.run(victim.command("kprobe", action, "dwu_trace_take"))
    log = guest.run(victim.command("task", "warn")).log
    # The kernel's trace of the second event holds the first one's chain as well.
    names = traces.stock(log)[0].names
    assert traces.is_subsequence(["on_kprobe", "on_dump", "act_warn", "victim_write"], names)
    assert "walks_declined: 1" in guest.run("cat /proc/dwunwind/status").output
    log = guest.run(victim.command("task", "warn")).log
    assert "chain_b" in traces.parse(log)[0].names
