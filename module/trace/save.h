/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DWU_SAVE_H
#define DWU_SAVE_H

/* The scratch space behind <dwunwind/stacktrace.h>. */
int dwu_save_init(void);
void dwu_save_exit(void);

#endif /* DWU_SAVE_H */
