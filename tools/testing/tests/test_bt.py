# SPDX-License-Identifier: GPL-2.0-only
"""`dwunwind bt` and `dwunwind status` in a guest."""

import json
import re

import pytest

from harness import command, packs
from harness.host import TESTING, run

pytestmark = pytest.mark.kernels("x86_64-6.12")
SOURCE = TESTING / "user/inlined.cc"
SLEEP = "(echo sleep 1<>/dev/locals) &\n"
PACKS = "/var/lib/dwunwind"


@pytest.fixture
def guest(kernel):
    with command.guest(kernel) as running:
        yield running


def bt(guest, words):
    return json.loads(guest.run(f"dwunwind bt --json {words}").output)


def wait_for(guest, count, word, file="tasks"):
    guest.run(f'until [ "$(grep -c "^ {word}" /proc/dwunwind/{file})" = {count} ]\n'
              "do sleep 0.1; done")


def line_of(mark):
    return 1 + [line.endswith(f"// {mark}") for line in SOURCE.read_text().split("\n")].index(True)


def sources(trace):
    return [(source["function"].partition("(")[0].split("::")[-1], source["line"], source["kind"])
            for frame in trace["user"]["frames"] for source in frame.get("source", ())
            if source["file"].endswith(SOURCE.name)]


@pytest.mark.parametrize("compiler", [["x86_64-linux-gnu-g++", "-flto"],
                                      ["clang++-19", "-flto", "-fuse-ld=lld"]],
                         ids=["gcc", "clang"])
def test_user_frames_get_lines_and_threads_are_grouped(guest, compiler, tmp_path):
    run(*compiler, "-O2", "-g", "-o", tmp_path / "shop", SOURCE, "-Wl,--as-needed")
    guest.put(tmp_path / "shop", '/tmp/a "b"\x1b/sh\\op')
    process = guest.run("/tmp/a*/sh* & echo $!").output.strip()
    wait_for(guest, 4, "pause+")
    first, clerks = bt(guest, f"--process {process}")
    serving = [("wait_for_customer", "inline"), ("serve", "call")]
    for trace, outer in (first, ["on_signal", "main"]), (clerks, ["clerk"]):
        expected = serving + [(name, "call") for name in outer]
        assert sources(trace) == [(name, line_of(name), kind) for name, kind in expected]
    assert (first["count"], clerks["count"], len(clerks["threads"])) == (1, 3, 3)
    assert first["threads"][0]["name"] == "sh\\134op"
    assert len(bt(guest, f"--separate --process {process}")) == 4
    text = guest.run(f"dwunwind bt --process {process}").output
    assert re.search(r" shop::Till::serve\(long\)( \[clone \S+\])*\+0x", text), text
    assert "3 threads have these frames:" in text
    assert "\x1b" not in text
    assert "\x1b[33m" in guest.run(f"dwunwind bt --color always {process}").output


def test_kernel_frames_are_those_of_proc_and_grouping_keeps_only_shared_values(guest):
    guest.run(f"dwunwind prepare /tmp/locals.ko; echo warn >/dev/locals\n{SLEEP * 2}")
    wait_for(guest, 2, "on_fault+", "blocked")
    for words, file in ("--crash 1", "crashes"), ("--blocked --separate", "blocked"):
        ours, theirs = (re.findall(r"^Call Trace:.*?^dwunwind: .*?$", guest.run(line).output,
                                   re.M | re.S)
                        for line in (f"dwunwind bt {words}", f"cat /proc/dwunwind/{file}"))
        assert theirs[-1] in ours and "inner(code=21" in ours[-1] + ours[0]
    group, = (trace for trace in bt(guest, "--all") if "on_fault" in json.dumps(trace))
    middle, = (frame for frame in group["kernel"]["frames"] if frame.get("symbol") == "middle")
    assert group["count"] == 2 and middle["object"] == "locals"
    assert middle["source"][-1]["arguments"].startswith("parcel=<varies>, count=33")


