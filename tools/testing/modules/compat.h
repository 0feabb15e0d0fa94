/* SPDX-License-Identifier: GPL-2.0-only */
/* What differs between kernels for the helper modules. */
#ifndef TEST_COMPAT_H
#define TEST_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/version.h>

static inline void setup_hrtimer(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *timer),
				 enum hrtimer_mode mode)
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0)
	hrtimer_setup(timer, function, CLOCK_MONOTONIC, mode);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, mode);
	timer->function = function;
#endif
}

#endif /* TEST_COMPAT_H */
