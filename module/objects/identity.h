/* SPDX-License-Identifier: GPL-2.0-only */
/* Which build of vmlinux or of a module is running. */
#ifndef DWU_IDENTITY_H
#define DWU_IDENTITY_H

#include <linux/module.h>

#include "elf/elf.h"

/* @id is empty if it could not be had. */
struct dwu_identity {
	char name[MODULE_NAME_LEN];
	bool is_module;
	struct dwu_build_id id;
};

/* Of @mod, or with NULL of vmlinux. May sleep. */
void dwu_identify(const struct module *mod, struct dwu_identity *identity);

#endif /* DWU_IDENTITY_H */
