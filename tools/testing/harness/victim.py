# SPDX-License-Identifier: GPL-2.0-only
"""Drives the victim module, and works out the frames that a trace of it must have."""

import re

from . import traces
from .guest import Guest
from .traces import Trace

# What the test needs must not wait behind the spinner.
LEAVE_CPU_1 = "for p in 1 $(pidof pr/legacy pr/ttyS0 pr/ttyAMA0); do taskset -p 1 $p; done"
# A CPU that prints with interrupts masked owes the console's thread a wake-up until it takes them.
RELEASE = "echo release warn >/dev/victim\n"
# With KASAN, arm64's own trace overruns the overflow stack, which is fatal on CPU 0.
AVOID_CPU_0 = "taskset -p 2 $$\n"
STOCK_ALWAYS = "echo always >/sys/module/dwunwind/parameters/stock\n"


def command(*words: str) -> str:
    """A script line. It runs in a process of its own, which an Oops may kill."""
    return f"(echo {' '.join(words)} >/dev/victim) || true\n"


def start(guest: Guest, *words: str) -> str:
    """Start a command that does not return, and return the log up to where it is under way."""
    sign = "victim: spinning" if words[0].startswith("nowhere") else "victim: above .*write"
    if words[0].startswith("nowhere"):
        guest.run(LEAVE_CPU_1)
    log = guest.run(f"({command(*words)}) &\n"
                    f"until dmesg | grep -q '{sign}'; do sleep 0.05; done\n").log
    if not words[0].startswith("nowhere"):
        log += guest.run("until grep -qs act_ /proc/[0-9]*/stack; do sleep 0.05; done").log
    return log


def callers(log: str) -> list[str]:
    """
    The frames from chain_b() outwards. Beyond the module's own they are what
    stack_trace_save() gave at a call, where the kernel's unwinder is right,
    except that frame pointers miss the caller of the interrupted spin_leaf().
    """
    names = ["chain_b", "chain_a"]
    for name in re.findall(r"victim\w*: above ([\w.$]+)", log):
        if names[-1] == "spin_leaf" and name != "spin_caller":
            names.append("spin_caller")
        names.append(name)
    assert "run_action" in names, f"the action did not run:\n{log}"
    return names


def trace_through(log: str, name: str) -> Trace:
    """Our first trace with a frame called @name."""
    found = [trace for trace in traces.ours(log) if name in trace.names]
    assert found and found[0].complete, log
    return found[0]


def sole_trace(log: str) -> Trace:
    """The trace that has replaced the kernel's."""
    found = traces.parse(log)
    assert len(found) == 1 and found[0].complete, log
    assert not any(frame.guess for frame in found[0].frames), log
    return found[0]


def dump_frames(log: str) -> list[str]:
    """The frames of dump_stack() or panic() above the action, from the kernel's own trace."""
    names = traces.stock(log)[0].names
    # We take the place of the function that prints, so it is no frame of ours.
    return [name for name in names[:names.index("chain_b") - 1] if name != "dump_backtrace"]
