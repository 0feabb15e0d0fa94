// SPDX-License-Identifier: GPL-2.0-only
/* Shows a user walk the stack as it was at the snapshot, and says when it cannot. */

#include "trace/sleep.h"
#include "user/tracer.h"

#define LOCK_PATIENCE	(HZ / 2)
#define IO_PATIENCE	(5 * HZ)
#define BLOCK_COST	1024

static struct dwu_user_tracer *tracer_of(struct dwu_space *space)
{
	return container_of(space, struct dwu_user_tracer, space);
}

static bool is_unchanged(const struct dwu_snapshot *snapshot)
{
	if (snapshot->stillness == DWU_ASLEEP)
		return !dwu_has_run(snapshot->task, snapshot->switches);
	return snapshot->stillness == DWU_STILL;
}

static const struct dwu_stack_block *fetch_block(struct dwu_user_tracer *tracer, u64 address)
{
	struct dwu_snapshot *snapshot = tracer->snapshot;
	bool has_room = snapshot->nr_blocks < snapshot->capacity;
	struct dwu_stack_block *block =
		has_room ? &snapshot->blocks[snapshot->nr_blocks] : &tracer->overflow;

	if (!dwu_spend(&tracer->space.budget, BLOCK_COST) ||
	    !dwu_remote_read(&tracer->remote, address, block->bytes, DWU_STACK_BLOCK,
			     DWU_ACCESS_DATA))
		return NULL;
	block->address = address;
	snapshot->nr_blocks += has_room;
	if (!tracer->space.stale && !is_unchanged(snapshot)) {
		tracer->space.stale = true;
		snapshot->missed = address;
	}
	return block;
}

static const struct dwu_stack_block *find_block(struct dwu_user_tracer *tracer, u64 address)
{
	const struct dwu_snapshot *snapshot = tracer->snapshot;
	unsigned int i;

	if (tracer->recent && tracer->recent->address == address)
		return tracer->recent;
	for (i = 0; i < snapshot->nr_blocks; i++)
		if (snapshot->blocks[i].address == address)
			return &snapshot->blocks[i];
	return fetch_block(tracer, address);
}

static bool read_stack(struct dwu_space *space, u64 address, u64 *value)
{
	struct dwu_user_tracer *tracer = tracer_of(space);
	size_t done, part;

	for (done = 0; done < sizeof(*value); done += part) {
		size_t offset = (address + done) % DWU_STACK_BLOCK;

		part = min_t(size_t, sizeof(*value) - done, DWU_STACK_BLOCK - offset);
		tracer->recent = find_block(tracer, address + done - offset);
		space->trouble = tracer->remote.trouble;
		if (!tracer->recent)
			return false;
		memcpy((void *)value + done, tracer->recent->bytes + offset, part);
	}
	return true;
}

static bool read_code(struct dwu_space *space, u64 address, struct dwu_window *code)
{
	struct dwu_remote *remote = &tracer_of(space)->remote;
	u64 start = address - DWU_CODE_REACH;
	size_t first = min_t(size_t, sizeof(code->bytes), PAGE_SIZE - offset_in_page(start));
	bool found;

	memset(code, 0, sizeof(*code));
	found = dwu_remote_read(remote, start, code->bytes, first, DWU_ACCESS_CODE);
	if (first < sizeof(code->bytes))
		found |= dwu_remote_read(remote, start + first, code->bytes + first,
					 sizeof(code->bytes) - first, DWU_ACCESS_CODE);
	space->trouble = remote->trouble;
	return found && !space->trouble;
}

static enum dwu_stop locate(struct dwu_space *space, u64 address, struct dwu_location *location)
{
	struct dwu_user_tracer *tracer = tracer_of(space);
	enum dwu_stop stop = dwu_files_locate(&tracer->files, &tracer->remote, address, location,
					      &space->budget);

	/* Then no other method should be tried: the address may well be the right one. */
	if (stop && stop != DWU_STOP_NOT_CODE)
		tracer->remote.trouble = stop;
	space->trouble = tracer->remote.trouble;
	return stop;
}

static bool fetch_while_asleep(struct dwu_stack_block *block, void *context)
{
	struct dwu_user_tracer *tracer = context;

	return dwu_remote_read(&tracer->remote, block->address, block->bytes, DWU_STACK_BLOCK,
			       DWU_ACCESS_RESIDENT) && is_unchanged(tracer->snapshot);
}

void dwu_user_trace_take(struct dwu_user_tracer *tracer, struct dwu_snapshot *snapshot)
{
	struct mm_struct *mm = snapshot->mm;

	tracer->trace.nr_frames = 0;
	tracer->trace.stop = DWU_STOP_COMPAT;
	if (snapshot->is_compat)
		return;
	tracer->snapshot = snapshot;
	tracer->recent = NULL;
	/* All threads of a stuck process would otherwise wait in turn. */
	tracer->remote = (struct dwu_remote){ mm, mm == tracer->locked_mm ? 0 : LOCK_PATIENCE,
					      IO_PATIENCE };
	tracer->space = (struct dwu_space){ read_stack, read_code, locate,
					    dwu_arch_user_address_mask(), mm->start_stack,
					    DWU_WORK_BUDGET };
	/* It woke up during the last attempt, so this time its stack is copied first. */
	if (snapshot->stillness == DWU_ASLEEP && snapshot->missed)
		dwu_snapshot_copy(snapshot, snapshot->capacity / 2, fetch_while_asleep, tracer);
	dwu_files_start_trace(&tracer->files);
	dwu_user_walk(&tracer->trace, &tracer->walker, dwu_native_user_abi, &tracer->space,
		      &snapshot->origin);
	if (tracer->trace.stop == DWU_STOP_LOCKED)
		tracer->locked_mm = mm;
	else if (tracer->locked_mm == mm)
		tracer->locked_mm = NULL;
}

void dwu_user_tracer_init(struct dwu_user_tracer *tracer)
{
	dwu_files_init(&tracer->files);
}

void dwu_user_tracer_destroy(struct dwu_user_tracer *tracer)
{
	dwu_files_clear(&tracer->files);
}
