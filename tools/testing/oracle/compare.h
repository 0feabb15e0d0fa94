/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DWU_COMPARE_H
#define DWU_COMPARE_H

#include <elfutils/libdw.h>

#include "dwarf/abi.h"

/* Return how @rule differs from libdw's @frame, or NULL if they agree. Either may be NULL. */
const char *dwu_rule_difference(const struct dwu_abi *abi, const struct dwu_rule *rule,
				Dwarf_Frame *frame);

#endif /* DWU_COMPARE_H */
