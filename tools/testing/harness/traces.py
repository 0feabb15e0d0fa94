# SPDX-License-Identifier: GPL-2.0-only
"""Reads stack traces, ours and the kernel's, out of a log."""

import re
from dataclasses import dataclass, field
from typing import Optional

PREFIX = re.compile(r"^(?:<(\d+)>)?(?:\[ *\d+\.\d+\])?(?:\[ *[TC]\d+\])? ?")
SYMBOL = r"(?P<name>[\w.$]+)(?:\+0x(?P<offset>\w+)/0x(?P<size>\w+)(?: \[(?P<module>\w+)[^]]*\])?)?"
FRAME = re.compile(rf"^ (?P<guess>\? )?{SYMBOL}(?: \([A-Z]+\))?$")
SAVED_PC = re.compile(rf"^RIP: 0010:{SYMBOL}$")
FOLD = re.compile(r"^ +\.\.\. the (?:(\d+) )?frames? above repeats? (\d+) more times")
# What another CPU of a slow machine may log at any time.
BACKGROUND = re.compile(r"(hrtimer|clocksource|tsc|sched|sched_clock|random|input|workqueue): |"
                        r"INFO: NMI handler|TSC found unstable")
# Lines inside a trace that are no frames.
BETWEEN_FRAMES = re.compile(r"^( <|     |RIP: |Code: |R[A-Z0-9]{2}: )")


@dataclass
class Frame:
    name: str
    offset: Optional[int]
    size: Optional[int]
    module: Optional[str]
    guess: bool = False
    detail: list[str] = field(default_factory=list)

    @staticmethod
    def of(match: "re.Match[str]") -> "Frame":
        offset, size = (int(text, 16) if text else None for text in match.group("offset", "size"))
        return Frame(match["name"], offset, size, match["module"],
                     bool(match.groupdict().get("guess")))


@dataclass
class Trace:
    """@outcome is what follows "dwunwind: " on the last line; the kernel's own traces have none."""

    lines: list[str] = field(default_factory=list)
    levels: set[int] = field(default_factory=set)
    frames: list[Frame] = field(default_factory=list)
    outcome: Optional[str] = None

    @property
    def names(self) -> list[str]:
        """The frames that are no guesses."""
        return [frame.name for frame in self.frames if not frame.guess]

    @property
    def unfolded(self) -> list[str]:
        """The same, with recursion spelt out again."""
        names: list[str] = []
        for line in self.lines:
            if match := FOLD.match(line):
                names += names[-int(match[1] or 1):] * int(match[2])
            elif (match := FRAME.match(line) or SAVED_PC.match(line)) and "? " not in line:
                names.append(match["name"])
        return names

    @property
    def complete(self) -> bool:
        return bool(self.outcome and self.outcome.startswith("complete, "))

    @property
    def markers(self) -> list[str]:
        return [line.strip() for line in self.lines if line.startswith(" <")]

    def __str__(self) -> str:
        return "\n".join(self.lines)


def strip(log: str) -> list[str]:
    """The log's lines without level and time."""
    return [PREFIX.sub("", line) if line.startswith(("<", "[")) else line
            for line in log.splitlines()]


def _add_line(trace: Trace, line: str) -> bool:
    if line.startswith(("dwunwind: complete", "dwunwind: stopped")):
        trace.outcome = line.removeprefix("dwunwind: ")
    elif match := FRAME.match(line) or SAVED_PC.match(line):
        trace.frames.append(Frame.of(match))
    elif line.startswith("     at ") and trace.frames:
        trace.frames[-1].detail.append(line.strip())
    elif not BETWEEN_FRAMES.match(line):
        return False
    trace.lines.append(line)
    return True


def parse(log: str) -> list[Trace]:
    traces: list[Trace] = []
    current: Optional[Trace] = None
    for raw, line in zip(log.splitlines(), strip(log)):
        if BACKGROUND.match(line):
            continue
        if line in ("Call Trace:", "Call trace:"):
            current = Trace([line])
            traces.append(current)
        elif line.startswith("dwunwind: stopped after 0 frames"):
            traces.append(Trace([line], outcome=line.removeprefix("dwunwind: ")))
            current = None
        elif current and not _add_line(current, line):
            current = None
        if current:
            current.levels.update(int(level) for level in re.findall(r"^<(\d+)>", raw))
            if current.outcome:
                current = None
    return traces


def ours(log: str) -> list[Trace]:
    return [trace for trace in parse(log) if trace.outcome]


def stock(log: str) -> list[Trace]:
    return [trace for trace in parse(log) if not trace.outcome]


def is_subsequence(some: list[str], all_names: list[str]) -> bool:
    rest = iter(all_names)
    return all(name in rest for name in some)
