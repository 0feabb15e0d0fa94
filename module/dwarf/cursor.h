/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A bounded reader of untrusted bytes. Failure is sticky: reads then give
 * zero, so a parser checks once, after a group of them.
 */
#ifndef DWU_CURSOR_H
#define DWU_CURSOR_H

#include "portable.h"

struct dwu_cursor {
	const u8 *pos;
	const u8 *end;
	bool failed;
};

static inline struct dwu_cursor dwu_cursor(const void *bytes, size_t size)
{
	return (struct dwu_cursor){ .pos = bytes, .end = (const u8 *)bytes + size };
}

static inline size_t dwu_left(const struct dwu_cursor *cursor)
{
	return cursor->end - cursor->pos;
}

static inline void dwu_cursor_fail(struct dwu_cursor *cursor)
{
	cursor->end = cursor->pos;
	cursor->failed = true;
}

/* Consume @size bytes. Return them, or NULL if there are too few. */
static inline const u8 *dwu_take(struct dwu_cursor *cursor, u64 size)
{
	const u8 *bytes = cursor->pos;

	if (unlikely(size > dwu_left(cursor))) {
		dwu_cursor_fail(cursor);
		return NULL;
	}
	cursor->pos += size;
	return bytes;
}

/* Consume @size bytes, and return a cursor over them alone. */
static inline struct dwu_cursor dwu_split(struct dwu_cursor *cursor, u64 size)
{
	const u8 *bytes = dwu_take(cursor, size);

	return cursor->failed ? *cursor : dwu_cursor(bytes, size);
}

static inline u8 dwu_u8(struct dwu_cursor *cursor)
{
	const u8 *bytes = dwu_take(cursor, 1);

	return bytes ? *bytes : 0;
}

static inline u16 dwu_u16(struct dwu_cursor *cursor)
{
	const u8 *bytes = dwu_take(cursor, 2);

	return bytes ? get_unaligned_le16(bytes) : 0;
}

static inline u32 dwu_u32(struct dwu_cursor *cursor)
{
	const u8 *bytes = dwu_take(cursor, 4);

	return bytes ? get_unaligned_le32(bytes) : 0;
}

static inline u64 dwu_u64(struct dwu_cursor *cursor)
{
	const u8 *bytes = dwu_take(cursor, 8);

	return bytes ? get_unaligned_le64(bytes) : 0;
}

static inline u64 dwu_leb(struct dwu_cursor *cursor, bool is_signed)
{
	unsigned int shift;
	u64 value = 0;

	for (shift = 0; shift < 64; shift += 7) {
		u8 byte = dwu_u8(cursor);

		if (unlikely(cursor->failed))
			break;
		/* The tenth byte has room for one bit, and for copies of the sign. */
		if (shift == 63 && byte && byte != (is_signed ? 0x7f : 1))
			break;
		value |= (u64)(byte & 0x7f) << shift;
		if (byte & 0x80)
			continue;
		return is_signed && shift < 63 ? (u64)sign_extend64(value, shift + 6) : value;
	}
	dwu_cursor_fail(cursor);
	return 0;
}

static __always_inline u64 dwu_uleb(struct dwu_cursor *cursor)
{
	if (likely(cursor->pos < cursor->end && *cursor->pos < 0x80))
		return *cursor->pos++;
	return dwu_leb(cursor, false);
}

static inline s64 dwu_sleb(struct dwu_cursor *cursor)
{
	return dwu_leb(cursor, true);
}

/* Consume a NUL-terminated string. Return it, or "" if it has no end. */
static inline const char *dwu_string(struct dwu_cursor *cursor)
{
	size_t length = strnlen((const char *)cursor->pos, dwu_left(cursor));

	return (const char *)dwu_take(cursor, length + 1) ?: "";
}

#endif /* DWU_CURSOR_H */
