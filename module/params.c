// SPDX-License-Identifier: GPL-2.0-only
/* The module's parameters. */

#include <linux/module.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include "params.h"

/* A parameter that is one of a few words. */
struct choice {
	const char *const words[4];
	const char *expected;
	int value;
};

static int set_choice(const char *text, const struct kernel_param *param)
{
	struct choice *choice = param->arg;
	char word[32];
	int value;

	strscpy(word, skip_spaces(text), sizeof(word));
	value = match_string(choice->words, ARRAY_SIZE(choice->words), strim(word));
	if (value < 0) {
		pr_err("%s cannot be \"%*pE\": use %s\n", param->name, (int)strlen(word), word,
		       choice->expected);
		return -EINVAL;
	}
	WRITE_ONCE(choice->value, value);
	return 0;
}

static int get_choice(char *buffer, const struct kernel_param *param)
{
	const struct choice *choice = param->arg;

	return sysfs_emit(buffer, "%s\n", choice->words[choice->value]);
}

static const struct kernel_param_ops choice_ops = { .set = set_choice, .get = get_choice };

static char *debug_path;
module_param(debug_path, charp, 0644);
MODULE_PARM_DESC(debug_path, "Colon-separated folders to search first for packs, vmlinux and NAME.ko");

static struct choice detail = {
	.words = { "frames", "lines", "args" },
	.expected = "frames, lines or args",
	.value = DWU_DETAIL_ARGS,
};
module_param_cb(detail, &choice_ops, &detail, 0644);
MODULE_PARM_DESC(detail, "What a trace shows: frames, lines or args (default)");

static struct choice stock = { .words = { "auto", "always" }, .expected = "auto or always" };
module_param_cb(stock, &choice_ops, &stock, 0644);
MODULE_PARM_DESC(stock, "When the kernel prints its own trace as well: auto (default) or always");

static bool user = true;
module_param(user, bool, 0644);
MODULE_PARM_DESC(user, "Add user frames to crashes, and to /proc/dwunwind/tasks and blocked (default: 1)");

static bool scan;
module_param(scan, bool, 0644);
MODULE_PARM_DESC(scan, "Scan the stack for return addresses when all else fails (default: 0)");

enum dwu_detail dwu_param_detail(void)
{
	return READ_ONCE(detail.value);
}

bool dwu_param_stock_always(void)
{
	return READ_ONCE(stock.value);
}

bool dwu_param_user(void)
{
	return READ_ONCE(user);
}

bool dwu_param_scan(void)
{
	return READ_ONCE(scan);
}

char *dwu_param_debug_path(void)
{
	char *copy;

	kernel_param_lock(THIS_MODULE);
	copy = kstrdup(debug_path ?: "", GFP_KERNEL);
	kernel_param_unlock(THIS_MODULE);
	return copy;
}
