# SPDX-License-Identifier: GPL-2.0-only
"""A Debian system that boots with systemd from a disk of its own, and has not seen dwunwind."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from . import debian
from .guest import Guest, Machine
from .host import CACHE, TESTING, cached, progress, run
from .kernels import KERNELS, Kernel

FIRST = KERNELS["x86_64-6.1"]
SECOND = KERNELS["x86_64-6.12"]
# Holds the packages of the second kernel, which are not installed.
DOWNLOADS = "/var/cache/second-kernel"

BASE = ("systemd-sysv", "udev", "sudo", "initramfs-tools", "busybox", "zstd")
FILES = {
    "etc/fstab": "/dev/vdb /mnt ext4 ro\n/mnt/usr/lib/debug /usr/lib/debug none bind\n",
    "etc/hostname": "localhost\n",
    "etc/initramfs-tools/conf.d/small": "MODULES=list\n",
    "etc/initramfs-tools/modules": "virtio_pci\nvirtio_blk\n",
    # While udev looks at the mailbox after a write, its old contents would stay cached.
    "etc/udev/rules.d/99-mailbox.rules": 'KERNEL=="vda", OPTIONS:="nowatch"\n',
    "etc/systemd/system/mailbox.service":
        "[Unit]\nAfter=multi-user.target\n"
        "[Service]\nExecStart=/usr/local/sbin/mailbox\nEnvironment=HOME=/root\n"
        "StandardInput=tty\nTTYPath=/dev/ttyS0\n",
}
OPTIONS = ("root=/dev/vdc rw systemd.show_status=0 systemd.wants=mailbox.service "
           "systemd.mask=serial-getty@ttyS0.service systemd.default_timeout_start_sec=600")


def _kernel_packages(kernel: Kernel) -> list[str]:
    return [f"linux-image-{kernel.release}-unsigned", f"linux-headers-{kernel.release}"]


def _install(root: Path, packages: list[str]) -> None:
    """Debian's tools run here, in a chroot, which is far faster than under emulation."""
    overlay = root.with_name("overlay")
    init = (TESTING / "guest/init").read_text()
    mailbox = {"usr/local/sbin/mailbox": "#!/bin/sh\n" + init[init.index("stty -echo"):]}
    for name, text in (FILES | mailbox).items():
        (overlay / name).parent.mkdir(parents=True, exist_ok=True)
        (overlay / name).write_text(text)
    (overlay / "usr/local/sbin/mailbox").chmod(0o755)
    headers_need = [name for name in debian.depends(f"linux-headers-{SECOND.release}")
                    if not name.startswith("linux-image-")]
    run("mmdebstrap", "--variant=apt", f"--setup-hook=sync-in {overlay} /",
        "--dpkgopt=force-confold", "--dpkgopt=force-unsafe-io",
        "--include", ",".join([*BASE, *packages, *_kernel_packages(FIRST), *headers_need]),
        f'--customize-hook=mkdir -p "$1{DOWNLOADS}" "$1/usr/lib/debug"; cd "$1{DOWNLOADS}"; '
        f'APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get download {" ".join(_kernel_packages(SECOND))}',
        debian.STABLE, root, "-", stdin=debian.stable_sources())


def _pristine(packages: list[str]) -> Path:
    folder = CACHE / "installation"
    FIRST.fetch()
    SECOND.fetch()
    with cached(folder, repr((BASE, FILES, packages, FIRST.release, SECOND.release))) as stale:
        if stale:
            progress("installing Debian; this takes a few minutes, once")
            _install(folder / "root", packages)
            shutil.copy(folder / f"root/boot/initrd.img-{FIRST.release}", folder / "initrd")
            run("/sbin/mke2fs", "-q", "-t", "ext4", "-d", folder / "root", folder / "disk", "6G")
            shutil.rmtree(folder / "root")
    return folder


@dataclass(frozen=True)
class _InstalledMachine(Machine):
    disk: Path = Path()

    def initrd(self) -> Path:
        return self.disk.with_name("initrd")

    def command(self, folder: Path) -> list[str]:
        return super().command(folder) + [
            "-drive", f"file={self.disk},format=raw,if=virtio,cache=unsafe"]


class Installation:
    """The system, with @packages, in @folder. The debug files are those of the kernel it runs."""

    def __init__(self, folder: Path, packages: list[str]):
        pristine = _pristine(packages)
        self._folder = folder
        run("cp", "--sparse=always", pristine / "disk", pristine / "initrd", folder)

    def boot(self, kernel: Kernel) -> Guest:
        return Guest(_InstalledMachine(kernel, OPTIONS, megabytes=3072, disk=self._folder / "disk"))

    def shut_down(self, guest: Guest, kernel: Kernel) -> None:
        """As a boot loader would, take the initrd that the system made for the next @kernel."""
        (self._folder / "initrd").write_bytes(guest.get(f"/boot/initrd.img-{kernel.release}"))
        log = guest.run_to_death("systemctl reboot; sleep 600", timeout=600)
        assert "reboot: Restarting system" in log, log
