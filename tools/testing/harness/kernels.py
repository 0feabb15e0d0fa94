# SPDX-License-Identifier: GPL-2.0-only
"""The test matrix: stock Debian kernels, and small ones built from Debian's newest source."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import debian
from .host import CACHE, JOBS, TESTING, cached, progress, run

NEWEST = "7.3"


@dataclass(frozen=True)
class Arch:
    name: str
    debian: str
    triple: str
    image: str


X86_64 = Arch("x86_64", "amd64", "x86_64-linux-gnu", "arch/x86/boot/bzImage")
ARM64 = Arch("arm64", "arm64", "aarch64-linux-gnu", "arch/arm64/boot/Image")


def source_tree() -> Path:
    folder = CACHE / f"linux-{NEWEST}"
    with cached(folder, NEWEST) as stale:
        if stale:
            debian.unpack([f"linux-source-{NEWEST}"], folder, ["./usr/src/linux-source-*"])
            run("tar", "-x", "--strip-components=1", "-I", "xz -T0", "-C", folder,
                "-f", folder / f"usr/src/linux-source-{NEWEST}.tar.xz")
            shutil.rmtree(folder / "usr/src")
    return folder


@dataclass(frozen=True)
class Kernel:
    """Once fetched, @root is laid out like a machine with the kernel and its debug files."""

    name: str
    arch: Arch
    series: str

    @property
    def root(self) -> Path:
        return CACHE / "kernels" / self.name

    @property
    def release(self) -> str:
        return next((self.root / "lib/modules").iterdir()).name

    @property
    def image(self) -> Path:
        return self.root / f"boot/vmlinuz-{self.release}"

    @property
    def vmlinux(self) -> Path:
        return self.root / f"usr/lib/debug/boot/vmlinux-{self.release}"

    @property
    def kdir(self) -> Path:
        return self.root / f"usr/src/linux-headers-{self.release}"

    @property
    def make_flags(self) -> list[str]:
        return [f"ARCH={self.arch.name}", f"CROSS_COMPILE={self.arch.triple}-"]

    @property
    def append(self) -> str:
        """For the command line. The shadow call stack is used only without authentication."""
        return "arm64.nopauth" if self.has("SHADOW_CALL_STACK") else ""

    def has(self, option: str) -> bool:
        return bool(re.search(f"^CONFIG_{option}=[ym]", (self.kdir / ".config").read_text(), re.M))

    def fetch(self) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class StockKernel(Kernel):
    flavour: str = "cloud"

    # The debug files that the tests use; all of them would take gigabytes.
    DEBUG_FILES = ("./usr/lib/debug/boot/vmlinux-*", "*/kernel/fs/*", "*/kernel/drivers/block/*",
                   "*/kernel/drivers/virtio/*", "*/kernel/net/netfilter/*", "*/kernel/lib/*")

    def fetch(self) -> None:
        with cached(self.root, repr(self.DEBUG_FILES)) as stale:
            if stale:
                self._unpack()

    def _unpack(self) -> None:
        arch = self.arch.debian
        series = "" if self.series == "6.1" else f"{self.series}-"
        headers = debian.depends(f"linux-headers-{series}{self.flavour}-{arch}:{arch}")[0]
        release = headers.removeprefix("linux-headers-")
        parts = [name for name in debian.depends(f"{headers}:{arch}")
                 if name.startswith(("linux-headers-", "linux-kbuild-"))]
        (self.root / "usr/lib").mkdir(parents=True)
        (self.root / "lib").symlink_to("usr/lib")
        debian.unpack([f"linux-image-{release}-unsigned:{arch}", f"{headers}:{arch}", *parts],
                      self.root)
        debian.unpack([f"linux-image-{release}-dbg:{arch}"], self.root, self.DEBUG_FILES)
        makefile = self.kdir / "Makefile"
        makefile.write_text(makefile.read_text().replace(" /usr/src/", f" {self.root}/usr/src/"))
        run("/sbin/depmod", "-b", self.root, release)


@dataclass(frozen=True)
class BuiltKernel(Kernel):
    fragments: tuple[str, ...] = ()
    clang: bool = False

    @property
    def kdir(self) -> Path:
        return self.root / "build"

    @property
    def make_flags(self) -> list[str]:
        return super().make_flags + (["LLVM=-19"] if self.clang else [])

    def fetch(self) -> None:
        config = "".join((TESTING / f"configs/{name}.config").read_text()
                         for name in ("common", self.arch.name, *self.fragments))
        options = dict(re.findall(r"^CONFIG_(\w+)=(.*)", config, re.M))
        with cached(self.root, repr((options, self.make_flags))) as stale:
            if stale:
                self._build(options)

    def _build(self, options: dict[str, str]) -> None:
        make = ["make", "-C", str(source_tree()), f"O={self.kdir}", f"-j{JOBS}", *self.make_flags,
                "KBUILD_BUILD_USER=test", "KBUILD_BUILD_HOST=dwunwind"]
        progress(f"building kernel {self.name}; this takes a few minutes, once")
        run(*make, "tinyconfig")
        with open(self.kdir / ".config", "a") as config:
            config.writelines(f"CONFIG_{name}={value}\n" for name, value in options.items())
        run(*make, "olddefconfig")
        lost = [name for name, value in options.items() if value in "ym" and not self.has(name)]
        if lost:
            raise SystemExit(f"{self.name}: Kconfig dropped {', '.join(lost)}")
        run(*make, Path(self.arch.image).name, "modules")
        run(*make, f"INSTALL_MOD_PATH={self.root}", "modules_install")
        for built, installed in ((self.arch.image, self.image), ("vmlinux", self.vmlinux)):
            installed.parent.mkdir(parents=True)
            installed.hardlink_to(self.kdir / built)


KERNELS = {kernel.name: kernel for kernel in (
    StockKernel("x86_64-6.12", X86_64, "6.12"),
    StockKernel("arm64-6.12", ARM64, "6.12"),
    StockKernel("x86_64-6.1", X86_64, "6.1"),
    StockKernel("arm64-6.1", ARM64, "6.1"),
    BuiltKernel("x86_64-7.3", X86_64, NEWEST, ("tracing", "checkers")),
    BuiltKernel("arm64-7.3", ARM64, NEWEST, ("tracing", "checkers")),
    BuiltKernel("x86_64-7.3-fp", X86_64, NEWEST, ("tracing", "frame-pointer")),
    BuiltKernel("arm64-7.3-clang", ARM64, NEWEST, ("tracing", "shadow-stack"), clang=True),
    StockKernel("x86_64-6.12-rt", X86_64, "6.12", "rt"),
)}


def selected(*names: str) -> list[Kernel]:
    """Those of @names, or of all kernels, that $KERNELS allows: names separated by spaces."""
    allowed = os.environ.get("KERNELS", "").replace(",", " ").split() or list(KERNELS)
    for name in allowed:
        if name not in KERNELS:
            raise SystemExit(f"There is no kernel {name}. KERNELS may name: {' '.join(KERNELS)}")
    return [KERNELS[name] for name in names or KERNELS if name in allowed]
