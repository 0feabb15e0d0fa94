// SPDX-License-Identifier: GPL-2.0-only
/* Takes commands. Unlike a /proc file, a device is released cleanly when its writer is killed. */

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "victim.h"

static ssize_t victim_write(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	char line[128] = "", context_name[32], action_name[32], symbol[64] = "";
	int (*context)(const struct request *request);
	struct request request = { .symbol = symbol };

	if (size >= sizeof(line) || copy_from_user(line, text, size) ||
	    sscanf(line, "%31s %31s %63s", context_name, action_name, symbol) < 2)
		return -EINVAL;
	context = find_context(context_name);
	request.action = find_action(action_name);
	if (!context || !request.action)
		return -ENOENT;
	return context(&request) ?: size;
}

/* Sleeps until it is killed, holding the lock of its caller's address space for writing. */
static int victim_mmap(struct file *file, struct vm_area_struct *vma)
{
	schedule_timeout_killable(MAX_SCHEDULE_TIMEOUT);
	return -EINTR;
}

static const struct file_operations victim_operations = {
	.owner = THIS_MODULE,
	.write = victim_write,
	.mmap = victim_mmap,
};

static struct miscdevice victim_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "victim",
	.fops = &victim_operations,
};

static int __init victim_init(void)
{
	begin_contexts();
	return misc_register(&victim_device);
}

static void __exit victim_exit(void)
{
	misc_deregister(&victim_device);
	end_contexts();
}

module_init(victim_init);
module_exit(victim_exit);

MODULE_DESCRIPTION("Crashes on request, through known call chains");
MODULE_LICENSE("GPL");
