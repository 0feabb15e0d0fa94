// SPDX-License-Identifier: GPL-2.0-only
/*
 * While a module loads, all of its file is in memory, already decompressed.
 * module_finalize() is handed it shortly before the same task runs the COMING
 * notifier. So a module needs no installing to be unwound from its own CFI.
 */

#include <linux/module.h>

#include "intercept.h"
#include "objects/image.h"
#include "objects/inflate.h"

/*
 * A load that fails leaves its entry behind, so this is a ring and the newest
 * match counts. If more modules than this load at once, files serve the rest.
 */
static struct load {
	const struct task_struct *task;
	const struct module *mod;
	const Elf64_Ehdr *header;
} loads[128];
static unsigned int newest;
static DEFINE_RAW_SPINLOCK(loads_lock);

static void on_module_finalize(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			       struct ftrace_regs *call)
{
	raw_spin_lock(&loads_lock);
	loads[++newest % ARRAY_SIZE(loads)] = (struct load){
		.task = current,
		.header = dwu_call_argument(call, 0),
		.mod = dwu_call_argument(call, 2),
	};
	raw_spin_unlock(&loads_lock);
}

static struct dwu_intercept finalize;

void dwu_images_init(void)
{
	dwu_intercept_start(&finalize, "module_finalize", on_module_finalize, false);
}

void dwu_images_exit(void)
{
	dwu_intercept_stop(&finalize);
}

static int read_part(const struct dwu_file *file, u64 offset, void *to, size_t size)
{
	const struct dwu_image *image = container_of(file, const struct dwu_image, file);

	/* The size is inferred, and the loader has resized some sections, such as arm64's PLT. */
	return copy_from_kernel_nofault(to, (const void *)image->header + offset, size);
}

/* The loader has checked that these lie within the file. */
static u64 size_of(const Elf64_Ehdr *header)
{
	const Elf64_Shdr *sections = (const void *)header + header->e_shoff;
	u64 size = header->e_shoff + header->e_shnum * sizeof(*sections);
	unsigned int i;

	for (i = 1; i < header->e_shnum; i++)
		if (sections[i].sh_type != SHT_NOBITS && sections[i].sh_type != SHT_NULL)
			size = max(size, sections[i].sh_offset + sections[i].sh_size);
	return size;
}

bool dwu_image_get(const struct module *mod, struct dwu_image *image)
{
	unsigned int age;

	image->header = NULL;
	raw_spin_lock(&loads_lock);
	for (age = 0; age < ARRAY_SIZE(loads); age++) {
		struct load *load = &loads[(newest - age) % ARRAY_SIZE(loads)];

		if (load->task == current && load->mod == mod) {
			image->header = image->header ?: load->header;
			load->task = NULL;
		}
	}
	raw_spin_unlock(&loads_lock);
	if (!image->header)
		return false;
	image->file = (struct dwu_file){
		.size = size_of(image->header),
		.read = read_part,
		.inflate = dwu_inflate,
	};
	return true;
}
