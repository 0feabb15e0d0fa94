/* SPDX-License-Identifier: GPL-2.0-only */
/* Asking the module for traces, and the arguments that say which. */
#ifndef DWU_ASK_H
#define DWU_ASK_H

#include "tools/dwunwind/util.h"

#define DWU_PROC "/proc/dwunwind"

/* Return the positive number in @text, or end the command. @what is such as "thread id". */
int dwu_parse_number(const char *text, const char *what);

/* The same for a crash, which may also be "last". */
int dwu_parse_crash(const char *text);

/* These return text, for free(). They end the command if the module cannot be asked at all. */
char *dwu_ask_file(const char *name);
char *dwu_ask_crash(int number, bool with_registers);
/* Returns NULL if there is no such thread. */
char *dwu_ask_thread(int id, bool with_registers);

/* Say that there is no thread @id. */
void dwu_warn_no_thread(int id);

#endif /* DWU_ASK_H */
