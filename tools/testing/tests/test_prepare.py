# SPDX-License-Identifier: GPL-2.0-only
"""`dwunwind prepare` on files as people have them."""

import functools
import os
import re
import shutil
import struct
import subprocess
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from harness import lies, packs
from harness.host import TESTING, run
from harness.programs import program

SAMPLES = TESTING / "probe/samples"
CLANG = ("clang-19", "--target=aarch64-linux-gnu")
ID = "0123456789abcdef"
FLAGS = ("-O2", "-g", "-fno-asynchronous-unwind-tables", "-Dnoinline=__attribute__((noinline))")


def make_module(folder, compiler=("gcc",), flags=(), name="sample.ko", build_id=ID):
    folder.mkdir(parents=True, exist_ok=True)
    run(*compiler, "-c", "-fno-pic", *FLAGS, *flags,
        SAMPLES / "caller.c", SAMPLES / "callee.c", cwd=folder)
    run("ld.lld-19", "-r", f"--build-id=0x{build_id}", "-o", name, "caller.o", "callee.o",
        cwd=folder)
    return folder / name


def prepare(output, *arguments, **environment):
    return subprocess.run([program("dwunwind"), "prepare", "--output", output, *arguments],
                          env={**os.environ, "DEBUGINFOD_URLS": "", **environment},
                          capture_output=True, text=True)


def pack_from(file, *arguments, **environment):
    output = file.parent / f"packs of {file.name}"
    done = prepare(output, file, *arguments, **environment)
    assert (done.returncode, done.stderr) == (0, "")
    pack, = output.iterdir()
    return pack


def everything_in(pack):
    """The answer for each byte of code, with every register known."""
    return packs.ask(pack, ([pc, *range(100, 132)] for code in packs.code_sections(pack).values()
                            for pc in code))


def chains_in(pack):
    return {tuple((it.function, it.file, it.line) for it in answer)
            for answer in everything_in(pack)}


INLINED = (("twice", "caller.c", 8), ("outer", "caller.c", 18))


@pytest.fixture
def module(tmp_path):
    return make_module(tmp_path / "plain")


@pytest.mark.parametrize("compiler", [("gcc",), CLANG], ids=["gcc", "clang"])
@pytest.mark.parametrize("flags", [["-gdwarf-4"], ["-gdwarf64"], ["-gsplit-dwarf"],
                                   ["-gsplit-dwarf", "-gdwarf-4"]], ids="".join)
def test_every_form_of_dwarf_says_the_same(tmp_path, compiler, flags):
    plain = pack_from(make_module(tmp_path / "plain", compiler))
    other = pack_from(make_module(tmp_path / "other", compiler, flags))
    assert INLINED in chains_in(plain)
    assert any(it.arguments for answer in everything_in(other) for it in answer)
    assert chains_in(other) == chains_in(plain)
    if "-gsplit-dwarf" not in flags:
        assert everything_in(other) == everything_in(plain)


def test_link_time_optimisation(tmp_path):
    chains = chains_in(pack_from(make_module(tmp_path, CLANG, ["-flto"])))
    assert (("across_files", "callee.c", 7), ("outer", "caller.c", 18)) in chains


@pytest.mark.parametrize("command, name", [
    ("xz -c $0 >$1", "a.ko.xz"), ("zstd -qc $0 >$1", "a.ko.zst"), ("gzip -c $0 >$1", "a.ko.gz"),
    ("ln -s $0 $1", "link"),
    ("llvm-objcopy-19 --compress-debug-sections=zlib $0 $1", "zlib.ko"),
    ("llvm-objcopy-19 --compress-debug-sections=zstd $0 $1", "zstd.ko"),
    ("objcopy --only-keep-debug $0 x.dbg; objcopy -g --add-gnu-debuglink=x.dbg $0 $1", "bare.ko"),
])
def test_packaging_changes_nothing(module, command, name):
    run("sh", "-ec", command, module, name, cwd=module.parent)
    assert everything_in(pack_from(module.parent / name)) == everything_in(pack_from(module))


def test_dwz(tmp_path):
    files = [tmp_path / name for name in ("one", "two")]
    for file, build_id in zip(files, (ID, ID[::-1])):
        run("gcc", *FLAGS, "-shared", "-fPIC", "-nostdlib", f"-Wl,--build-id=0x{build_id}",
            SAMPLES / "caller.c", SAMPLES / "callee.c", "-o", file)
    before = everything_in(pack_from(shutil.copy(files[0], tmp_path / "before")))
    run("dwz", "-m", "shared", "one", "two", cwd=tmp_path)
    assert everything_in(pack_from(files[0])) == before

    (tmp_path / "shared").unlink()
    for _ in range(2):
        done = prepare(tmp_path / "gap", files[0])
        assert "incomplete: names are in the shared debug file" in done.stderr
        assert "1 written" in done.stdout


def test_missing_split_dwarf_leaves_the_lines(tmp_path):
    module = make_module(tmp_path, flags=["-gsplit-dwarf"])
    (tmp_path / "caller.dwo").unlink()
    assert "caller.dwo (split DWARF) was not found" in prepare(tmp_path / "out", module).stderr
    assert any(chain and chain[0][::2] == ("outer", 8)
               for chain in chains_in(tmp_path / f"out/{ID}.pack"))


def test_debuginfod(module, tmp_path):
    stripped = tmp_path / "stripped.ko"
    run("objcopy", "-g", module, stripped)
    served = tmp_path / f"served/buildid/{ID}"
    served.mkdir(parents=True)
    shutil.copy(module, served / "debuginfo")
    # debuginfod itself listens on every address; its protocol is just this path.
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        pack = pack_from(stripped, DEBUGINFOD_URLS=f"http://127.0.0.1:{server.server_port}",
                         DEBUGINFOD_CACHE_PATH=str(tmp_path / "cache"), no_proxy="127.0.0.1")
    assert pack.read_bytes() == pack_from(module).read_bytes()


