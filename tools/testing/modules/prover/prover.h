/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes very many traces, and checks each against truth that is not dwunwind's. */
#ifndef PROVER_H
#define PROVER_H

#include "../frames.h"
#include "trace/trace.h"

#define MAX_ENTRIES 96

/* One moment, as the crash path sees it and as the exported functions do. */
struct snapshot {
	struct dwu_walker walker;
	struct dwu_trace trace;
	/* The frame that @regs of take_snapshot() are of, or nr_frames. */
	unsigned int first;
	unsigned long from_regs[MAX_ENTRIES];
	unsigned long from_here[MAX_ENTRIES];
};

extern unsigned long trace_take;

static __always_inline void take_trace(struct snapshot *snapshot, const struct dwu_origin *origin)
{
	typeof(dwu_trace_take) *take = (void *)trace_take;

	take(&snapshot->trace, &snapshot->walker, origin);
}

/* For a handler that has interrupted @regs. Return what is wrong with its traces, or NULL. */
const char *take_snapshot(struct snapshot *snapshot, struct pt_regs *regs);
void print_snapshot(const struct snapshot *snapshot, const char *why, struct pt_regs *regs);

/* Return the start of the function that holds @address, and set @size; or return 0. */
unsigned long function_of(unsigned long address, unsigned long *size);

int sample(unsigned long count, bool by_nmi);
int step(void);
int wild(unsigned long count);

struct subject {
	const char *name;
	long (*function)(long path);
};

/* Ends with an empty one. Between them, paths 0 to NR_PATHS - 1 run every instruction. */
extern const struct subject subjects[];
#define NR_PATHS 4

#endif /* PROVER_H */
