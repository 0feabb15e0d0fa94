/* SPDX-License-Identifier: GPL-2.0-only */
/* A 32-bit program, for either architecture, that sleeps in pause(). */

	.globl	_start
_start:
#ifdef __i386__
	mov	$29, %eax
	int	$0x80
#else
	mov	r7, #29
	svc	#0
#endif