def test_bad_files_are_explained_and_good_ones_still_done(module, tmp_path):
    stripped = tmp_path / "stripped.ko"
    run("objcopy", "-g", make_module(tmp_path / "other", build_id="aabbccdd"), stripped)
    shutil.copy(module, tmp_path / "stripped.ko.debug")
    (tmp_path / "text.ko").write_text("hello")
    (tmp_path / "cut.ko").write_bytes(module.read_bytes()[:999])
    run("sh", "-c", "zstd -qc $0 | head -c 500 >cut.ko.zst", module, cwd=tmp_path)
    names = ["stripped.ko", "text.ko", "cut.ko", "cut.ko.zst", "absent.ko", "plain"]
    done = prepare(tmp_path / "out", module, *(tmp_path / name for name in names))
    assert done.returncode == 1 and "1 written, 0 up to date, 6 failed" in done.stdout
    for words in ("it is of another build", "install linux-image-", "CONFIG_DEBUG_INFO",
                  "neither an ELF file", "No such file", "not a regular file"):
        assert words in done.stderr
    assert [file.name for file in (tmp_path / "out").iterdir()] == [f"{ID}.pack"]


def test_unit_that_claims_more_than_there_is(module, tmp_path):
    data = bytearray(module.read_bytes())
    data[lies.section_offsets(module, ".debug_info").start + 3] = 0x70
    module.write_bytes(data)
    done = prepare(tmp_path / "out", module)
    assert done.returncode == 1 and "its debug info is cut short" in done.stderr


def test_code_that_runs_past_the_last_address(module, tmp_path):
    linked = tmp_path / "linked"
    run("ld", "--unresolved-symbols=ignore-all", "-e0", "--build-id", "-o", linked, module)
    linked.write_bytes(lies.with_size(linked, ".text", 2**64 - 4096))
    done = prepare(tmp_path / "out", linked)
    assert done.returncode == 1 and "a section of its code is damaged" in done.stderr


def test_types_that_are_functions(module):
    """In the first unit, every type becomes the inline function."""
    unit = run("readelf", "--debug-dump=info", module).split("Compilation Unit @")[1]
    [function] = re.findall(r"<(\w+)>: .*DW_TAG_subprogram\)\n.*DW_AT_name.* twice", unit)
    data, info = bytearray(module.read_bytes()), lies.section_offsets(module, ".debug_info")
    for offset in re.findall(r"<(\w+)> +DW_AT_type", unit):
        struct.pack_into("<I", data, info[int(offset, 16)], int(function, 16))
    module.write_bytes(data)
    assert INLINED in chains_in(pack_from(module))


def test_function_past_the_limit_is_left_out(module, tmp_path):
    run("gcc", "-c", *FLAGS, "-xc", "-", "-o", "huge.o", cwd=module.parent,
        stdin='void huge(void) { asm(".skip 5000000"); }')
    run("ld", "-r", f"--build-id=0x{ID}", "-o", module, "caller.o", "huge.o", cwd=module.parent)
    done = prepare(tmp_path / "out", module)
    assert "1 written" in done.stdout and "has a function of over 4 MiB" in done.stderr


def test_only_stale_packs_are_made_again(module):
    pack = pack_from(module)
    good = pack.read_bytes()
    assert "0 written, 1 up to date" in prepare(pack.parent, module).stdout
    pack.write_bytes(good[:-40] + b"?" + good[-39:])
    assert "1 written" in prepare(pack.parent, module).stdout
    assert pack.read_bytes() == good


def test_all_covers_an_installed_system(tmp_path):
    root = tmp_path / "root"
    installed = root / "lib/modules/9.9/kernel/net"
    installed.mkdir(parents=True)
    make_module(root / "boot", name="vmlinux-9.9", build_id="aabbccdd")
    debug = make_module(root / "usr/lib/debug/lib/modules/9.9/kernel/net", name="my_driver.ko")
    run("objcopy", "-g", debug, installed / "my-driver.ko")
    run("xz", installed / "my-driver.ko")
    done = prepare(tmp_path / "out", "--all", "--root", root, "--kernel", "9.9 ")
    assert "2 written, 0 up to date, 0 failed" in done.stdout
    assert INLINED in chains_in(tmp_path / f"out/{ID}.pack")


@pytest.mark.kernels("x86_64-7.3")
@pytest.mark.parametrize("method", ["zlib", "zstd"])
def test_compressed_vmlinux_on_one_core_gives_the_same_bytes(kernel, method, tmp_path):
    expected = packs.kernel_pack(kernel)
    run("objcopy", f"--compress-debug-sections={method}", kernel.vmlinux, tmp_path / "vmlinux")
    run("taskset", "-c", str(min(os.sched_getaffinity(0))), program("dwunwind"), "prepare",
        "-o", tmp_path, tmp_path / "vmlinux")
    for section in (".dwu.spans", ".dwu.locations", ".dwu.calls", ".debug_frame"):
        assert packs.contents(tmp_path / expected.name, section) == \
            packs.contents(expected, section)


def test_a_pack_of_version_1_still_opens():
    """The stored pack is of the samples, by GCC for x86_64. It must never be made again."""
    pack = SAMPLES / "version-1.pack"
    assert INLINED in chains_in(pack)
    entry = next(answer[0] for answer in everything_in(pack)
                 if answer and answer[0].function == "outer")
    # The ABI passes them in rdi and rsi.
    assert entry.arguments == {"value": 105, "speed": 104}
