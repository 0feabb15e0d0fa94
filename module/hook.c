// SPDX-License-Identifier: GPL-2.0-only
/* Every trace that the kernel prints goes through one function. We hook that, or else Oopses. */

#include <linux/kdebug.h>
#include <linux/notifier.h>
#include <linux/ptrace.h>

#include "dump.h"
#include "hook.h"
#include "intercept.h"

static void on_dump(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *call)
{
	struct dwu_origin origin = {
		.task = dwu_call_argument(call, DWU_ARCH_DUMP_TASK) ?: current,
		.regs = dwu_call_argument(call, DWU_ARCH_DUMP_REGS),
		.call = call,
#ifdef DWU_ARCH_DUMP_SKIP_BELOW
		.skip_below = (u64)dwu_call_argument(call, DWU_ARCH_DUMP_SKIP_BELOW),
#endif
	};

	if (origin.regs && (user_mode(origin.regs) || origin.task != current))
		return;
	if (dwu_dump(&origin, dwu_call_argument(call, DWU_ARCH_DUMP_LEVEL), true))
		dwu_call_skip(call);
}

static int on_die(struct notifier_block *block, unsigned long event, void *data)
{
	const struct die_args *args = data;
	struct dwu_origin origin = { .task = current, .regs = args->regs };

	if (event == DIE_OOPS && origin.regs && !user_mode(origin.regs))
		dwu_dump(&origin, KERN_DEFAULT, false);
	return NOTIFY_DONE;
}

static struct dwu_intercept dumps;
static struct notifier_block die_events = { .notifier_call = on_die };

static const char *why_not_ftrace(int err)
{
	switch (err) {
	case -EOPNOTSUPP:
		return "the kernel has no dynamic ftrace; build it with CONFIG_FUNCTION_TRACER";
	case -EINVAL:
		return "the kernel's dump function cannot be traced; it may be inlined";
	case -EBUSY:
		return "ftrace is off or a live patch owns the dump function; undo that and reload";
	default:
		return "ftrace refused the hook; reload the module to try again";
	}
}

int dwu_hook_init(void)
{
	static const char *const functions[] = { DWU_ARCH_DUMP_FUNCTIONS };
	int err = -EINVAL;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(functions) && err == -EINVAL; i++)
		err = dwu_intercept_start(&dumps, functions[i], on_dump, true);
	if (!err)
		return 0;
	pr_notice("only Oopses get our trace, beside the kernel's: %s\n", why_not_ftrace(err));
	return register_die_notifier(&die_events);
}

void dwu_hook_exit(void)
{
	if (dumps.function)
		dwu_intercept_stop(&dumps);
	else
		unregister_die_notifier(&die_events);
}

const char *dwu_hook_function(void)
{
	return dumps.function;
}
