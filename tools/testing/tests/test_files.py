# SPDX-License-Identifier: GPL-2.0-only
"""The module finds debug files where people keep them, and says so when it cannot use one."""

import re

import pytest

from harness import build, lies, traces, victim
from harness.host import run
from harness.objects import NO_INSTALLED_FILES, RESCAN, assert_exact_crash, objects
from harness.packs import build_id

pytestmark = pytest.mark.kernels("x86_64-6.12", "arm64-6.1", "x86_64-7.3")


def path_of(guest, name):
    return re.fullmatch(r"state=ready rows=\d+ table_bytes=\d+ source_bytes=\d+ build_id=\w{40} "
                        r"path=(.*)", objects(guest)[name])[1]


def test_installed_files_and_our_own(guest):
    release = guest.kernel.release
    assert path_of(guest, "vmlinux") == f"/usr/lib/debug/boot/vmlinux-{release}"
    assert f"build_id={build_id(guest.kernel.vmlinux)} " in objects(guest)["vmlinux"]
    assert path_of(guest, "dwunwind") == "/tmp/dwunwind.ko"
    assert path_of(guest, "victim") == "[image]"
    if guest.kernel.series != "7.3":
        # Loaded before us and after us, stripped and perhaps compressed.
        guest.run("modprobe loop || { xz -dc /lib/modules/*/kernel/drivers/block/loop.ko.xz "
                  ">/tmp/loop.ko; insmod /tmp/loop.ko; }")
        for name in "virtio_blk", "loop":
            assert path_of(guest, name) == (f"/usr/lib/debug/lib/modules/{release}"
                                            f"/kernel/drivers/block/{name}.ko")


def test_places_of_other_systems(bare_guest, tmp_path):
    guest, kernel = bare_guest, bare_guest.kernel
    modules, debug = f"/lib/modules/{kernel.release}", "/usr/lib/debug"
    module_id = build_id(build.helper(kernel, "victim"))
    guest.put(build.stripped_victim(kernel, tmp_path), "/tmp/stripped.ko")
    guest.run(NO_INSTALLED_FILES + f"""
        mkdir -p {modules}/kernel/drivers; cd {modules}
        printf 'kernel/a.ko:\\r\\nkernel/drivers/victim.ko.zst: kernel/a.ko\\r\\n' >modules.dep
        insmod /tmp/stripped.ko; insmod /tmp/dwunwind.ko user=0""")
    for vmlinux, module in (
            (f"{debug}{modules}/vmlinux", f"{debug}{modules}/kernel/drivers/victim.ko.debug"),
            (f"{debug}/usr{modules}/vmlinux",
             f"{debug}/.build-id/{module_id[:2]}/{module_id[2:]}.debug"),
            (f"{modules}/build/vmlinux", f"{modules}/build/drivers/victim.ko"),
            (f"/boot/vmlinux-{kernel.release}", f"{modules}/kernel/drivers/victim.ko")):
        guest.run(f"""mkdir -p $(dirname {vmlinux}) $(dirname {module})
                      ln -s /kernel{debug}/boot/vmlinux-* {vmlinux}; ln -s /tmp/victim.ko {module}
                      {RESCAN} rm {vmlinux} {module}""")
        assert (path_of(guest, "vmlinux"), path_of(guest, "victim")) == (vmlinux, module)
    # A table outlives its file.
    guest.run(RESCAN)
    assert_exact_crash(guest)


def test_debug_path_as_people_type_it(bare_guest):
    guest = bare_guest
    guest.run("mkdir '/tmp/my files'; ln -s /tmp/victim_eh.ko '/tmp/my files/victim-eh.ko'\n"
              "insmod /tmp/victim_eh.ko; insmod /tmp/dwunwind.ko user=0 debug_path=/nowhere")
    assert objects(guest)["victim_eh"].startswith("state=fallback reason=no debug file was found")
    guest.run("cd /sys/module/dwunwind/parameters\n"
              "printf ' /nowhere :: /tmp/my files \\r\\n' >debug_path\n"
              "printf '  rescan \\r\\n' >/proc/dwunwind/control")
    assert path_of(guest, "victim_eh") == "/tmp/my files/victim-eh.ko"
    assert_exact_crash(guest)


