// SPDX-License-Identifier: GPL-2.0-only
/* `dwunwind status`: whether the next crash will be fully decoded, and what to do if not. */

#include <err.h>
#include <getopt.h>
#include <unistd.h>

#include "tools/dwunwind/commands.h"
#include "tools/dwunwind/pack.h"
#include "tools/dwunwind/search.h"
#include "tools/dwunwind/show/ask.h"

#define SECURE_BOOT "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define DETAIL "/sys/module/dwunwind/parameters/detail"
#define MAX_NAMES 6

enum condition { READY, UNREAD, STALE, UNPREPARED, NO_DEBUG_INFO, FOREIGN, NR_CONDITIONS };

struct survey {
	struct dwu_system system;
	unsigned int gaps;
	struct {
		DWU_DECLARE_ARRAY(const char *, names);
	} objects[NR_CONDITIONS];
};

static const char help[] =
	"Usage: dwunwind status\n"
	"Say whether the next crash will be fully decoded, and how to close each gap.\n"
	"The exit status is 0 if there is no gap.\n\n"
	"  -h, --help  show this text\n";

/* @remedy is freed. */
static void gap(struct survey *survey, const char *what, char *remedy)
{
	printf("%s\n    fix: %s\n", what, remedy);
	survey->gaps++;
	free(remedy);
}

static bool file_has(const char *path, const char *text)
{
	char *contents = dwu_read_file(dwu_format("%s", path));
	bool found = contents && strstr(contents, text);

	free(contents);
	return found;
}

/* Four bytes of attributes come before the value. */
static bool has_secure_boot(void)
{
	FILE *variable = fopen(SECURE_BOOT, "re");
	u8 bytes[5] = {};
	bool on = variable && fread(bytes, sizeof(bytes), 1, variable) && bytes[4];

	if (variable)
		fclose(variable);
	return on;
}

static char *debug_package_command(const char *release)
{
	if (file_has("/etc/os-release", "ubuntu"))
		return dwu_format("apt install linux-image-%s-dbgsym", release);
	if (file_has("/etc/os-release", "debian"))
		return dwu_format("apt install linux-image-%s-dbg", release);
	if (file_has("/etc/os-release", "fedora"))
		return dwu_format("dnf debuginfo-install kernel-%s", release);
	return dwu_format("install the kernel's debug package, or build with CONFIG_DEBUG_INFO");
}

static void explain_absence(struct survey *survey)
{
	const char *ubuntu_key = "/var/lib/shim-signed/mok/MOK.der";
	bool installed = false;

	dwu_for_each(file, &survey->system.modules)
		installed |= file->installed && !strcmp(file->name, "dwunwind");
	if (!installed)
		gap(survey, "The module is not built for this kernel.",
		    dwu_format("install the headers of %s, then: dkms autoinstall",
			       survey->system.release));
	if (has_secure_boot())
		gap(survey, "Secure Boot is on, so the key that signs the module must be enrolled.",
		    dwu_format("mokutil --import %s, then reboot and confirm",
			       access(ubuntu_key, F_OK) ? "/var/lib/dkms/mok.pub" : ubuntu_key));
	else if (file_has("/sys/module/module/parameters/sig_enforce", "Y"))
		gap(survey, "This kernel loads only modules that are signed with a key it trusts.",
		    dwu_format("scripts/sign-file sha256 KEY CERTIFICATE dwunwind.ko"));
	gap(survey, "The module is not loaded.",
	    dwu_format(access("/run/systemd/system", F_OK) ? "modprobe dwunwind" :
		       "systemctl enable dwunwind && systemctl restart dwunwind"));
}

