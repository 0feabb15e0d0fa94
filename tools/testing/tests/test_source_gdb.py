# SPDX-License-Identifier: GPL-2.0-only
"""Arguments and tail calls of real stacks against gdb. STACKS=200 gives the long form."""

import collections
import json
import os

import pytest

from harness import packs
from harness.guest import Guest, Machine
from harness.host import TESTING, run

STACKS = int(os.environ.get("STACKS", 20))
WORK = """
cd /tmp; ip link set lo up || true
while :; do
    mkdir -p a/b; cat /proc/self/maps /proc/self/status /proc/meminfo /proc/stat | sort >a/b/c
    ls -lR /sys/class/tty /proc/sys/vm >a/d; ln -s d a/e; mv a/d a/f; cp -a a g; rm -r a g
    ping -c 1 127.0.0.1 || true; ps; mkdir -p m; mount -t tmpfs none m; umount m
done >/dev/null 2>&1 &
"""


def record(kernel, folder):
    stub = folder / "gdb"
    # gdb cannot strip the signatures of kernel addresses.
    machine = Machine(kernel, "nokaslr arm64.nopauth", cpus=1,
                      qemu_options=("-gdb", f"unix:{stub},server=on,wait=off"))
    with Guest(machine) as guest:
        guest.run(WORK)
        run("timeout", "-sKILL", str(60 + STACKS), "gdb-multiarch", "-nx", "-batch",
            "-iex", "set auto-load off", "-iex", "set debuginfod enabled off", kernel.vmlinux,
            "-ex", f"target remote {stub}", "-x", TESTING / "probe/sample_stacks.py",
            "-ex", f"python sample({STACKS}, {str(folder / 'stacks')!r})")
    return json.loads((folder / "stacks").read_text())


def by_position(frames):
    """Key each frame by its real frame, its name and how many of that name lie further out."""
    real = sum(kind == "real" for _, kind, _, _ in frames)
    in_tail_call, seen, keyed = False, collections.Counter(), {}
    for pc, kind, function, arguments in reversed(frames):
        real -= kind == "real"
        in_tail_call = kind == "tail" or (in_tail_call and kind == "inline")
        key = (real, "tail" if in_tail_call else pc, function)
        seen[key] += 1
        keyed[(*key, seen[key])] = arguments
    return keyed


def passed_on(value, frame, theirs):
    """gdb 13 can lose a value that is handed down through a caller's inline frame."""
    return any(value in arguments.values()
               for key, arguments in theirs.items() if key[0] == frame + 1)


@pytest.mark.kernels("x86_64-6.12", "arm64-6.12")
def test_arguments_equal_those_of_gdb(kernel, tmp_path):
    pack = packs.kernel_pack(kernel)
    stacks = record(kernel, tmp_path)
    answers = packs.ask(pack, (stack["machine"] for stack in stacks))
    count, wrong, missing = collections.Counter(), [], collections.Counter()
    for stack, answer in zip(stacks, answers, strict=True):
        ours = by_position([(it.pc, it.kind, it.function, it.arguments) for it in answer])
        count["our tail calls"] += sum(it.kind == "tail" for it in answer)
        count["gdb's tail calls"] += sum(frame[1] == "tail" for frame in stack["frames"])
        theirs = by_position(stack["frames"])
        for key, arguments in theirs.items():
            for name, value in arguments.items():
                shown = ours.get(key, {}).get(name)
                count["gdb shows"] += 1
                count["we show"] += shown is not None
                if shown is None:
                    missing[key[1] == "tail", key[2], name] += 1
                elif shown != value and passed_on(shown, key[0], theirs):
                    count["gdb contradicts itself"] += 1
                elif shown != value:
                    wrong.append((key, name, hex(shown), hex(value)))
    print(kernel.name, len(stacks), "stacks", dict(count), "most missed:", missing.most_common(12))
    assert not wrong
    assert count["gdb contradicts itself"] <= 2 + STACKS // 100
    assert count["gdb shows"] > 3 * STACKS
    # A short run is at the mercy of a few frames.
    assert count["we show"] >= count["gdb shows"] * (0.95 if STACKS >= 200 else 0.8)
