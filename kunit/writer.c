// SPDX-License-Identifier: GPL-2.0-only
/* Builds the inputs of the suites. */

#include "writer.h"

struct dwu_writer *dwu_writer(struct kunit *test)
{
	struct dwu_writer *writer;

	writer = kunit_kzalloc(test, sizeof(*writer) + DWU_WRITER_ROOM, GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, writer);
	writer->test = test;
	return writer;
}

static void grow(struct dwu_writer *writer, size_t size)
{
	KUNIT_ASSERT_TRUE(writer->test, size < DWU_WRITER_ROOM - writer->size);
	writer->size += size;
	writer->bytes[writer->size] = 0;
}

void dwu_put(struct dwu_writer *writer, const void *bytes, size_t size)
{
	grow(writer, size);
	memcpy(writer->bytes + writer->size - size, bytes, size);
}

void dwu_put_int(struct dwu_writer *writer, u64 value, size_t size)
{
	u8 bytes[sizeof(value)];

	put_unaligned_le64(value, bytes);
	dwu_put(writer, bytes, size);
}

static u32 put_header(struct dwu_writer *writer, u32 id, size_t body_size)
{
	u32 offset = writer->size;

	dwu_put_int(writer, sizeof(id) + body_size, 4);
	dwu_put_int(writer, id, 4);
	return offset;
}

u32 dwu_put_entry(struct dwu_writer *writer, u32 id, const struct dwu_code *body)
{
	u32 offset = put_header(writer, id, body->size);

	dwu_put(writer, body->bytes, body->size);
	return offset;
}

u32 dwu_put_cie(struct dwu_writer *writer)
{
	return dwu_put_entry(writer, U32_MAX, CODE_OF(1, 0, CIE_FACTORS, DW_CFA_def_cfa, 7, 8,
						      DW_CFA_offset + 16, 1));
}

u32 dwu_put_fde(struct dwu_writer *writer, u32 cie, u64 start, u64 size,
		const struct dwu_code *program)
{
	u32 offset = put_header(writer, cie, 16 + program->size);

	dwu_put_int(writer, start, 8);
	dwu_put_int(writer, size, 8);
	dwu_put(writer, program->bytes, program->size);
	return offset;
}

struct dwu_cfi dwu_written_cfi(const struct dwu_writer *writer)
{
	return (struct dwu_cfi){ .bytes = writer->bytes, .size = writer->size };
}

void dwu_print(struct dwu_writer *writer, const char *format, ...)
{
	va_list arguments;
	int size;

	va_start(arguments, format);
	size = vsnprintf((char *)writer->bytes + writer->size, DWU_WRITER_ROOM - writer->size,
			 format, arguments);
	va_end(arguments);
	grow(writer, size);
}

void dwu_print_place(struct dwu_writer *writer, const struct dwu_place *place)
{
	bool in_memory = place->how == DWU_AT || place->how == DWU_AT_EXPRESSION;

	dwu_print(writer, "%s", in_memory ? "[" : "");
	if (place->how == DWU_UNDEFINED)
		dwu_print(writer, "undefined");
	else if (place->how == DWU_IS_EXPRESSION || place->how == DWU_AT_EXPRESSION)
		dwu_print(writer, "expression@%d", place->offset);
	else if (place->base == DWU_BASE_CFA)
		dwu_print(writer, "cfa%+d", place->offset);
	else if (place->base == DWU_BASE_OTHER)
		dwu_print(writer, "other%+d", place->offset);
	else
		dwu_print(writer, "r%u%+d", place->base, place->offset);
	dwu_print(writer, "%s", in_memory ? "]" : "");
}

void dwu_print_rule(struct dwu_writer *writer, const struct dwu_rule *rule)
{
	u32 i;

	dwu_print(writer, "cfa=");
	dwu_print_place(writer, &rule->cfa);
	for (i = 0; i < rule->count; i++) {
		dwu_print(writer, " r%u=", rule->saved[i].reg);
		dwu_print_place(writer, &rule->saved[i]);
	}
}

const char *dwu_printed(struct dwu_writer *writer)
{
	writer->bytes[writer->size] = 0;
	writer->size = 0;
	return (const char *)writer->bytes;
}

u32 dwu_random(u64 *state, u32 limit)
{
	*state = *state * 6364136223846793005ULL + 1;
	return (u32)(*state >> 32) % limit;
}
