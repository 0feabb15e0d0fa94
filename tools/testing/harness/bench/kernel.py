# SPDX-License-Identifier: GPL-2.0-only
"""Benchmarks in a guest. With -icount, a nanosecond of its clock is one instruction."""

import re
import statistics
import tempfile
from pathlib import Path

from .. import build, lies, packs, pool, prover
from ..guest import Guest, Machine
from ..host import run
from ..kernels import Kernel
from .table import compare, figures, heading, state

MILLION = 1e6
COUNTING = ("-icount", "shift=0,sleep=off")


def start(kernel: Kernel, counting: bool) -> Guest:
    guest = Guest(Machine(kernel, append="tsc=reliable nosoftlockup", cpus=1, megabytes=1024,
                          qemu_options=COUNTING if counting else ()))
    guest.put_all(pool.module_files(kernel))
    guest.put_program("stopwatch")
    guest.put_program("load")
    return guest


def timed(guest: Guest, script: str) -> dict[str, float]:
    result = guest.run(script, timeout=900)
    return figures(result.log + result.output)


def load_modules(guest: Guest, count: int) -> None:
    """Load file systems and netfilter, until there are @count modules."""
    guest.run(f"""modprobe nf_conntrack enable_hooks=1
        for file in $(find /lib/modules/*/kernel/net/netfilter /lib/modules/*/kernel/fs/nls \\
                      -name '*.ko*' | sort); do
            [ $(wc -l </proc/modules) -lt {count} ] || break
            name=${{file##*/}}; modprobe ${{name%%.*}} || true
        done""", timeout=900)


def traces(guest: Guest, unit: str) -> None:
    """Whatever stacks the load brings past some tracepoints, each walked by both in turn."""
    log = guest.run(f"""ip link set lo up
        insmod /tmp/meter.ko walker_start={prover.address_of('dwu_walker_start')} \\
                             walker_next={prover.address_of('dwu_walker_next')}
        /tmp/load 10; echo 1 >/sys/module/meter/parameters/warm; /tmp/load 20; rmmod meter""",
                    timeout=900).log
    rows = [figures(line) for line in re.findall("meter: depth=.*", log)]
    depths = [row["depth"] for row in rows for _ in range(int(row["traces"]))]
    lines = [statistics.linear_regression(
        depths, [row[who] / row["traces"] for row in rows for _ in range(int(row["traces"]))])
        for who in ("stock", "ours")]
    totals, [twelve] = figures(log), [row for row in rows if row["depth"] == 12]
    print(f"({len(depths):,} traces of {min(depths):.0f} to {max(depths):.0f} frames; "
          f"{totals['in_interrupts']:,.0f} in interrupts, {totals['in_modules']:,.0f} through "
          "modules)")
    compare("One more frame, warm", unit, lines[0].slope, lines[1].slope)
    compare("A 12-frame trace, warm", unit, twelve["stock"] / twelve["traces"],
            twelve["ours"] / twelve["traces"])
    compare("The mean trace, as it comes", unit, sum(row["stock"] for row in rows) / len(depths),
            totals["first_time"] / len(depths))
    compare("One frame, nothing cached, all callee-saved registers", unit, lines[0].slope,
            totals["cold_time"] / totals["cold_steps"])


def loading(guest: Guest, unit: str) -> None:
    insmod = "/tmp/stopwatch insmod /tmp/dwunwind.ko\n"
    # The first time fills the page cache.
    guest.run(insmod + "rmmod dwunwind")
    state("All of insmod, with the hooks", f"M {unit}",
          timed(guest, insmod)["insmod"] / MILLION)