@pytest.mark.parametrize("method", ["zlib", "zstd"])
def test_compressed_sections(bare_guest, tmp_path, method):
    guest, option = bare_guest, f"--compress-debug-sections={method}"
    module = build.objcopy(guest.kernel, build.helper(guest.kernel, "victim"),
                           tmp_path / "victim.ko", option)
    vmlinux = build.only_cfi(guest.kernel, guest.kernel.vmlinux, tmp_path / "vmlinux", option)
    for file in module, vmlinux:
        assert re.search(r"\.debug_frame .* C ", run("readelf", "-SW", file))
        guest.put(file, f"/tmp/packed/{file.name}")
    guest.run(NO_INSTALLED_FILES + "insmod /tmp/dwunwind.ko user=0 debug_path=/tmp/packed\n"
              "insmod /tmp/packed/victim.ko")
    assert path_of(guest, "vmlinux") == "/tmp/packed/vmlinux"
    assert_exact_crash(guest)


def damaged_victims(kernel, tmp_path):
    """Each file's bytes, with the cause that must be given for it."""
    file = build.helper(kernel, "victim")
    good = file.read_bytes()
    packed = build.objcopy(kernel, file, tmp_path / "packed.ko", "--compress-debug-sections=zlib")

    def overwritten(source, skip):
        offset = lies.section_offsets(source, ".debug_frame").start
        data = source.read_bytes()
        return data[:offset + skip] + b"\xee" * 8 + data[offset + skip + 8:]

    identifier = bytes.fromhex(build_id(file))
    return [
        (good.replace(identifier, identifier[::-1]),
         f"it is of another build ({identifier[::-1].hex()})"),
        (good[:len(good) // 2], "it is cut short"),
        (b"", "it is cut short"),
        (b"not a module\n" * 10, "it is not an ELF file"),
        (good[:18] + b"\x08" + good[19:], "it is for another architecture"),
        (overwritten(file, 0), ".debug_frame is damaged at offset 0"),
        (overwritten(packed, 40), "a zlib section does not inflate"),
        (build.stripped_victim(kernel, tmp_path).read_bytes(),
         "it has no .debug_frame or .eh_frame"),
    ]


def test_bad_files_fall_back_with_cause_and_remedy(bare_guest, tmp_path):
    guest = bare_guest
    guest.put(build.stripped_victim(guest.kernel, tmp_path), "/tmp/stripped/v")
    guest.run("mkdir /tmp/debug; insmod /tmp/dwunwind.ko user=0 debug_path=/tmp/debug")

    def check(cause):
        log = guest.run("insmod /tmp/stripped/v").log
        reason = objects(guest)["victim"].removeprefix("state=fallback reason=")
        assert re.fullmatch(rf"/tmp/debug\S*: {re.escape(cause)}\w*; .+, "
                            "then write rescan to /proc/dwunwind/control", reason)
        [line] = [line for line in traces.strip(log) if line.startswith("dwunwind")]
        assert re.fullmatch(f"dwunwind: victim falls back to [^:]+: {re.escape(reason)}", line)
        guest.run("rmmod victim; rm -r /tmp/debug/*")

    for contents, cause in damaged_victims(guest.kernel, tmp_path):
        guest.put(contents, "/tmp/debug/victim.ko")
        check(cause)
    for make in "mkfifo", "mkdir", "ln -s /dev/zero":
        guest.run(f"{make} /tmp/debug/victim.ko")
        check("it is not a regular file")
    guest.run("gzip -c /tmp/victim.ko >/tmp/debug/victim.ko.gz")
    check("its file there is compressed")

    guest.run("insmod /tmp/stripped/v; cp /tmp/victim.ko /tmp/debug\n" + RESCAN)
    assert_exact_crash(guest)


@pytest.mark.kernels()
def test_without_any_file_for_vmlinux(bare_guest):
    log = bare_guest.run(NO_INSTALLED_FILES
                         + "insmod /tmp/dwunwind.ko user=0; insmod /tmp/victim.ko").log
    assert len(re.findall("vmlinux falls back to .*: no debug file was found; install", log)) == 1
    assert_exact_crash(bare_guest, by_cfi=False)
    log = bare_guest.run(victim.command("irq", "warn")).log
    assert victim.sole_trace(log).names == ["act_warn"] + victim.callers(log)
