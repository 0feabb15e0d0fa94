# SPDX-License-Identifier: GPL-2.0-only
"""User frames in /proc, against chains that are known by construction and against eu-stack."""

import os

import pytest

from harness import entries, stops, userspace
from harness.entries import SIGNAL
from harness.kernels import X86_64

on_both_architectures = pytest.mark.kernels("x86_64-6.12", "arm64-6.12")

SUBJECT = "/subjects/bfd-pie-4096/subject"
CHAIN = ["chain_b", "chain_a", "main"]
LIBRARY = ["rest", "inside_library", "through_library", "library_scene", *CHAIN]


@pytest.fixture
def guest(kernel):
    with userspace.loaded(kernel) as running:
        yield running


def probe(guest, mode, command, count=0):
    result = guest.run(f"probe {mode} {count} {command}")
    assert "WARNING" not in result.log and "BUG" not in result.log, result.log
    found = entries.user_traces(result.output)
    assert found, result.output
    return found


def sleeping(guest, command):
    [trace] = probe(guest, "sleeping", command)
    return trace


def span(trace, first="rest", last="main"):
    assert first in trace.names and last in trace.names, trace
    return trace.names[trace.names.index(first):trace.names.index(last) + 1]


def test_from_libc_through_a_signal_to_the_entry_point(guest):
    trace = sleeping(guest, f"{SUBJECT} leaf")
    assert trace.names[:-3] == ["pause", "rest", "resting_handler", SIGNAL, "faulting_leaf",
                                "leaf_scene", *CHAIN], trace
    assert trace.names[-2:] == ["__libc_start_main", "_start"] and trace.complete, trace
    # The very instruction that faulted: on x86 that is the function's first.
    assert trace.frames[4].offset == (0 if guest.kernel.arch == X86_64 else 4)
    assert trace.frames[1].path == SUBJECT and trace.frames[0].file == "libc.so.6"


@on_both_architectures
def test_every_way_to_link(guest):
    for name in userspace.LINKS:
        trace = sleeping(guest, f"/subjects/{name}/subject library")
        assert span(trace) == LIBRARY and trace.outcome.endswith(f"({len(trace.frames)} cfi)")
        assert trace.frames[2].path == f"/subjects/{name}/libsubject.so"


@on_both_architectures
def test_without_header_table_or_sections(guest):
    whole, *others = (sleeping(guest, f"/subjects/{name} library") for name in userspace.BARE)
    assert span(whole) == LIBRARY
    for trace in others:
        assert (trace.addresses, trace.outcome) == (whole.addresses, whole.outcome), trace
    assert others[-1].names == [hex(address) for address in whole.addresses]


@on_both_architectures
def test_unusual_frames(guest):
    for scene, frames in {
        "bad_call 0": ["resting_handler", SIGNAL, "0x0", "bad_call_scene"],
        "bad_call 0x12345678": ["resting_handler", SIGNAL, "0x12345678", "bad_call_scene"],
        "noreturn": ["never_returns", "noreturn_scene"],
        "cold": ["cold_scene.cold"],
        "remember": ["remembering", "remember_scene"],
        "expression": ["by_expression", "expression_scene"],
    }.items():
        trace = sleeping(guest, f"{SUBJECT} {scene}")
        assert span(trace) == ["rest", *frames, *CHAIN] and trace.complete, trace
        if scene == "noreturn":
            assert trace.frames[3].offset == trace.frames[3].size


@on_both_architectures
def test_generated_code(guest):
    for command, method in (f"{SUBJECT} jit 0", "code"), ("/subjects/frame-pointers jit 1", "fp"):
        trace = sleeping(guest, command)
        assert (trace.frames[2].file, trace.frames[2].method) == ("anon", method), trace
        assert span(trace)[2:] == ["run_copy", "jit_scene", *CHAIN] and trace.complete, trace


@on_both_architectures
@pytest.mark.parametrize("program", [SUBJECT, "/subjects/musl-static", "/subjects/musl-dynamic"])
def test_nested_handlers_on_an_alternate_stack(guest, program):
    for above in 0, 1:
        trace = sleeping(guest, f"{program} alternate {above}")
        names = span(trace, last="alternate_thread")
        assert names[:6] == ["rest", "resting_handler", SIGNAL, "faulting_leaf",
                             "faulting_handler", SIGNAL], trace
        assert names[-2] in ("raise", "gsignal"), trace
        assert trace.complete or "musl" in program, trace
    assert span(sleeping(guest, f"{program} leaf")) == [
        "rest", "resting_handler", SIGNAL, "faulting_leaf", "leaf_scene", *CHAIN]


def steps(guest, program, scene, count=3000):
    """A trace at each instruction. Its callers can differ from the last one's only by a call."""
    found = probe(guest, "step", f"{program} {scene}", count)
    previous = None
    for trace in found:
        assert span(trace, f"{scene}_scene") == [f"{scene}_scene", *CHAIN], trace
        callers = trace.addresses[1:trace.names.index("main")]
        if previous and scene != "sigreturn":
            assert callers in (previous, previous[1:]) or callers[1:] == previous, trace
        previous = callers
    return found


@on_both_architectures
@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_every_step_of_a_lazy_call(guest, linker):
    found = steps(guest, f"/subjects/{linker}-pie-4096/subject", "lazy")
    assert all(trace.complete for trace in found)
    innermost = [trace.frames[0] for trace in found]
    assert sum(frame.file == "subject" and frame.offset is None for frame in innermost) >= 5
    assert any(frame.file.startswith("ld-linux") for frame in innermost)
    assert any(frame.name == "inside_library" for frame in innermost)