def memory(guest: Guest) -> None:
    sizes = {name: int(size, 16) for name, size in re.findall(
        r"\] (\S+) +\w+ +\w+ \w+ (\w+)", run("readelf", "-SW", guest.kernel.vmlinux))}
    table = timed(guest, "grep '^vmlinux ' /proc/dwunwind/objects")["table_bytes"]
    if ".orc_unwind" in sizes:
        compare("vmlinux's table, beside ORC", "bytes",
                sizes[".orc_unwind"] + sizes[".orc_unwind_ip"], table)
    else:
        state("vmlinux's table", "bytes", table)
    # Per-CPU lists of free pages would hide what is in use.
    watched = timed(guest, """rmmod dwunwind; insmod /tmp/watch.ko
                              echo 100000 >/proc/sys/vm/percpu_pagelist_high_fraction
                              sleep 3; echo 1 >/proc/sys/vm/compact_memory
                              /tmp/stopwatch insmod /tmp/dwunwind.ko; rmmod watch
                              echo 0 >/proc/sys/vm/percpu_pagelist_high_fraction""")
    state("insmod until vmlinux's table is ready", "M instructions",
          watched["time_to_table"] / MILLION)
    compare("Peak memory of insmod, beside 4 tables and the section", "bytes",
            4 * table + sizes[".debug_frame"], watched["most_bytes"])


def large_module(guest: Guest, unit: str) -> None:
    guest.run("""modprobe xfs; rmmod xfs; file=$(find /lib/modules/*/kernel/fs/xfs -type f)
                 case $file in *.xz) xz -dc $file ;; *) cat $file ;; esac >/tmp/xfs.ko""")
    insmod = "/tmp/stopwatch insmod /tmp/xfs.ko; rmmod xfs\n"
    ours = timed(guest, insmod)["insmod"]
    without = timed(guest, f"rmmod dwunwind\n{insmod}insmod /tmp/dwunwind.ko")["insmod"]
    compare("Loading xfs, without and with us", f"M {unit}", without / MILLION, ours / MILLION)


def idle(guest: Guest, unit: str) -> None:
    script = "/tmp/stopwatch syscalls 5000\n"
    ours = timed(guest, script)["syscalls"]
    without = timed(guest, f"rmmod dwunwind\n{script}insmod /tmp/dwunwind.ko")["syscalls"]
    compare("System calls, without and with us", f"M {unit}", without / MILLION, ours / MILLION)


def many_modules(guest: Guest, unit: str) -> None:
    """What insmod costs for each module must not grow with their number."""
    for count in 10, 100:
        load_modules(guest, count)
        guest.run("rmmod dwunwind; insmod /tmp/dwunwind.ko; rmmod dwunwind")
        time = timed(guest, "/tmp/stopwatch insmod /tmp/dwunwind.ko")["insmod"]
        state(f"insmod with {count} modules loaded", f"M {unit}", time / MILLION)


def more_cfi(guest: Guest, unit: str) -> None:
    pack = packs.kernel_pack(guest.kernel)
    with tempfile.TemporaryDirectory() as folder:
        vmlinux = build.only_cfi(guest.kernel, guest.kernel.vmlinux, Path(folder, "vmlinux"))
        size = len(lies.section_offsets(vmlinux, ".debug_frame"))
        files = {"a tenth of the CFI": ("vmlinux", lies.with_less_cfi(vmlinux, size // 10)),
                 "all of the CFI": ("vmlinux", vmlinux.read_bytes()),
                 "vmlinux's pack": (pack.name, pack.read_bytes())}
    for what, (name, contents) in files.items():
        guest.put(contents, f"/tmp/debug/{name}")
        took = timed(guest, """rmmod dwunwind
            /tmp/stopwatch insmod /tmp/dwunwind.ko debug_path=/tmp/debug
            grep '^vmlinux ' /proc/dwunwind/objects; rm -r /tmp/debug""")
        state(f"insmod with {what}, which keeps {took['table_bytes'] + took['source_bytes']:,.0f} "
              "bytes", f"M {unit}", took["insmod"] / MILLION)


def measure(kernel: Kernel, counting: bool) -> None:
    unit = "instructions" if counting else "ns"
    heading(f"{kernel.release}, {'counting instructions' if counting else 'time under emulation'}")
    with start(kernel, counting) as guest:
        loading(guest, unit)
        if counting:
            memory(guest)
        for benchmark in more_cfi, idle, large_module, many_modules, traces:
            benchmark(guest, unit)
