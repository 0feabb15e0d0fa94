// SPDX-License-Identifier: GPL-2.0-only
/* ftrace takes no exception, so it works in an NMI and inside a kprobe handler. */

#include "intercept.h"
#include "objects/place.h"

#ifdef DWU_CAN_INTERCEPT

static int choose_function(struct ftrace_ops *ops, const char *function)
{
	u64 address = dwu_landmark(function);
	size_t length = strlen(function);
	char name[48];

	/* The address is from a file, so the kernel must agree on its name. */
	snprintf(name, sizeof(name), "%pS", (void *)address);
	if (!strncmp(name, function, length) && strstarts(name + length, "+0x0/"))
		return ftrace_set_filter_ip(ops, address, 0, 1);
	strscpy(name, function, sizeof(name));
	return ftrace_set_filter(ops, name, length, 1);
}

int dwu_intercept_start(struct dwu_intercept *intercept, const char *function,
			dwu_callback *callback, bool may_skip)
{
	struct ftrace_ops *ops = &intercept->ops;
	int err;

	/* Not FL_RCU or FL_RECURSION: they drop calls silently. Callbacks guard themselves. */
	*ops = (struct ftrace_ops){
		.func = callback,
		.flags =
			FTRACE_OPS_FL_PERMANENT | (may_skip ? FTRACE_OPS_FL_IPMODIFY : 0) |
			(IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS) ? FTRACE_OPS_FL_SAVE_REGS : 0),
	};
	err = choose_function(ops, function) ?: register_ftrace_function(ops);
	if (err)
		ftrace_free_filter(ops);
	else
		intercept->function = function;
	return err;
}

void dwu_intercept_stop(struct dwu_intercept *intercept)
{
	if (!intercept->function)
		return;
	unregister_ftrace_function(&intercept->ops);
	ftrace_free_filter(&intercept->ops);
	intercept->function = NULL;
}

/* A skipped call goes here instead, as if this were the function. */
static void do_nothing(void)
{
}

void *dwu_call_argument(struct ftrace_regs *call, unsigned int number)
{
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
	return (void *)regs_get_kernel_argument(ftrace_get_regs(call), number);
#else
	return (void *)ftrace_regs_get_argument(call, number);
#endif
}

void dwu_call_skip(struct ftrace_regs *call)
{
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
	instruction_pointer_set(ftrace_get_regs(call), (unsigned long)do_nothing);
#else
	ftrace_regs_set_instruction_pointer(call, (unsigned long)do_nothing);
#endif
}

#else /* !DWU_CAN_INTERCEPT */

int dwu_intercept_start(struct dwu_intercept *intercept, const char *function,
			dwu_callback *callback, bool may_skip)
{
	return -EOPNOTSUPP;
}

void dwu_intercept_stop(struct dwu_intercept *intercept)
{
}

void *dwu_call_argument(struct ftrace_regs *call, unsigned int number)
{
	return NULL;
}

void dwu_call_skip(struct ftrace_regs *call)
{
}

#endif /* DWU_CAN_INTERCEPT */
