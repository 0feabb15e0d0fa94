/* SPDX-License-Identifier: GPL-2.0-only */

long outer_by_clang(long *target, long (*callback)(void));
void inner_by_clang(long *target, long value);
