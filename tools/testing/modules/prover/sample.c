// SPDX-License-Identifier: GPL-2.0-only
/* Interrupts whatever the kernel is doing, and compares our frames with the kernel's own. */

#include <linux/delay.h>
#include <linux/hash.h>
#include <linux/smp.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/insn.h>
#include <asm/irq_regs.h>
#ifdef CONFIG_X86
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

#include "../compat.h"
#include "prover.h"

#define MOST_PRINTED 8

struct sampler {
	struct hrtimer timer;
	struct snapshot snapshot;
	unsigned long stock[MAX_ENTRIES];
};

static struct sampler *samplers;
static bool use_nmi;
static atomic_t taken, completed, wrong, odd_stops, in_assembly, partial, stock_short, stock_lost;

#ifdef CONFIG_X86

/* Return how many frames the kernel's unwinder gives, or 0 if it gives up or guesses. */
static unsigned int stock_frames(unsigned long *store, struct pt_regs *regs)
{
	struct unwind_state state;
	unsigned int count = 0;

	store[count++] = regs->ip;
	for (unwind_start(&state, current, regs, NULL); !unwind_done(&state) && count < MAX_ENTRIES;
	     unwind_next_frame(&state)) {
		/* Just after error_entry, ORC takes other saved registers for the hardware's. */
		if (state.regs && !dwu_x86_are_flags(state.regs->flags))
			return 0;
		if (unwind_get_return_address(&state))
			store[count++] = state.ip;
	}
	return unwind_error(&state) ? 0 : count;
}

/* ftrace's trampolines have no name. */
static bool is_nameless_code(unsigned long address)
{
	struct unwind_state question = { .stack_info.type = STACK_TYPE_TASK, .ip = address };

	return unwind_get_return_address(&question);
}

/* ORC misses nothing. Frame pointers miss the caller of a function that has no record yet. */
static bool is_true_extra(const struct dwu_frame *frame, bool stock_has_ended)
{
	/* Old ORC says "the end" in a thunk. */
	if (IS_ENABLED(CONFIG_UNWINDER_ORC))
		return stock_has_ended && frame[-1].method == DWU_BY_LEAF;
	return frame[-1].interrupted;
}

#else /* !CONFIG_X86 */

static unsigned int stock_frames(unsigned long *store, struct pt_regs *regs)
{
	unsigned int count = stack_trace_save(store, MAX_ENTRIES, 0), first = 0;

	while (first < count && store[first] != regs->pc)
		first++;
	memmove(store, store + first, (count - first) * sizeof(*store));
	return count == MAX_ENTRIES ? 0 : count - first;
}

static bool is_nameless_code(unsigned long address)
{
	return false;
}

static unsigned long branch_target(const u32 *at, u32 instruction)
{
	return (unsigned long)(at + sign_extend64(instruction, 25));
}

/* Whether the function at @from is @to, or can jump there by tail calls. */
static bool leads_to(unsigned long from, unsigned long to, unsigned int jumps)
{
	unsigned long size, start = function_of(from, &size);
	const u32 *at;
	u32 instruction;

	if (start == to)
		return true;
	for (at = (u32 *)start; start && jumps && at < (u32 *)(start + size); at++) {
		if (get_kernel_nofault(instruction, at))
			return false;
		if (aarch64_insn_is_br(instruction) ||
		    (aarch64_insn_is_b(instruction) &&
		     branch_target(at, instruction) - start >= size &&
		     leads_to(branch_target(at, instruction), to, jumps - 1)))
			return true;
	}
	return false;
}

/*
 * The instruction before it must be a call that can have led to the frame before
 * it. The kernel's chain ends early where clang uses x29 for scratch in a leaf.
 */
static bool is_true_extra(const struct dwu_frame *frame, bool stock_has_ended)
{
	const u32 *call = (const u32 *)frame->pc - 1;
	unsigned long size;
	u32 instruction;

	if (!(frame[-1].interrupted || stock_has_ended) || get_kernel_nofault(instruction, call))
		return false;
	return aarch64_insn_is_blr(instruction) ||
	       (aarch64_insn_is_bl(instruction) &&
		leads_to(branch_target(call, instruction), function_of(frame[-1].pc, &size), 3));
}

#endif /* CONFIG_X86 */

/* From there on the kernel's unwinder has nothing to compare with. */
static const char *gave_up(void)
{
	atomic_inc(&stock_short);
	return NULL;
}

