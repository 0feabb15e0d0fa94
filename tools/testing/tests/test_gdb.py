# SPDX-License-Identifier: GPL-2.0-only
"""`dwunwind gdb` in a guest, on the frames of the helper module "locals"."""

import re
import shlex

import pytest

from harness import command

BOTH = ("x86_64-6.12", "arm64-6.12")
SLEEP = """(echo sleep 1<>/dev/locals) &
           until grep -q on_fault /proc/dwunwind/blocked; do sleep 0.1; done; echo $!"""
# gdb takes long over vmlinux under emulation, and should not need it to find the frames.
NO_VMLINUX = "rm /usr/lib/debug"


@pytest.fixture
def guest(kernel):
    with command.guest(kernel) as running:
        yield running


def gdb(guest, target, *commands, folder="/tmp"):
    """What gdb printed at its start, and for each command."""
    script = [word for text in commands for word in ("-ex", "echo @@\\n", "-ex", text)]
    line = f"dwunwind gdb -d {shlex.quote(folder)} {target} -- -batch {shlex.join(script)}"
    return guest.run(line, check=False, timeout=600).output.split("@@\n")


def functions(backtrace):
    return re.findall(r"^#\d+ +(?:0x\w+ in )?(<.*?>|\S+)", backtrace, re.M)


def walk(guest, target, *more):
    """Go up through every frame and down again. Return each one's variables, and the rest."""
    look = ("info args", "info locals")
    up, down = (*look, "up") * 45, ("down", *look) * 45
    start, *seen = gdb(guest, target, *up, *down, *more)
    ways = []
    for way in (seen[:len(up)], seen[len(up):len(up + down)]):
        frames, name = {}, "inner"
        for text in way:
            if found := functions(text):
                name = found[0]
            else:
                frames.setdefault(name, {}).update(re.findall(r"^(\w+) = (.*)", text, re.M))
        ways.append(frames)
    return ways, start, seen[len(up + down):]


def assert_known_variables(frames, sleep):
    expected = {
        "inner": {"code": "21", "doubled": "42"},
        "handler": {"ticket": "20", "reply": '{weight = 5, label = "reply\\000\\000"}'},
        "middle": {"count": "33", "total": "333"},
        "outer": {"level": "11", "parcel": '{weight = 300, label = "fragile"}'},
    }
    for function, variables in expected.items():
        assert {name: frames[function][name] for name in variables} == variables
    assert frames["inner"]["sleep"] in (sleep, "<optimized out>")


@pytest.mark.kernels(*BOTH)
def test_a_crash_keeps_its_frames_on_both_sides_of_an_interrupt(guest):
    guest.run("(echo warn >/dev/locals); ls -R /sys/module >/dev/null\n"
              "echo 77 >/sys/module/locals/parameters/live_value")
    ways, start, (trace, _, parcel, registers, live, _, size, banner, write, run, after) = walk(
        guest, "--crash 1", "bt", "frame function middle", "print *parcel", "info registers",
        "print live_value", "frame function vfs_write", "print count", "print linux_banner",
        "print live_value = 5", "continue", "print live_value")
    for frames in ways:
        assert_known_variables(frames, "false")
    assert "Other memory is the live kernel's, read-only" in start
    names = functions(trace)
    known = ["inner", "handler", "on_interrupt", "irq_work_single", "<switch of stacks>",
             "<signal handler called>", "middle", "outer", "locals_write", "vfs_write"]
    assert [name for name in names if name in known] == known
    assert "??" not in names and "Backtrace stopped" not in trace
    assert re.match("entry_SYSCALL_64|el0t_64_sync", names[-1])
    assert '{weight = 300, label = "fragile"}' in parcel
    assert re.search(r"^(rip|pc) .*<middle\+", registers, re.M)
    assert re.search(r"^(rax|x9) +<not saved>", registers, re.M)
    assert size.endswith("= 5\n") and guest.kernel.release in banner
    assert "not allowed" in write and "cannot be run" in run
    assert "= 77\n" in live and "= 77\n" in after


@pytest.mark.kernels(*BOTH)
def test_a_blocked_task_shows_both_sides_of_a_fault(guest):
    thread = guest.run(f"{NO_VMLINUX}\n{SLEEP}").output.strip()
    ways, start, _ = walk(guest, thread)
    assert f"Thread {thread} " in start and "state D" in start
    assert "vmlinux: no debug info was found" in start
    for frames in ways:
        assert list(frames).count("<signal handler called>") == 1
        assert_known_variables(frames, "true")


@pytest.mark.kernels(BOTH[0])
def test_recursion_has_each_level_and_says_where_it_is_cut(guest):
    folder = "/tmp/it's a \"folder\"\n; $(false)"
    guest.run(f"{NO_VMLINUX}; echo deep >/dev/locals; mkdir {shlex.quote(folder)}\n"
              f"gzip -c /tmp/locals.ko >{shlex.quote(folder)}/locals.ko.gz")
    start, _, trace, printed = gdb(guest, "--crash last", "set print frame-arguments presence",
                                   "bt", "frame apply all -q -s print level", folder=folder)
    levels = [int(level) for level in re.findall(r"= (\d+)", printed)]
    assert len(levels) > 70 and levels == list(range(11, 11 + len(levels)))
    assert "only the first 96 of" in start
    assert functions(trace)[-1] == "<no more frames were recovered>"


@pytest.mark.kernels(BOTH[0])
def test_a_typed_session_can_have_modules_that_are_not_in_the_trace(guest):
    session = f"{NO_VMLINUX}; echo 'print live_value' | dwunwind gdb 1 -d /tmp --all-modules"
    assert "(gdb) $1 = 1\n" in guest.run(session).output


@pytest.mark.kernels(BOTH[0])
@pytest.mark.parametrize("restriction", [
    "echo 2 >/proc/sys/kernel/kptr_restrict",
    "mount -t securityfs none /sys/kernel/security\n"
    "echo confidentiality >/sys/kernel/security/lockdown",
], ids=["kptr_restrict", "lockdown"])
def test_registers_are_withheld_under(guest, restriction):
    guest.run(f"echo warn >/dev/locals\n{restriction}")
    for words in ("gdb --crash 1", "gdb 1", "bt --registers --crash 1"):
        refused = guest.run(f"dwunwind {words}", check=False)
        assert refused.status == 1 and "withholds registers" in refused.output
    assert "on_interrupt" in guest.run("dwunwind bt --crash 1").output
