# SPDX-License-Identifier: GPL-2.0-only
"""Load and failure, under KASAN, lockdep and kmemleak. STRESS_SECONDS=600 gives the long form."""

import os
import re

import pytest

from harness import pool, traces, victim
from harness.guest import Machine
from harness.host import TESTING

pytestmark = pytest.mark.kernels("x86_64-7.3", "arm64-7.3")

SECONDS = int(os.environ.get("STRESS_SECONDS", 5))
REPORT = re.compile(r"BUG|KASAN|UBSAN|INFO: (?!NMI handler)|Oops|WARNING: (?!.*act_warn)")
LEAKS = """echo 3 >/proc/sys/vm/drop_caches; sleep 6; cd /sys/kernel/debug
           echo scan >kmemleak; echo scan >kmemleak; cat kmemleak"""


@pytest.fixture
def machine(kernel):
    return Machine(kernel, append="kmemleak=on nosoftlockup nmi_watchdog=0 "
                                  "rcupdate.rcu_cpu_stall_timeout=120", cpus=3, megabytes=1024)


def assert_no_leak(guest):
    leaks = guest.run("rmmod dwunwind\n" + LEAKS, timeout=600).output
    assert not leaks


def test_everything_at_once(machine):
    with pool.loaded(machine) as guest:
        guest.put_program("load")
        guest.put(TESTING / "guest/stress.sh", "/tmp/stress.sh")
        result = guest.run(f"/tmp/stress.sh {SECONDS}", timeout=SECONDS + 600)
        print(machine.kernel.name, result.output.split())
        assert not REPORT.search(result.log), result.log
        assert len(re.findall(r"^\w+=[1-9]", result.output, re.M)) == 6, result.output
        assert set(re.findall(r"prover: samples=.* wrong=(\d+)", result.log)) == {"0"}
        assert "dwunwind: complete" in result.log and "dwunwind: stopped" not in result.log
        assert_no_leak(guest)


FAIL_EACH = """cd /sys/kernel/debug
    for kind in failslab fail_page_alloc; do
        echo N >$kind/ignore-gfp-wait; echo 0 >$kind/verbose
    done
    echo 0 >fail_page_alloc/min-order
    fail_each() {{
        nth=0 failed=0
        while nth=$((nth + {stride})); /tmp/fail_nth $nth "$@" >/dev/null 2>&1; [ $? != 3 ]; do
            failed=$((failed + 1)); eval "$between"
        done
        eval "$between"; echo "failed=$failed"
    }}
    set +e
"""


def test_each_allocation_fails_in_turn(machine):
    stride = 1 if SECONDS >= 60 else 23
    with pool.with_files(machine) as guest:
        guest.put_program("fail_nth")
        result = guest.run(FAIL_EACH.format(stride=stride) + """
            between='rmmod dwunwind 2>/dev/null'; fail_each insmod /tmp/dwunwind.ko
            insmod /tmp/dwunwind.ko
            between='rmmod victim 2>/dev/null'; fail_each insmod /tmp/victim.ko
            insmod /tmp/victim.ko; between=:
            fail_each write /proc/dwunwind/control rescan
            for file in objects status blocked crashes; do fail_each read /proc/dwunwind/$file; done
            echo rescan >/proc/dwunwind/control""", timeout=3600)
        print(machine.kernel.name, result.output.split())
        assert len(re.findall(r"failed=\d+", result.output)) == 7
        assert not [trace for trace in traces.parse(result.log) if "[dwunwind]" in str(trace)
                    and "warn_alloc" not in trace.names], result.log
        log = guest.run(victim.command("task", "leaf")).log
        assert victim.sole_trace(log).names == ["leaf", "act_leaf"] + victim.callers(log)
        assert_no_leak(guest)
