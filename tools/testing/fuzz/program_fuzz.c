// SPDX-License-Identifier: GPL-2.0-only
/* A walk of user space. The input is the one file that is mapped, and its end is the stack. */

#include "fuzz.h"
#include "kunit/memory_file.h"
#include "program/walk.h"

#define CODE_BASE	0x400000
#define STACK_BASE	0x800000
#define STACK_WORDS	128
#define BUDGET		200000

static struct dwu_memory_file file;
static struct dwu_program program;
static struct dwu_user_site sites[DWU_MAX_USER_FRAMES];
static unsigned int nr_sites;
static struct dwu_rows rows;

/* Two bytes make a word that points at the code or the stack: a random one would end the walk. */
static u64 word_at(size_t index)
{
	size_t from_end = 2 * (index + 1);
	u16 bits = from_end > file.file.size ?
			   0 : get_unaligned_le16(file.bytes + file.file.size - from_end);

	return bits & 1 ? STACK_BASE + bits / 2 % STACK_WORDS * 8 : CODE_BASE + bits / 2 % 4096;
}

static bool read_stack(struct dwu_space *space, u64 address, u64 *value)
{
	u64 index = (address - STACK_BASE) / 8;

	if (index < STACK_WORDS)
		*value = word_at(DWU_NR_REGS + index);
	return index < STACK_WORDS;
}

static bool read_code(struct dwu_space *space, u64 address, struct dwu_window *code)
{
	u64 offset = address - CODE_BASE - DWU_CODE_REACH;
	unsigned int i;

	for (i = 0; i < sizeof(code->bytes); i++)
		code->bytes[i] = offset + i < file.file.size ? file.bytes[offset + i] : 0;
	return address - CODE_BASE < file.file.size;
}

static enum dwu_stop locate(struct dwu_space *space, u64 address, struct dwu_location *location)
{
	struct dwu_user_site *site = &sites[nr_sites++ % ARRAY_SIZE(sites)];
	u64 linked = dwu_program_address(&program, address - CODE_BASE);

	*location = (struct dwu_location){};
	if (address - CODE_BASE >= file.file.size)
		return DWU_STOP_NOT_CODE;
	if (!dwu_program_describe(&program, linked, site, &rows, &space->budget))
		return DWU_STOP_BUDGET;
	assert(!site->symbol || (strlen(site->symbol) && linked - site->start < site->size));
	location->site = site;
	return DWU_GO_ON;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct dwu_user_walker walker;
	static struct dwu_user_trace trace;
	struct dwu_space space = { read_stack, read_code, locate, U64_MAX, 0, BUDGET };
	u8 machine = size > 18 ? data[18] : 0;
	const struct dwu_user_abi *abi =
		machine == EM_AARCH64 ? &dwu_user_abi_arm64 : &dwu_user_abi_x86_64;
	struct dwu_user_origin origin = { .regs.interrupted = true, .in_syscall = size & 1 };
	unsigned int reg, start;

	file = dwu_memory_file(data, size);
	program = (struct dwu_program){};
	dwu_program_load(&program, &file.file, abi->base);
	for (reg = 0; reg < DWU_NR_REGS; reg++)
		dwu_reg_set(&origin.regs, reg, word_at(reg));
	dwu_reg_set(&origin.regs, abi->base->sp, STACK_BASE);
	for (start = 0; start < 4; start++) {
		origin.regs.pc = word_at(start);
		dwu_user_walk(&trace, &walker, abi, &space, &origin);
		assert(trace.stop && *dwu_stop_reason(trace.stop));
		assert(trace.nr_frames <= DWU_MAX_USER_FRAMES && space.budget > -100 * BUDGET);
	}
	dwu_program_free(&program);
	return 0;
}
