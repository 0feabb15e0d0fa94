// SPDX-License-Identifier: GPL-2.0-only
/* The instructions that WARN() traps with. */

#include <linux/uaccess.h>

#include "crashes/ring.h"

#define UD2		"\x0f\x0b"
/* A WARN() with a message, where a static call has been patched into a trap. */
#define UD1_EDX_RDI	"\x67\x48\x0f\xb9"

bool dwu_arch_at_bug_trap(const struct pt_regs *regs)
{
	char code[sizeof(UD1_EDX_RDI) - 1];

	return !copy_from_kernel_nofault(code, (const void *)regs->ip, sizeof(code)) &&
	       (!memcmp(code, UD2, strlen(UD2)) || !memcmp(code, UD1_EDX_RDI, sizeof(code)));
}
