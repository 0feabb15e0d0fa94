/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread's user registers, and as much of its stack as had to be copied before it ran on. */
#ifndef DWU_SNAPSHOT_H
#define DWU_SNAPSHOT_H

#include "program/walk.h"

struct pt_regs;

#define DWU_STACK_BLOCK SZ_4K

struct dwu_stack_block {
	u64 address;
	/* Held by dwu_snapshot_copy_current() until dwu_snapshot_put_pages(). */
	struct page *page;
	u8 bytes[DWU_STACK_BLOCK];
};

/* What is to be thought of stack that is read later. */
enum dwu_stillness {
	/* The thread is the reader, or will never return to user space. */
	DWU_STILL,
	/* It holds as long as the thread has not run. */
	DWU_ASLEEP,
	DWU_RUNS_ON,
};

/**
 * struct dwu_snapshot - the user side of a thread at one moment
 * @mm: its address space, on which the owner of this holds a reference
 * @origin: its registers
 * @is_compat: they are those of 32-bit code
 * @stillness: whether @blocks may be added to
 * @task: if it is asleep, the thread
 * @switches: and what dwu_switches_of() said before its registers were read
 * @missed: the first address that a walk needed and could not trust, or 0
 * @nr_blocks: how many of @blocks are filled
 * @capacity: how many there are
 * @blocks: copies of its stack
 */
struct dwu_snapshot {
	struct mm_struct *mm;
	struct dwu_user_origin origin;
	bool is_compat;
	enum dwu_stillness stillness;
	struct task_struct *task;
	unsigned long switches;
	u64 missed;
	unsigned int nr_blocks;
	unsigned int capacity;
	struct dwu_stack_block *blocks;
};

/*
 * Save the user registers of @task, and drop all blocks. Return false if it has none that belong
 * to @snapshot->mm. Any context; @task's stack must be safe to read, as for a kernel walk.
 */
bool dwu_snapshot_start(struct dwu_snapshot *snapshot, struct task_struct *task);

/*
 * Copy the resident part of the current task's stack: @count blocks up from its
 * stack pointer, and if there is room more from @snapshot->missed. Any context.
 */
void dwu_snapshot_copy_current(struct dwu_snapshot *snapshot, unsigned int count);

/* For after that, but not in a crash: the last reference frees a page, which takes a lock. */
void dwu_snapshot_put_pages(struct dwu_snapshot *snapshot);

/* The same with any @fetch, which fills in a block given its address. */
typedef bool dwu_block_fetcher(struct dwu_stack_block *block, void *context);
void dwu_snapshot_copy(struct dwu_snapshot *snapshot, unsigned int count, dwu_block_fetcher *fetch,
		       void *context);

/* From the architecture. The first fills in @snapshot->origin and @snapshot->is_compat. */
void dwu_arch_user_frame(struct pt_regs *saved, struct dwu_snapshot *snapshot);
u64 dwu_arch_user_address_mask(void);
/* The same for all 64-bit tasks that have the same vDSO. */
const void *dwu_arch_vdso_kind(const struct mm_struct *mm);
extern const struct dwu_user_abi *const dwu_native_user_abi;

#endif /* DWU_SNAPSHOT_H */
