# SPDX-License-Identifier: GPL-2.0-only
"""Drives the prover module."""

import re

START_LOAD = "ip link set lo up || true; for i in 1 2 3; do /tmp/load & done\n"


def address_of(symbol: str) -> str:
    """Shell text for the address of a symbol of dwunwind that is not exported."""
    return f"0x$(grep -m1 ' {symbol}\t' /proc/kallsyms | cut -d' ' -f1)"


def insmod(options: str = "") -> str:
    return f"insmod /tmp/prover.ko trace_take={address_of('dwu_trace_take')} {options}\n"


def counts(log: str) -> dict[str, int]:
    """The figures of the last sampling run in @log."""
    line = re.findall(r"prover: (samples=.*)", log)[-1]
    return {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", line)}