static void check_module(struct survey *survey)
{
	char *status = dwu_ask_file("status"), *version = dwu_format("version: %s\n", dwu_version);

	if (!strstr(status, version))
		gap(survey, "The loaded module is of another version than this command.",
		    dwu_format("modprobe -r dwunwind && modprobe dwunwind"));
	if (!strstr(status, "\nhook: ftrace"))
		gap(survey, "Without ftrace only Oopses are decoded, not WARNs or panics.",
		    dwu_format("%s, then: modprobe -r dwunwind && modprobe dwunwind",
			       access("/proc/sys/kernel/ftrace_enabled", F_OK) ?
			       "boot a kernel with CONFIG_DYNAMIC_FTRACE" :
			       "sysctl kernel.ftrace_enabled=1"));
	if (!file_has(DETAIL, "args"))
		gap(survey, "The parameter detail leaves out arguments.",
		    dwu_format("echo args >" DETAIL " && dwunwind prepare"));
	if (file_has("/sys/kernel/security/lockdown", "[confidentiality]"))
		gap(survey, "Lockdown hides arguments.",
		    dwu_format("boot with lockdown=integrity"));
	free(version);
	free(status);
}

static enum condition diagnose(const struct dwu_system *system, const char *name)
{
	struct dwu_hunt hunt = { .system = system, .name = name };
	enum condition condition = FOREIGN;
	char *pack;

	if (!dwu_loaded_build_id(system, name, &hunt.id))
		return FOREIGN;
	pack = dwu_pack_path(DWU_PACKS, &hunt.id);
	if (dwu_pack_is_current(pack, &hunt.id))
		condition = UNREAD;
	else if (dwu_hunt_debug_file(&hunt))
		condition = access(pack, F_OK) ? UNPREPARED : STALE;
	else if (!strcmp(name, DWU_VMLINUX) ||
		 (hunt.stripped.path && strstr(hunt.stripped.path, "/kernel/")))
		condition = NO_DEBUG_INFO;
	dwu_hunt_end(&hunt);
	free(pack);
	return condition;
}

static void sort_objects(struct survey *survey, char *objects)
{
	char *line, *name;

	while ((line = strsep(&objects, "\n")) && (name = strsep(&line, " ")) && line) {
		bool ready = dwu_starts_with(line, "state=ready") &&
			     !strstr(line, " source_bytes=0 ");
		enum condition condition = ready ? READY : diagnose(&survey->system, name);

		*dwu_append(&survey->objects[condition].names) = name;
	}
}

static void report_objects(struct survey *survey, enum condition condition, const char *what,
			   char *remedy)
{
	size_t count = survey->objects[condition].names.count, i;

	for (i = 0; i < min(count, MAX_NAMES); i++)
		printf("%s%s", i ? ", " : "", survey->objects[condition].names.at[i]);
	if (count > MAX_NAMES)
		printf(" and %zu more", count - MAX_NAMES);
	if (count)
		gap(survey, what, remedy);
	else
		free(remedy);
}

static void check_objects(struct survey *survey)
{
	char *objects = dwu_ask_file("objects");
	char *package = debug_package_command(survey->system.release);

	sort_objects(survey, objects);
	printf("The module is loaded. Objects with lines: %zu.\n",
	       survey->objects[READY].names.count);
	report_objects(survey, NO_DEBUG_INFO, ": no debug info.",
		       dwu_format("%s, then: dwunwind prepare", package));
	report_objects(survey, FOREIGN, ": no unstripped file of this build is installed.",
		       dwu_format("dwunwind prepare PATH/NAME.ko"));
	report_objects(survey, UNPREPARED, ": no pack, so no lines or arguments.",
		       dwu_format("dwunwind prepare"));
	report_objects(survey, STALE, ": the pack is stale or damaged.",
		       dwu_format("dwunwind prepare"));
	report_objects(survey, UNREAD, ": the module has not read the pack.",
		       dwu_format("echo rescan >" DWU_PROC "/control"));
	free(package);
	free(objects);
}

int dwu_status_main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, {} };
	static struct survey survey = { .system.root = "" };
	int option = getopt_long(argc, argv, "h", options, NULL);

	if (option != -1 || optind < argc)
		dwu_exit_with_help(option, "status", help);
	/* A question must not start a download. */
	unsetenv("DEBUGINFOD_URLS");
	dwu_system_init(&survey.system);
	dwu_system_list_modules(&survey.system);
	if (access(DWU_PROC, F_OK)) {
		explain_absence(&survey);
	} else {
		check_objects(&survey);
		check_module(&survey);
	}
	printf("The next crash %s be fully decoded.\n", survey.gaps ? "may not" : "will");
	return survey.gaps ? EXIT_FAILURE : EXIT_SUCCESS;
}
