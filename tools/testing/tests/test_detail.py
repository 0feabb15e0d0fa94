# SPDX-License-Identifier: GPL-2.0-only
"""The `at` lines of a running kernel, for call chains that are known by construction."""

import re
from pathlib import Path

import pytest

from harness import build, entries, kernels, packs, pool, traces
from harness.guest import Machine
from harness.host import TESTING, locked, run
from harness.objects import RESCAN
from harness.programs import program

ONE = ("x86_64-6.12",)
SOME = ("x86_64-6.12", "arm64-6.12", "x86_64-7.3", "arm64-7.3-clang")
DETAIL = "/sys/module/dwunwind/parameters/detail"
# Only packs are left to read.
LOAD = """umount /kernel || true; rm -rf /usr/lib/debug
          insmod /tmp/dwunwind.ko user=0 debug_path=/tmp; insmod /tmp/known_args.ko"""


def helper_pack(kernel):
    return packs.pack_of(build.helper(kernel, "known_args"))


@pytest.fixture
def packed(kernel):
    stripped = build.tree(kernel) / "stripped/known_args.ko"
    helper = build.helper(kernel, "known_args")
    stripped.parent.mkdir(exist_ok=True)
    with locked(stripped):
        if not stripped.exists() or stripped.stat().st_mtime < helper.stat().st_mtime:
            run("llvm-objcopy-19", "--strip-debug", helper, stripped)
    files = [build.dwunwind(kernel), stripped, packs.kernel_pack(kernel), helper_pack(kernel)]
    with pool.resume(Machine(kernel), files, LOAD) as guest:
        yield guest


def trace_of(guest, chain):
    return traces.ours(guest.run(f"echo {chain} >/sys/module/known_args/parameters/run").log)[0]


def detail_of(trace):
    return [line for frame in trace.frames for line in frame.detail]


def at(function, arguments="", mark=""):
    """The line for @function, standing on the source line that has its name in a comment."""
    for file in (TESTING / "modules").rglob("*.c"):
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if f"/* {function} */" in line:
                return f"at {file.name}:{number} {function}({arguments}){mark}"


@pytest.mark.kernels(*SOME)
def test_values_come_from_registers_stack_and_callers(packed):
    trace = trace_of(packed, "values")
    assert trace.complete, trace
    assert detail_of(trace)[1:4] == [
        at("keeps", "kept=111, dead=<optimized out>"),
        at("spills", "spilled=333", " [inline]"),
        at("relays_again", "relayed=444"),
    ], trace
    assert all(re.match(r"at [\w./-]+:\d+ \w+\(", frame.detail[-1]) for frame in trace.frames)
    assert re.search(r"at fs/[\w/]+\.c:\d+ \w+\(.*=0xff\w{14}", str(trace)), trace


@pytest.mark.kernels(*SOME)
def test_tail_calls_cold_parts_and_init_text(packed):
    tail = detail_of(trace_of(packed, "tail"))
    assert tail[2:4] == [at("second_hop", "value=7", " [tail call]"),
                         at("first_hop", "value=7", " [tail call]")]
    # Two ways lead from forks() to lands(), so neither may be claimed.
    fork = trace_of(packed, "fork")
    assert len(fork.frames[1].detail) == 1 and "value=<optimized out>" in fork.frames[1].detail[0]

    assert trace_of(packed, "cold").frames[1].detail == [
        at("in_cold_part", "value=555", " [inline]"), at("splits", "value=555")]
    log = packed.run("rmmod known_args; insmod /tmp/known_args.ko warn_in_init=1").log
    assert traces.ours(log)[0].frames[1].detail == [at("arguments_init")]


