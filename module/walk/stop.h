/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a walk ended. */
#ifndef DWU_STOP_H
#define DWU_STOP_H

enum dwu_stop {
	DWU_GO_ON,
	DWU_COMPLETE,
	DWU_STOP_REFUSED,
	DWU_STOP_EXPRESSION,
	DWU_STOP_REGISTER,
	DWU_STOP_READ,
	DWU_STOP_OFF_STACK,
	DWU_STOP_WILD_SP,
	DWU_STOP_NOT_CODE,
	DWU_STOP_BAD_REGS,
	DWU_STOP_NO_METHOD,
	DWU_STOP_TOO_DEEP,
	DWU_STOP_RUNNING,
	DWU_STOP_NO_STACK,
	DWU_STOP_UNCONFIRMED,
	DWU_NR_STOPS,
	/* These end only walks of user space. */
	DWU_STOP_COMPAT = DWU_NR_STOPS,
	DWU_STOP_NO_CALL,
	DWU_STOP_RAN_ON,
	DWU_STOP_LOCKED,
	DWU_STOP_STALLED,
	DWU_STOP_UNREADABLE,
	DWU_STOP_BUDGET,
};

/* A word for counters and programs, and a phrase for people. */
const char *dwu_stop_name(enum dwu_stop stop);
const char *dwu_stop_reason(enum dwu_stop stop);

#endif /* DWU_STOP_H */