@on_both_architectures
def test_every_step_of_a_realigned_frame_and_of_the_vdso(guest):
    assert any(trace.names[:2] == ["nothing", "realigned"]
               for trace in steps(guest, "/subjects/static", "realigned"))
    in_vdso = [trace for trace in steps(guest, "/subjects/static", "vdso", 300)
               if trace.frames[0].file == "vdso"]
    assert len(in_vdso) > 30 and all(trace.complete for trace in in_vdso)


@on_both_architectures
@pytest.mark.parametrize("program", ["static", "musl-static"])
def test_every_step_of_a_signal(guest, program):
    found = steps(guest, f"/subjects/{program}", "sigreturn")
    assert any(trace.names[:2] == ["returning_handler", SIGNAL] for trace in found)
    assert sum(trace.names[0] == SIGNAL for trace in found) == 2


@on_both_architectures
def test_code_gives_the_frames_that_cfi_does(guest):
    # String functions take more steps near the end of a page.
    guest.run("echo 0 >/proc/sys/kernel/randomize_va_space")
    by_cfi, by_code = (steps(guest, f"/subjects/{name}", "libc") for name in ("static", "no-cfi"))
    assert len(by_cfi) == len(by_code) > 300
    for wanted, trace in zip(by_cfi, by_code):
        assert trace.addresses[:len(span(wanted, wanted.names[0]))] == \
            wanted.addresses[:len(span(wanted, wanted.names[0]))], trace
        assert " cfi" not in trace.outcome


@on_both_architectures
def test_threads_that_do_not_hold_still(guest):
    """Their stacks are larger than what is copied at first."""
    for scene in "spin", "doze":
        found = probe(guest, "running", f"{SUBJECT} {scene} 20", 40)
        wanted = [scene, *["recurse"] * 21, f"{scene}_scene", *CHAIN]
        for trace in found:
            assert "ran on" in trace.outcome or span(trace, scene) == wanted, trace
        assert sum(trace.complete for trace in found) > len(found) // 2
    for trace in probe(guest, "running", f"{SUBJECT} spin 200", 3):
        assert trace.complete or "ran on" in trace.outcome and trace.frames[-1].guess, trace


@pytest.mark.kernels("x86_64-7.3", "arm64-7.3")
def test_cfi_that_lies_ends_in_a_stated_stop(guest):
    for scene, last, reason in (
        ("endless", "endless_expression", "could not be interpreted"),
        ("wild_cfa", "wild_cfa", "not saved within the stack"),
        ("own_caller", "own_caller", "after 1024 frames: there are too many"),
        ("deep 1100", "recurse", "after 1024 frames: there are too many"),
    ):
        trace = sleeping(guest, f"{SUBJECT} {scene}")
        assert trace.names[-1] == last and reason in trace.outcome, trace


@pytest.mark.kernels("x86_64-6.12", "x86_64-6.1")
def test_the_file_is_the_one_that_is_mapped(guest):
    """In an overlay that is a container's root, under a path that is another program outside."""
    guest.run("""mkdir -p /tmp/lower/opt /tmp/other /tmp/root /opt; modprobe overlay
                 cp /subjects/static /tmp/lower/opt/app; cp /subjects/musl-static /opt/app""")
    trace = sleeping(guest, """unshare -m sh -c 'mount -t overlay -o lowerdir=/tmp/lower:/tmp/other\
                               none /tmp/root; exec chroot /tmp/root /opt/app library'""")
    assert span(trace) == LIBRARY and trace.complete, trace
    assert trace.frames[0].path == "/tmp/root/opt/app"
    [trace] = entries.user_traces(guest.run("""
        cp /subjects/static /tmp/app; id=$(probe leave 0 /tmp/app library)
        mv /opt/app /tmp/app; cd /proc/dwunwind; echo $id >backtrace; cat backtrace""").output)
    assert span(trace) == LIBRARY and trace.frames[0].path == "/tmp/app (deleted)"


@pytest.mark.kernels("x86_64-6.12")
def test_names_cannot_forge_lines(guest):
    program = (userspace.subjects(X86_64) / "static").read_bytes()
    guest.put(program.replace(b"\0chain_a\0", b"\0\n \x1b\xff\xc3\xa9\\\0"), '/tmp/жук]\n"x"')
    [entry] = entries.parse(guest.run("probe sleeping 0 /tmp/жук* library").output)
    assert entry.comm == r"жук]\012\042x\042"
    assert span(entry.user)[-2] == r"\012\040\033\377é\134"
    assert entry.user.frames[1].file == r'жук\135\012"x"'
    assert entry.user.frames[1].path == r'/tmp/жук]\012"x"'


@on_both_architectures
def test_32_bit_task(guest):
    [entry] = entries.parse(guest.run("""
        /subjects/compat & until grep -q pause /proc/$!/stack; do sleep 0.1; done
        cd /proc/dwunwind; echo $! >backtrace; cat backtrace""").output)
    assert entry.kernel.complete and any("pause" in name for name in entry.kernel.names)
    assert entry.user.outcome == "stopped after 0 frames: the task runs 32-bit code"


@on_both_architectures
@pytest.mark.parametrize("program", stops.PROGRAMS)
def test_random_stops_agree_with_eu_stack(guest, program):
    """STOPS=334 makes it 1,000 for each architecture."""
    tally = stops.compare(guest, program, int(os.environ.get("STOPS", 5)))
    print(f"{guest.kernel.name} {program}: {tally}")
    assert not tally.different and tally.equal
    assert len(tally.incomplete) <= max(tally.traces // 200, 1), tally.incomplete