def test_registers_belong_to_their_frames(guest):
    guest.run("echo warn >/dev/locals")
    frames = bt(guest, "--registers --crash last")[0]["kernel"]["frames"]
    symbols = {line.split()[2]: int(line.split()[0], 16) for line in
               guest.run("grep -F [locals] /proc/kallsyms").output.splitlines()}
    ours = [frame for frame in frames if frame.get("object") == "locals"]
    assert len(ours) == 6
    for frame in ours:
        assert int(frame["registers"]["pc"], 16) == symbols[frame["symbol"]] + frame["offset"]
    assert frames[1]["registers"]["rsp"] == frames[0]["registers"]["cfa"]
    assert "rax" in frames[0]["registers"] and "rax" not in frames[1]["registers"]


def test_mistakes_get_a_cause_and_a_remedy(guest):
    def fails(line, status, words):
        result = guest.run(line, check=False)
        assert result.status == status and words in result.output, result.output
        return result.output

    assert "Thread 1 " in guest.run("dwunwind bt \"$(printf ' 1\\r')\"").output
    assert "Thread 1 " in fails("dwunwind bt 99999 1", 1, "there is no thread 99999")
    fails("dwunwind bt 1x", 2, "'1x' is no thread id")
    fails("dwunwind bt", 2, "give thread ids")
    fails("dwunwind bt -p 99999", 1, "there is no process")
    fails("dwunwind bt 1 >/dev/full", 1, "cannot write")
    fails("dwunwind gdb --crash 1", 1, "no Oops or WARN")
    fails("echo warn >/dev/locals; dwunwind gdb --crash 2", 1, "the latest is 1")
    fails("dwunwind gdb 1 --crash 1", 2, "either")
    fails("GDB=absent dwunwind gdb 1", 1, "install gdb")
    fails("mkdir -p /etc; echo u:x:9:9::/:/bin/sh >/etc/passwd; su u -c 'dwunwind bt 1'", 1,
          "run this as root")
    fails("rmmod dwunwind; dwunwind bt 1", 1, "modprobe dwunwind")


def test_status_names_each_gap_and_its_remedy_closes_it(guest):
    def gaps():
        result = guest.run("dwunwind status", check=False)
        found = dict(re.findall(r"^(.*)\n    fix: (.*)", result.output, re.M))
        assert result.status == bool(found) == ("may not be" in result.output)
        return found

    def remedy(words):
        found, = (fix for gap, fix in gaps().items() if re.search(words, gap))
        return found

    guest.run("mkdir -p /etc; echo ID=debian >/etc/os-release; mv /usr/lib/debug /tmp")
    assert f"apt install linux-image-{guest.kernel.release}-dbg" in remedy("vmlinux.*no debug info")
    assert remedy("locals.*no unstripped file") == "dwunwind prepare PATH/NAME.ko"
    guest.run("mv /tmp/debug /usr/lib; dwunwind prepare /tmp/*.ko")
    assert remedy("vmlinux.*no pack") == "dwunwind prepare"
    pack = packs.kernel_pack(guest.kernel)
    guest.put(pack.read_bytes()[:4096], f"{PACKS}/{pack.name}")
    assert remedy("vmlinux: the pack is stale") == "dwunwind prepare"
    guest.put(pack, f"{PACKS}/{pack.name}")
    guest.run(remedy("vmlinux: the module has not read"))
    guest.run("dwunwind prepare")
    assert not gaps()

    guest.run("rmmod dwunwind; sysctl kernel.ftrace_enabled=0; insmod /tmp/dwunwind.ko")
    assert "ftrace_enabled=1" in remedy("ftrace")
    guest.run("rmmod dwunwind; mount -t tmpfs none /sys/firmware\n"
              "mkdir -p /sys/firmware/efi/efivars\n"
              "printf '\\6\\0\\0\\0\\1' "
              ">/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c")
    assert remedy("not loaded") == "modprobe dwunwind"
    assert "dkms autoinstall" in remedy("not built") and "mokutil --import" in remedy("Secure Boot")
