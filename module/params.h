/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's parameters. All may change at any time. */
#ifndef DWU_PARAMS_H
#define DWU_PARAMS_H

#include <linux/types.h>

enum dwu_detail {
	DWU_DETAIL_FRAMES,
	DWU_DETAIL_LINES,
	DWU_DETAIL_ARGS,
};

enum dwu_detail dwu_param_detail(void);
bool dwu_param_stock_always(void);
bool dwu_param_user(void);
bool dwu_param_scan(void);

/* Return a copy for kfree(), or NULL for want of memory. May sleep. */
char *dwu_param_debug_path(void);

#endif /* DWU_PARAMS_H */
