# SPDX-License-Identifier: GPL-2.0-only
"""Allocations and reads that fail, by the kernel's fault injection. FAULTS=all tries each one."""

import os
import re

import pytest

from harness import build, checkers, lies, packs, pool, victim
from harness.objects import NO_INSTALLED_FILES, RESCAN, assert_exact_crash, objects

pytestmark = pytest.mark.kernels(*checkers.KERNELS)

EVERY_ONE = os.environ.get("FAULTS") == "all"

# The module loader's own complaint, before any of our code runs.
JUMP_LABELS = re.compile("WARNING: kernel/jump_label.c")

# After a failure of pages the next slab allocation fails too, or kvmalloc() would just go on.
# The short form takes ever longer strides.
FAIL_EACH = f"""cd /sys/kernel/debug
    for kind in failslab fail_page_alloc; do
        echo N >$kind/ignore-gfp-wait; echo 0 >$kind/verbose
    done
    echo Y >failslab/task-filter; echo 100 >failslab/probability
    fail_each() {{
        nth=1 failed=0
        while echo 1 >/sys/kernel/debug/failslab/times; /tmp/fail_nth $nth "$@"; [ $? != 3 ]; do
            failed=$((failed + 1)) nth=$((nth + {1 if EVERY_ONE else "nth * 2"})); eval "$between"
        done
        eval "$between"; echo "$1:${{2##*/}}=$failed"
    }}
    set +e
"""


@pytest.fixture
def guest(kernel):
    with pool.with_files(checkers.machine(kernel)) as running:
        yield running


def put_small_files(guest, folder):
    """A vmlinux with just its first few functions, a pack, and dwunwind.ko with just its CFI."""
    kernel = guest.kernel
    vmlinux = build.only_cfi(kernel, kernel.vmlinux, folder / "vmlinux", "--strip-all",
                             "--keep-section=.debug_frame", "--wildcard", "--keep-symbol=sprint_*",
                             "--keep-symbol=*show_trace_log_lvl", "--keep-symbol=dump_backtrace",
                             "--keep-symbol=module_finalize", "--keep-symbol=overflow_stack")
    guest.put(lies.with_less_cfi(vmlinux, 2000), "/tmp/small/vmlinux")
    pack = packs.pack_of(build.helper(kernel, "demo"))
    guest.put(pack, f"/tmp/small/{pack.name}")
    guest.put(build.objcopy(kernel, build.dwunwind(kernel), folder / "dwunwind.ko",
                            "--remove-section=.debug_[ilrsa]*"), "/tmp/dwunwind.ko")


def test_each_allocation_fails_in_turn(guest, tmp_path):
    put_small_files(guest, tmp_path)
    guest.put_program("fail_nth")
    result = guest.run(FAIL_EACH + f"""
        between='rmmod dwunwind 2>/dev/null'
        fail_each insmod /tmp/dwunwind.ko debug_path=/tmp/small
        insmod /tmp/dwunwind.ko debug_path=/tmp/small
        between='rmmod demo 2>/dev/null'; fail_each insmod /tmp/demo.ko
        between='rmmod victim 2>/dev/null'; fail_each insmod /tmp/victim.ko
        between=:; insmod /tmp/demo.ko; cd /proc/dwunwind; fail_each ask control rescan
        insmod /tmp/victim.ko; {victim.command("task", "warn")}
        echo task nap >/dev/victim & until grep -q act_nap blocked; do sleep 0.1; done
        fail_each ask backtrace $!; fail_each ask registers "crash 1"
        for file in objects status blocked crashes; do fail_each ask $file; done
        kill -9 $!; echo >/sys/module/dwunwind/parameters/debug_path; {RESCAN}""",
                       timeout=7200 if EVERY_ONE else 3600)
    print(guest.kernel.name, result.output.split())
    assert len(re.findall(r"^\S+=[1-9]", result.output, re.M)) == 10, result.output
    checkers.assert_no_report(JUMP_LABELS.sub("", result.log))
    assert_exact_crash(guest)
    checkers.assert_no_leak(guest)


def test_disk_that_fails_after_so_many_bytes(guest):
    guest.run("""cd /sys/kernel/debug/fail_make_request
                 echo 100 >probability; echo -1 >times; echo 0 >verbose""")
    search, reasons, allowed = "insmod /tmp/dwunwind.ko user=0", [], 0
    while not reasons or reasons[-1].startswith("state=fallback"):
        log = guest.run(f"""echo 3 >/proc/sys/vm/drop_caches
            echo {allowed} >/sys/kernel/debug/fail_make_request/space
            echo 1 >/sys/block/vdb/make-it-fail; {search}
            echo 0 >/sys/block/vdb/make-it-fail""").log
        checkers.assert_no_report(log)
        reasons.append(objects(guest)["vmlinux"])
        search, allowed = RESCAN, allowed + 4096 + (allowed // 20 if EVERY_ONE else allowed * 7)
    print(guest.kernel.name, f"reads={len(reasons) - 1}")
    for reason in reasons[:-1]:
        assert re.search(r"it cannot be opened \(-\w+\); |reading it failed with error", reason)
    assert "reading it failed" in reasons[-2]
    checkers.assert_no_leak(guest)


def test_file_that_changes_while_it_is_read(bare_guest, tmp_path):
    guest = bare_guest
    guest.put(build.only_cfi(guest.kernel, guest.kernel.vmlinux, tmp_path / "vmlinux"),
              "/tmp/debug/vmlinux")
    guest.run(NO_INSTALLED_FILES + """while :; do echo; done >>/tmp/debug/vmlinux &
        insmod /tmp/dwunwind.ko user=0 debug_path=/tmp/debug; kill $!; wait
        insmod /tmp/victim.ko""")
    assert "it changed while it was being read; wait until" in objects(guest)["vmlinux"]
    guest.run(RESCAN)
    assert_exact_crash(guest)
