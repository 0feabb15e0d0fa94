# SPDX-License-Identifier: GPL-2.0-only
"""Traces go on across interrupts, exceptions and switches of stack."""

import re

import pytest

from harness import pool, traces, victim
from harness.guest import Machine

# PREEMPT_RT runs softirqs in threads.
SOFTIRQ_KERNELS = [f"{arch}-{series}" for arch in ("x86_64", "arm64")
                   for series in ("6.1", "6.12", "7.3")] + ["x86_64-7.3-fp", "arm64-7.3-clang"]
ON_IRQ_STACK = ["<IRQ>", "</IRQ>", "<TASK>", "</TASK>"]


def assert_exact(guest, log, innermost, x86_markers, arm64_markers):
    trace = victim.trace_through(log, innermost[0])
    assert trace.names == innermost + victim.callers(log), log
    assert trace.markers == (x86_markers if guest.kernel.arch.name == "x86_64" else arm64_markers)
    assert not traces.stock(log), log


def first_oops(log):
    return log[:log.index("---[ end trace")]


def test_fault_in_interrupt(guest):
    log = first_oops(guest.run_to_death(victim.command("irq", "leaf")))
    assert_exact(guest, log, ["leaf", "act_leaf"], ON_IRQ_STACK, ["<interrupt>"])


@pytest.mark.kernels(*SOFTIRQ_KERNELS)
def test_softirqs_and_nested_interrupts(guest):
    for context, interrupts in ("bh_enable", 0), ("nested", 2):
        log = guest.run(victim.command(context, "warn")).log
        assert victim.callers(log).count("spin_caller") == interrupts
        assert_exact(guest, log, ["act_warn"], ON_IRQ_STACK, ["<interrupt>"] * interrupts)
    log = first_oops(guest.run_to_death(victim.command("softirq", "leaf")))
    assert_exact(guest, log, ["leaf", "act_leaf"], ON_IRQ_STACK, ["<interrupt>"])


@pytest.mark.kernels("x86_64-6.1", "x86_64-6.12", "x86_64-7.3", "x86_64-7.3-fp", "x86_64-6.12-rt")
def test_nmi(guest):
    log = guest.run(victim.command("nmi", "warn") + "sleep 0.2").log
    assert_exact(guest, log, ["act_warn"], ["<NMI>", "</NMI>", "<TASK>", "</TASK>"], None)


@pytest.mark.kernels("arm64-7.3-clang")
def test_pseudo_nmi(kernel):
    with pool.loaded(Machine(kernel, append="irqchip.gicv3_pseudo_nmi=1")) as guest:
        guest.run(victim.command("ftrace", "warn", "show_regs"))
        victim.start(guest, "nowhere_masked", "warn")
        log = guest.run("echo l >/proc/sysrq-trigger\n" + victim.RELEASE).log
    trace = victim.trace_through(log, "act_warn")
    assert trace.names == ["act_warn"] + victim.callers(log)
    assert trace.markers == ["<interrupt>"] and "spin_caller" in trace.names


@pytest.mark.kernels("x86_64-7.3", "arm64-7.3", "x86_64-7.3-fp", "arm64-7.3-clang",
                     "x86_64-6.12-rt")
def test_preempted_task(guest):
    victim.start(guest, "nowhere_preemptible", "dump")
    log = guest.run("taskset 2 sh -c 'echo t >/proc/sysrq-trigger'").log
    names = victim.trace_through(log, "spin_leaf").names
    assert "preempt_schedule_irq" in names
    assert names[names.index("spin_leaf"):][:4] == ["spin_leaf", "spin_caller", "spinning_thread",
                                                    "kthread"]


def test_task_that_has_never_run(guest):
    guest.put_program("newborn")
    log = guest.run("taskset 1 /tmp/newborn").log
    [new] = [trace for trace in traces.ours(log) if len(trace.frames) == 1]
    assert new.complete and new.names[0].startswith("ret_from_fork") and new.frames[0].offset == 0


def test_recursion_is_folded(guest):
    log = guest.run(victim.command("task", "deep")).log
    trace = victim.sole_trace(log)
    assert trace.unfolded == ["recurse"] * 201 + ["act_deep"] + victim.callers(log)
    assert len(trace.frames) < 25


def test_stack_overflow(guest):
    log = guest.run_to_death(victim.AVOID_CPU_0 + victim.command("task", "overflow"))
    assert "KASAN" not in log.replace("SMP KASAN", "")
    if guest.kernel.name == "arm64-7.3":
        # With KASAN's large frames, the 4 KB overflow stack has no room for us.
        assert not traces.ours(log) and "act_overflow" in traces.stock(log)[0].names
        return
    trace = victim.trace_through(log, "act_overflow")
    names = trace.unfolded
    assert names.count("recurse") > 400
    assert names[names.index("recurse"):] == (["recurse"] * names.count("recurse")
                                              + ["act_overflow"] + victim.callers(log))
    if guest.kernel.arch.name == "arm64":
        assert "handle_bad_stack" in names and trace.markers == ["<exception>"]
    assert len(str(trace)) < 6144
    assert len(re.findall("stack guard page was hit|Insufficient stack space", log)) == 1


def test_lost_trail_is_stated_and_stock_trace_follows(guest):
    log = guest.run(victim.command("task", "smashed")).log
    ours, stock = traces.parse(log)
    assert ours.names == ["act_warn", "smash"] and len(ours.frames) == 2
    assert ours.outcome == "stopped after 2 frames: the return address is not in code"
    assert not stock.outcome and len(stock.frames) > 2


def test_scan_marks_what_it_finds(guest):
    log = guest.run("echo 1 >/sys/module/dwunwind/parameters/scan\n"
                    + victim.command("task", "smashed")).log
    ours, stock = traces.parse(log)
    assert ours.names == ["act_warn", "smash"] and ours.outcome.startswith("stopped after 2 frames")
    guesses = [frame.name for frame in ours.frames if frame.guess]
    # Stale words may come first. From a true one on, CFI gives the true chain.
    assert guesses[-len(victim.callers(log)):] == victim.callers(log)
    assert not stock.outcome
