# SPDX-License-Identifier: GPL-2.0-only
"""Makes packs with the command, and asks the module's reader about them on the host."""

import re
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

from .host import BUILD, cached, run
from .kernels import Kernel
from .programs import program


@dataclass(frozen=True)
class Activation:
    """@kind is real, inline or tail. @arguments holds those that are known."""

    pc: int
    kind: str
    function: str
    file: str
    line: int
    arguments: dict[str, int]


def build_id(file: Path) -> str:
    return str(re.findall(r"Build ID: (\w+)", run("readelf", "-n", file))[0])


def code_sections(pack: Path) -> dict[str, range]:
    rows = re.findall(r"\] (\S+) +NOBITS +(\w+) \w+ (\w+) \w+ +W?AX", run("readelf", "-SW", pack))
    return {name: range(int(start, 16), int(start, 16) + int(size, 16))
            for name, start, size in rows}


def contents(pack: Path, section: str) -> bytes:
    offset, size = re.findall(rf" {section} +\w+ +\w+ (\w+) (\w+)", run("readelf", "-SW", pack))[0]
    return pack.read_bytes()[int(offset, 16):][:int(size, 16)]


def resealed(pack: bytes) -> bytes:
    return pack[:-4] + struct.pack("<I", zlib.crc32(pack[:-4]))


def pack_of(file: Path) -> Path:
    """The pack of @file, made again whenever the command has changed."""
    command, name = program("dwunwind"), build_id(file)
    folder = BUILD / "packs" / name
    with cached(folder, str(command.stat().st_mtime_ns)) as stale:
        if stale:
            run(command, "prepare", "--output", folder, file)
    return folder / f"{name}.pack"


def kernel_pack(kernel: Kernel) -> Path:
    kernel.fetch()
    return pack_of(kernel.vmlinux)


def _activation(text: str) -> Activation:
    pc, kind, function, file, line, *arguments = text.split("\t")
    pairs = (argument.split("=") for argument in arguments)
    return Activation(int(pc, 16), kind, function, file, int(line),
                      {name: int(value, 16) for name, value in pairs})


def ask(pack: Path, questions: Iterable[Iterable[int]]) -> list[list[Activation]]:
    """Each question is a pc, perhaps followed by 32 registers and the words of the stack."""
    text = "".join(" ".join(f"{number:x}" for number in question) + "\n" for question in questions)
    answers: list[list[Activation]] = [[]]
    for line in run(program("source-probe"), pack, stdin=text).splitlines():
        if line:
            answers[-1].append(_activation(line))
        else:
            answers.append([])
    return answers[:-1]
