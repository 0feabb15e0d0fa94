/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writing "CONTEXT ACTION [SYMBOL]" to /dev/victim runs, in that context,
 * run_action() > chain_a() > chain_b() > the action.
 */
#ifndef VICTIM_H
#define VICTIM_H

#include <linux/types.h>

#include "../frames.h"

struct request {
	void (*action)(void);
	const char *symbol;
};

/* Both return NULL if there is none of that name. */
void (*find_action(const char *name))(void);
int (*find_context(const char *name))(const struct request *request);

void run_action(const struct request *request);
void begin_contexts(void);
void end_contexts(void);

#endif /* VICTIM_H */
