# SPDX-License-Identifier: GPL-2.0-only
"""Addresses change, and modules come and go: dwunwind too."""

import re

import pytest

from harness import build, pool, traces, victim
from harness.guest import Guest, Machine
from harness.host import run

BOTH_ARCHES = ("x86_64-6.12", "arm64-6.12")


def crash(guest):
    log = guest.run(victim.command("task", "leaf")).log
    trace = victim.sole_trace(log)
    assert trace.names == ["leaf", "act_leaf"] + victim.callers(log)
    return trace


def address_of(guest, symbol):
    return guest.run(f"grep -w {symbol} /proc/kallsyms | cut -d' ' -f1").output


def test_reload_at_another_address(guest):
    before, first = address_of(guest, "run_action"), crash(guest)
    # Other modules take its place.
    listed = guest.run("rmmod victim; cat /proc/dwunwind/objects; insmod /tmp/demo.ko\n"
                       "insmod /tmp/bad_init.ko in_exit=1; insmod /tmp/victim.ko").output
    assert address_of(guest, "run_action") != before
    second = crash(guest)
    assert (second.frames, second.outcome) == (first.frames, first.outcome)
    assert "victim" not in listed


@pytest.mark.kernels(*BOTH_ARCHES)
def test_old_debug_file_is_refused_for_a_new_build(guest, tmp_path):
    rebuilt = build.stripped_victim(guest.kernel, tmp_path)
    old_id = re.search(r"Build ID: (\w+)", run("readelf", "-n", rebuilt))[1]
    guest.put(rebuilt.read_bytes().replace(bytes.fromhex(old_id), b"new build".ljust(20)),
              "/tmp/new/victim.ko")
    result = guest.run("echo /tmp >/sys/module/dwunwind/parameters/debug_path\n"
                       "rmmod victim; insmod /tmp/new/victim.ko; cat /proc/dwunwind/objects")
    cause = f"/tmp/victim.ko: it is of another build ({old_id})"
    assert f"victim state=fallback reason={cause}" in result.output and cause in result.log
    crash(guest)


def test_sleeper_below_a_stripped_module(guest, tmp_path):
    guest.put(build.stripped_victim(guest.kernel, tmp_path), "/tmp/stripped/victim.ko")
    guest.run("rmmod victim; insmod /tmp/stripped/victim.ko")
    started = victim.start(guest, "task", "sleep")
    trace = victim.trace_through(guest.run("echo w >/proc/sysrq-trigger").log, "act_sleep")
    assert trace.names[trace.names.index("act_sleep"):] == ["act_sleep"] + victim.callers(started)
    theirs = [frame for frame in trace.frames if frame.module == "victim"]
    assert [frame for frame in trace.frames if "no DWARF" in "".join(frame.detail)] == theirs
    assert all(frame.offset for frame in theirs)
    # DWARF takes over again below them, up to the entry code.
    assert f"({len(trace.frames) - len(theirs) - 1} cfi, " in trace.outcome


@pytest.mark.kernels(*BOTH_ARCHES)
def test_same_trace_with_and_without_kaslr(kernel):
    addresses, seen = set(), []
    for append in "", "", "", "nokaslr":
        with Guest(Machine(kernel, append=append)) as guest:
            for module in build.dwunwind(kernel), build.helper(kernel, "victim"):
                guest.put(module, "/tmp/module.ko")
                guest.run("insmod /tmp/module.ko")
            addresses.add(address_of(guest, "vfs_write"))
            seen.append(crash(guest).frames)
    assert len(addresses) >= 3 and all(frames == seen[0] for frames in seen)


def test_exit_text(guest):
    log = guest.run("insmod /tmp/bad_init.ko in_exit=1; rmmod bad_init").log
    trace = victim.sole_trace(log)
    assert trace.names[0] == "exit_helper" and trace.names[1] in ("bad_exit", "cleanup_module")
    assert "delete_module" in trace.names[2] and f"({len(trace.frames) - 1} cfi, " in trace.outcome


def test_rmmod_restores_the_stock_trace(guest):
    log = guest.run("rmmod dwunwind; test ! -e /proc/dwunwind\n"
                    + victim.command("task", "leaf")).log
    assert len(traces.stock(log)) == 1 and not traces.ours(log)
    guest.run("insmod /tmp/dwunwind.ko debug_path=/tmp user=0")
    assert "no DWARF" not in str(crash(guest))


@pytest.mark.kernels("x86_64-6.1", "arm64-6.1")
def test_die_notifier_when_ftrace_is_off(kernel):
    with pool.with_files(Machine(kernel)) as guest:
        result = guest.run("echo 0 >/proc/sys/kernel/ftrace_enabled\n"
                           "insmod /tmp/dwunwind.ko user=0; insmod /tmp/victim.ko\n"
                           "cat /proc/dwunwind/status")
        assert "hook: die_notifier\n" in result.output and "ftrace is off" in result.log
        log = guest.run(victim.command("task", "leaf")).log
    [ours] = traces.ours(log)
    assert ours.names == ["leaf", "act_leaf"] + victim.callers(log) and len(traces.stock(log)) == 1
    assert f"({len(ours.frames) - 1} cfi, " in ours.outcome


@pytest.mark.kernels(*BOTH_ARCHES)
def test_status_and_bad_settings(guest):
    crash(guest)
    guest.run(victim.command("task", "smashed"))
    status = dict(re.findall("(.*): (.*)", guest.run("cat /proc/dwunwind/status").output))
    assert status["hook"].startswith("ftrace ") and status["objects_fallback"] == "0"
    assert (status["walks_complete"], status["walks_not_code"]) == ("1", "1")

    parameters = "/sys/module/dwunwind/parameters"
    guest.run(f"printf ' lines \\r\\n' >{parameters}/detail")
    assert guest.run(f"cat {parameters}/detail").output == "lines\n"
    for file, remedy in ((f"{parameters}/detail", "use frames, lines or args"),
                         (f"{parameters}/stock", "use auto or always"),
                         ("/proc/dwunwind/control", "is rescan")):
        result = guest.run(f"echo nonsense >{file}", check=False)
        assert "Invalid argument" in result.output and remedy in result.log