static const char *compare(struct sampler *sampler, struct pt_regs *regs)
{
	const struct dwu_trace *trace = &sampler->snapshot.trace;
	unsigned int count = stock_frames(sampler->stock, regs), matched = 0, i;
	unsigned long size;
	bool lost = false;

	for (i = 0; i < trace->nr_frames && !trace->frames[i].guess; i++)
		if (!function_of(trace->frames[i].pc - !trace->frames[i].interrupted, &size) &&
		    !is_nameless_code(trace->frames[i].pc))
			return "a frame is not in code";
	if (!count)
		return gave_up();
	for (i = sampler->snapshot.first; i < trace->nr_frames && !trace->frames[i].guess; i++) {
		if (matched < count && trace->frames[i].pc == sampler->stock[matched]) {
			matched++;
			continue;
		}
		if (!is_true_extra(&trace->frames[i], matched == count))
			return "a frame is wrong";
		if (matched == count)
			return gave_up();
		lost = true;
	}
	if (lost)
		atomic_inc(&stock_lost);
	return trace->stop == DWU_COMPLETE && matched < count ? "a frame is missing" : NULL;
}

static void take_sample(struct pt_regs *regs)
{
	struct sampler *sampler = &samplers[raw_smp_processor_id()];
	struct snapshot *snapshot = &sampler->snapshot;
	const char *fault;

	/* The idle loop would be the same sample again and again. */
	if (!regs || user_mode(regs) || (is_idle_task(current) && !in_serving_softirq()))
		return;
	fault = take_snapshot(snapshot, regs) ?: compare(sampler, regs);
	if (fault && atomic_inc_return(&wrong) <= MOST_PRINTED)
		print_snapshot(snapshot, fault, regs);
	if (!fault && snapshot->trace.frames[snapshot->first].method != DWU_BY_CFI)
		atomic_inc(&in_assembly);
	if (!fault &&
	    snapshot->trace.frames[snapshot->first + 1].boundary == DWU_PARTIAL_EXCEPTION &&
	    snapshot->first + 1 < snapshot->trace.nr_frames)
		atomic_inc(&partial);
	if (snapshot->trace.stop == DWU_COMPLETE)
		atomic_inc(&completed);
	else if (snapshot->trace.stop != DWU_STOP_WILD_SP &&
		 atomic_inc_return(&odd_stops) <= MOST_PRINTED)
		print_snapshot(snapshot, "incomplete", regs);
	atomic_inc(&taken);
}

#ifdef CONFIG_X86
static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	take_sample(regs);
	return NMI_HANDLED;
}

static int start_nmis(void)
{
	return register_nmi_handler(NMI_LOCAL, on_nmi, 0, "prover");
}

static void send_nmi(void)
{
	apic->send_IPI_mask(cpumask_of(raw_smp_processor_id() ^ 1), NMI_VECTOR);
}

static void stop_nmis(void)
{
	/* One may still be on its way. */
	msleep(500);
	unregister_nmi_handler(NMI_LOCAL, "prover");
}
#else
static int start_nmis(void)
{
	return -EOPNOTSUPP;
}

static void send_nmi(void)
{
}

static void stop_nmis(void)
{
}
#endif

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	u64 start = ktime_get_ns();

	if (use_nmi)
		send_nmi();
	else
		take_sample(get_irq_regs());
	/* However slow the machine, the load has about half of it. */
	hrtimer_set_expires(timer, 2 * ktime_get_ns() - start + 100000 + hash_64(start, 19));
	return HRTIMER_RESTART;
}

static void start_timer(void *unused)
{
	struct hrtimer *timer = &samplers[smp_processor_id()].timer;

	setup_hrtimer(timer, on_tick, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(timer, NSEC_PER_MSEC, HRTIMER_MODE_REL_PINNED_HARD);
}

int sample(unsigned long count, bool by_nmi)
{
	unsigned int cpu;
	int err;

	samplers = vcalloc(nr_cpu_ids, sizeof(*samplers));
	err = !samplers ? -ENOMEM : by_nmi ? start_nmis() : 0;
	if (err)
		goto out;
	use_nmi = by_nmi;
	on_each_cpu(start_timer, NULL, true);
	while (atomic_read(&taken) < count)
		msleep(100);
	for_each_online_cpu(cpu)
		hrtimer_cancel(&samplers[cpu].timer);
	if (by_nmi)
		stop_nmis();
	pr_info("samples=%d complete=%d wrong=%d in_assembly=%d partial=%d stock_short=%d stock_lost=%d\n",
		atomic_read(&taken), atomic_read(&completed), atomic_read(&wrong),
		atomic_read(&in_assembly), atomic_read(&partial), atomic_read(&stock_short),
		atomic_read(&stock_lost));
out:
	vfree(samplers);
	return err;
}
