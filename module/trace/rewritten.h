/* SPDX-License-Identifier: GPL-2.0-only */
/* Return addresses that the graph tracer or a return probe has replaced with its trampoline. */
#ifndef DWU_REWRITTEN_H
#define DWU_REWRITTEN_H

#include "trace/walker.h"

/* Return the address that was replaced in the call that the architecture knows by @key, or 0. */
u64 dwu_rewritten_address(struct dwu_walker *walker, u64 key);

#endif /* DWU_REWRITTEN_H */
