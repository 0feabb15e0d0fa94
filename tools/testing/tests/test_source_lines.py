# SPDX-License-Identifier: GPL-2.0-only
"""File, line and inline chain against llvm-symbolizer. ADDRESSES=100000 gives the long form."""

import bisect
import collections
import json
import os
import posixpath
import random
import re

import pytest

from harness import packs
from harness.host import run

ADDRESSES = int(os.environ.get("ADDRESSES", 2000))


def sample(file, count):
    """Random bytes of the functions in the symbol table."""
    rows = re.findall(r"^(\w+) (\w+) [TtW] (?!__pfx_)", run("llvm-nm-19", "-nS", file), re.M)
    functions = [(int(start, 16), int(size, 16)) for start, size in rows if int(size, 16)]
    chance = random.Random(1)
    chosen = chance.choices(functions, [size for _, size in functions], k=count)
    return sorted(start + chance.randrange(size) for start, size in chosen)


def link(module, pack, output):
    """Give a module the addresses of its pack, with a linker that knows nothing of ours."""
    script = output.with_suffix(".lds")
    places = "".join(f"{name} {code.start:#x} : {{ *({name}) }}\n"
                     for name, code in packs.code_sections(pack).items())
    script.write_text(f"SECTIONS {{ {places} . = 0x10000000; .rest : {{ *(.rodata* .data*) }} }}")
    run("ld.lld-19", "--noinhibit-exec", "--unresolved-symbols=ignore-all", "--no-relax", "-e0",
        "-T", script, module, "-o", output)
    return output


def symbolize(file, addresses):
    text = run("llvm-symbolizer-19", "--output-style=JSON", "--functions=short", "-e", file,
               stdin="".join(f"{address:#x}\n" for address in addresses))
    return [json.loads(line)["Symbol"] for line in text.splitlines()]


def same_place(ours, theirs):
    path = posixpath.normpath(theirs["FileName"])
    return ours.line == theirs["Line"] and (path == ours.file or path.endswith("/" + ours.file))


def verdict(ours, theirs, past_symbol):
    if not theirs[0]["Line"] and not (ours and ours[0].line):
        return "equal" if len(ours) == len(theirs) or not ours else "DIFFERENT"
    if len(ours) == len(theirs) and all(map(same_place, ours, theirs)):
        if [frame.function for frame in ours] == [frame["FunctionName"] for frame in theirs]:
            return "equal"
        if ours[0].file.endswith(".S") or not theirs[0]["FunctionName"]:
            return "code without a DIE is named by its symbol"
    if not theirs[-1]["FunctionName"] and len(ours) == 1 and past_symbol < 16:
        return "tracer padding belongs to the function that follows"
    if not theirs[-1]["FunctionName"] and not ours:
        return "no function is described there"
    return "DIFFERENT"


def compare(file, pack, count, by_clang=False):
    addresses = sample(file, count)
    starts = [int(line.split()[0], 16) for line in run("llvm-nm-19", "-nU", file).splitlines()
              if " $" not in line]
    answers = packs.ask(pack, ([address] for address in addresses))
    kinds, different = collections.Counter(), []
    for address, ours, theirs in zip(addresses, answers, symbolize(file, addresses), strict=True):
        kind = verdict(ours, theirs, address - starts[bisect.bisect(starts, address) - 1])
        if kind == "DIFFERENT" and by_clang and ours and ours[0].file.endswith(".S"):
            kind = "llvm-symbolizer misses rows that its assembler left out of order"
        kinds[kind] += 1
        if kind == "DIFFERENT":
            different.append((hex(address), ours, theirs))
        assert not any(frame.file.startswith(("/", "..")) for frame in ours), ours
    print(file.name, dict(kinds))
    assert not different, "\n".join(map(str, different[:4]))
    assert kinds["equal"] > count * 0.95
    assert sum(len(answer) > 1 for answer in answers) > count * 0.1


@pytest.mark.kernels("x86_64-6.12", "arm64-6.12", "arm64-7.3-clang")
def test_vmlinux(kernel):
    pack = packs.kernel_pack(kernel)
    compare(kernel.vmlinux, pack, ADDRESSES, kernel.has("CC_IS_CLANG"))


@pytest.mark.kernels("x86_64-6.12", "arm64-6.12", "x86_64-6.1")
@pytest.mark.parametrize("name", ["nf_conntrack", "virtio_blk"])
def test_module(kernel, name, tmp_path):
    kernel.fetch()
    module = next((kernel.root / "usr/lib/debug").rglob(f"{name}.ko"))
    pack = packs.pack_of(module)
    compare(link(module, pack, tmp_path / name), pack, ADDRESSES)
