// SPDX-License-Identifier: GPL-2.0-only
/* CIEs, FDEs and their programs, compiled into a table. */

#include "fuzz.h"

/* Where seeds.sh links its samples. */
#define TEXT_ADDRESS		0x1000
#define TEXT_SIZE		0x1000
#define EH_FRAME_ADDRESS	0x8000

/* The input is this, then .debug_frame, then .eh_frame. */
struct header {
	u16 debug_frame_size;
	u16 failing_allocation;
	u32 extra_span_size;
	u64 extra_span_start;
};

static struct dwu_cfi section(struct dwu_cursor *input, size_t size, bool is_eh_frame)
{
	return (struct dwu_cfi){
		.bytes = dwu_fuzz_copy(dwu_take(input, size), size),
		.size = size,
		.address = is_eh_frame ? EH_FRAME_ADDRESS : 0,
		.is_eh_frame = is_eh_frame,
	};
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dwu_cursor bytes = dwu_cursor(data, size);
	struct dwu_span spans[2] = { { TEXT_ADDRESS, TEXT_SIZE } };
	struct dwu_cfi sections[2];
	struct dwu_table_input input = { sections, 2, spans, 2 };
	struct dwu_table *table = NULL;
	struct dwu_error error = {};
	struct header header;
	int err;

	if (!dwu_take(&bytes, sizeof(header)))
		return 0;
	memcpy(&header, data, sizeof(header));
	spans[1] = (struct dwu_span){ header.extra_span_start, header.extra_span_size };
	sections[1] = section(&bytes, min(header.debug_frame_size, dwu_left(&bytes)), false);
	sections[0] = section(&bytes, dwu_left(&bytes), true);

	dwu_fuzz_fail_allocation(header.failing_allocation);
	err = dwu_table_compile(&input, &table, &error);
	dwu_fuzz_check_table(err, table, &error);
	kvfree(sections[0].bytes);
	kvfree(sections[1].bytes);
	return 0;
}
