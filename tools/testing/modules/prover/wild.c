// SPDX-License-Identifier: GPL-2.0-only
/* Starts walks from registers that point anywhere. They must end, and touch nothing but stacks. */

#include <dwunwind/stacktrace.h>
#include <linux/prandom.h>
#include <linux/sched/task_stack.h>
#include <linux/vmalloc.h>

#include "prover.h"

static unsigned long any_word(struct rnd_state *state)
{
	unsigned long stack = (unsigned long)task_stack_page(current);
	u32 number = prandom_u32_state(state), more = prandom_u32_state(state);

	switch (number % 8) {
	case 0:
		return (u64)more << 32 | prandom_u32_state(state);
	case 1:
		return more % 64;
	case 2:
		return stack + THREAD_SIZE - more % 4096;
	case 3:
		return stack - THREAD_SIZE + more % (3 * THREAD_SIZE);
	case 4:
	case 5:
		return stack + THREAD_SIZE - 8 * (more % 512);
	}
	return (unsigned long)sprint_symbol + (s32)more % SZ_2M / 4 * 4;
}

int wild(unsigned long count)
{
	struct snapshot *snapshot = vzalloc(sizeof(*snapshot));
	unsigned long frames = 0, done, i;
	struct rnd_state state;
	struct pt_regs regs;

	if (!snapshot)
		return -ENOMEM;
	prandom_seed_state(&state, 1);
	for (done = 0; done < count; done++) {
		struct dwu_origin origin = { .task = current, .regs = &regs };

		for (i = 0; i < sizeof(regs) / sizeof(long); i++)
			((unsigned long *)&regs)[i] = any_word(&state);
#ifdef CONFIG_X86
		regs.cs = __KERNEL_CS;
#else
		regs.pstate = PSR_MODE_EL1h;
#endif
		preempt_disable();
		take_trace(snapshot, &origin);
		preempt_enable();
		frames += snapshot->trace.nr_frames;
		frames += dwu_stack_trace_save_regs(&regs, snapshot->from_regs, MAX_ENTRIES, 0);
		cond_resched();
	}
	pr_info("walks=%lu frames=%lu\n", done, frames);
	vfree(snapshot);
	return 0;
}
