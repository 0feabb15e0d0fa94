# SPDX-License-Identifier: GPL-2.0-only
"""The KUnit suites, on the host under ASan and UBSan and in the kernels that have KUnit."""

import re
import subprocess

import pytest

from harness import build
from harness.guest import Guest, Machine
from harness.host import ROOT
from harness.programs import program


def check_ktap(ktap):
    """Every suite and case in the sources ran once, and passed."""
    sources = "".join(path.read_text() for path in (ROOT / "kunit").glob("*_kunit.c"))
    suites = re.findall(r'struct kunit_suite \w+ = \{\s+\.name = "(\w+)"', sources)
    cases = re.findall(r"KUNIT_CASE\((\w+)\)", sources)
    assert suites and len(cases) >= len(suites)
    assert "not ok" not in ktap, ktap
    assert sorted(re.findall(r"\bok \d+ (\w+)$", ktap, re.M)) == sorted(suites + cases), ktap


def test_on_the_host():
    done = subprocess.run([program("kunit-host")], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    check_ktap(done.stdout)


@pytest.mark.kernels("x86_64-7.3", "arm64-7.3")
def test_in_the_kernel(kernel):
    module = build.modules(kernel, "kunit") / "dwunwind_kunit.ko"
    with Guest(Machine(kernel)) as guest:
        guest.put(module, "/tmp/dwunwind_kunit.ko")
        log = guest.run("insmod /tmp/dwunwind_kunit.ko; rmmod dwunwind_kunit").log
    assert not re.search("BUG:|WARNING:|UBSAN:", log), log
    check_ktap(log)
