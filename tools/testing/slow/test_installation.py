# SPDX-License-Identifier: GPL-2.0-only
"""A new user's first hour, on Debian with systemd. DKMS compiles under emulation, which is slow."""

import re

import pytest

from harness import build, traces
from harness.host import BUILD, ROOT, progress, run
from harness.installation import DOWNLOADS, FIRST, SECOND, Installation

# The guest has no network, so what the first line would fetch is there already.
PACKAGES = ("git build-essential dkms gdb libdw-dev libelf-dev libzstd-dev zlib1g-dev "
            "libjansson-dev libiberty-dev python3-docutils")
FROM_GIT = ["make tools", "sudo make install", "sudo systemctl enable --now dwunwind"]
FROM_DEB = "sudo apt install ./build/deb/dwunwind*.deb"
HOUR = 3600

# The packs are made in the background, so a user waits a little after boot.
SETTLE = """udevadm settle
while [ -e /run/dwunwind.pending ] || systemctl -q is-active dwunwind-prepare ||
      [ "$(systemctl show -P SubState dwunwind)" = running ] ||
      systemctl list-jobs | grep -q dwunwind; do sleep 3; udevadm settle; done"""


def do(guest, script):
    progress(script.splitlines()[0])
    result = guest.run(script, timeout=HOUR)
    print(result.output)
    return result


def crash_a_driver(guest):
    """The driver is loaded long after boot, so its pack is the udev rule's work."""
    guest.put(build.helper(guest.kernel, "demo"),
              f"/lib/modules/{guest.kernel.release}/updates/demo.ko")
    do(guest, f"depmod; modprobe demo\n{SETTLE}")
    assert do(guest, "systemctl is-system-running").output == "running\n"
    log = do(guest, "(echo 44100 >/dev/demo) || true").log
    details = "\n".join(line for frame in traces.ours(log)[0].frames for line in frame.detail)
    assert re.search(r"demo\.c:\d+ write_register\(.*index=2, value=44100\)", details), log
    assert re.search(r"fs/read_write\.c:\d+ vfs_write\(.*count=6", details), log


def look_into_the_crash(guest):
    seen = do(guest, "dwunwind gdb --crash 1 -- -batch -ex 'up 3' -ex 'info locals' "
                     "-ex 'frame function vfs_write' -ex 'print count' -ex bt").output
    assert re.search(r"^#3 .* demo_write \(", seen, re.M)
    assert re.search(r"^rate = 44100$", seen, re.M)
    assert "$1 = 6" in seen


def packs(guest):
    return set(guest.run("cd /var/lib/dwunwind; ls *.pack").output.split())


def test_the_manual_gives_these_steps():
    manual = " ".join((ROOT / "Documentation/installing.rst").read_text().replace("\\", "").split())
    for step in (f"sudo apt install {PACKAGES}", *FROM_GIT, FROM_DEB):
        assert step in manual


@pytest.fixture
def system(tmp_path):
    yield Installation(tmp_path, PACKAGES.split())
    (tmp_path / "disk").unlink()


def test_from_the_packages_and_on_to_a_second_kernel(system):
    run("make", "deb", cwd=ROOT)
    with system.boot(FIRST) as guest:
        for package in (BUILD / "deb").glob("*.deb"):
            guest.put(package, f"/root/build/deb/{package.name}")
        do(guest, f"cd /root; yes | {FROM_DEB}")
        system.shut_down(guest, FIRST)
    with system.boot(FIRST) as guest:
        crash_a_driver(guest)
        look_into_the_crash(guest)
        old_packs = packs(guest)
        do(guest, f"dpkg -i {DOWNLOADS}/*.deb")
        system.shut_down(guest, SECOND)
    with system.boot(SECOND) as guest:
        crash_a_driver(guest)
        assert old_packs < packs(guest)
        do(guest, f"dpkg -r linux-image-{FIRST.release}-unsigned; dwunwind prepare || true")
        assert not old_packs & packs(guest)
        do(guest, "dpkg --purge dwunwind dwunwind-dkms")
        assert not do(guest, "find /proc /usr /var/lib -maxdepth 6 -path '/proc/[0-9]*' -prune "
                             "-o -path /var/lib/systemd -prune -o -name '*dwunwind*' -print").output


def test_from_a_git_url(system, tmp_path):
    run("git", "bundle", "create", tmp_path / "bundle", "HEAD", cwd=ROOT)
    with system.boot(FIRST) as guest:
        guest.put(tmp_path / "bundle", "/srv/bundle")
        do(guest, "git clone -q /srv/bundle /srv/dwunwind")
        do(guest, "\n".join(["cd; git clone -q file:///srv/dwunwind; cd dwunwind", *FROM_GIT]))
        system.shut_down(guest, FIRST)
    with system.boot(FIRST) as guest:
        crash_a_driver(guest)
        look_into_the_crash(guest)
        do(guest, "cd /root/dwunwind; sudo make uninstall; test ! -e /proc/dwunwind")
        assert not do(guest, "find /etc /usr -name '*dwunwind*'").output
