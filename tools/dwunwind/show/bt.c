// SPDX-License-Identifier: GPL-2.0-only
/* `dwunwind bt`: gathers the traces that were asked for, and prints them. */

#include <err.h>
#include <getopt.h>
#include <glob.h>
#include <unistd.h>

#include "tools/dwunwind/commands.h"
#include "tools/dwunwind/show/ask.h"
#include "tools/dwunwind/show/state.h"
#include "tools/dwunwind/show/traces.h"

enum kind { THREAD, PROCESS, CRASH, ALL, BLOCKED };

struct choice {
	enum kind kind;
	int number;
};

struct request {
	DWU_DECLARE_ARRAY(struct choice, choices);
	bool registers;
	bool json;
	bool separate;
	bool colour;
};

static const char help[] =
	"Usage: dwunwind bt [OPTION...] [TID...]\n"
	"Show the kernel and user frames of threads, or of a crash.\n\n"
	"  -p, --process PID  every thread of that process\n"
	"  -a, --all          every thread\n"
	"  -b, --blocked      the threads in uninterruptible sleep\n"
	"  -c, --crash N      an Oops or WARN of /proc/dwunwind/crashes; N may be 'last'\n"
	"  -r, --registers    add each kernel frame's recovered registers\n"
	"  -s, --separate     do not group the threads that have the same frames\n"
	"  -j, --json         print JSON\n"
	"      --color WHEN   always, never or auto\n"
	"  -h, --help         show this text\n";

static bool wants_colour(const char *when)
{
	if (!strcmp(when, "auto"))
		return isatty(STDOUT_FILENO) && !*(getenv("NO_COLOR") ?: "") &&
		       strcmp(getenv("TERM") ?: "", "dumb");
	if (strcmp(when, "always") && strcmp(when, "never"))
		errx(DWU_EXIT_USAGE, "--color takes always, never or auto");
	return !strcmp(when, "always");
}

static void choose(struct request *request, enum kind kind, int number)
{
	*dwu_append(&request->choices) = (struct choice){ kind, number };
}

static void take_option(struct request *request, int option)
{
	switch (option) {
	case 'p':
		return choose(request, PROCESS, dwu_parse_number(optarg, "process id"));
	case 'a':
		return choose(request, ALL, 0);
	case 'b':
		return choose(request, BLOCKED, 0);
	case 'c':
		return choose(request, CRASH, dwu_parse_crash(optarg));
	case 'r':
		request->registers = true;
		fallthrough;
	case 's':
		request->separate = true;
		return;
	case 'j':
		request->json = true;
		return;
	case 'C':
		request->colour = wants_colour(optarg);
		return;
	default:
		dwu_exit_with_help(option, "bt", help);
	}
}

static void parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "process", required_argument, NULL, 'p' },
		{ "all", no_argument, NULL, 'a' },
		{ "blocked", no_argument, NULL, 'b' },
		{ "crash", required_argument, NULL, 'c' },
		{ "registers", no_argument, NULL, 'r' },
		{ "separate", no_argument, NULL, 's' },
		{ "json", no_argument, NULL, 'j' },
		{ "color", required_argument, NULL, 'C' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	request->colour = wants_colour("auto");
	while ((option = getopt_long(argc, argv, "p:abc:rsjh", options, NULL)) != -1)
		take_option(request, option);
	while (optind < argc)
		choose(request, THREAD, dwu_parse_number(argv[optind++], "thread id"));
	if (!request->choices.count)
		errx(DWU_EXIT_USAGE, "give thread ids, --process, --all, --blocked or --crash");
	dwu_for_each(choice, &request->choices)
		request->separate |= choice->kind == CRASH;
}

static json_t *registers_of(const struct dwu_recovered *frame)
{
	json_t *registers = json_pack("{s:o}", "pc", json_sprintf("0x%llx", frame->regs.pc));
	unsigned int i;

	if (frame->cfa)
		json_object_set_new(registers, "cfa", json_sprintf("0x%llx", frame->cfa));
	for (i = 0; i < dwu_machine.nr_regs; i++) {
		u8 number = dwu_machine.regs[i].number;

		if (dwu_reg_known(&frame->regs, number))
			json_object_set_new(registers, dwu_machine.regs[i].name,
					    json_sprintf("0x%llx", frame->regs.value[number]));
	}
	return registers;
}

/* @text is freed. If it has registers, it is of one trace. Return false if it is NULL. */
static bool add_text(json_t *traces, char *text)
{
	struct dwu_state state;
	json_t *frames;
	size_t i;

	if (!text)
		return false;
	dwu_traces_parse(traces, text);
	dwu_state_parse(&state, text);
	frames = dwu_frames_of(json_array_get(traces, json_array_size(traces) - 1), "kernel");
	for (i = 0; i < state.frames.count; i++)
		json_object_set_new(json_array_get(frames, i), "registers",
				    registers_of(&state.frames.at[i]));
	dwu_state_free(&state);
	free(text);
	return true;
}

static int compare_versions(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Threads that end meanwhile are left out. */
static bool add_process(json_t *traces, int id, bool registers)
{
	char *pattern = dwu_format("/proc/%d/task/*", id);
	glob_t threads = {};
	bool found = false;
	size_t i;

	if (!glob(pattern, GLOB_NOSORT, NULL, &threads))
		qsort(threads.gl_pathv, threads.gl_pathc, sizeof(char *), compare_versions);
	for (i = 0; i < threads.gl_pathc; i++)
		found |= add_text(traces,
				  dwu_ask_thread(atoi(basename(threads.gl_pathv[i])), registers));
	if (!found)
		warnx("there is no process %d; 'ps -e' lists them", id);
	globfree(&threads);
	free(pattern);
	return found;
}

/* Lists have no registers, so each thread is then asked for again. */
static bool add_list(json_t *traces, const char *file, bool registers)
{
	json_t *listed = registers ? json_array() : json_incref(traces), *trace;
	size_t i;

	add_text(listed, dwu_ask_file(file));
	json_array_foreach(registers ? listed : NULL, i, trace) {
		json_t *thread = json_array_get(json_object_get(trace, "threads"), 0);

		add_text(traces, dwu_ask_thread(dwu_number_of(thread, "id"), true));
	}
	json_decref(listed);
	return true;
}

static bool add_choice(json_t *traces, const struct choice *choice, bool registers)
{
	switch (choice->kind) {
	case PROCESS:
		return add_process(traces, choice->number, registers);
	case CRASH:
		return add_text(traces, dwu_ask_crash(choice->number, registers));
	case ALL:
		return add_list(traces, "tasks", registers);
	case BLOCKED:
		return add_list(traces, "blocked", registers);
	default:
		if (add_text(traces, dwu_ask_thread(choice->number, registers)))
			return true;
		dwu_warn_no_thread(choice->number);
		return false;
	}
}

int dwu_bt_main(int argc, char **argv)
{
	json_t *traces = json_array(), *shown, *trace;
	static struct request request;
	bool found_all = true;
	size_t i;

	parse_options(&request, argc, argv);
	dwu_for_each(choice, &request.choices)
		found_all &= add_choice(traces, choice, request.registers);
	shown = request.separate ? json_incref(traces) : dwu_traces_group(traces);
	json_array_foreach(shown, i, trace) {
		dwu_trace_add_user_lines(trace);
		if (!request.json)
			dwu_trace_print(trace, request.colour);
	}
	if (request.json) {
		json_dumpf(shown, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
		putchar('\n');
	}
	json_decref(shown);
	json_decref(traces);
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the traces");
	return found_all ? EXIT_SUCCESS : EXIT_FAILURE;
}
