/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the sections of a debug file are in the running kernel. */
#ifndef DWU_PLACE_H
#define DWU_PLACE_H

#include "objects/debug.h"

struct module;

/*
 * Place the sections of @debug, which describes @mod or with NULL vmlinux, and
 * prepare its ranges. Without a table, the ranges just mark the module's code.
 * @with_init says whether the module's init sections are still there.
 * Return 0, or a negative errno with @error filled in.
 */
int dwu_place(struct dwu_debug *debug, struct module *mod, bool with_init,
	      struct dwu_error *error);

/* Return where vmlinux's file says that @name, one of dwu_landmarks[], is now; or 0. */
u64 dwu_landmark(const char *name);

#endif /* DWU_PLACE_H */
