// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the module's reader and walker on a pack, for comparison with other tools.
 * Each line of input is in hex: a pc, and optionally 32 registers and the stack's
 * words from sp up. Each activation is a line of output, and a blank one ends the answer.
 */

#include <err.h>

#include "source/describe.h"
#include "source/pack.h"
#include "table/from_elf.h"
#include "tools/dwunwind/image.h"
#include "walk/apply.h"

#define MAX_FRAMES 128

static struct dwu_source source;
static struct dwu_table *table;
static struct dwu_step frames[MAX_FRAMES];
static u32 nr_frames;
static DWU_DECLARE_ARRAY(u64, stack);

static bool read_stack(const struct dwu_memory *memory, u64 address, u64 *value)
{
	u64 index = (address - frames->regs.value[frames->abi->sp]) / sizeof(u64);

	if (index < stack.count)
		*value = stack.at[index];
	return index < stack.count;
}

static const struct dwu_regs *frame_regs(const struct dwu_stack_view *view, u32 index)
{
	return index < nr_frames ? &frames[index].regs : NULL;
}

static bool frame_cfa(const struct dwu_stack_view *view, u32 index, u64 *cfa)
{
	*cfa = frames[index].cfa;
	return *cfa;
}

static bool to_link(const struct dwu_stack_view *view, u64 address, struct dwu_code *link)
{
	*link = (struct dwu_code){ &source, address };
	return true;
}

static bool to_runtime(const struct dwu_stack_view *view, struct dwu_code link, u64 *address)
{
	*address = link.address;
	return true;
}

static void parse(char *text, const struct dwu_abi *abi)
{
	struct dwu_regs *regs = &frames->regs;
	u32 i;

	*frames = (struct dwu_step){ .abi = abi, .memory.read = read_stack };
	regs->pc = strtoull(text, &text, 16);
	regs->interrupted = true;
	for (i = 0; i < DWU_NR_REGS && *text == ' '; i++)
		dwu_reg_set(regs, i, strtoull(text, &text, 16));
	for (stack.count = 0; *text == ' ' && text[1] > ' ';)
		*dwu_append(&stack) = strtoull(text, &text, 16);
}

static void walk(void)
{
	for (nr_frames = 1; stack.count && nr_frames < MAX_FRAMES; nr_frames++) {
		struct dwu_step *step = &frames[nr_frames - 1];
		u64 pc = dwu_lookup_pc(step->regs.pc, step->regs.interrupted);
		const struct dwu_rule *rule = dwu_table_lookup(table, pc);

		if (!rule || dwu_apply(step, rule) != DWU_GO_ON)
			return;
		step[1] = (struct dwu_step){ step->abi, step->memory, .regs = step->caller };
	}
}

static void describe(u32 index)
{
	static const char *const kinds[] = { "real", "inline", "tail" };
	const struct dwu_stack_view view = {
		frame_regs, frame_cfa, to_link, to_runtime, &source, &frames->memory
	};
	struct dwu_activation activation;
	struct dwu_describer describer;
	struct dwu_argument argument;

	dwu_describe_frame(&describer, &view, index);
	while (dwu_next_activation(&describer, &activation)) {
		printf("%llx\t%s\t%s\t%s\t%u", frames[index].regs.pc, kinds[activation.kind],
		       activation.function, activation.file, activation.line);
		while (dwu_next_argument(&describer, &argument))
			if (argument.known)
				printf("\t%s=%llx", argument.parameter.name, argument.value);
		putchar('\n');
	}
}

int main(int argc, char **argv)
{
	static struct dwu_image pack;
	static char *line;
	struct dwu_seal seal;
	size_t size = 0;
	u32 i;

	if (argc != 2)
		errx(2, "usage: source-probe PACK <QUESTIONS");
	elf_version(EV_CURRENT);
	if (dwu_image_open(&pack, argv[1]) || dwu_pack_verify(&pack.elf, &seal) ||
	    dwu_source_load(&pack.elf, true, &source) || dwu_table_from_elf(&pack.elf, &table))
		errx(1, "%s: %s", argv[1], pack.error.text);
	while (getline(&line, &size, stdin) > 0) {
		parse(line, pack.elf.abi);
		walk();
		for (i = 0; i < nr_frames; i++)
			describe(i);
		putchar('\n');
	}
	return 0;
}
