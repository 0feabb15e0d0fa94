/* SPDX-License-Identifier: GPL-2.0-only */
/* For for_each_kernel_tracepoint(). @chooser returns the probe for a name, or NULL. */
#ifndef TEST_TRACEPOINTS_H
#define TEST_TRACEPOINTS_H

#include <linux/tracepoint.h>

static inline void *chosen_probe(struct tracepoint *point, void *(*chooser)(const char *name))
{
	return chooser(point->name);
}

static inline void connect(struct tracepoint *point, void *chooser)
{
	if (chosen_probe(point, chooser))
		tracepoint_probe_register(point, chosen_probe(point, chooser), NULL);
}

static inline void disconnect(struct tracepoint *point, void *chooser)
{
	if (chosen_probe(point, chooser))
		tracepoint_probe_unregister(point, chosen_probe(point, chooser), NULL);
}

#endif /* TEST_TRACEPOINTS_H */
