# SPDX-License-Identifier: GPL-2.0-only
"""Makes CFI that is well-formed and wrong."""

import random
import re
import struct
from pathlib import Path

from .host import run

DEF_CFA, DEF_CFA_REGISTER, DEF_CFA_OFFSET, UNDEFINED = 0x0c, 0x0d, 0x0e, 0x07
ADVANCE_LOC, OFFSET = 0x40, 0x80
# How many LEB128 operands follow each of the other instructions that GCC uses, or how many bytes.
LEB_OPERANDS = {0x00: 0, 0x05: 2, 0x06: 1, 0x07: 1, 0x08: 1, 0x09: 2, 0x0a: 0, 0x0b: 0,
                DEF_CFA: 2, DEF_CFA_REGISTER: 1, DEF_CFA_OFFSET: 1, 0x2d: 0}
BYTE_OPERANDS = {0x02: 1, 0x03: 2, 0x04: 4}
FDE_HEADER_SIZE = 24


def section_offsets(file: Path, name: str) -> range:
    match = re.search(rf"\] {re.escape(name)} +\w+ +\w+ (\w+) (\w+)", run("readelf", "-SW", file))
    assert match, f"{file} has no {name}"
    return range(int(match[1], 16), int(match[1], 16) + int(match[2], 16))


def _change(data: bytearray, at: int, chance: random.Random) -> None:
    """Change the instruction at @at into another of the same size."""
    operation = data[at]
    if operation & 0xc0 == ADVANCE_LOC:
        data[at] = ADVANCE_LOC | chance.randrange(1, 64)
    elif operation & 0xc0 == OFFSET and data[at + 1] < 0x80:
        if chance.random() < 0.5:
            data[at] = OFFSET | chance.randrange(32)
        else:
            data[at + 1] = chance.randrange(32)
    elif operation in (DEF_CFA_OFFSET, DEF_CFA_REGISTER) and data[at + 1] < 0x80:
        data[at] = chance.choice([DEF_CFA_OFFSET] * 6 + [DEF_CFA_REGISTER, UNDEFINED])
        data[at + 1] = chance.randrange(0, 128, 8) if data[at] == DEF_CFA_OFFSET else at % 32


def _next_instruction(data: bytearray, at: int, end: int) -> int:
    operation = data[at]
    at += 1 + BYTE_OPERANDS.get(operation, 0)
    if operation < ADVANCE_LOC and operation not in LEB_OPERANDS | BYTE_OPERANDS:
        return end
    for _ in range(LEB_OPERANDS.get(operation, operation & 0xc0 == OFFSET)):
        while data[at] & 0x80:
            at += 1
        at += 1
    return at


def with_wrong_cfi(file: Path, seed: int, share: float) -> bytes:
    """@file, with that @share of the instructions in the FDEs of its .debug_frame changed."""
    chance, data = random.Random(seed), bytearray(file.read_bytes())
    section = section_offsets(file, ".debug_frame")
    entry = section.start
    while entry < section.stop:
        length, cie = struct.unpack_from("<Ii", data, entry)
        at, end = entry + FDE_HEADER_SIZE, entry + 4 + length
        while cie != -1 and at < end:
            if chance.random() < share:
                _change(data, at, chance)
            at = _next_instruction(data, at, end)
        entry = end
    return bytes(data)
