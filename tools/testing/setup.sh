#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Installs the Debian 12 packages that "demo" or "test" needs, if any are missing.
set -euo pipefail

packages=(
	build-essential gcc-aarch64-linux-gnu libc6-dev-arm64-cross python3 rsync cpio kmod e2fsprogs
	xz-utils qemu-system-x86 qemu-system-arm sparse libelf-dev libdw-dev zlib1g-dev libzstd-dev
	libjansson-dev libiberty-dev python3-docutils pkg-config debian-archive-keyring
)
if [ "$1" = test ]; then
	packages+=(
		bc bison flex libssl-dev zstd git g++-aarch64-linux-gnu clang-19 lld-19 llvm-19
		libclang-rt-19-dev elfutils gdb-multiarch libdebuginfod1 dwz bpftool
		python3-pytest python3-pytest-xdist python3-pytest-rerunfailures
		libunwind-dev shellcheck flake8 mypy
		python3-sphinx debhelper dh-dkms mmdebstrap
	)
fi

missing=()
for package in "${packages[@]}"; do
	if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
		missing+=("$package")
	fi
done
# The harness takes its mirrors from apt's lists, so they must exist.
# shellcheck disable=SC2016
if [ ${#missing[@]} = 0 ] && [ -n "$(apt-get indextargets --format '$(URI)')" ]; then
	exit 0
fi

echo "# installing ${missing[*]}"
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get -q update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
	apt-get -q -y --no-install-recommends install "${missing[@]}"
