# SPDX-License-Identifier: GPL-2.0-only
"""Our tables agree with libdw at every byte of code, on the CFA and every general register."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from harness.host import TESTING, run
from harness.kernels import ARM64, KERNELS, X86_64
from harness.programs import program

SAMPLES = TESTING / "oracle/samples"
MODULES_SAMPLED = 60

each_arch = pytest.mark.parametrize("arch", [X86_64, ARM64], ids=lambda arch: arch.name)
each_compiler = pytest.mark.parametrize("compiler", ["gcc", "clang"])
DEBUG_FRAME = ["-g", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables"]


def oracle(*files):
    return subprocess.run([program("cfi-oracle"), *files], capture_output=True, text=True)


def agree(*files):
    """Return the oracle's counts, having checked that it compared rows and found no mismatch."""
    done = oracle(*files)
    assert done.returncode == 0, f"{files}: {done.stdout}{done.stderr}"
    counts = Counter({name: int(n) for name, n in re.findall(r"(\w+)=(\d+)", done.stdout)})
    assert counts["libdw_rows"] > 0
    assert counts["mismatches"] == counts["refused"] == 0
    return counts


def frames_dump(path):
    return run("readelf", "--debug-dump=frames", path)


@pytest.fixture
def build(arch, tmp_path_factory):
    def build(compiler, source, *flags):
        output = tmp_path_factory.mktemp("sample") / "sample.o"
        driver = ([f"{arch.triple}-gcc"] if compiler == "gcc"
                  else ["clang-19", f"--target={arch.triple}"])
        run(*driver, "-O2", "-fPIC", "-c", *flags, "-o", output, SAMPLES / source)
        return output
    return build


def link(*objects, flag="-shared"):
    """libdw does not relocate .eh_frame, so it is given a linked twin of such objects."""
    output = objects[0].with_name(f"linked{flag}")
    run("ld.lld-19", flag, "-z", "keep-text-section-prefix", "-o", output, *objects)
    return output


@pytest.fixture
def report(capsys, request):
    def report(counts):
        with capsys.disabled():
            print(f"\n{request.node.name}: {counts['libdw_rows']} rows and "
                  f"{counts['bytes_without_cfi']} bytes without CFI agree", end=" ")
    return report


@pytest.fixture
def stock(arch):
    kernel = KERNELS[f"{arch.name}-6.12"]
    kernel.fetch()
    return kernel


@each_arch
def test_stock_vmlinux(stock, report):
    counts = agree(stock.vmlinux)
    assert counts["libdw_rows"] > 300_000 and counts["bytes_without_cfi"] > 0
    report(counts)


@each_arch
def test_stock_modules(stock, report):
    modules = sorted((stock.root / "usr/lib/debug/lib/modules").glob("*/kernel/**/*.ko"))
    sample = [module for module in modules[::len(modules) // MODULES_SAMPLED]
              if ".debug_frame" in run("readelf", "-SW", module)]
    assert len(sample) > MODULES_SAMPLED // 2
    report(sum(map(agree, sample), Counter()))


@each_arch
def test_glibc(arch, report):
    counts = agree(Path(run(f"{arch.triple}-gcc", "-print-file-name=libc.so.6").strip()))
    assert counts["libdw_rows"] > 10_000
    report(counts)


@each_arch
@each_compiler
def test_eh_frame(build, compiler):
    sample = build(compiler, "frames.c", "-fasynchronous-unwind-tables")
    assert ".eh_frame" in frames_dump(sample)
    assert agree(sample, link(sample))["libdw_rows"] == agree(link(sample))["libdw_rows"]


@each_arch
@pytest.mark.parametrize("compiler, flag, version", [
    ("gcc", "-Wa,--gdwarf-cie-version=1", 1),
    ("gcc", "-Wa,--gdwarf-cie-version=3", 3),
    ("gcc", "-Wa,--gdwarf-cie-version=4", 4),
    ("clang", "-gdwarf-2", 1),
    ("clang", "-gdwarf-3", 3),
    ("clang", "-gdwarf-5", 4),
])
def test_cie_version(build, compiler, flag, version):
    sample = build(compiler, "frames.c", *DEBUG_FRAME, flag)
    assert re.search(rf"\.debug_frame.*Version: +{version}\n", frames_dump(sample), re.S)
    agree(sample)


@each_arch
@pytest.mark.parametrize("compiler, flags", [("gcc", ["-fno-dwarf2-cfi-asm"]), ("clang", [])])
def test_64_bit_dwarf(build, compiler, flags):
    sample = build(compiler, "frames.c", *DEBUG_FRAME, "-gdwarf64", *flags)
    assert "ffffffffffffffff CIE" in frames_dump(sample)
    agree(sample)


@each_arch
@each_compiler
def test_personality(build, compiler):
    sample = build(compiler, "personality.cc")
    assert '"zPLR"' in frames_dump(sample)
    agree(sample, link(sample))
    agree(link(sample))


@each_arch
@pytest.mark.parametrize("flag", ["-shared", "-r"])
def test_both_sections(build, flag):
    parts = [build("gcc", "frames.c", *DEBUG_FRAME), build("clang", "nested.S")]
    both = link(*parts, flag=flag)
    assert ".eh_frame" in frames_dump(both) and ".debug_frame" in frames_dump(both)
    rows = sum(agree(link(part))["libdw_rows"] for part in parts)
    assert agree(both, link(*parts))["libdw_rows"] == rows


@each_arch
@pytest.mark.parametrize("method", ["zlib", "zstd"])
def test_compressed(build, method):
    plain = build("gcc", "frames.c", *DEBUG_FRAME)
    packed = plain.with_name("packed.o")
    run("llvm-objcopy-19", f"--compress-debug-sections={method}", plain, packed)
    assert re.search(rf"\] \.debug_frame\n.*\n.*COMPRESSED\n +{method.upper()}",
                     run("readelf", "-tW", packed))
    # This libdw may predate zstd, so it reads the plain twin.
    assert agree(packed, plain) == agree(plain)


@pytest.mark.parametrize("arch", [ARM64], ids=["arm64"])
@each_compiler
@pytest.mark.parametrize("flags", [[], DEBUG_FRAME], ids=["eh_frame", "debug_frame"])
def test_pointer_authentication(build, compiler, flags):
    a_key = build(compiler, "frames.c", *flags, "-mbranch-protection=pac-ret")
    b_key = build(compiler, "frames.c", *flags, "-mbranch-protection=pac-ret+b-key")
    assert "negate_ra_state" in frames_dump(b_key)
    assert flags or '"zRB"' in frames_dump(b_key)
    # libdw does not know the B augmentation, and the key changes no rule.
    assert agree(b_key, link(a_key)) == agree(a_key, link(a_key))


@each_arch
@each_compiler
def test_nested_states_and_expressions(build, compiler):
    counts = agree(link(build(compiler, "nested.S")))
    assert (counts["libdw_rows"], counts["bytes_without_cfi"]) == (10, 32)


@each_arch
@pytest.mark.parametrize("ours, theirs, complaint", [
    (["-DSAVED_AT=-32"], [], "register 12"),
    (["-DFRAME_SIZE=64"], [], "the CFA"),
    ([], ["-DFIRST_ROW=8"], "our row ends early"),
    (["-DCOVER_GAP"], [], "only we have CFI"),
    ([], ["-DCOVER_GAP"], "only libdw has CFI"),
])
def test_oracle_can_fail(build, ours, theirs, complaint):
    done = oracle(build("gcc", "nested.S", *ours), link(build("gcc", "nested.S", *theirs)))
    assert done.returncode == 1
    assert complaint in done.stdout
