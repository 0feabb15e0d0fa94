# SPDX-License-Identifier: GPL-2.0-only
"""Debian packages of either architecture, unpacked without being installed."""

import functools
import re
import shlex
import tempfile
from pathlib import Path
from typing import Sequence

from .host import CACHE, locked, progress, run

STABLE = "bookworm"
BACKPORTS = "trixie-backports"
STATE = CACHE / "apt"


def _sources() -> str:
    """The machine's own Debian mirrors, for both architectures, plus the newest kernel's suite."""
    targets = run("apt-get", "indextargets", "--no-release-info", "--format",
                  "$(REPO_URI) $(RELEASE)", "Created-By: Packages").splitlines()
    mirrors = {suite: uri for uri, suite in map(str.split, targets)}
    if STABLE not in mirrors or f"{STABLE}-security" not in mirrors:
        raise SystemExit(f"The tests need Debian 12 with {STABLE} and {STABLE}-security "
                         "among its apt sources.")
    key = "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"
    return (f"deb [{key}] {mirrors[STABLE]} {STABLE} main\n"
            f"deb [{key}] {mirrors[STABLE + '-security']} {STABLE}-security main\n"
            f"deb [{key} arch=amd64] {mirrors[STABLE]} {BACKPORTS} main\n")


def stable_sources() -> str:
    """The lines of a sources.list for the stable suite alone."""
    return "".join(line for line in _sources().splitlines(True) if BACKPORTS not in line)


@functools.cache
def _options() -> list[str]:
    """Options for a private, freshly updated apt state."""
    options = [f"-oDir::Etc::SourceList={STATE}/sources.list", "-oDir::Etc::SourceParts=-",
               f"-oDir::State::Lists={STATE}/lists", f"-oDir::Cache={STATE}/cache",
               "-oDir::Cache::pkgcache=pkgcache.bin", "-oDir::State::status=/dev/null",
               "-oAPT::Architectures=amd64,arm64", "-oAPT::Sandbox::User=root",
               "-oAcquire::Retries=3"]
    with locked(STATE):
        for folder in ("lists/partial", "cache/archives/partial"):
            (STATE / folder).mkdir(parents=True, exist_ok=True)
        (STATE / "sources.list").write_text(_sources())
        run("apt-get", *options, "update")
    return options


def depends(package: str) -> list[str]:
    """Names of the direct dependencies of the newest version of @package."""
    return re.findall(r"Depends: <?([^\s:>]+)", run("apt-cache", *_options(), "depends", package))


def closure(packages: Sequence[str], arch: str) -> list[str]:
    """@packages with all that they need to run on @arch."""
    plan = run("apt-get", *_options(), f"-oAPT::Architecture={arch}",
               "-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache=", "--simulate",
               "--no-install-recommends", "install", *packages)
    return [f"{name}:{built_for}"
            for name, built_for in re.findall(r"^Inst ([^\s:]+).*?\[(\w+)\]\)", plan, re.M)]


def unpack(packages: Sequence[str], into: Path, only: Sequence[str] = ()) -> None:
    """Download @packages and extract them, or @only those paths (tar wildcards)."""
    progress(f"fetching {' '.join(packages[:4])}{' ...' if len(packages) > 4 else ''}")
    with tempfile.TemporaryDirectory(dir=CACHE) as downloads:
        run("apt-get", *_options(), "download", *packages, cwd=Path(downloads))
        extract = shlex.join(["tar", "-x", "--keep-directory-symlink", "-C", str(into),
                              "--wildcards", *only])
        for deb in sorted(Path(downloads).glob("*.deb")):
            run("bash", "-o", "pipefail", "-c", f'dpkg-deb --fsys-tarfile "$0" | {extract}', deb)
