// SPDX-License-Identifier: GPL-2.0-only
/* Times the portable walker beside libunwind, on this program's own stack. For x86_64 hosts. */

#define UNW_LOCAL_ONLY
#include <err.h>
#include <fcntl.h>
#include <libelf.h>
#include <libunwind.h>
#include <link.h>
#include <time.h>

#include "kunit/memory_file.h"
#include "table/from_elf.h"
#include "walk/shortcut.h"

#define DEEPEST	256
#define ROUNDS	20000

static struct object {
	struct dwu_table *table;
	u64 bias;
} objects[16];
static unsigned int nr_objects;
static u64 stack_top, memo_entries[DWU_MEMO_ENTRIES];
static const struct dwu_memo memo = { .entries = memo_entries, .code_alignment = 1 };

static int load_object(struct dl_phdr_info *info, size_t size, void *unused)
{
	int file = open(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe", O_RDONLY);
	const char *bytes = elf_rawfile(elf_begin(file, ELF_C_READ_MMAP, NULL), &size);
	struct dwu_memory_file memory = dwu_memory_file(bytes, size);
	struct dwu_error error;
	struct dwu_elf elf;

	/* The vDSO has no file, and no frame here. */
	if (!bytes || nr_objects == ARRAY_SIZE(objects))
		return 0;
	if (dwu_elf_open(&elf, &memory.file, &dwu_abi_x86_64, &error) ||
	    dwu_table_from_elf(&elf, &objects[nr_objects].table))
		errx(1, "%s: %s", info->dlpi_name, error.text);
	objects[nr_objects++].bias = info->dlpi_addr;
	return 0;
}

static const struct dwu_rule *find_rule(u64 address)
{
	const struct dwu_rule *rule = NULL;
	unsigned int i;

	for (i = 0; i < nr_objects && !rule; i++)
		rule = dwu_table_lookup(objects[i].table, address - objects[i].bias);
	return rule;
}

/* One step by the full rule, which is then remembered. */
static bool step(struct dwu_footing *at)
{
	const struct dwu_rule *rule = find_rule(dwu_lookup_pc(at->pc, false));
	const struct dwu_abi *abi = &dwu_abi_x86_64;
	static struct dwu_walk walk;
	struct dwu_regs *regs = &walk.step.regs;
	int bits;

	walk.stacks[0] = (struct dwu_stack){ at->sp, at->high };
	regs->known = 0;
	dwu_reg_set(regs, abi->sp, at->sp);
	dwu_reg_set(regs, abi->fp, at->fp);
	dwu_walk_start(&walk, abi);
	if (!rule || dwu_apply(&walk.step, rule) || !dwu_walk_advance(&walk))
		return false;
	bits = dwu_shortcut_of(abi, rule, at->fp, walk.step.cfa, false);
	if (bits != DWU_NO_SHORTCUT)
		dwu_memo_add(&memo, at->pc, bits);
	at->pc = regs->pc;
	at->sp = regs->value[abi->sp];
	at->fp = regs->value[abi->fp];
	return true;
}

static noinline int our_backtrace(void **store, int size)
{
	const u64 *record = __builtin_frame_address(0);
	struct dwu_footing at = { record[1], (u64)(record + 2), record[0], stack_top };
	unsigned long *next = (unsigned long *)store, *end = next + size;

	while ((next = dwu_take_calls(&memo, &at, next, end)) < end) {
		int bits = dwu_memo_find(&memo, at.pc, false);

		*next++ = at.pc;
		if (bits == DWU_NO_SHORTCUT ? !step(&at) : !dwu_take_call(&memo, &at, bits))
			break;
	}
	return next - (unsigned long *)store;
}

/* Return the best of several runs, in nanoseconds for each frame. */
static noinline double time_walker(int (*walker)(void **store, int size), void **store, int *depth)
{
	double best = 1e9;

	for (int run = 0; run < 9; run++) {
		struct timespec start, end;

		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
		for (int round = 0; round < ROUNDS; round++)
			*depth = walker(store, DEEPEST);
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
		best = min(best, ((end.tv_sec - start.tv_sec) * 1e9 + end.tv_nsec - start.tv_nsec) /
				 ROUNDS / *depth);
	}
	return best;
}

static noinline void measure(void)
{
	static void *theirs[DEEPEST], *ours[DEEPEST];
	int their_depth, our_depth;
	double their_time = time_walker(unw_backtrace, theirs, &their_depth);
	double our_time = time_walker(our_backtrace, ours, &our_depth);

	/* The second entry is in this function, where the two calls differ. */
	if (our_depth != their_depth ||
	    memcmp(ours + 2, theirs + 2, (our_depth - 2) * sizeof(*ours)))
		errx(1, "the traces differ");
	printf("frames=%d libunwind=%.2f ours=%.2f\n", our_depth, their_time, our_time);
}

static void descend(int levels);

static inline void keep(const void *room)
{
	asm volatile("" : : "r" (room) : "memory");
}

static noinline void with_array(int levels)
{
	char room[200];

	descend(levels);
	keep(room);
}

static noinline void with_variable_size(int levels)
{
	char *room = alloca(levels + 1);

	keep(room);
	descend(levels);
	keep(room);
}

static int compare_by_descending(const void *levels, const void *unused)
{
	descend(*(const int *)levels);
	return 0;
}

static noinline void through_libc(int levels)
{
	int pair[] = { levels, levels };

	qsort(pair, ARRAY_SIZE(pair), sizeof(*pair), compare_by_descending);
}

static noinline void descend(int levels)
{
	static void (*const ways[])(int levels) = { with_array, with_variable_size, through_libc };

	if (levels)
		ways[levels % ARRAY_SIZE(ways)](levels - 1);
	else
		measure();
	keep(NULL);
}

int main(int argc, char **argv)
{
	stack_top = (u64)argv;
	elf_version(EV_CURRENT);
	dl_iterate_phdr(load_object, NULL);
	descend(3);
	descend(30);
	return 0;
}
