# SPDX-License-Identifier: GPL-2.0-only
"""x86_64 by clang, with retpolines and shuffled structures, and without ftrace or SMP."""

import re

from harness import build, entries, kernels, packs, pool, traces
from harness.guest import Machine

KERNEL = kernels.BuiltKernel("x86_64-7.3-unusual", kernels.X86_64, kernels.NEWEST, ("unusual",),
                             clang=True)


def test_an_oops_gets_our_trace_beside_the_kernels():
    files = [build.dwunwind(KERNEL), packs.kernel_pack(KERNEL)]
    assert not KERNEL.has("FTRACE")
    with pool.resume(Machine(KERNEL, cpus=1), files) as guest:
        result = guest.run("""insmod /tmp/dwunwind.ko debug_path=/tmp user=0
            insmod /lib/modules/*/kernel/drivers/misc/lkdtm/lkdtm.ko
            (echo EXCEPTION >/sys/kernel/debug/provoke-crash/DIRECT) || true
            cat /proc/dwunwind/tasks /proc/dwunwind/status; rmmod dwunwind""")
    assert "build it with CONFIG_FUNCTION_TRACER" in result.log
    assert "hook: die_notifier" in result.output
    [stock], [ours] = traces.stock(result.log), traces.ours(result.log)
    print(ours)
    assert ours.complete and ours.names == ["lkdtm_EXCEPTION", *stock.names], result.log
    assert re.search(r"at fs/read_write.c:\d+ vfs_write\(.*count=10", str(ours)), ours
    assert all(entry.kernel.complete for entry in entries.parse(result.output)), result.output
