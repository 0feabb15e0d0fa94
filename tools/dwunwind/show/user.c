// SPDX-License-Identifier: GPL-2.0-only
/* Lines, inline frames and demangled names for user frames, from the programs' own files. */

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/dwunwind/show/traces.h"

/* libiberty has one of its own. */
#undef ARRAY_SIZE
#include <libiberty/demangle.h>

#define MAX_NESTING 128

/* @module is NULL if the file is no ELF file. */
struct program {
	dev_t device;
	ino_t inode;
	Dwfl_Module *module;
};

/* The functions that hold an address, from the outermost. */
struct nest {
	Dwarf_Die at[MAX_NESTING];
	int count;
};

static Dwfl_Module *read_program(const char *path)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	Dwfl *session = dwu_must(dwfl_begin(&callbacks));
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	Dwfl_Module *module = fd < 0 ? NULL : dwfl_report_elf(session, path, path, fd, 0, true);

	dwfl_report_end(session, NULL, NULL);
	if (module)
		return module;
	close(fd);
	dwfl_end(session);
	return NULL;
}

/* Programs are kept until the command exits. */
static Dwfl_Module *program_at(const char *path)
{
	static DWU_DECLARE_ARRAY(struct program, programs);
	struct program read;
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return NULL;
	dwu_for_each(program, &programs)
		if (program->device == status.st_dev && program->inode == status.st_ino)
			return program->module;
	read = (struct program){ status.st_dev, status.st_ino, read_program(path) };
	*dwu_append(&programs) = read;
	return read.module;
}

/* Return @text less its octal escapes, for free(). */
static char *unescaped(const char *text)
{
	char *result = dwu_must(strdup(text)), *to = result;
	unsigned int byte;

	while (*text) {
		bool escape = *text == '\\' && strlen(text) > 3 &&
			      sscanf(text, "\\%3o", &byte) == 1;

		*to++ = escape ? byte : *text;
		text += escape ? 4 : 1;
	}
	*to = '\0';
	return result;
}

/* Return the folder from which the paths of @thread lead, for free(); NULL if it has gone. */
static char *root_of(json_int_t thread)
{
	char *space = dwu_format("/proc/%lld/ns/mnt", thread);
	struct stat ours, theirs;
	bool gone = stat(space, &theirs) || stat("/proc/self/ns/mnt", &ours);

	free(space);
	if (gone)
		return NULL;
	return ours.st_ino == theirs.st_ino ? dwu_format("%s", "") :
					      dwu_format("/proc/%lld/root", thread);
}

static json_t *demangled(const char *name)
{
	char *plain = cplus_demangle(name, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
	json_t *text = plain ? dwu_json_text(plain) : NULL;

	free(plain);
	return text;
}

static json_t *name_of(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	const char *name =
		dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));

	return (name ? demangled(name) : NULL) ?: dwu_json_text(dwarf_diename(function) ?: "??");
}

/* dwarf_getscopes() gives up on a function that was inlined from another unit. */
static bool descend(Dwarf_Die *parent, Dwarf_Addr pc, struct nest *nest, int depth)
{
	Dwarf_Die child;

	dwu_for_each_child(&child, parent) {
		int tag = dwarf_tag(&child);
		bool holds = dwarf_haspc(&child, pc) > 0;

		if (holds && (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine))
			nest->at[nest->count++] = child;
		/* A lambda or a method lies inside something that need not hold the address. */
		if ((holds || !nest->count) && depth + 1 < MAX_NESTING)
			holds |= descend(&child, pc, nest, depth + 1);
		if (holds)
			return true;
	}
	return false;
}

/* clang writes no .debug_aranges, without which libdw finds no unit. */
static Dwarf_Die *unit_at(Dwfl_Module *module, Dwarf_Addr pc, Dwarf_Addr *bias)
{
	Dwarf_Die *unit = dwfl_module_addrdie(module, pc, bias);

	if (unit && dwarf_haspc(unit, pc - *bias) > 0)
		return unit;
	for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
		if (dwarf_haspc(unit, pc - *bias) > 0)
			return unit;
	return NULL;
}

static Dwarf_Word number_in(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

static void add_source(json_t *frame, const char *file, int line, json_t *function, bool inlined)
{
	dwu_json_add(frame, "source",
		     json_pack("{s:o, s:i, s:o, s:s}", "file", dwu_json_text(file ?: "??"),
			       "line", line, "function", function,
			       "kind", inlined ? "inline" : "call"));
}

static void add_sources(json_t *frame, Dwfl_Module *module, Dwarf_Addr pc)
{
	Dwarf_Addr bias = 0;
	Dwarf_Die *unit = unit_at(module, pc, &bias), split;
	Dwarf_Line *row = unit ? dwarf_getsrc_die(unit, pc - bias) : NULL;
	const char *file = dwarf_linesrc(row, NULL, NULL);
	Dwarf_Files *files = NULL;
	struct nest nest = {};
	int line;

	if (dwarf_lineno(row, &line))
		return;
	dwarf_getsrcfiles(unit, &files, NULL);
	if (!dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) && split.addr)
		unit = &split;
	descend(unit, pc - bias, &nest, 0);
	if (!nest.count)
		add_source(frame, file, line,
			   dwu_json_text(dwfl_module_addrname(module, pc) ?: "??"), false);
	while (nest.count) {
		Dwarf_Die *function = &nest.at[--nest.count];

		add_source(frame, file, line, name_of(function), nest.count);
		file = dwarf_filesrc(files, number_in(function, DW_AT_call_file), NULL, NULL);
		line = number_in(function, DW_AT_call_line);
	}
}

/* Whether the file has a symbol just where the module found one in the task's mapping. */
static bool agrees(json_t *frame, Dwfl_Module *module, Dwarf_Addr address)
{
	GElf_Off offset;
	GElf_Sym symbol;

	return dwfl_module_addrinfo(module, address - dwu_number_of(frame, "offset"), &offset,
				    &symbol, NULL, NULL, NULL) &&
	       !offset && symbol.st_size == dwu_number_of(frame, "size");
}

/* Without a @root the file may be another by now, so only a symbol can vouch for it. */
static void add_lines(json_t *frame, const char *root, bool exact)
{
	char *name = unescaped(dwu_text_of(frame, "path"));
	char *path = dwu_format("%s%s", root ?: "", name);
	Dwfl_Module *module = *name == '/' ? program_at(path) : NULL;
	Dwarf_Addr address = strtoull(dwu_text_of(frame, "address"), NULL, 16);

	if (module && (dwu_text_of(frame, "symbol") ? agrees(frame, module, address) : !!root))
		add_sources(frame, module, address - !exact);
	free(path);
	free(name);
}

void dwu_trace_add_user_lines(json_t *trace)
{
	json_t *thread = json_array_get(json_object_get(trace, "threads"), 0), *frame;
	char *root = thread ? root_of(dwu_number_of(thread, "id")) : NULL;
	bool exact = true;
	size_t i;

	json_array_foreach(dwu_frames_of(trace, "user"), i, frame) {
		const char *symbol = dwu_text_of(frame, "symbol");
		json_t *plain = symbol ? demangled(symbol) : NULL;

		if (plain)
			json_object_set_new(frame, "demangled", plain);
		if (dwu_text_of(frame, "path"))
			add_lines(frame, root, exact);
		exact = dwu_ends_with(dwu_text_of(frame, "text"), "<signal handler called>");
	}
	free(root);
}
