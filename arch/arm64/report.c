// SPDX-License-Identifier: GPL-2.0-only
/* An arm64 kernel marks neither stacks nor exceptions in a trace. We mark the exceptions. */

#include "report/arch.h"

void dwu_arch_report_stack(struct dwu_report *report, unsigned int stack, bool leaving)
{
}

bool dwu_arch_report_boundary(struct dwu_report *report, const struct dwu_frame *frame)
{
	dwu_report_line(report, frame->boundary == DWU_INTERRUPT ? " <interrupt>" : " <exception>");
	return false;
}

void dwu_arch_report_user_regs(struct dwu_report *report)
{
}
