// SPDX-License-Identifier: GPL-2.0-only
/* A cache of frames' names. Looking one up in kallsyms costs more than unwinding the frame. */

#include "report/names.h"

static unsigned long key_of(const struct dwu_frame *frame)
{
	return frame->pc << 1 | frame->interrupted;
}

void dwu_names_init(struct dwu_names *names)
{
	xa_init(&names->by_frame);
	names->count = 0;
}

void dwu_names_clear(struct dwu_names *names)
{
	struct dwu_name *name;
	unsigned long key;

	xa_for_each(&names->by_frame, key, name)
		kfree(name);
	xa_destroy(&names->by_frame);
	names->count = 0;
}

struct dwu_name *dwu_names_find(struct dwu_names *names, const struct dwu_frame *frame)
{
	return names ? xa_load(&names->by_frame, key_of(frame)) : NULL;
}

bool dwu_names_is_unloaded(struct dwu_names *names, const struct dwu_frame *frame)
{
	const struct dwu_name *name = dwu_names_find(names, frame);

	return name && name->unloaded;
}

struct dwu_name *dwu_names_learn(struct dwu_names *names, const struct dwu_frame *frame)
{
	struct dwu_name *name = dwu_names_find(names, frame);
	char text[KSYM_SYMBOL_LEN];
	size_t size;

	if (name)
		return name;
	size = 1 + scnprintf(text, sizeof(text), frame->interrupted ? "%pSb" : "%pBb",
			     (void *)frame->pc);
	name = kzalloc(struct_size(name, text, size), GFP_KERNEL);
	if (!name || xa_insert(&names->by_frame, key_of(frame), name, GFP_KERNEL)) {
		kfree(name);
		return NULL;
	}
	memcpy(name->text, text, size);
	names->count++;
	return name;
}
