# SPDX-License-Identifier: GPL-2.0-only
"""Files past the limits of debug-files.rst, in a guest that has far too little memory for them."""

import re
import struct

import pytest

from harness import build, lies, packs, pool
from harness.guest import Machine
from harness.host import run
from harness.objects import RESCAN, assert_exact_crash, objects
from harness.programs import program

pytestmark = pytest.mark.kernels("x86_64-6.12")

INFLATED_SIZE_FIELD = 8
SPARSE_SIZE = 3 << 30


def assembled(kernel, folder, body):
    """A file that passes for the victim's, of one function."""
    run("as", "-o", folder / "a.o",
        stdin=f".cfi_sections .debug_frame; f: .cfi_startproc; {body}; .cfi_endproc\n")
    run("ld", "-r", f"--build-id=0x{packs.build_id(build.helper(kernel, 'victim'))}",
        "-o", folder / "a.ko", folder / "a.o")
    return folder / "a.ko"


def inflating_to(file, size):
    data = bytearray(file.read_bytes())
    section = lies.section_offsets(file, ".debug_frame")
    struct.pack_into("<Q", data, section.start + INFLATED_SIZE_FIELD, size)
    return bytes(data)


def excesses(kernel, folder):
    victim = build.helper(kernel, "victim")
    packed = build.objcopy(kernel, victim, folder / "packed.ko", "--compress-debug-sections=zlib")
    yield lies.with_size(victim, ".debug_frame", 2**30 + 1), "a section is larger than 1024 MiB"
    yield inflating_to(packed, 2**30 + 1), "a section inflates to more than 1024 MiB"
    yield lies.with_size(victim, ".text", 2**31 + 1), "it has more than 2048 MiB of code"
    yield (assembled(kernel, folder, ".rept 65536; nop; .cfi_adjust_cfa_offset 8; .endr; nop")
           .read_bytes(), "its CFI has more than 65535 distinct rules")
    # Within the limits, and just within what the machine has.
    yield lies.with_size(victim, ".debug_frame", 180 << 20), "out of memory"
    yield inflating_to(packed, 180 << 20), "out of memory"


def test_refused_without_running_out_of_memory(kernel, tmp_path):
    with pool.with_files(Machine(kernel, megabytes=256), """insmod /tmp/victim.ko
            insmod /tmp/dwunwind.ko user=0 debug_path=/tmp/debug""") as guest:
        for contents, reason in excesses(kernel, tmp_path):
            guest.put(contents, "/tmp/debug/victim.ko")
            log = guest.run(f"truncate -s {SPARSE_SIZE} /tmp/debug/victim.ko; " + RESCAN).log
            assert f"victim.ko: {reason}; " in objects(guest)["victim"]
            assert not re.search("oom|lockup|stall|WARNING", log), log
        assert_exact_crash(guest, by_cfi=False)


def test_too_many_rows(tmp_path):
    """A section that the limit on its size lets through, all padding. This runs on the host."""
    size = 2**27 + 2**10
    (tmp_path / "a.s").write_text(f""".text; f: nop
        .section .debug_frame; .long 12, -1; .byte 1, 0, 1, 0x78, 16, 0x0c, 7, 8
        .long {size} + 20, 0; .quad f, 1; .skip {size}
        """)
    run("as", "-o", "a.o", "a.s", cwd=tmp_path)
    refusal = run("sh", "-c", '! prlimit --cpu=10 --as=500000000 "$0" a.o 2>&1',
                  program("cfi-oracle"), cwd=tmp_path)
    assert "its CFI may have more than 67108864 rows" in refusal
