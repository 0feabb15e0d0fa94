/* SPDX-License-Identifier: GPL-2.0-only */
/* A user trace as text. */
#ifndef DWU_REPORT_USER_H
#define DWU_REPORT_USER_H

#include "program/walk.h"
#include "report/report.h"

/* With the kernel's block, this still leaves both in what pstore keeps. */
#define DWU_USER_LOG_BUDGET 2048

/* Of @report only the destination and the budget count. Paths are left out of the log. */
void dwu_report_user(struct dwu_report *report, const struct dwu_user_trace *trace);

#endif /* DWU_REPORT_USER_H */