@pytest.mark.kernels(*SOME)
def test_types_and_hashing(packed):
    # Clang's debug info loses the flag.
    flag = "(true|<optimized out>)" if packed.kernel.has("CC_IS_CLANG") else "true"
    typed = (rf"typed\(small=-5, flag={flag}, colour=COLOUR_GREEN, pair=\.\.\., callback=%s, "
             r"pointer=%s, large=1099511627776, ninth=-9, tenth=10\)")
    warning, dump = trace_of(packed, "types"), trace_of(packed, "dump")
    assert re.search(typed % ("warn_here", r"0xff\w{14}"), str(warning)), warning
    assert re.search(typed % ("dump_here", r"(00000000\w{8}|\(_+ptrval_+\))"), str(dump)), dump
    assert not re.search(r"=(0xff\w{14}|184\d{17}|-\d{9})", str(dump)), dump


@pytest.mark.kernels("x86_64-6.12", "arm64-6.12")
def test_a_sleeping_thread_has_detail_in_proc(packed):
    [entry] = entries.parse(packed.run("""
        sleep 999 & until grep -q nanosleep /proc/$!/stack; do sleep 0.05; done
        cd /proc/dwunwind; echo $! >backtrace; cat backtrace""").output)
    assert all(re.match(r"at [\w./-]+:\d+ \w+\(", frame.detail[-1])
               for frame in entry.kernel.frames), entry
    assert re.search(r"at kernel/time/hrtimer.c:\d+ do_nanosleep\(t=0xff\w{14}, mode=", entry.text)


@pytest.mark.kernels("arm64-6.12")
def test_two_compilers_and_link_time_optimisation(packed):
    module = build.modules(packed.kernel, "tools/testing/modules/mixed") / "mixed.ko"
    packed.put_all([module, packs.pack_of(module)])
    result = packed.run(f"""echo lines >{DETAIL}; insmod /tmp/mixed.ko
        echo >/sys/module/mixed/parameters/run &
        until grep -q by_gcc /proc/$!/stack; do sleep 0.05; done
        cd /proc/dwunwind; echo $! >backtrace; cat backtrace; kill $!; wait $! || true""")
    [asleep], [oops] = entries.parse(result.output), traces.ours(result.log)
    assert [frame.detail for frame in asleep.kernel.frames if frame.module] == [
        [at("rest_by_gcc")], [at("outer_by_clang")], [at("run_by_gcc")]], asleep
    assert detail_of(oops)[:3] == [at("inner_by_clang", mark=" [inline]"), at("outer_by_clang"),
                                   at("run_by_gcc")], oops
    assert all(frame.detail for frame in asleep.kernel.frames + oops.frames)


@pytest.mark.kernels(*ONE)
def test_outer_frames_lose_their_detail_first(packed):
    trace = trace_of(packed, "deep")
    assert len(str(trace)) <= 6144 and trace.complete
    assert "recurses(depth=0, a_parameter_with_a_long_name=20)" in trace.frames[1].detail[0]


@pytest.mark.kernels(*ONE)
def test_sysrq_t_keeps_every_frame_but_only_so_much_detail(packed):
    found = [trace for trace in traces.ours(packed.run("""
        for i in $(seq 40); do sleep 999 & done; sleep 1; echo t >/proc/sysrq-trigger""").log)
             if trace.complete]
    assert sum("do_nanosleep" in trace.names for trace in found) == 40
    assert detail_of(found[0]) and not detail_of(found[-2])
    assert sum(len(line) for trace in found for line in detail_of(trace)) < 32768
    assert detail_of(trace_of(packed, "values"))


def source_bytes(guest):
    return int(re.search(r"source_bytes=(\d+)", guest.run("grep vmlinux /proc/dwunwind/objects")
                         .output)[1])


@pytest.mark.kernels(*ONE)
def test_detail_decides_what_is_kept_and_shown(packed):
    everything = source_bytes(packed)
    packed.run(f"echo lines >{DETAIL}; {RESCAN}")
    assert 0 < source_bytes(packed) < everything * 0.7
    assert detail_of(trace_of(packed, "values"))[1] == at("keeps")
    packed.run(f"echo frames >{DETAIL}; {RESCAN}")
    assert source_bytes(packed) == 0
    assert not detail_of(trace_of(packed, "values"))


