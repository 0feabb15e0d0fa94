# SPDX-License-Identifier: GPL-2.0-only
"""Whose files the module believes, and who may ask it anything."""

import pytest

from harness import build, command, packs
from harness.objects import NO_INSTALLED_FILES, RESCAN, assert_exact_crash, objects

pytestmark = pytest.mark.kernels("x86_64-6.12")

READABLE = ("status", "objects", "backtrace", "tasks", "blocked", "crashes", "registers")
WRITABLE = ("control", "backtrace", "registers")


def test_world_writable_files_are_refused_and_a_developers_own_are_not(bare_guest):
    guest, pack = bare_guest, packs.pack_of(build.helper(bare_guest.kernel, "victim"))
    guest.run("""mkdir /tmp/tree; cp /tmp/victim.ko /tmp/tree; chown -R 1000:1000 /tmp/tree
                 chmod 666 /tmp/tree/victim.ko; insmod /tmp/victim.ko
                 insmod /tmp/dwunwind.ko user=0 debug_path=/tmp/tree""")
    assert objects(guest)["victim"].startswith(
        "state=fallback reason=/tmp/tree/victim.ko: anyone can write to it; run chmod o-w on it")

    guest.put(pack, f"/tmp/tree/{pack.name}")
    log = guest.run("cd /tmp/tree; chmod 664 victim.ko; chmod 666 *.pack; " + RESCAN).log
    assert f"{pack.name} is refused: anyone can write to it" in log
    assert objects(guest)["victim"].endswith("path=/tmp/tree/victim.ko")
    assert_exact_crash(guest)


def test_only_places_that_root_chose(bare_guest):
    """The right files lie in the working folder, which is also the module's own."""
    bare_guest.run(NO_INSTALLED_FILES + """cd /tmp
        ln -s /kernel/usr/lib/debug/boot/vmlinux-* vmlinux
        insmod victim.ko; insmod dwunwind.ko debug_path=::; """ + RESCAN)
    for name in "vmlinux", "victim":
        assert "reason=no debug file was found" in objects(bare_guest)[name]


def test_prepare_does_not_launder_a_world_writable_file(kernel):
    with command.guest(kernel) as guest:
        output = guest.run(NO_INSTALLED_FILES + """
            echo /tmp >/sys/module/dwunwind/parameters/debug_path; chmod 666 /tmp/locals.ko
            umask 0; dwunwind prepare || true
            cd /var/lib/dwunwind; stat -c %a *.pack; chmod 666 *.pack
            dwunwind prepare >/dev/null 2>&1 || stat -c %a *.pack""").output
    assert "/tmp/locals.ko: anyone can write to it" in output
    assert output.endswith("\n644\n644\n"), output


@pytest.mark.parametrize("become", ["su user -c", "unshare -r sh -c"])
def test_nobody_else_may_open_anything(guest, become):
    """Root in a user namespace owns the files, but lacks the capability where it counts."""
    modes = guest.run("stat -c '%a %u' /proc/dwunwind/*").output.splitlines()
    assert set(modes) == {"200 0", "400 0", "600 0"} and len(modes) == len({*READABLE, *WRITABLE})
    attempts = [f"cat {name}" for name in READABLE] + [f"echo 1 >{name}" for name in WRITABLE]
    result = guest.run(f"""mkdir /etc; echo user:x:1000:1000::/:/bin/sh >/etc/passwd
        cd /proc/dwunwind; chmod 666 *; {become} '{"; ".join(attempts)}' || true""")
    lines = result.output.splitlines()
    assert len(lines) == len(attempts) and all("Permission denied" in line for line in lines), lines
