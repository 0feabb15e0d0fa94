# SPDX-License-Identifier: GPL-2.0-only
"""The files backtrace, tasks, blocked and crashes, and the user frames that follow a crash."""

import re

import pytest

from harness import entries, traces, userspace, victim
from harness.entries import SIGNAL

on_both_architectures = pytest.mark.kernels("x86_64-6.12", "arm64-6.12")
with_checkers = pytest.mark.kernels("x86_64-7.3", "arm64-7.3")
on_one_kernel = pytest.mark.kernels("x86_64-6.12")

HELPERS = r"""
cd /proc/dwunwind
show() { echo $1 >backtrace; cat backtrace; }
await() { until eval "$1"; do sleep 0.05; done; }
in_state() { await "grep -q 'State:.$2' /proc/$1/status"; }
logged() { await "[ \$(dmesg | grep -A200 'User trace' | grep -c 'dwunwind: [cs]') -ge $1 ]"; }
"""


@pytest.fixture
def guest(kernel):
    with userspace.loaded(kernel) as running:
        yield running


def quietly(guest, script):
    result = guest.run(HELPERS + script)
    assert not re.search("WARNING|BUG|INFO:", result.log), result.log
    return result.output


def test_threads_in_every_state(guest):
    output = quietly(guest, """
        echo task nap >/dev/victim & await "grep -q act_nap blocked"
        cat blocked
        sleeper=$(probe leave 0 /subjects/static library); show $sleeper
        kill -STOP $sleeper; in_state $sleeper T; show $sleeper
        sh -c 'sh -c "until grep -q sleep /proc/\\$PPID/comm; do :; done" & echo $! >/tmp/zombie
               exec sleep 999' &
        await '[ -s /tmp/zombie ]'; in_state $(cat /tmp/zombie) Z; show $(cat /tmp/zombie)
        show 2""")
    *blocked, sleeping, stopped, zombie, kthread = entries.parse(output)
    assert {entry.state for entry in blocked} == {"D"}
    [napping] = [entry for entry in blocked if "act_nap" in entry.kernel.names]
    assert traces.is_subsequence(["schedule", "act_nap", "chain_b", "chain_a", "victim_write"],
                                 napping.kernel.names) and napping.user.frames
    assert (sleeping.state, stopped.state, zombie.state) == ("S", "T", "Z")
    assert sleeping.user.names == stopped.user.names and "main" in stopped.user.names
    assert "get_signal" in stopped.kernel.names and sleeping.kernel.complete
    assert zombie.kernel.outcome.endswith("the task has exited") and not zombie.user
    assert "kthreadd" in kthread.kernel.names and kthread.kernel.complete and not kthread.user


@on_both_architectures
def test_threads_that_run_on_another_cpu(guest):
    script = """taskset -p 1 $$ >/dev/null; taskset 2 {} & sleep 0.2
                for i in $(seq 30); do show $!; done; kill $!"""
    in_kernel = [entry for entry in entries.parse(quietly(guest, script.format(
        "dd if=/dev/zero of=/dev/null bs=8M"))) if entry.kernel and entry.comm == "dd"]
    assert all(entry.kernel.complete and entry.user.frames for entry in in_kernel), in_kernel
    assert any("read_zero" in entry.kernel.names and "__schedule" not in entry.kernel.names
               for entry in in_kernel)
    assert "[dwunwind]" not in str(in_kernel)
    in_user = entries.parse(quietly(guest, script.format("sh -c 'while :; do :; done'")))
    assert any("in user space" in entry.heading and entry.user.frames and not entry.kernel
               for entry in in_user)


@on_one_kernel
def test_choosing_a_thread(guest):
    output = quietly(guest, r"""
        cat backtrace || true
        for id in 999999 0 -1 abc '1 2' '' 0x1 99999999999999999999 '1\0'; do
            printf -- "$id\n" | dd of=backtrace 2>&1 | grep dd:
        done
        printf ' \t1 \r\n' >backtrace
        exec 3<>backtrace; echo 2 >&3; cat backtrace - <&3
        sleep 99 & echo $! >backtrace; kill $!; wait; cat backtrace || true""")
    assert re.findall(r"No such process|Invalid argument", output) == [
        "No such process"] * 2 + ["Invalid argument"] * 8 + ["No such process"]
    assert [entry.id for entry in entries.parse(output)] == [1, 2]


@on_one_kernel
def test_ids_are_those_of_the_readers_namespace(guest):
    output = quietly(guest, """
        echo 2 >backtrace
        unshare -pf sh -c 'sleep 99 & cat tasks; cat backtrace; echo 1 >backtrace; cat backtrace'
        """)
    assert [entry.id for entry in entries.parse(output)] == [1, 2, 3, 1]
    assert "No such process" in output and "kthreadd" not in output


