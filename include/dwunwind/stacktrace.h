/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Exact stack traces for other modules. These stand in for the functions of
 * <linux/stacktrace.h>, and work in any context, NMIs included: they take no
 * lock, do not allocate and do not sleep.
 */
#ifndef DWUNWIND_STACKTRACE_H
#define DWUNWIND_STACKTRACE_H

struct pt_regs;
struct task_struct;

/**
 * dwu_stack_trace_save() - save the current task's stack trace
 * @store: where to put the addresses, starting with one in the caller
 * @size: how many fit; entries beyond those returned may be overwritten
 * @skipnr: how many frames to leave out at the start
 *
 * The trace ends early where no caller can be found for certain.
 *
 * Context: any.
 * Return: the number of entries stored.
 */
unsigned int dwu_stack_trace_save(unsigned long *store, unsigned int size, unsigned int skipnr);

/**
 * dwu_stack_trace_save_regs() - save the trace of code that the caller has interrupted
 * @regs: its registers; their instruction pointer is the first entry
 * @store: as for dwu_stack_trace_save()
 * @size: the same
 * @skipnr: the same
 *
 * Context: any.
 * Return: the number of entries stored; 0 if @regs are of user space.
 */
unsigned int dwu_stack_trace_save_regs(struct pt_regs *regs, unsigned long *store,
				       unsigned int size, unsigned int skipnr);

/**
 * dwu_stack_trace_save_tsk() - save the trace of a task that is not running, or of the current one
 * @task: the task, to which the caller holds a reference
 * @store: as for dwu_stack_trace_save()
 * @size: the same
 * @skipnr: the same
 *
 * Unlike stack_trace_save_tsk(), this keeps the scheduler's frames.
 *
 * Context: any in which RCU is watching.
 * Return: the number of entries stored; 0 if the task has exited, or ran meanwhile.
 */
unsigned int dwu_stack_trace_save_tsk(struct task_struct *task, unsigned long *store,
				      unsigned int size, unsigned int skipnr);

#endif /* DWUNWIND_STACKTRACE_H */
