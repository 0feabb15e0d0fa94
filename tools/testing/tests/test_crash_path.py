# SPDX-License-Identifier: GPL-2.0-only
"""The crash path's rules, checked in the compiled module."""

import pytest

from harness import build, callgraph

# Built by GCC without sanitizers, and with the frame sizes in their CFI.
pytestmark = pytest.mark.kernels("x86_64-6.1", "x86_64-6.12", "arm64-6.1", "arm64-6.12")

HOOKS = ["on_dump", "on_die"]
EXPORTS = ["dwu_stack_trace_save", "dwu_stack_trace_save_regs", "dwu_stack_trace_save_tsk"]

# None of these allocates, sleeps or takes a lock, except that printk takes its own.
SAFE = set("""
    _printk seq_printf seq_putc __seq_puts seq_puts seq_buf_printf bsearch ___ratelimit
    security_locked_down get_user_pages_fast_only __warn_printk
    vscnprintf scnprintf snprintf sprint_symbol kstrtoull
    memcpy memset memcmp strchr strchrnul strcmp strncmp strlen strnlen strstr
    copy_from_kernel_nofault copy_from_user_nmi is_vmalloc_addr cc_platform_has get_cpu_entry_area
    __unwind_start unwind_next_frame unwind_get_return_address
    rcu_is_watching local_clock sched_clock sched_clock_cpu xa_load
    touch_softlockup_watchdog arch_touch_nmi_watchdog irq_work_queue
    __stack_chk_fail __fortify_panic fortify_panic __x86_return_thunk alt_cb_patch_nops
""".split())
# When preemption is enabled again, after the last look at a stack.
PREEMPTION = {"__SCT__preempt_schedule_notrace", "preempt_schedule_notrace"}


@pytest.fixture
def graph(kernel):
    return callgraph.CallGraph(kernel.arch, build.dwunwind(kernel))


def imports(graph, roots):
    return {name for function in graph.reach(roots) for name in function.imports}


def test_no_allocator_lock_or_sleep(graph):
    assert imports(graph, HOOKS + EXPORTS) - SAFE - PREEMPTION == set()
    reached = {function.name for function in graph.reach(HOOKS)}
    assert {"dwu_apply", "dwu_range_find", "read_memory", "dwu_report_line"} <= reached
    # The check can fail.
    assert "mutex_lock" in imports(graph, ["dwu_objects_rescan"])


def test_at_most_a_kilobyte_of_stack(graph):
    for root in HOOKS:
        chain = callgraph.deepest_chain(graph.reach([root]), graph.by_name[root])
        described = " > ".join(f"{function.name}:{function.frame_bytes}" for function in chain)
        print(callgraph.stack_bytes(chain), described)
        assert 200 < callgraph.stack_bytes(chain) <= 1024, described
