// SPDX-License-Identifier: GPL-2.0-only
// A handler gives its CIE a personality routine, and its FDE an exception table.

long dwu_may_throw(long value);

long dwu_catches(long value)
{
	try {
		return dwu_may_throw(value) + value;
	} catch (int code) {
		return dwu_may_throw(code);
	}
}
