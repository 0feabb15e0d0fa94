// SPDX-License-Identifier: GPL-2.0-only
/* Escapes names. The kernel's own helpers know only Latin-1, and would tear UTF-8 apart. */

#include "report/escape.h"

#define ESCAPE_SIZE	4
#define ELLIPSIS	"..."

/* Controls, line separators, changes of direction and surrogates. */
static bool is_unprintable(u32 code)
{
	return code < 0xa0 || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || (code >= 0xd800 && code <= 0xdfff) ||
	       code > 0x10ffff;
}

/* Return the size of the printable character at @text, or 0. */
static unsigned int printable_size(const u8 *text)
{
	static const u32 least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	unsigned int size, i;
	u32 code;

	if (*text < 0xc0 || *text > 0xf7)
		return *text >= ' ' && *text <= '~' && *text != '\\';
	size = 2 + (*text >= 0xe0) + (*text >= 0xf0);
	code = *text & (0x7f >> size);
	for (i = 1; i < size; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	return code < least[size] || is_unprintable(code) ? 0 : size;
}

char *dwu_escape(char *to, size_t size, const char *name, const char *delimiters)
{
	size_t used = 0;

	while (*name && used + ESCAPE_SIZE + sizeof(ELLIPSIS) <= size) {
		size_t plain = strchr(delimiters, *name) ? 0 : printable_size((const u8 *)name);

		memcpy(to + used, name, plain);
		used += plain ?: snprintf(to + used, size - used, "\\%03o", (u8)*name);
		name += plain ?: 1;
	}
	to[used] = '\0';
	if (*name)
		memcpy(to + used, ELLIPSIS, sizeof(ELLIPSIS));
	return to;
}
