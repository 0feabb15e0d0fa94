# SPDX-License-Identifier: GPL-2.0-only
"""Asks a guest what the module has made of debug files."""

from . import victim
from .guest import Guest

RESCAN = "echo rescan >/proc/dwunwind/control\n"
NO_INSTALLED_FILES = "rm /usr/lib/debug /lib/modules\n"


def objects(guest: Guest) -> dict[str, str]:
    """The lines of /proc/dwunwind/objects, by name."""
    lines = guest.run("cat /proc/dwunwind/objects").output.splitlines()
    return {name: rest for name, _, rest in (line.partition(" ") for line in lines)}


def assert_exact_crash(guest: Guest, by_cfi: bool = True) -> None:
    log = guest.run(victim.command("task", "leaf")).log
    trace = victim.sole_trace(log)
    assert trace.names == ["leaf", "act_leaf"] + victim.callers(log), log
    assert (f"({len(trace.frames) - 1} cfi, " in str(trace.outcome)) == by_cfi, log
