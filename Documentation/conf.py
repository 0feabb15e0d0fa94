# SPDX-License-Identifier: GPL-2.0-only
"""Sphinx's settings. "make docs" builds the manual, and takes any warning for an error."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def linux_source():
    """The kernel-doc extension is the kernel's own: from $LINUX_SOURCE, or the tests' newest."""
    sys.path.append(str(ROOT / "tools/testing"))
    from harness import kernels
    return os.environ.get("LINUX_SOURCE") or str(kernels.source_tree())


os.environ["srctree"] = linux_source()
sys.path.append(os.environ["srctree"] + "/Documentation/sphinx")

project = "dwunwind"
author = "The dwunwind authors"
release = (ROOT / "VERSION").read_text().strip()

extensions = ["kerneldoc"]
kerneldoc_srctree = str(ROOT)
highlight_language = "none"
html_show_copyright = False
# Otherwise "--all" would be set with a dash.
smartquotes = False
