# SPDX-License-Identifier: GPL-2.0-only
"""Makes CFI and packs that are well-formed and wrong."""

import random
import re
import struct
from pathlib import Path

from . import packs
from .host import run

DEF_CFA, DEF_CFA_REGISTER, DEF_CFA_OFFSET, UNDEFINED = 0x0c, 0x0d, 0x0e, 0x07
ADVANCE_LOC, OFFSET = 0x40, 0x80
# How many LEB128 operands follow each of the other instructions that GCC uses, or how many bytes.
LEB_OPERANDS = {0x00: 0, 0x05: 2, 0x06: 1, 0x07: 1, 0x08: 1, 0x09: 2, 0x0a: 0, 0x0b: 0,
                DEF_CFA: 2, DEF_CFA_REGISTER: 1, DEF_CFA_OFFSET: 1, 0x2d: 0}
BYTE_OPERANDS = {0x02: 1, 0x03: 2, 0x04: 4}
FDE_HEADER_SIZE = 24
SECTION_HEADERS_FIELD, SECTION_HEADER_SIZE, SIZE_FIELD = 0x28, 64, 32


def section_offsets(file: Path, name: str) -> range:
    match = re.search(rf"\] {re.escape(name)} +\w+ +\w+ (\w+) (\w+)", run("readelf", "-SW", file))
    assert match, f"{file} has no {name}"
    return range(int(match[1], 16), int(match[1], 16) + int(match[2], 16))


def with_size(file: Path, section: str, size: int) -> bytes:
    data = bytearray(file.read_bytes())
    [number] = re.findall(rf"(\d+)\] {re.escape(section)} ", run("readelf", "-SW", file))
    [headers] = struct.unpack_from("<Q", data, SECTION_HEADERS_FIELD)
    struct.pack_into("<Q", data, headers + SECTION_HEADER_SIZE * int(number) + SIZE_FIELD, size)
    return bytes(data)


def with_less_cfi(file: Path, wanted: int) -> bytes:
    """@file, with its .debug_frame ending at the first entry from @wanted bytes on."""
    data, start, size = file.read_bytes(), section_offsets(file, ".debug_frame").start, 0
    while size < wanted:
        size += 4 + struct.unpack_from("<I", data, start + size)[0]
    return with_size(file, ".debug_frame", size)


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


def wrong_pack(pack: Path, seed: int, share: float) -> bytes:
    """The same, and every line, argument and call site is that of other code."""
    data = bytearray(with_wrong_cfi(pack, seed, share))
    base = section_offsets(pack, ".dwu.index").start
    shift = 4 * random.Random(seed).randrange(1, 100)
    struct.pack_into("<Q", data, base, struct.unpack_from("<Q", data, base)[0] - shift)
    return packs.resealed(bytes(data))
