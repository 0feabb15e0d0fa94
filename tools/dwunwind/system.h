/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel as it is installed: its files, and if it is running, its build IDs. */
#ifndef DWU_SYSTEM_H
#define DWU_SYSTEM_H

#include "elf/elf.h"
#include "tools/dwunwind/util.h"

#define DWU_VMLINUX "vmlinux"

/* @name is spelt as the kernel spells it. @installed ones are under /lib/modules. */
struct dwu_module_file {
	char *name;
	char *path;
	bool installed;
};

/**
 * struct dwu_system - where to look
 * @root: in: put before every path; "" for this machine
 * @release: in: the kernel's; NULL for the running one, which is then filled in
 * @running: whether that kernel is the one that runs
 * @folders: those of the module's debug_path parameter
 * @modules: every module file in them, in the kernel's tree and in its debug tree
 */
struct dwu_system {
	const char *root;
	char *release;
	bool running;
	DWU_DECLARE_ARRAY(char *, folders);
	DWU_DECLARE_ARRAY(struct dwu_module_file, modules);
};

/* What is found is kept until the command exits. */
void dwu_system_init(struct dwu_system *system);
void dwu_system_list_modules(struct dwu_system *system);

/* The build ID of the loaded module @name, or of %DWU_VMLINUX. */
bool dwu_loaded_build_id(const struct dwu_system *system, const char *name,
			 struct dwu_build_id *id);

/* Return the name of the module in the file at @path, for free(); NULL if it is no .ko. */
char *dwu_module_name(const char *path);

#endif /* DWU_SYSTEM_H */
