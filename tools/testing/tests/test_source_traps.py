# SPDX-License-Identifier: GPL-2.0-only
"""Where debug info would mislead, a value or a tail call is right or is left out."""

import re
from pathlib import Path

import pytest

from harness import packs
from harness.host import TESTING, run
from harness.programs import program

RETPOLINES = {"gcc": ["-mindirect-branch=thunk-extern", "-fcf-protection=none"],
              "clang-19": ["-mretpoline-external-thunk"]}
LINKS = {"module": ["-r"],
         "vmlinux": ["--defsym=escapes=0x100000", "--entry=calls_them",
                     *(f"--defsym=__x86_indirect_thunk_{name}=0x100100"
                       for name in ("r11", "rax", "rsi"))]}
RDI, RSP, STACK = 5, 7, 0x8000


class Sample:
    def __init__(self, folder, compiler, link):
        sources = [TESTING / f"probe/samples/{name}.c" for name in ("misleading", "strong")]
        run(compiler, "-c", "-O2", "-g", "-fno-pic", "-Dnoinline=__attribute__((noinline))",
            "-D__weak=__attribute__((weak))", *RETPOLINES[compiler], *sources, cwd=folder)
        run("ld.lld-19", *LINKS[link], "--build-id", "-o", "linked", "misleading.o", "strong.o",
            cwd=folder)
        self.file = folder / "linked"
        run(program("dwunwind"), "prepare", "--output", folder, self.file)
        [self.pack] = folder.glob("*.pack")
        self.base = packs.code_sections(self.pack)[".text"].start if link == "module" else 0

    def code(self, function):
        listing = run("objdump", f"--disassemble={function}", "--no-show-raw-insn", self.file)
        return [(self.base + int(address, 16), text)
                for address, text in re.findall(r"^ +(\w+):\t(.*)", listing, re.M)]

    def after_calls(self, function):
        code = self.code(function)
        return [address for (_, text), (address, _) in zip(code, code[1:]) if "call" in text]

    def ask(self, pc, first_argument, *stack):
        registers = [0] * 32
        registers[RDI], registers[RSP] = first_argument, STACK
        return packs.ask(self.pack, [[pc, *registers, *stack]])[0]


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("compiler", RETPOLINES)
def test_tail_calls_past_retpolines_and_weak_functions(tmp_path, compiler, link):
    sample = Sample(tmp_path, compiler, link)
    lands = sample.code("lands")[0][0]
    tails = [[(it.function, Path(it.file).name) for it in sample.ask(lands, 0, caller)
              if it.kind == "tail"] for caller in sample.after_calls("calls_them")]
    assert tails == [[("jumps_directly", "misleading.c")], [], [("overridden", "strong.c")]]


def test_parameter_that_is_not_yet_in_its_frame(tmp_path):
    sample = Sample(tmp_path, "clang-19", "module")
    for pc, _ in sample.code("lives_in_frame")[:2]:
        assert sample.ask(pc, 7, *[99] * 4)[0].arguments in ({}, {"value": 7})
    # Seen from a callee, the frame is there.
    [after] = sample.after_calls("lives_in_frame")
    assert sample.ask(sample.code("lands")[0][0], 0, after, *[99] * 4)[1].arguments == {"value": 99}
