# SPDX-License-Identifier: GPL-2.0-only
"""Reads the entries of /proc/dwunwind/, and blocks of user frames."""

import re
from dataclasses import dataclass, field
from typing import Optional

from . import traces

THREAD = re.compile(r'Thread (\d+) of process (\d+) "(.*)", state (\w) \(.*\)$')
FRAME = re.compile(r" (\? )?(?:(<signal handler called>)|"
                   r"(?:(\S+)\+0x(\w+)/0x(\w+)|(0x\w+)) \[(.*)\])$")
SIGNAL = "<signal handler called>"


@dataclass
class UserFrame:
    """@name is the address where there is no symbol."""

    name: str
    file: Optional[str]
    guess: bool
    offset: Optional[int] = None
    size: Optional[int] = None
    address: Optional[int] = None
    path: Optional[str] = None
    method: str = "cfi"


@dataclass
class UserTrace:
    lines: list[str]
    frames: list[UserFrame] = field(default_factory=list)
    outcome: str = ""

    @property
    def names(self) -> list[str]:
        return [frame.name for frame in self.frames if not frame.guess]

    @property
    def addresses(self) -> list[Optional[int]]:
        return [frame.address for frame in self.frames]

    @property
    def complete(self) -> bool:
        return self.outcome.startswith("complete, ")

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def _add_line(trace: UserTrace, line: str) -> None:
    trace.lines.append(line)
    if line.startswith("dwunwind: "):
        trace.outcome = line.removeprefix("dwunwind: ")
    elif match := re.match(r"     at 0x(\w+) in (.*)", line):
        trace.frames[-1].address, trace.frames[-1].path = int(match[1], 16), match[2]
    elif match := re.match(r"     at <no CFI, unwound by (\w+)>", line):
        trace.frames[-1].method = match[1]
    elif match := FRAME.match(line):
        offset, size = (int(text, 16) if text else None for text in match.group(4, 5))
        trace.frames.append(UserFrame(match[2] or match[3] or match[6], match[7], bool(match[1]),
                                      offset, size))
    else:
        assert line.startswith("     "), f"a stray line in user frames:\n{trace}"


def user_traces(text: str) -> list[UserTrace]:
    found: list[UserTrace] = []
    for line in traces.strip(text):
        if line == "User trace:":
            found.append(UserTrace([line]))
        elif found and not found[-1].outcome:
            _add_line(found[-1], line)
    return found


@dataclass
class Entry:
    """A thread or a crash."""

    text: str

    @property
    def heading(self) -> str:
        return self.text.partition("\n")[0]

    def _of_thread(self, group: int) -> str:
        match = THREAD.match(self.heading)
        assert match, self.text
        return match[group]

    @property
    def id(self) -> int:
        return int(self._of_thread(1))

    @property
    def comm(self) -> str:
        return self._of_thread(3)

    @property
    def state(self) -> str:
        return self._of_thread(4)

    @property
    def kernel(self) -> Optional[traces.Trace]:
        return next(iter(traces.parse(self.text.partition("User trace:\n")[0])), None)

    @property
    def user(self) -> Optional[UserTrace]:
        return next(iter(user_traces(self.text)), None)

    def __repr__(self) -> str:
        return self.text


def parse(text: str) -> list[Entry]:
    return list(map(Entry, re.findall(r"^(?:Thread|Crash) \d+.*?\n\n", text, re.M | re.S)))
