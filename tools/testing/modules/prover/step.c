// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stops at each instruction of the subjects: by the trap flag on x86, by a
 * kprobe on each on arm64. Every time, the trace must lead to call_subject()
 * with its registers, and on as the kernel finds it from a plain call.
 */

#include <linux/kdebug.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/stacktrace.h>
#include <linux/vmalloc.h>
#ifdef CONFIG_X86
#include <asm/debugreg.h>
#else
#include <asm/insn.h>
#endif

#include "prover.h"

#define MAX_SUBJECT_SIZE	1024
#define MARK(number)		(0x5afe000000000000UL + (number))
/* Elsewhere a register may be lost, but never wrong. */
#define HAS_EXACT_CFI		!(IS_ENABLED(CONFIG_ARM64) && IS_ENABLED(CONFIG_CC_IS_CLANG))

static struct snapshot *snapshot;
static unsigned long callers[MAX_ENTRIES], callers_sp, start, size;
static unsigned int nr_callers, stops, wrong;
static DECLARE_BITMAP(visited, MAX_SUBJECT_SIZE);
static struct task_struct *stepping;

/* Three callee-saved registers, by name and by DWARF number. */
#ifdef CONFIG_X86
#define FIRST	"rbx"
#define SECOND	"r12"
#define THIRD	"r14"
static const unsigned int marked[] = { 3, 12, 14 };
#define SP	DWU_X86_RSP
#define START_STEPPING "pushf; orq $0x100, (%%rsp); popf"
#else
#define FIRST	"x19"
#define SECOND	"x20"
#define THIRD	"x22"
static const unsigned int marked[] = { 19, 20, 22 };
#define SP	DWU_ARM64_SP
#define START_STEPPING ""
#endif

static FRAME void call_subject(long (*function)(long path), long path)
{
	register unsigned long first asm(FIRST) = MARK(0);
	register unsigned long second asm(SECOND) = MARK(1);
	register unsigned long third asm(THIRD) = MARK(2);

	callers_sp = current_stack_pointer;
	asm volatile(START_STEPPING : "+r" (first), "+r" (second), "+r" (third) : : "memory", "cc");
	function(path);
	asm volatile("" : : "r" (first), "r" (second), "r" (third));
}

static FRAME long note_callers(long path)
{
	nr_callers = stack_trace_save(callers, MAX_ENTRIES, 1);
	no_tail_call();
	return 0;
}

static const char *check(unsigned long pc)
{
	const struct dwu_trace *trace = &snapshot->trace;
	unsigned int caller = snapshot->first + 1, i;
	const struct dwu_regs *regs;

	if (trace->stop != DWU_COMPLETE)
		return "incomplete";
	/* We may be in a function that the subject has called, or in its callee. */
	for (i = caller; pc - start >= size && i < trace->nr_frames; i++)
		if (trace->frames[i].pc - start <= size)
			caller = i + 1;
	if (trace->nr_frames - caller != nr_callers)
		return "the number of frames is wrong";
	for (i = 0; i < nr_callers; i++)
		if (trace->frames[caller + i].pc != callers[i])
			return "a caller is wrong";
	regs = &trace->states[caller].regs;
	if (dwu_reg_known(regs, SP) && regs->value[SP] != callers_sp)
		return "the caller's stack pointer is wrong";
	for (i = 0; i < ARRAY_SIZE(marked); i++)
		if (dwu_reg_known(regs, marked[i]) ? regs->value[marked[i]] != MARK(i) :
						     HAS_EXACT_CFI && pc - start < size)
			return "a register of the caller is wrong or lost";
	return NULL;
}

static void on_stop(struct pt_regs *regs)
{
	unsigned long pc = instruction_pointer(regs);
	const char *fault = take_snapshot(snapshot, regs) ?: check(pc);

	stops++;
	if (pc - start < size)
		__set_bit(pc - start, visited);
	if (fault && ++wrong <= 4)
		print_snapshot(snapshot, fault, regs);
}

#ifdef CONFIG_X86

static int on_debug(struct notifier_block *block, unsigned long event, void *data)
{
	static bool entered;
	struct die_args *args = data;
	struct pt_regs *regs = args->regs;

	if (event != DIE_DEBUG || user_mode(regs))
		return NOTIFY_DONE;
	*(unsigned long *)args->err &= ~DR_STEP;
	entered = entered || regs->ip == start;
	if (!stepping || regs->ip == callers[0]) {
		regs->flags &= ~X86_EFLAGS_TF;
		entered = false;
	}
	if (entered)
		on_stop(regs);
	return NOTIFY_STOP;
}

static struct notifier_block debug_events = { .notifier_call = on_debug };

static void arm(void)
{
	register_die_notifier(&debug_events);
}

static void disarm(void)
{
	unregister_die_notifier(&debug_events);
}

#else /* !CONFIG_X86 */

static struct kprobe probes[MAX_SUBJECT_SIZE / sizeof(u32)];
static struct kprobe *armed[ARRAY_SIZE(probes)];
static unsigned int nr_armed;

static int on_probe(struct kprobe *probe, struct pt_regs *regs)
{
	/* Other code shares the PLT. */
	if (stepping == current)
		on_stop(regs);
	return 0;
}

/* The test sees which instructions could not be probed. */
static void probe(u32 *code, unsigned int count)
{
	for (; count && nr_armed < ARRAY_SIZE(probes); count--) {
		probes[nr_armed] =
			(struct kprobe){ .addr = (void *)code++, .pre_handler = on_probe };
		armed[nr_armed] = &probes[nr_armed];
		if (!register_kprobe(armed[nr_armed]))
			nr_armed++;
	}
}

static void arm(void)
{
	u32 *code = (u32 *)start, *at;

	nr_armed = 0;
	for (at = code; at < code + size / sizeof(u32); at++) {
		u32 *target = at + sign_extend64(*at, 25);

		if (aarch64_insn_is_bl(*at) && within_module((unsigned long)target, THIS_MODULE) &&
		    aarch64_insn_is_adrp(*target)) {
			pr_info("through a PLT\n");
			probe(target, sizeof(struct plt_entry) / sizeof(u32));
		}
	}
	probe(code, size / sizeof(u32));
}

static void disarm(void)
{
	unregister_kprobes(armed, nr_armed);
}

#endif /* CONFIG_X86 */

/* Path -1 notes the callers, from the same call as the others. */
static FRAME void run_paths(const struct subject *subject)
{
	long path;

	for (path = -1; opaque(path) < NR_PATHS; path++) {
		long (*function)(long path) = opaque(path) < 0 ? note_callers : subject->function;

		local_irq_disable();
		stepping = path >= 0 ? current : NULL;
		call_subject(opaque(function), path);
		stepping = NULL;
		local_irq_enable();
	}
}

int step(void)
{
	const struct subject *subject;

	snapshot = vzalloc(sizeof(*snapshot));
	if (!snapshot)
		return -ENOMEM;
	for (subject = subjects; subject->name; subject++) {
		start = function_of((unsigned long)subject->function, &size);
		size = min_t(unsigned long, size, MAX_SUBJECT_SIZE);
		bitmap_zero(visited, MAX_SUBJECT_SIZE);
		stops = 0;
		arm();
		run_paths(subject);
		disarm();
		pr_info("%s stops=%u offsets=%*pbl\n", subject->name, stops, MAX_SUBJECT_SIZE,
			visited);
	}
	pr_info("wrong=%u\n", wrong);
	vfree(snapshot);
	return 0;
}
