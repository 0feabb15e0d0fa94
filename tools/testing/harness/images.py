# SPDX-License-Identifier: GPL-2.0-only
"""The initramfs and the disks of a guest."""

import shutil
from pathlib import Path

from . import debian
from .host import CACHE, TESTING, cached, run
from .kernels import Arch, Kernel

BOOT_MODULES = ("virtio_pci", "virtio_blk", "crc32c_generic", "ext4")


def make_disk(folder: Path, image: Path) -> None:
    """Make an ext2 image, which every test kernel can mount, of all that is in @folder."""
    kilobytes = int(run("du", "-sk", "--apparent-size", folder).split()[0])
    files = sum(1 for _ in folder.rglob("*"))
    run("/sbin/mke2fs", "-q", "-t", "ext2", "-b", "4096", "-m", "0", "-N", str(files + 1000),
        "-d", folder, image, f"{kilobytes * 11 // 10 + files * 8 + 16384}k")


def busybox(arch: Arch) -> Path:
    folder = CACHE / f"busybox-{arch.name}"
    with cached(folder, "") as stale:
        if stale:
            debian.unpack([f"busybox-static:{arch.debian}"], folder)
    return folder / "bin/busybox"


def kernel_disk(kernel: Kernel) -> Path:
    """The kernel's installed modules and debug files, unchanged."""
    folder = kernel.root / "disk"
    with cached(folder, "") as stale:
        if stale:
            for part in ("usr/lib/debug", "lib/modules"):
                (folder / "files" / part).parent.mkdir(parents=True, exist_ok=True)
                run("cp", "-al", kernel.root / part, folder / "files" / part)
            make_disk(folder / "files", folder / "ext2")
            shutil.rmtree(folder / "files")
    return folder / "ext2"


def _boot_modules(kernel: Kernel) -> list[Path]:
    if kernel.has("EXT2_FS") and not kernel.has("EXT4_FS"):
        return []
    lines = run("/sbin/modprobe", "-d", kernel.root, "-S", kernel.release, "--show-depends", "-a",
                *BOOT_MODULES).splitlines()
    return list(dict.fromkeys(Path(line.split()[1]) for line in lines if line.startswith("insmod")))


def initramfs(kernel: Kernel) -> Path:
    folder = kernel.root / "initramfs"
    init = TESTING / "guest/init"
    with cached(folder, init.read_text()) as stale:
        if stale:
            root = folder / "files"
            for name in ("bin", "dev", "kernel", "lib", "proc", "sys", "tmp", "usr/lib"):
                (root / name).mkdir(parents=True)
            shutil.copy(busybox(kernel.arch), root / "bin")
            shutil.copy(init, root)
            modules = [Path(shutil.copy(module, root / "lib")) for module in _boot_modules(kernel)]
            for module in modules:
                if module.suffix == ".xz":
                    run("unxz", module)
            (root / "boot-modules").write_text(
                "".join(f"/lib/{module.name.removesuffix('.xz')}\n" for module in modules))
            run("sh", "-c", "find . | cpio --quiet -o -H newc -R 0:0 >../cpio", cwd=root)
    return folder / "cpio"
