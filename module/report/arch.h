/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of a report that each architecture spells in its own way. */
#ifndef DWU_REPORT_ARCH_H
#define DWU_REPORT_ARCH_H

#include "report/report.h"

void dwu_arch_report_stack(struct dwu_report *report, unsigned int stack, bool leaving);

/* Mark the boundary before @frame. Return whether that has named the frame as well. */
bool dwu_arch_report_boundary(struct dwu_report *report, const struct dwu_frame *frame);

void dwu_arch_report_user_regs(struct dwu_report *report);

#endif /* DWU_REPORT_ARCH_H */
