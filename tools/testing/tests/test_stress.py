# SPDX-License-Identifier: GPL-2.0-only
"""Everything at once, under the kernel's checkers. STRESS_SECONDS=600 gives the long form."""

import os
import re
from collections import Counter

import pytest

from harness import checkers, pool, traces
from harness.host import TESTING

pytestmark = pytest.mark.kernels(*checkers.KERNELS)

SECONDS = int(os.environ.get("STRESS_SECONDS", 5))


def test_everything_at_once(kernel):
    with pool.with_files(checkers.machine(kernel)) as guest:
        guest.put_program("load")
        guest.put(TESTING / "guest/stress.sh", "/tmp/stress.sh")
        result = guest.run("insmod /tmp/dwunwind.ko; insmod /tmp/victim.ko\n"
                           f"/tmp/stress.sh {SECONDS}", timeout=SECONDS + 600)
        sampled = re.findall(r"prover: samples=(\d+) .* wrong=(\d+)", result.log)
        print(kernel.name, result.output.split(), f"samples={sum(int(n) for n, _ in sampled)}",
              Counter(re.sub(r"\d+|\(.*", "", trace.outcome) for trace in traces.ours(result.log)))
        checkers.assert_no_report(result.log)
        assert len(re.findall(r"^\w+=[1-9]", result.output, re.M)) == 7, result.output
        assert {wrong for _, wrong in sampled} == {"0"}, "\n".join(
            re.findall("prover: (?!samples).*", result.log)[:200])
        assert result.output.endswith("callers:  meet_and_act\n")
        checkers.assert_no_leak(guest)
