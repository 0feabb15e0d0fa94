/* SPDX-License-Identifier: GPL-2.0-only */
/* Has the kernel call us when it dumps a stack. */
#ifndef DWU_HOOK_H
#define DWU_HOOK_H

int dwu_hook_init(void);
void dwu_hook_exit(void);

/* Return the function that ftrace hooks, or NULL if the die notifier is in use. */
const char *dwu_hook_function(void);

#endif /* DWU_HOOK_H */
