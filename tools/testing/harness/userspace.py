# SPDX-License-Identifier: GPL-2.0-only
"""User space for guests: some of Debian under /debian, and our own programs under /subjects."""

import functools
import itertools
import os
import shutil
import struct
from pathlib import Path
from typing import Sequence

from . import debian, images, pool
from .guest import Guest, Machine
from .host import BUILD, CACHE, TESTING, Word, cached, run
from .kernels import X86_64, Arch, Kernel

SOURCES = TESTING / "user"
PACKAGES = ("bash", "python3-minimal", "elfutils", "libstdc++6", "musl-dev")
FLAGS = ("-O2", "-Wall", "-Werror", "-D_GNU_SOURCE", "-fomit-frame-pointer")
PAGE_SIZES = (4096, 65536)
LINKS = [f"{linker}-{kind}-{page}" for linker, kind, page
         in itertools.product(("bfd", "lld"), ("pie", "no-pie"), PAGE_SIZES)]
# One static program, with less and less to go by.
BARE = ("static", "no-header", "no-table", "no-sections", "no-sections-or-table")

MOUNT_DEBIAN = """
mkdir /debian
mount -t ext2 -o ro /dev/vdc /debian || mount -t ext4 -o ro /dev/vdc /debian
ln -s /debian/lib/*-linux-gnu /debian/lib/*-linux-musl /debian/lib/ld-* /lib/
ln -s /debian/usr/lib/*-linux-gnu /usr/lib/
ln -s /debian/lib64 /
"""
MOUNT = MOUNT_DEBIAN + """
mkdir /subjects
mount -t ext2 -o ro /dev/vdd /subjects || mount -t ext4 -o ro /dev/vdd /subjects
ln -s /subjects/probe /bin
insmod /tmp/dwunwind.ko
insmod /tmp/victim.ko
"""


def _keep_links_inside(root: Path) -> None:
    """So that a compiler can take @root for its sysroot."""
    for link in root.rglob("*.so*"):
        if link.is_symlink() and link.readlink().is_absolute():
            target = os.path.relpath(f"{root}{link.readlink()}", link.parent)
            link.unlink()
            link.symlink_to(target)


def debian_root(arch: Arch, name: str = "userspace", packages: Sequence[str] = PACKAGES) -> Path:
    """Return a folder with the files, and beside them their image, ext2."""
    folder = CACHE / f"{name}-{arch.name}"
    with cached(folder, repr(packages)) as stale:
        if stale:
            (folder / "files").mkdir()
            debian.unpack(debian.closure(packages, arch.debian), folder / "files")
            _keep_links_inside(folder / "files")
            images.make_disk(folder / "files", folder / "ext2")
    return folder / "files"


def gcc(arch: Arch, output: Path, *arguments: Word) -> Path:
    run(f"{arch.triple}-gcc", *FLAGS, "-o", output, *arguments, cwd=SOURCES)
    return output


def _build_links(arch: Arch, out: Path, objects: list[Path], library: Path) -> None:
    (out.parent / "ld.lld").symlink_to("/usr/bin/ld.lld-19")
    for name in LINKS:
        linker, _, rest = name.partition("-")
        kind, _, page = rest.rpartition("-")
        flags = [f"-B{out.parent}", f"-fuse-ld={linker}", f"-Wl,-z,max-page-size={page},-z,lazy"]
        (out / name).mkdir()
        gcc(arch, out / name / "libsubject.so", "-shared", library, *flags)
        gcc(arch, out / name / "subject", f"-{kind}", *objects, f"-L{out / name}", "-lsubject",
            "-Wl,-rpath,$ORIGIN", *flags)


