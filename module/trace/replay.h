/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Replays steps that the walker has made before. This decides nothing: whatever
 * is not remembered, or fails a check, is left to the walker.
 */
#ifndef DWU_REPLAY_H
#define DWU_REPLAY_H

#include "objects/memo.h"
#include "trace/walker.h"

/**
 * struct dwu_replay - a frame, for those who want only addresses
 * @at: its pc is as it was read, and may be signed, rewritten or no code at all
 * @saved: if the frame was interrupted, its registers
 * @task: whose stack it is
 * @ended: there is no such frame
 */
struct dwu_replay {
	struct dwu_footing at;
	const struct pt_regs *saved;
	struct task_struct *task;
	bool ended;
};

/* Store addresses up to @end, or to a frame that has no shortcut. Return the next place. */
unsigned long *dwu_replay(struct dwu_replay *replay, unsigned long *next, unsigned long *end);

/* As dwu_walker_next(), and remember the step if it can be replayed. */
enum dwu_stop dwu_replay_learn(struct dwu_walker *walker);

#endif /* DWU_REPLAY_H */
