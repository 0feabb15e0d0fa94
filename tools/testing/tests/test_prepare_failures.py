# SPDX-License-Identifier: GPL-2.0-only
"""`dwunwind prepare` when the world misbehaves. The pack that was there before must stay."""

import os
import signal
import subprocess

import pytest

from harness import command
from harness.host import TESTING, run
from harness.programs import program

SAMPLES = TESTING / "probe/samples"
PREVIOUS = b"what was there before"


@pytest.fixture
def subject(tmp_path):
    """A file with split DWARF, beside a pack that needs to be made again."""
    run("gcc", "-c", "-O2", "-g", "-gsplit-dwarf", "-fPIC", "-Dnoinline=", SAMPLES / "caller.c",
        SAMPLES / "callee.c", cwd=tmp_path)
    run("ld", "-shared", "--build-id=0x01020304", "-ofile", "caller.o", "callee.o", cwd=tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/01020304.pack").write_bytes(PREVIOUS)
    return tmp_path / "file"


def start(subject, *before):
    return subprocess.Popen([*before, program("dwunwind"), "prepare", "-o", "out", subject.name],
                            cwd=subject.parent, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                            text=True)


def left_in_output(subject):
    return {file.name: file.read_bytes() for file in (subject.parent / "out").iterdir()}


@pytest.mark.parametrize("change, message", [(os.utime, "it changed while it was being read"),
                                             (lambda file: os.truncate(file, 0), "shrank")])
def test_file_that_changes_while_it_is_read(subject, change, message):
    # It stands still in the middle of its work until this is opened.
    gate = subject.with_name("caller.dwo")
    gate.unlink()
    os.mkfifo(gate)
    os.utime(subject, (1, 1))
    with start(subject) as process:
        with subprocess.Popen(["sh", "-c", f"""until grep -qs wait_for_partner \\
                /proc/{process.pid}/task/*/wchan; do sleep 0.01; done"""]) as waiting:
            waiting.wait(60)
        change(subject)
        with open(gate, "w"):
            gate.unlink()
        assert message in process.communicate()[1] and process.returncode == 1
    assert left_in_output(subject) == {"01020304.pack": PREVIOUS}


def test_killed_in_the_middle_of_writing(subject):
    with start(subject, "prlimit", "--fsize=1000", "--core=0") as process:
        assert process.wait() == -signal.SIGXFSZ
    left = left_in_output(subject)
    assert left.pop("01020304.pack") == PREVIOUS
    [unfinished] = left
    os.utime(subject.parent / "out" / unfinished, (1, 1))
    with start(subject) as process:
        assert process.wait() == 0
    assert [(name, data[:4]) for name, data in left_in_output(subject).items()] == [
        ("01020304.pack", b"\x7fELF")]


@pytest.mark.parametrize("make", ["mkfifo $0", "ln -s /dev/zero $0", "mkdir $0"])
def test_something_else_where_the_file_should_be(subject, make):
    subject.unlink()
    run("sh", "-c", make, subject)
    with start(subject) as process:
        assert "it is not a regular file" in process.communicate(timeout=60)[1]
    assert left_in_output(subject) == {"01020304.pack": PREVIOUS}


@pytest.mark.kernels("x86_64-6.12")
def test_full_disk(kernel):
    with command.guest(kernel) as guest:
        output = guest.run("""mkdir /tmp/out; mount -t tmpfs -o size=1m none /tmp/out; cd /tmp/out
            dwunwind prepare -o . /tmp/locals.ko; pack=$(ls); echo before >$pack
            cat /dev/zero >filler || true
            dwunwind prepare -o . /tmp/dwunwind.ko /tmp/locals.ko || echo status $?
            cat $pack; ls | wc -l""").output
    assert "its pack cannot be written: No space left on device; try another --output" in output
    assert output.endswith("0 written, 0 up to date, 2 failed\nstatus 1\nbefore\n2\n"), output
