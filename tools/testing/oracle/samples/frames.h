/* SPDX-License-Identifier: GPL-2.0-only */

long dwu_use(void *object);
_Noreturn void dwu_give_up(void);

long dwu_leaf(long a, long b);
long dwu_many_registers(long a, long b, long c, long d, long e);
long dwu_realigned(long size);
long dwu_large_frame(long a);
