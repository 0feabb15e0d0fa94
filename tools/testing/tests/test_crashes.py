# SPDX-License-Identifier: GPL-2.0-only
"""Ordinary crashes give exactly the frames that the victim module is built to have."""

import re

import pytest

from harness import build, pool, traces, victim
from harness.guest import Machine
from harness.host import run


@pytest.fixture(params=["victim", "victim_eh"])
def module(request):
    return request.param


@pytest.fixture
def guest(kernel, module):
    """With the victim that has only .debug_frame, or the one that has only .eh_frame."""
    with pool.loaded(Machine(kernel)) as running:
        if module != "victim":
            running.run(f"rmmod victim; insmod /tmp/{module}.ko")
        yield running


def test_victims_have_one_kind_of_cfi_each(kernel):
    for name, wanted in ("victim", [".debug_frame"]), ("victim_eh", [".eh_frame"]):
        sections = run("readelf", "-SW", build.helper(kernel, name))
        assert re.findall(r"\] +(?:\.init)?(\.eh_frame|\.debug_frame) ", sections) == wanted


def faulting_function(log):
    return re.search(r"(?:RIP: 0010:|pc : )([\w.]+)", log)[1]


def test_faults(guest, module):
    sizes = {name: int(size, 16) for size, name in re.findall(
        r"^\w+ (\w+) . (\S+)$", run("nm", "-S", build.helper(guest.kernel, module)), re.M)}
    has_cold_part = "act_cold.cold" in sizes
    assert has_cold_part or "clang" in guest.kernel.name
    innermost = {
        "leaf": ["leaf", "act_leaf"],
        "null_call": ["0x0", "act_null_call"],
        "wild_call": ["0xffffa12345678000", "act_wild_call"],
        "memcpy": [None, "act_memcpy"],
        "noreturn": ["never_returns", "act_noreturn"],
        "cold": ["act_cold.cold" if has_cold_part else "act_cold"],
        "realigned": ["leaf", "act_realigned"],
        "warn": ["act_warn"],
        # Last, since an arm64 kernel is unwell after it.
        "bug": ["act_bug"],
    }
    for action, frames in innermost.items():
        log = guest.run(victim.command("task", action)).log
        trace = victim.sole_trace(log.split("---[ end trace")[0])
        if action == "memcpy":
            frames[0] = faulting_function(log)
            assert "memcpy" in frames[0]
        assert trace.names == frames + victim.callers(log), log
        assert "no DWARF" not in str(trace)
        # All but the entry code, and a first frame that has no CFI.
        by_cfi = len(trace.frames) - 1 - (action in ("null_call", "wild_call", "memcpy"))
        assert f"({by_cfi} cfi, " in trace.outcome, log
        if action == "noreturn":
            assert trace.frames[1].offset == sizes["act_noreturn"], log


def test_dump_from_timer_that_hit_a_leaf(guest):
    log = guest.run(victim.STOCK_ALWAYS + victim.command("irq", "dump")).log
    [trace] = traces.ours(log)
    assert trace.complete
    assert trace.names == victim.dump_frames(log) + ["act_dump"] + victim.callers(log)
    assert trace.names.count("spin_leaf") == trace.names.count("spin_caller") == 1
    assert trace.markers == {"x86_64": ["<IRQ>", "</IRQ>", "<TASK>", "</TASK>"],
                             "arm64": ["<interrupt>"]}[guest.kernel.arch.name]


def test_panic(guest):
    log = guest.run_to_death(victim.STOCK_ALWAYS + victim.command("task", "panic"))
    [trace] = traces.ours(log)
    assert trace.complete
    assert trace.names == victim.dump_frames(log) + ["act_panic"] + victim.callers(log)


def test_kernel_thread(guest):
    log = guest.run(victim.command("kthread", "leaf")).log
    assert victim.sole_trace(log).names == ["leaf", "act_leaf"] + victim.callers(log)
    assert victim.callers(log)[-1].startswith("ret_from_fork")


@pytest.mark.parametrize("module", ["victim"])
def test_crash_in_init_of_a_module_from_any_folder(guest):
    log = guest.run("mkdir '/tmp/my driver'; cd '/tmp/my driver'; mv ../bad_init.ko .\n"
                    + victim.STOCK_ALWAYS + "insmod ./bad_init.ko || true").log
    [trace] = traces.ours(log)
    stock = traces.stock(log)[0].names
    assert trace.names[2] in ("bad_init", "init_module")
    assert trace.names == (["core_leaf", "init_helper", trace.names[2]]
                           + stock[stock.index("do_one_initcall"):])
    assert f"({len(trace.frames) - 1} cfi, " in trace.outcome
