/* SPDX-License-Identifier: GPL-2.0-only */

enum speed { SLOW, FAST };

long elsewhere(long value, enum speed speed);
long across_files(long constant);
long outer(long value, enum speed speed);
long jumps(long value);
