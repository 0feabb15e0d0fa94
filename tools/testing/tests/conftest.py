# SPDX-License-Identifier: GPL-2.0-only
"""A test that takes `kernel` runs on every kernel, or on those of its `kernels` mark."""

import pytest

from harness import kernels, pool
from harness.guest import Machine


def pytest_generate_tests(metafunc):
    if "kernel" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("kernels")
        metafunc.parametrize("kernel", kernels.selected(*mark.args if mark else ()),
                             ids=lambda kernel: kernel.name)


@pytest.fixture
def guest(kernel):
    """A fresh guest with dwunwind and victim loaded."""
    with pool.loaded(Machine(kernel)) as running:
        yield running


@pytest.fixture
def bare_guest(kernel):
    """A fresh guest with the modules in /tmp, and none of them loaded."""
    with pool.with_files(Machine(kernel)) as running:
        yield running
