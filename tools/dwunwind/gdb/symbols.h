/* SPDX-License-Identifier: GPL-2.0-only */
/* The commands that give gdb vmlinux and the modules, each where it is in this boot. */
#ifndef DWU_GDB_SYMBOLS_H
#define DWU_GDB_SYMBOLS_H

#include "tools/dwunwind/show/state.h"
#include "tools/dwunwind/system.h"

/* Return the command for @name, for free(); or NULL, having said why there is none. */
char *dwu_symbols_command(const struct dwu_system *system, const struct dwu_state *state,
			  const char *name);

/* Return a descriptor that gdb will inherit, of a file in memory. */
int dwu_memory_file(const void *bytes, size_t size);

/* The path of such a file, from the process id and the descriptor. */
#define DWU_INHERITED "/proc/%d/fd/%d"

#endif /* DWU_GDB_SYMBOLS_H */
