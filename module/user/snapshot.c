// SPDX-License-Identifier: GPL-2.0-only
/* Copies bytes, and interprets none of them. This runs while the kernel is crashing. */

#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#include "user/snapshot.h"

/* Some threads of the kernel's own have a process's address space, and never enter it. */
static bool runs_user_code(const struct task_struct *task, const struct mm_struct *mm)
{
	if (!mm || READ_ONCE(task->mm) != mm || task->flags & DWU_PF_NO_USER_CODE)
		return false;
	/* During an exec, the old program's registers outlive its address space. */
	return !task->in_execve || READ_ONCE(mm->start_code);
}

bool dwu_snapshot_start(struct dwu_snapshot *snapshot, struct task_struct *task)
{
	struct pt_regs *saved = task_pt_regs(task);

	snapshot->nr_blocks = 0;
	/* A task keeps its stack for longer than its address space, so that is looked at second. */
	smp_rmb();
	if (!runs_user_code(task, snapshot->mm) || !user_mode(saved))
		return false;
	dwu_arch_user_frame(saved, snapshot);
	return true;
}

static void copy_from(struct dwu_snapshot *snapshot, u64 address, unsigned int count,
		      dwu_block_fetcher *fetch, void *context)
{
	address = round_down(address & dwu_arch_user_address_mask(), DWU_STACK_BLOCK);
	/* A gap may be no more than a large array that was never touched. */
	for (; count-- && snapshot->nr_blocks < snapshot->capacity; address += DWU_STACK_BLOCK) {
		struct dwu_stack_block *block = &snapshot->blocks[snapshot->nr_blocks];

		block->address = address;
		snapshot->nr_blocks += fetch(block, context);
	}
}

void dwu_snapshot_copy(struct dwu_snapshot *snapshot, unsigned int count, dwu_block_fetcher *fetch,
		       void *context)
{
	const struct dwu_user_abi *abi = dwu_native_user_abi;
	u64 sp = snapshot->origin.regs.value[abi->base->sp];

	copy_from(snapshot, sp - abi->red_zone, count, fetch, context);
	if (snapshot->missed)
		copy_from(snapshot, snapshot->missed, snapshot->capacity, fetch, context);
}

/* By the page tables: the stack pointer may point at a device, which a plain copy would read. */
static bool fetch_resident(struct dwu_stack_block *block, void *unused)
{
	if (!get_user_page_fast_only(block->address & PAGE_MASK, 0, &block->page))
		return false;
	memcpy_from_page(block->bytes, block->page, offset_in_page(block->address),
			 DWU_STACK_BLOCK);
	return true;
}

void dwu_snapshot_copy_current(struct dwu_snapshot *snapshot, unsigned int count)
{
	snapshot->stillness = DWU_RUNS_ON;
	pagefault_disable();
	dwu_snapshot_copy(snapshot, count, fetch_resident, NULL);
	pagefault_enable();
}

void dwu_snapshot_put_pages(struct dwu_snapshot *snapshot)
{
	unsigned int i;

	for (i = 0; i < snapshot->nr_blocks; i++)
		put_page(snapshot->blocks[i].page);
}
