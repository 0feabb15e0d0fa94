// SPDX-License-Identifier: GPL-2.0-only
/*
 * Frames with known arguments and locals on both sides of a boundary. Writing "warn" to
 * /dev/locals ends in a WARN inside an interrupt, and "sleep" in a page fault that never ends.
 * "deep" does as "warn", below 120 more frames.
 */

#include <linux/fs.h>
#include <linux/irq_work.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "frames.h"

struct parcel {
	int weight;
	char label[8];
};

static long live_value = 1;
module_param(live_value, long, 0600);

static long sink;
static bool handled;

static FRAME void inner(long code, bool sleep)
{
	long doubled = opaque(code * 2);

	if (sleep)
		schedule_timeout_uninterruptible(MAX_SCHEDULE_TIMEOUT);
	else
		WARN_ON(opaque(1));
	WRITE_ONCE(sink, opaque(code) + opaque(doubled));
}

static FRAME void handler(bool sleep, long ticket)
{
	struct parcel reply = { 5, "reply" };

	barrier_data(&reply);
	inner(ticket + 1, sleep);
	WRITE_ONCE(sink, ticket);
	barrier_data(&reply);
}

static void on_interrupt(struct irq_work *work)
{
	handler(false, 20);
	WRITE_ONCE(handled, true);
}

static vm_fault_t on_fault(struct vm_fault *fault)
{
	handler(true, 20);
	return VM_FAULT_SIGBUS;
}

static struct irq_work interrupt = IRQ_WORK_INIT_HARD(on_interrupt);

/* With a @page it faults there. Otherwise it waits for the interrupt. */
static FRAME void middle(struct parcel *parcel, long count, char __user *page)
{
	long total = opaque(count + parcel->weight);
	char byte = 0;

	WRITE_ONCE(handled, false);
	if (!page)
		irq_work_queue(&interrupt);
	while (page ? !get_user(byte, page) : !READ_ONCE(handled))
		barrier();
	WRITE_ONCE(sink, total + byte);
	WRITE_ONCE(sink, count);
	barrier_data(parcel);
}

static FRAME void outer(long level, char __user *page)
{
	struct parcel parcel = { 300, "fragile" };

	if (level > 11)
		outer(level - 1, page);
	else
		middle(&parcel, level * 3, page);
	WRITE_ONCE(sink, level);
	barrier_data(&parcel);
}

static ssize_t locals_write(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	unsigned long page = 0;
	char first;

	if (get_user(first, text))
		return -EFAULT;
	if (first == 's')
		page = vm_mmap(file, 0, PAGE_SIZE, PROT_READ, MAP_SHARED, 0);
	if (IS_ERR_VALUE(page))
		return page;
	outer(first == 'd' ? 131 : 11, (char __user *)page);
	return size;
}

static int locals_mmap(struct file *file, struct vm_area_struct *area)
{
	static const struct vm_operations_struct operations = { .fault = on_fault };

	area->vm_ops = &operations;
	return 0;
}

static const struct file_operations locals_operations = {
	.owner = THIS_MODULE,
	.write = locals_write,
	.mmap = locals_mmap,
};

static struct miscdevice locals_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "locals",
	.fops = &locals_operations,
};
module_misc_device(locals_device);

MODULE_DESCRIPTION("Stops in frames whose variables are known");
MODULE_LICENSE("GPL");