@on_both_architectures
def test_tasks_has_every_thread_once(guest):
    output = quietly(guest, "probe leave 0 /subjects/static threads 150; dd if=tasks bs=1000")
    found = entries.parse(output)
    assert [entry.id for entry in found] == sorted({entry.id for entry in found})
    assert sum(bool(entry.user and "idle_thread" in entry.user.names and entry.user.complete)
               for entry in found) == 149


# x86 would soon wait for that CPU to flush its TLB.
@pytest.mark.kernels("arm64-6.12")
def test_cpu_that_takes_no_interrupts(guest):
    victim.start(guest, "nowhere_masked", "warn")
    [entry] = entries.parse(guest.run(HELPERS + "show $(pidof victim)").output)
    assert entry.kernel.outcome.endswith("the task is running on another CPU"), entry


@with_checkers
def test_reading_while_threads_and_modules_come_and_go(guest):
    found = entries.parse(quietly(guest, """
        /subjects/static churn & churn=$!
        (while [ ! -e /tmp/done ]; do insmod /tmp/demo.ko; rmmod demo; done) & modules=$!
        cat tasks tasks tasks >/tmp/other & cat tasks tasks tasks; wait $!
        touch /tmp/done; wait $modules; kill $churn; rmmod dwunwind"""))
    assert sum(entry.id == 1 for entry in found) == 3
    for entry in found:
        assert not entry.kernel or entry.kernel.complete or re.search(
            "has exited|running on another", entry.kernel.outcome), entry


@with_checkers
def test_task_that_holds_its_own_lock(guest):
    [entry] = entries.parse(quietly(guest, """
        /subjects/static locked 3>/dev/null & await 'grep -q victim_mmap blocked'; show $!"""))
    assert "victim_mmap" in entry.kernel.names and entry.kernel.complete
    assert entry.user.outcome.endswith("the task's address space is locked")


@on_one_kernel
def test_disk_that_does_not_answer(guest):
    def limit(bytes_per_second):
        guest.qmp("block_set_io_throttle", device="virtio3", bps=bytes_per_second, bps_rd=0,
                  bps_wr=0, iops=0, iops_rd=0, iops_wr=0)

    other = int(quietly(guest, """probe leave 0 /subjects/static library
                                  echo 1 >/proc/sys/vm/drop_caches"""))
    limit(1)
    output = quietly(guest, f"""
        dd if=/dev/vdd of=/dev/null bs=64k count=1 iflag=direct
        echo {other} >backtrace; cat backtrace >/dev/null & in_state $! D; kill -9 $!
        wait $! || true; show {other}; rmmod dwunwind || echo refused""")
    [entry] = entries.parse(output)
    assert entry.kernel.complete and entry.user.outcome.endswith("does not answer")
    assert "refused" in output
    limit(0)
    quietly(guest, f"await 'show {other} | grep -q chain_a'; await 'rmmod dwunwind'")


def test_oops_in_a_signal_handler_that_interrupted_a_leaf(guest):
    result = guest.run(HELPERS + "insmod /tmp/demo.ko; /subjects/story || true\n"
                       "logged 1; cat crashes")
    [crash], [user] = entries.parse(result.output), entries.user_traces(result.log)
    kernel = victim.sole_trace(result.log)
    assert kernel.names[:3] == ["write_register", "start_channel", "demo_write"]
    assert user.names[:5] == ["write", "on_alarm", SIGNAL, "crunch_numbers", "main"], user
    assert user.complete and result.log.index("end trace") < result.log.index("User trace")
    assert re.match(r'Crash 1: Oops at .* "story"', crash.heading)
    assert (crash.kernel.names, crash.user.names) == (kernel.names, user.names)


@on_both_architectures
def test_flood_of_warnings(guest):
    result = guest.run(HELPERS + """
        echo 0 >/sys/module/dwunwind/parameters/user; /subjects/static warn 1
        echo 1 >/sys/module/dwunwind/parameters/user; /subjects/static warn 12
        echo l >/proc/sysrq-trigger; logged 2; cat crashes; await 'rmmod dwunwind'""")
    users = entries.user_traces(result.log)
    assert 2 <= len(users) < 12 and "crashes came too fast" in result.log
    assert "crash 1 was" not in result.log
    assert all(user.names[1:4] == ["provoke", "warn_scene", "chain_b"] and user.complete
               for user in users), users
    assert [entry.heading.split(" at ")[0] for entry in entries.parse(result.output)] == [
        f"Crash {number}: WARN" for number in range(6, 14)]


@on_one_kernel
def test_crash_in_a_module_that_is_gone(guest):
    before, after = entries.parse(guest.run(
        HELPERS + victim.command("task", "warn")
        + "cat crashes; rmmod victim; insmod /tmp/victim_eh.ko; cat crashes").output)
    assert before.kernel.names == after.kernel.names and before.kernel.names[0] == "act_warn"
    for frame, earlier in zip(after.kernel.frames, before.kernel.frames):
        assert frame.module == earlier.module
        assert frame.detail == (["at <unloaded since>"] if frame.module else earlier.detail)
