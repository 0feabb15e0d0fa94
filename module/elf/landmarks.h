/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols of vmlinux that the module looks for, and that a pack therefore keeps. */
#ifndef DWU_LANDMARKS_H
#define DWU_LANDMARKS_H

#include "portable.h"

static const char *const dwu_landmarks[] = {
	/* Exported, so it gives the KASLR slide. */
	"sprint_symbol",
	"overflow_stack",
	/* ftrace can find these by name, but only by looking up every function there is. */
	"module_finalize",
	"__show_trace_log_lvl",
	"show_trace_log_lvl",
	"dump_backtrace",
};

/* Return the place of @name among them, or -1. */
static inline int dwu_landmark_number(const char *name)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(dwu_landmarks); i++)
		if (name[0] == dwu_landmarks[i][0] && name[1] == dwu_landmarks[i][1] &&
		    !strcmp(name, dwu_landmarks[i]))
			return i;
	return -1;
}

#endif /* DWU_LANDMARKS_H */
