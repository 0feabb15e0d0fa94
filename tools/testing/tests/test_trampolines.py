# SPDX-License-Identifier: GPL-2.0-only
"""Tracers rewrite return addresses and generate code. The callers stay the same."""

import re

import pytest

from harness import build, victim
from harness.host import run

TRACED = ("chain_b", "act_leaf", "leaf", "act_sleep")
TRACERS = {
    "kretprobe": "".join(f"echo 'r:test/{name} victim:{name}' >>kprobe_events\n" for name in TRACED)
    + "echo 1 >events/test/enable\n",
    "graph": f"echo {' '.join(TRACED)} >set_ftrace_filter; echo function_graph >current_tracer\n",
    "fprobe": "".join(f"echo 'f:exit/{name} {name}%return' >>dynamic_events\n" for name in TRACED)
    + "echo 1 >events/exit/enable\n",
}


@pytest.mark.parametrize("tracers", ["kretprobe", "graph", "kretprobe graph", "fprobe kretprobe"])
def test_rewritten_return_addresses(guest, tracers):
    if "fprobe" in tracers and not guest.kernel.has("FPROBE_EVENTS"):
        pytest.skip("this kernel has no fprobe events")
    guest.run("cd /sys/kernel/tracing\n" + "".join(TRACERS[name] for name in tracers.split()))
    started = victim.start(guest, "task", "sleep")
    log = guest.run("echo w >/proc/sysrq-trigger").log
    names = victim.trace_through(log, "act_sleep").names
    assert names[names.index("act_sleep"):] == ["act_sleep"] + victim.callers(started)

    log = guest.run(victim.command("task", "leaf") + "cat /sys/kernel/tracing/trace").log
    assert victim.sole_trace(log).names == ["leaf", "act_leaf"] + victim.callers(log)


def stores(kernel):
    """The offsets of the stores in probed()."""
    code = re.findall(r"^ +(\w+):\t(.*)", run(
        f"{kernel.arch.triple}-objdump", "--disassemble=probed", "--no-show-raw-insn",
        build.helper(kernel, "victim")), re.M)
    return [int(address, 16) - int(code[0][0], 16) for address, text in code
            if text.startswith(("movq", "str"))]


@pytest.mark.parametrize("how", ["ftrace", "entry", "breakpoint", "jump"])
def test_crash_in_a_handler(guest, how):
    if how == "jump" and not guest.kernel.has("OPTPROBES"):
        pytest.skip("this architecture does not optimize kprobes")
    log = guest.run(victim.command("task", "dump")).log
    below = victim.callers(log)[victim.callers(log).index("victim_write"):]

    symbol = "probed" if how in ("ftrace", "entry") else f"probed+{stores(guest.kernel)[0]}"
    script = victim.command("ftrace" if how == "ftrace" else "kprobe", "warn", symbol)
    if how == "breakpoint" and guest.kernel.has("OPTPROBES"):
        script = "echo 0 >/proc/sys/debug/kprobes-optimization\n" + script
    if how == "jump":
        script += "until grep -q OPTIMIZED /sys/kernel/debug/kprobes/list; do sleep 0.1; done\n"
    log = guest.run(script + victim.command("probed", "dump") + "sleep 0.1").log

    names = victim.sole_trace(log).names
    assert names[names.index("probed"):] == ["probed", "probed_caller", "from_probed"] + below, log
    # The kernel's unwinder is right only as far as the handler's own callers.
    handler = names[1:names.index("probed")]
    assert handler == victim.callers(log)[:len(handler)], log


def check_bpf_trace(guest, argument, generated, beyond):
    guest.put_program("bpf")
    log = guest.run(victim.command("ftrace", "warn", "bpf_user_rnd_u32")
                    + f"/tmp/bpf {argument}").log
    trace = victim.sole_trace(log)
    assert trace.names == ["act_warn"] + victim.callers(log)
    names = trace.names[trace.names.index("bpf_user_rnd_u32") + 1:]
    assert re.match(" ".join(generated + [beyond]), " ".join(names)), log
    # DWARF takes over again: all but the generated frames, the traced ones' entries and assembly.
    assert int(re.search(r"(\d+) cfi", trace.outcome)[1]) >= len(trace.names) - len(generated) - 4


@pytest.mark.kernels("x86_64-6.1", "x86_64-6.12", "arm64-6.1", "arm64-6.12", "x86_64-6.12-rt")
def test_bpf_program(guest):
    check_bpf_trace(guest, "", [r"bpf_prog_\w+"], "bpf_test_run")


@pytest.mark.kernels("x86_64-6.1", "x86_64-6.12", "arm64-6.12")
def test_bpf_trampoline(guest):
    types = run("/usr/sbin/bpftool", "btf", "dump", "file", guest.kernel.vmlinux)
    function = f"__{guest.kernel.arch.name.replace('x86_64', 'x64')}_sys_getpgid"
    number = re.search(rf"\[(\d+)\] FUNC '{function}'", types)[1]
    check_bpf_trace(guest, number, [r"bpf_prog_\w+", r"bpf_trampoline_\w+"], function)
