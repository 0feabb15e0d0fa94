# SPDX-License-Identifier: GPL-2.0-only
"""What the benchmarks have in common."""

import re


def figures(text: str) -> dict[str, float]:
    """The last value of each NAME=NUMBER in @text."""
    return {name: float(value) for name, value in re.findall(r"(\w+)=(-?[\d.]+)\b", text)}


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def compare(work: str, unit: str, peer: float, ours: float) -> None:
    print(f"{work:66} {_number(peer):>11} {_number(ours):>11} {unit:14} {peer / ours:6.2f}x",
          flush=True)


def state(work: str, unit: str, ours: float) -> None:
    print(f"{work:66} {'':11} {_number(ours):>11} {unit}", flush=True)


def heading(title: str) -> None:
    print(f"\n{title:66} {'peer':>11} {'ours':>11}", flush=True)
