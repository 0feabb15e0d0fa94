# SPDX-License-Identifier: GPL-2.0-only
"""Fetches and builds the kernels and modules before the tests, where progress can be seen."""

from . import build, kernels
from .host import progress


def main() -> None:
    for kernel in kernels.selected():
        kernel.fetch()
        progress(f"building the modules for {kernel.name} ({kernel.release})")
        build.helper(kernel, "victim")


if __name__ == "__main__":
    main()
