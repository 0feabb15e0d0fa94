/* SPDX-License-Identifier: GPL-2.0-only */
/* vmlinux and the loaded modules, each with its description. */
#ifndef DWU_OBJECTS_H
#define DWU_OBJECTS_H

#include "objects/debug.h"
#include "objects/identity.h"

/* A missing or bad file is no failure: that object falls back to the kernel's method. */
int dwu_objects_init(void);
void dwu_objects_exit(void);

/* Look for every object's files again. An object keeps its table unless it gets a new one. */
int dwu_objects_rescan(void);

typedef void dwu_object_visitor(const struct dwu_identity *identity, const struct dwu_debug *debug,
				void *context);

/* @visit may sleep, but holds up the loading of modules. */
void dwu_objects_visit(dwu_object_visitor *visit, void *context);

#endif /* DWU_OBJECTS_H */
