# SPDX-License-Identifier: GPL-2.0-only
"""Runs inside gdb: stops a busy kernel at random, and records the machine and gdb's backtrace."""

import json
import random
import struct
import threading

import gdb

STACK_BYTES = 16384
SCALARS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_BOOL,
           gdb.TYPE_CODE_CHAR)
KINDS = {gdb.NORMAL_FRAME: "real", gdb.INLINE_FRAME: "inline", gdb.TAILCALL_FRAME: "tail"}
X86_REGISTERS = "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15".split()
ARM64_REGISTERS = [f"x{number}" for number in range(31)] + ["sp"]


def arguments(frame):
    block = frame.block()
    while not block.function:
        block = block.superblock
    # From an inline frame, gdb 13 works out entry values with the wrong frame's registers.
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    for symbol in block:
        if symbol.is_argument and symbol.type.strip_typedefs().code in SCALARS:
            try:
                value = symbol.value(frame)
                if not value.is_optimized_out:
                    yield symbol.name, int(value) % 2**64
            except gdb.error:
                pass


def frames():
    """As far as C goes: assembly has no CFI, and gdb only guesses beyond it."""
    frame = gdb.newest_frame()
    while frame and frame.function() and not frame.function().symtab.filename.endswith(".S"):
        yield frame
        frame = frame.older()


def machine():
    frame = gdb.newest_frame()
    names = X86_REGISTERS if "86" in frame.architecture().name() else ARM64_REGISTERS
    registers = [int(frame.read_register(name)) % 2**64 for name in names]
    sp = int(frame.read_register("sp")) % 2**64
    stack = gdb.selected_inferior().read_memory(sp, -sp % STACK_BYTES)
    return [frame.pc(), *registers, *[0] * (32 - len(names)),
            *struct.unpack(f"<{len(stack) // 8}Q", stack)]


def interrupt_until(stopped):
    delay = random.uniform(0.003, 0.02)
    while not stopped.wait(delay):
        gdb.post_event(lambda: gdb.execute("interrupt"))
        # A step onto the idle instruction never ends by itself.
        delay = 5


def stop_somewhere():
    stopped = threading.Event()
    threading.Thread(target=interrupt_until, args=[stopped]).start()
    try:
        gdb.execute("continue", to_string=True)
        # The emulator stops only between its blocks of instructions.
        gdb.execute(f"stepi {random.randint(1, 8)}", to_string=True)
    finally:
        stopped.set()


def sample(count, path):
    seen = {}
    while len(seen) < count:
        stop_somewhere()
        callers = tuple(frame.pc() for frame in frames() if frame.type() == gdb.NORMAL_FRAME)[1:]
        if len(callers) >= 2 and callers not in seen:
            seen[callers] = {
                "machine": machine(),
                "frames": [(frame.pc(), KINDS[frame.type()], frame.function().name,
                            dict(arguments(frame))) for frame in frames()],
            }
    with open(path, "w") as output:
        json.dump(list(seen.values()), output)