@pytest.mark.kernels(*ONE)
def test_lockdown_leaves_no_values(packed):
    packed.run("""mount -t securityfs none /sys/kernel/security || true
                  echo confidentiality >/sys/kernel/security/lockdown""")
    assert detail_of(trace_of(packed, "values"))[1] == at("keeps")


@pytest.mark.kernels(*ONE)
def test_kept_crash_is_formatted_under_the_restrictions_of_the_moment(packed):
    trace_of(packed, "types")
    raw, hashed, locked_down = (packed.run(f"{change}; cat /proc/dwunwind/crashes").output
                                for change in ("true", "sysctl kernel.kptr_restrict=2", """
        mount -t securityfs none /sys/kernel/security
        echo confidentiality >/sys/kernel/security/lockdown"""))
    assert "pointer=0xff" in raw
    assert "pointer=" in hashed and "=0xff" not in hashed
    assert "typed(" in locked_down and "pointer=" not in locked_down


@pytest.mark.kernels(*ONE)
def test_descriptor_that_is_handed_to_another_user_hides_addresses(packed):
    trace_of(packed, "types")
    for_root, for_other = (packed.run(f"""sysctl kernel.kptr_restrict=1; mkdir -p /etc
        echo user:x:1000:1000::/:/bin/sh >/etc/passwd; {cat} </proc/dwunwind/crashes""").output
                           for cat in ("cat", "su user -c cat"))
    assert "pointer=0xff" in for_root
    assert "pointer=" in for_other and not re.search(r"ffff\w{12}", for_other), for_other


@pytest.mark.kernels(*ONE)
def test_a_bad_pack_is_refused_and_the_cfi_comes_from_the_module(packed):
    path = helper_pack(packed.kernel)
    pack = path.read_bytes()
    spans = pack.index(packs.contents(path, ".dwu.spans"))
    garbled = pack[:spans] + b"\x7f" * 8 + pack[spans + 8:]
    packed.put(build.helper(packed.kernel, "known_args"), "/tmp/known_args.ko")
    for bad, reason in ((garbled, "its checksum is wrong"),
                        (packs.resealed(garbled), "bad record in .dwu.spans"),
                        (pack[:-12] + b"\x63" + pack[-11:], "format version 99"),
                        (pack[:-9], "cut short")):
        packed.put(bad, f"/tmp/{path.name}")
        assert reason in packed.run("rmmod known_args; insmod /tmp/known_args.ko").log
        trace = trace_of(packed, "values")
        assert trace.complete and trace.names[1] == "keeps" and not trace.frames[1].detail


@pytest.mark.kernels(*ONE)
def test_decode_stacktrace_still_reads_the_report(packed):
    lines = trace_of(packed, "values").lines
    first = next(i for i, line in enumerate(lines) if line.startswith(" vfs_write+"))
    decoded = run(kernels.source_tree() / "scripts/decode_stacktrace.sh", packed.kernel.vmlinux,
                  stdin="".join(f"[    1.000000] {line}\n" for line in lines[first:first + 4]))
    place = re.search(r"at (\S+) vfs_write\(", decoded)[1]
    assert re.search(rf"vfs_write \(.*{place}", decoded), decoded


@pytest.mark.kernels("x86_64-7.3")
def test_prepare_covers_the_running_kernel(kernel):
    command = program("dwunwind")
    with pool.loaded(Machine(kernel)) as guest:
        for library in re.findall(r"(/\S+) \(", run("ldd", command)):
            guest.put(Path(library), library)
        guest.put(command, "/tmp/dwunwind")
        guest.run("echo /tmp >/sys/module/dwunwind/parameters/debug_path")
        assert "3 written, 0 up to date, 0 failed" in guest.run("/tmp/dwunwind prepare").output
        objects = guest.run("cat /proc/dwunwind/objects").output
        assert len(re.findall(r"source_bytes=[1-9].* path=/var/lib/dwunwind/", objects)) == 3
        assert "0 written, 3 up to date" in guest.run("/tmp/dwunwind prepare").output
