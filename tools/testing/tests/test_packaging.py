# SPDX-License-Identifier: GPL-2.0-only
"""`make install` into a folder, and the cleaning up of packs. slow/ tries them on a real system."""

import re
import shutil

import pytest

from harness.host import ROOT, locked, run
from harness.programs import OUT, program

VERSION = (ROOT / "VERSION").read_text().strip()


def make(target, destination):
    with locked(OUT):
        run("make", target, f"DESTDIR={destination}", "PREFIX=/opt/d", cwd=ROOT)


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    destination = tmp_path_factory.mktemp("installed") / "with space"
    make("install", destination)
    return destination


def test_dkms_gets_every_source_of_the_module(installed):
    source = installed / f"usr/src/dwunwind-{VERSION}"
    needed = {f"{folder}/{name}" for folder in ("arch", "include", "module")
              for name in files_in(ROOT / folder) if name.endswith((".c", ".h"))}
    assert files_in(source) >= needed | {"Kbuild", "Makefile", "VERSION"}
    assert run("bash", "-c", '. ./dkms.conf; echo "$PACKAGE_VERSION ${STRIP[0]}"',
               cwd=source) == f"{VERSION} no\n"
    assert f"({VERSION})" in (ROOT / "debian/changelog").read_text().splitlines()[0]


def test_the_unit_runs_the_installed_command(installed):
    unit = (installed / "opt/d/lib/systemd/system/dwunwind-prepare.service").read_text()
    command = re.search(r"^ExecStart=/(\S+)", unit, re.M)[1]
    assert run(installed / command, "--version") == f"dwunwind {VERSION}\n"


def complete(installed, *words):
    script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))\n' \
             '_dwunwind "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
    return run("bash", "-c", script, installed / "opt/d/share/bash-completion/completions/dwunwind",
               installed / "opt/d/bin/dwunwind", *words).split()


def test_completion_and_manual_page_know_every_option(installed):
    assert complete(installed, "s") == ["status"]
    assert complete(installed, "bt", "--re") == ["--registers"]
    assert "1" in complete(installed, "gdb", "")
    page = (installed / "opt/d/share/man/man8/dwunwind.8").read_text().replace("\\-", "-")
    for command in "prepare", "status", "bt", "gdb":
        options = complete(installed, command, "--")
        assert "--help" in options and not [option for option in options if option not in page]


def test_uninstall_leaves_no_file(installed, tmp_path):
    shutil.copytree(installed, tmp_path / "copy")
    make("uninstall", tmp_path / "copy")
    assert files_in(installed) and not files_in(tmp_path / "copy")


def test_packs_go_with_the_last_kernel_that_needs_them(tmp_path):
    root = tmp_path / "root [1]"

    def link(path, build_id, *flags):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        run("gcc", "-g", "-nostdlib", *flags, f"-Wl,--build-id=0x{build_id * 4}", "-o", root / path,
            "-xc", "-", stdin="void _start(void) {}")

    def install(release, kernel_id):
        link(f"boot/vmlinux-{release}", kernel_id, "-static")
        link(f"lib/modules/{release}/shared.ko", "55", "-r")
        (root / f"lib/modules/{release}/modules.builtin").touch()
        run(program("dwunwind"), "prepare", "--all", "--root", root, "--kernel", release)
        return {pack.name[:2] for pack in (root / "var/lib/dwunwind").glob("*.pack")}

    assert install("1.0", "11") == {"11", "55"}
    (root / "var/lib/dwunwind/ff-from-elsewhere.pack").touch()
    assert install("2.0", "22") == {"11", "22", "55", "ff"}
    assert install("2.0", "23") == {"11", "23", "55", "ff"}
    (root / "lib/modules/1.0/modules.builtin").unlink()
    assert install("2.0", "23") == {"23", "55", "ff"}
