// SPDX-License-Identifier: GPL-2.0-only
/* A sample driver with a bug: writing a number to /dev/demo uses an unmapped channel. */

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "frames.h"

enum channel_mode { MODE_IDLE, MODE_STREAM };

struct channel {
	u32 *registers;
	unsigned int commands;
};

static struct channel channels[2];

static FRAME void write_register(struct channel *channel, unsigned int index, u32 value)
{
	WRITE_ONCE(channel->registers[index], value);
}

static inline void set_rate(struct channel *channel, u32 rate)
{
	write_register(channel, 2, rate);
	write_register(channel, 3, rate * 2);
}

static FRAME void start_channel(struct channel *channel, enum channel_mode mode, u32 rate)
{
	set_rate(channel, rate);
	write_register(channel, 0, mode);
	channel->commands++;
}

static ssize_t demo_write(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	u32 rate;
	int err = kstrtou32_from_user(text, size, 10, &rate);

	if (err)
		return err;
	start_channel(&channels[1], MODE_STREAM, rate);
	return size;
}

static const struct file_operations demo_operations = {
	.owner = THIS_MODULE,
	.write = demo_write,
};

static struct miscdevice demo_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "demo",
	.fops = &demo_operations,
};
module_misc_device(demo_device);

MODULE_DESCRIPTION("A sample driver that crashes");
MODULE_LICENSE("GPL");
