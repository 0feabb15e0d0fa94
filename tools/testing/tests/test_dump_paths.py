# SPDX-License-Identifier: GPL-2.0-only
"""Wherever the kernel would print a trace, it prints ours."""

import re

import pytest

from harness import kernels, pool, traces, victim
from harness.guest import Machine

SPINNER = ["spin_leaf", "spin_caller", "spinning_thread", "kthread"]
# Another CPU prints it, line by line.
UNTIL_SHOWN = "until dmesg | grep -A8 spinning_thread | grep -q dwunwind:; do sleep 0.2; done\n"


def sysrq(key):
    return f"echo {key} >/proc/sysrq-trigger\n"


def until_logged(text):
    return f"until dmesg | grep -q '{text}'; do sleep 0.2; done\n"


def assert_shows_spinner(log):
    names = victim.trace_through(log, "spin_leaf").names
    names = names[names.index("spin_leaf"):]
    assert names[:4] == SPINNER and names[4:] in (["ret_from_fork"],
                                                  ["ret_from_fork", "ret_from_fork_asm"]), log


def assert_shows_sleeper(log, started):
    names = victim.trace_through(log, "act_sleep").names
    assert names[names.index("act_sleep"):] == ["act_sleep"] + victim.callers(started)
    assert names[0] in ("__schedule", "__switch_to") and "schedule_timeout" in names


def test_sysrq_w_and_t(guest):
    started = victim.start(guest, "task", "sleep")
    log = guest.run(sysrq("w")).log
    assert_shows_sleeper(log, started)
    assert not traces.stock(log)

    log = guest.run(victim.STOCK_ALWAYS + sysrq("t")).log
    found = traces.parse(log)
    assert len(found) > 40
    for ours, stock in zip(found[::2], found[1::2]):
        if ours.outcome != "stopped after 0 frames: the task is running on another CPU":
            assert ours.complete and not stock.outcome, ours
            wanted = [name for name in stock.names if name != "dump_backtrace"]
            # Without the minus one, arm64 names the neighbour of a caller that never returns.
            wanted = [name for name, frame in zip(wanted, stock.frames[-len(wanted):])
                      if frame.offset or guest.kernel.arch.name != "arm64"]
            assert traces.is_subsequence(wanted, ours.names), f"{ours}\n{stock}"


# With PREEMPT_RT the threads that print may wait behind the spinner for ever.
@pytest.mark.kernels(*(name for name in kernels.KERNELS if not name.endswith("-rt")))
def test_sysrq_l(guest):
    victim.start(guest, "nowhere", "dump")
    assert_shows_spinner(guest.run(sysrq("l") + UNTIL_SHOWN + victim.RELEASE).log)


def test_hung_task(guest):
    started = victim.start(guest, "task", "sleep")
    log = guest.run("echo 1 >/proc/sys/kernel/hung_task_timeout_secs\n"
                    + until_logged("dwunwind: complete")).log
    assert "blocked for more than" in log
    assert_shows_sleeper(log, started)


def lockup_log(guest, setting, context, sign):
    log = guest.run(setting).log
    log += victim.start(guest, context, "dump")
    log += guest.run(until_logged(sign) + UNTIL_SHOWN + victim.RELEASE).log
    return log[re.search(sign, log).start():]


@pytest.mark.kernels("x86_64-6.12", "arm64-6.12", "x86_64-7.3-fp", "arm64-7.3-clang")
def test_soft_lockup(guest):
    assert_shows_spinner(lockup_log(guest, "echo 1 >/proc/sys/kernel/watchdog_thresh", "nowhere",
                                    "soft lockup - CPU#1"))


@pytest.mark.kernels("x86_64-6.1", "arm64-6.1", "x86_64-7.3-fp", "arm64-7.3-clang")
def test_rcu_stall(guest):
    assert_shows_spinner(lockup_log(
        guest, "echo 3 >/sys/module/rcupdate/parameters/rcu_cpu_stall_timeout", "nowhere",
        "rcu: INFO: rcu_"))


# QEMU's x86 has no performance counter to drive the detector, and arm64 needs pseudo-NMIs.
@pytest.mark.kernels("arm64-7.3-clang")
def test_hard_lockup(kernel):
    with pool.loaded(Machine(kernel, append="irqchip.gicv3_pseudo_nmi=1")) as guest:
        assert_shows_spinner(lockup_log(guest, "echo 1 >/proc/sys/kernel/watchdog_thresh",
                                        "nowhere_masked", "hard LOCKUP"))


@pytest.mark.kernels("x86_64-7.3", "arm64-7.3")
@pytest.mark.parametrize("checker, sign", [("kasan", "BUG: KASAN: slab-out-of-bounds"),
                                           ("ubsan", "UBSAN: shift-out-of-bounds"),
                                           ("lockdep", "possible circular locking")])
def test_checkers(guest, checker, sign):
    log = guest.run(victim.STOCK_ALWAYS + f"insmod /tmp/reports.ko checker={checker}").log
    assert sign in log
    names = victim.trace_through(log, "chain").names
    assert names == traces.stock(log)[0].names
    assert names[names.index("chain") - 1].removesuffix(".cold") == f"offend_{checker}"


@pytest.mark.kernels("x86_64-6.12", "arm64-6.12")
def test_four_cpus_at_once(kernel):
    with pool.loaded(Machine(kernel, cpus=4)) as guest:
        log = guest.run(victim.command("all_cpus", "warn")).log
    for line in "Call [Tt]race:", r"\]  act_warn\+", r"\]  meet_and_act\+", "dwunwind: complete":
        assert len(re.findall(line, log)) == 4, log


def test_log_level_is_the_callers(guest):
    assert victim.sole_trace(guest.run(victim.command("task", "dump_as_notice")).log).levels == {5}
    assert victim.sole_trace(guest.run(victim.command("task", "warn")).log).levels == {4}


@pytest.mark.kernels("x86_64-6.12")
def test_trace_comes_before_kdump(kernel):
    with pool.loaded(Machine(kernel, append="crashkernel=160M", megabytes=1024)) as guest:
        guest.put_program("kdump")
        guest.put(kernel.image, "/tmp/image")
        guest.start("/tmp/kdump /tmp/image 'console=ttyS0 earlyprintk=ttyS0 nr_cpus=1'\n"
                    "echo 1 >/proc/sys/kernel/panic_on_oops\n" + victim.command("task", "leaf"))
        log = guest.read_until(re.compile(b"Linux version|@done"), 180).string.decode()
    assert "Linux version" in log
    assert victim.trace_through(log, "leaf").names == ["leaf", "act_leaf"] + victim.callers(log)
