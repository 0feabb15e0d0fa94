/* SPDX-License-Identifier: GPL-2.0-only */
/* The latest Oopses and WARNs, kept unformatted in a ring that is allocated beforehand. */
#ifndef DWU_RING_H
#define DWU_RING_H

#include "report/names.h"

#define DWU_KEPT_CRASHES 8

/**
 * struct dwu_crash - one Oops or WARN
 * @number: counted from 1
 * @is_oops: or else a WARN
 * @cpu: where it happened
 * @nanoseconds: when, since boot
 * @thread: the id of the current task, in the initial PID namespace
 * @comm: its name
 * @trace: its frames, registers and stack bytes
 */
struct dwu_crash {
	unsigned long number;
	bool is_oops;
	unsigned int cpu;
	u64 nanoseconds;
	pid_t thread;
	char comm[TASK_COMM_LEN];
	struct dwu_trace trace;
};

/**
 * struct dwu_crash_notes - what is learnt about a crash afterwards
 * @number: the crash
 * @names: those of its frames whose code has been unloaded
 * @user_frames: their text, or NULL
 */
struct dwu_crash_notes {
	unsigned long number;
	struct dwu_names names;
	char *user_frames;
};

int dwu_crashes_init(void);
void dwu_crashes_exit(void);

/* Keep @trace, which was taken from @origin, if it is of an Oops or a WARN. Any context. */
void dwu_crashes_record(const struct dwu_trace *trace, const struct dwu_origin *origin);

/* The number of the latest crash, or 0. */
unsigned long dwu_crashes_latest(void);

/* Copy out crash @number. Return false if the ring does not hold it. */
bool dwu_crashes_get(unsigned long number, struct dwu_crash *crash);

/* The lock keeps modules from going, and notes from changing. */
void dwu_crashes_lock(void);
void dwu_crashes_unlock(void);

/* With the lock held, return the notes on crash @number; NULL if a later one has their place. */
struct dwu_crash_notes *dwu_crashes_notes(unsigned long number);

/* Rises whenever kernel code is unloaded, after which an address may have another name. */
unsigned long dwu_code_generation(void);

size_t dwu_crashes_bytes(void);

/* From the architecture: whether @regs stand at an instruction that WARN() or BUG() emits. */
bool dwu_arch_at_bug_trap(const struct pt_regs *regs);

#endif /* DWU_RING_H */
