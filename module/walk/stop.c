// SPDX-License-Identifier: GPL-2.0-only
/* The words for why a walk ended. */

#include "walk/stop.h"

static const struct {
	const char *name;
	const char *reason;
} stops[] = {
	[DWU_GO_ON] = { "unfinished", "the walk is not finished" },
	[DWU_COMPLETE] = { "complete", "the stack ends here" },
	[DWU_STOP_REFUSED] = { "refused", "the CFI of this code could not be interpreted" },
	[DWU_STOP_EXPRESSION] = { "expression", "the CFI needs a general DWARF expression" },
	[DWU_STOP_REGISTER] = { "register", "a register that leads to the caller is lost" },
	[DWU_STOP_READ] = { "read", "the caller is not saved within the stack" },
	[DWU_STOP_OFF_STACK] = { "off_stack", "the next frame is not further up a known stack" },
	[DWU_STOP_WILD_SP] = { "wild_sp", "the stack pointer is on none of the task's stacks" },
	[DWU_STOP_NOT_CODE] = { "not_code", "the return address is not in code" },
	[DWU_STOP_BAD_REGS] = { "bad_regs", "the saved registers make no sense" },
	[DWU_STOP_NO_METHOD] = { "no_method", "nothing describes this code's frame" },
	[DWU_STOP_TOO_DEEP] = { "too_deep", "there are too many frames" },
	[DWU_STOP_RUNNING] = { "running", "the task is running on another CPU" },
	[DWU_STOP_NO_STACK] = { "no_stack", "the task has exited" },
	[DWU_STOP_UNCONFIRMED] = { "unconfirmed", "the kernel's own unwinder finds other frames" },
	[DWU_STOP_COMPAT] = { "compat", "the task runs 32-bit code" },
	[DWU_STOP_NO_CALL] = { "no_call", "the return address does not follow a call" },
	[DWU_STOP_RAN_ON] = { "ran_on", "the task ran on before the rest of its stack was read" },
	[DWU_STOP_LOCKED] = { "locked", "the task's address space is locked" },
	[DWU_STOP_STALLED] = { "stalled", "a file system or swap device does not answer" },
	[DWU_STOP_UNREADABLE] = { "unreadable", "the file of the next frame could not be read" },
	[DWU_STOP_BUDGET] = { "budget", "the limit on work or memory for one trace is reached" },
};

const char *dwu_stop_name(enum dwu_stop stop)
{
	return stops[stop].name;
}

const char *dwu_stop_reason(enum dwu_stop stop)
{
	return stops[stop].reason;
}
