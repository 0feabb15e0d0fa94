# SPDX-License-Identifier: GPL-2.0-only
"""A short, seeded run of every fuzzer."""

import re
import subprocess

import pytest

from harness.host import TESTING
from harness.programs import program

RUNS = 100_000
# Their inputs take longer.
FEWER_RUNS = {"program": 20_000, "dwarf": 20_000, "text": 20_000}


@pytest.mark.parametrize("name", sorted(path.name.removesuffix("_fuzz.c")
                                        for path in (TESTING / "fuzz").glob("*_fuzz.c")))
def test_fuzzer(name, tmp_path):
    runs = FEWER_RUNS.get(name, RUNS)
    done = subprocess.run(["nice", "-n", "19", program(f"fuzz/{name}"), "-seed=1", f"-runs={runs}",
                           tmp_path, program("fuzz/seeds") / name],
                          cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-6000:]
    first, last = (int(re.search(rf"{stage} +cov: (\d+)", done.stderr)[1])
                   for stage in ("INITED", "DONE"))
    assert last > first, "the fuzzer reached nothing that its seeds did not"
