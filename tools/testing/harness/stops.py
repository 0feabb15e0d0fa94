# SPDX-License-Identifier: GPL-2.0-only
"""Stops real programs at random, and compares our user frames with those of eu-stack."""

import re
import shlex
from dataclasses import dataclass, field
from typing import Optional

from . import entries
from .entries import UserTrace
from .guest import Guest

BASH = """
fib() { if (($1 < 2)); then r=$1; else
    fib $(($1 - 1)); local a=$r; fib $(($1 - 2)); ((r += a)); fi; }
trap 'fib 3' USR1
while :; do fib 6; printf -v s %05d $r; [[ $s =~ ^0+(.*)$ ]]
    kill -USR1 $$; echo $s >/dev/null; done
"""
PYTHON = """
import os, re, time
while True:
    words = sorted((str(n ** 9) for n in range(200)), key=lambda word: word[::-1])
    re.sub(str(time.monotonic_ns() % 997), lambda match: repr(os.stat("/")), " ".join(words))
    eval(compile("sum(map(float, words))", "text", "eval"))
"""
PROGRAMS = {
    "bash": ["/debian/bin/bash", "-c", BASH],
    "python3": ["/debian/usr/bin/python3", "-Sc", PYTHON],
    "c++": ["/subjects/workers"],
}

# Where Debian's programs that are not position-independent are linked.
FIXED_BASE = 0x400000


@dataclass
class Tally:
    """
    eu-stack can only guess in code without CFI, of which arm64's signal trampoline
    is some. A difference in such a trace is counted apart.
    """

    traces: int = 0
    equal: int = 0
    without_cfi: int = 0
    incomplete: list[UserTrace] = field(default_factory=list)
    different: list[tuple[UserTrace, list[str]]] = field(default_factory=list)

    def __str__(self) -> str:
        return (f"{self.traces} traces: {self.equal} equal, {self.without_cfi} through code "
                f"without CFI, {len(self.different)} different, {len(self.incomplete)} incomplete")


def _run_time_addresses(trace: UserTrace, maps: str) -> list[Optional[int]]:
    first_pages = re.findall(r"^(\w+)-\S+ \S+ 0+ \S+ \S+ +(.+)$", maps, re.M)
    starts = {path: int(start, 16) for start, path in reversed(first_pages)}
    biases = {path: 0 if start == FIXED_BASE else start for path, start in starts.items()}
    return [frame.address + biases[frame.path] if frame.path and frame.address else None
            for frame in trace.frames]


def _count(tally: Tally, trace: UserTrace, maps: str, theirs: list[str]) -> None:
    ours = _run_time_addresses(trace, maps)
    tally.traces += 1
    if not trace.complete:
        tally.incomplete.append(trace)
    # A signal's frame has no address of ours.
    agree = all(address == int(other, 16) or frame.name == entries.SIGNAL
                for frame, address, other in zip(trace.frames, ours, theirs))
    if agree and len(ours) == len(theirs):
        tally.equal += 1
    elif re.search(r"\d (code|fp|entry)\b|nothing describes", trace.outcome) or (
            entries.SIGNAL in trace.names and "aarch64" in maps):
        tally.without_cfi += 1
    # While a C++ exception rewrites its own frame, we stop where eu-stack goes on.
    elif trace.complete or not agree:
        tally.different.append((trace, theirs))


def compare(guest: Guest, program: str, count: int) -> Tally:
    output = guest.run(f"probe stops {count} {shlex.join(PROGRAMS[program])}",
                       timeout=180 + 10 * count).output
    tally = Tally()
    for stop in output.split("@stop\n")[1:]:
        ours, maps, theirs = re.split(r"@maps\n|@eu-stack\n", stop)
        by_thread = dict(re.findall(r"^TID (\d+):\n((?:#.*\n)*)", theirs, re.M))
        for entry in entries.parse(ours):
            assert entry.user, entry
            _count(tally, entry.user, maps, re.findall(r"0x\w+", by_thread[str(entry.id)]))
    return tally
