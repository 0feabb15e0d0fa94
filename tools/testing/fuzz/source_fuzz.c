// SPDX-License-Identifier: GPL-2.0-only
/* A pack, less the checksum that would stop nearly every input, and a stack through its code. */

#include "fuzz.h"
#include "kunit/memory_file.h"
#include "source/describe.h"
#include "source/pack.h"

#define NR_FRAMES 4

static struct dwu_source source;
static struct dwu_regs frames[NR_FRAMES];

static const struct dwu_regs *frame_regs(const struct dwu_stack_view *view, u32 index)
{
	return index < NR_FRAMES ? &frames[index] : NULL;
}

static bool any_cfa(const struct dwu_stack_view *view, u32 index, u64 *cfa)
{
	*cfa = frames[index].pc;
	return index % 2;
}

static bool all_in_one_map(const struct dwu_stack_view *view, u64 address, struct dwu_code *link)
{
	*link = (struct dwu_code){ &source, address };
	return true;
}

static bool any_address(const struct dwu_stack_view *view, struct dwu_code link, u64 *address)
{
	*address = link.address;
	return link.address % 2;
}

static bool any_word(const struct dwu_memory *memory, u64 address, u64 *value)
{
	assert(!(address % sizeof(u64)));
	*value = ~address;
	return address % 3;
}

static void describe(u32 index)
{
	static const struct dwu_memory memory = { .read = any_word };
	static const struct dwu_stack_view view = {
		frame_regs, any_cfa, all_in_one_map, any_address, &source, &memory
	};
	static struct dwu_describer describer;
	struct dwu_activation activation;
	struct dwu_argument argument;
	u32 count = 0;

	dwu_describe_frame(&describer, &view, index);
	while (dwu_next_activation(&describer, &activation)) {
		assert(++count <= DWU_MAX_SCOPES * (1 + DWU_MAX_TAIL_CALLS));
		assert(strlen(activation.function) + strlen(activation.file) <
		       dwu_source_bytes(&source));
		while (dwu_next_argument(&describer, &argument))
			assert(!argument.known || argument.parameter.size);
	}
}

/* The padding of the file's identification says where the frames stand. */
int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dwu_memory_file memory = dwu_memory_file(data, size);
	struct dwu_error error = {};
	struct dwu_seal seal;
	struct dwu_elf elf;
	u32 i;

	if (dwu_elf_open(&elf, &memory.file, &dwu_abi_x86_64, &error) ||
	    dwu_source_load(&elf, !data[EI_OSABI], &source)) {
		assert(error.text[0]);
	} else {
		assert(!dwu_pack_verify(&elf, &seal) || error.text[0]);
		for (i = 0; i < NR_FRAMES; i++)
			frames[i] = (struct dwu_regs){
				.pc = dwu_source_base(&source) + data[EI_PAD + i],
				.known = ~data[EI_ABIVERSION],
				.interrupted = !i,
			};
		for (i = 0; i < NR_FRAMES; i++)
			describe(i);
		dwu_source_free(&source);
	}
	dwu_elf_close(&elf);
	return 0;
}