def _build_bare(arch: Arch, out: Path, objects: list[Path]) -> None:
    """The table goes by marking its encoding as omitted, the sections by zeroing their fields."""
    program = gcc(arch, out / "static", "-static", "-Wl,--eh-frame-hdr", *objects)
    objcopy = f"{arch.triple}-objcopy"
    run(objcopy, "-R", ".eh_frame_hdr", program, out / "no-header")
    run(objcopy, "-R", ".eh_frame_hdr", "-R", ".eh_frame", program, out / "no-cfi")
    header = next(int(line.split()[1], 16) for line in run("readelf", "-lW", program).splitlines()
                  if "GNU_EH_FRAME" in line)
    for name in BARE[2:]:
        data = bytearray(program.read_bytes())
        if "table" in name:
            data[header + 2:header + 4] = b"\xff\xff"
        if "sections" in name:
            struct.pack_into("Q", data, 0x28, 0)
            struct.pack_into("3H", data, 0x3a, 0, 0, 0)
        shutil.copy(program, out / name)
        (out / name).write_bytes(data)


def _build_musl(arch: Arch, out: Path) -> None:
    root, name = debian_root(arch), arch.triple.replace("gnu", "musl")
    lib = root / "usr/lib" / name
    objects = [gcc(arch, out.parent / f"musl-{source}.o", "-c", "-nostdinc",
                   f"-isystem{root}/usr/include/{name}", source)
               for source in ("subject.c", "library.c", "unusual.S")]
    gcc(arch, out / "musl-static", "-static", "-nostdlib", lib / "crt1.o", *objects,
        lib / "libc.a", "-lgcc", lib / "libc.a")
    gcc(arch, out / "musl-dynamic", "-nostdlib", lib / "Scrt1.o", *objects, f"-L{root}/lib/{name}",
        "-lc", "-lgcc", f"-Wl,-dynamic-linker,/lib/ld-musl-{name.split('-')[0]}.so.1")


def _build_all(arch: Arch, out: Path) -> None:
    # On arm64 the program signs with the A key, its library with B, and libc not at all.
    signs = [[], []] if arch == X86_64 else [[f"-mbranch-protection=pac-ret{key}"]
                                             for key in ("", "+b-key")]
    objects = [gcc(arch, out.parent / f"{source}.o", "-c", "-freorder-blocks-and-partition",
                   *signs[0], source) for source in ("subject.c", "unusual.S")]
    library = gcc(arch, out.parent / "library.o", "-c", "-fPIC", *signs[1], "library.c")
    _build_links(arch, out, objects, library)
    _build_bare(arch, out, [*objects, library])
    _build_musl(arch, out)
    gcc(arch, out / "frame-pointers", "-fno-omit-frame-pointer", "subject.c", objects[1], library)
    gcc(arch, out / "probe", "-static", "probe.c")
    gcc(arch, out / "race", "race.c")
    gcc(arch, out / "story", "story.c")
    gcc(arch, out / "workers", "workers.cc", "-lstdc++")
    run("clang-19", f"--target={'i386' if arch == X86_64 else 'armv7'}-linux-gnu", "-nostdlib",
        "-static", "-fuse-ld=lld", "-o", out / "compat", SOURCES / "compat.S")


@functools.cache
def subjects(arch: Arch) -> Path:
    """As debian_root(), for the programs."""
    folder = BUILD / f"subjects-{arch.name}"
    sources = [*sorted(SOURCES.iterdir()), Path(__file__)]
    with cached(folder, "".join(source.read_text() for source in sources)) as stale:
        if stale:
            (folder / "files").mkdir()
            _build_all(arch, folder / "files")
            images.make_disk(folder / "files", folder / "ext2")
    return folder / "files"


def disks(arch: Arch, root: Path) -> tuple[Path, ...]:
    """For MOUNT. @root is from debian_root()."""
    return root.with_name("ext2"), subjects(arch).with_name("ext2")


def loaded(kernel: Kernel) -> Guest:
    """A guest with both, and with dwunwind and victim loaded."""
    machine = Machine(kernel, disks=disks(kernel.arch, debian_root(kernel.arch)))
    return pool.with_files(machine, MOUNT)
