/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory, arrays and threads. Running out of memory ends the command. */
#ifndef DWU_UTIL_H
#define DWU_UTIL_H

#include "portable.h"

void *dwu_must(void *allocation);
__printf(1, 2) char *dwu_format(const char *format, ...);
bool dwu_starts_with(const char *text, const char *prefix);
bool dwu_ends_with(const char *text, const char *suffix);

/* Return @text with octal escapes for all that is not plain UTF-8, for free(). */
char *dwu_printable(const char *text);

/* Both return the text, for free(), or NULL with errno set. @path is freed. */
char *dwu_read_all(int fd);
char *dwu_read_file(char *path);

/* Make @folder and those above it, as far as that can be done. */
void dwu_make_folders(const char *folder);

/* Empty when zeroed. Release with free(array.at). */
#define DWU_DECLARE_ARRAY(type, name) struct { typeof(type) *at; size_t count; size_t room; } name

/* Add @n uninitialised elements, and evaluate to the first. */
#define dwu_extend(array, n) ({							\
	typeof(array) a_ = (array);						\
	size_t old_ = a_->count;						\
										\
	a_->count += (n);							\
	if (a_->count > a_->room || !a_->at) {					\
		a_->room = a_->count * 2 + 8;					\
		a_->at = dwu_must(reallocarray(a_->at, a_->room, sizeof(*a_->at)));	\
	}									\
	a_->at + old_;								\
})

#define dwu_append(array) dwu_extend(array, 1)

#define dwu_for_each(element, array) \
	for (typeof(&*(array)->at) (element) = (array)->at; \
	     (element) && (element) < (array)->at + (array)->count; (element)++)

#define dwu_for_each_child(child, parent) \
	for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

#define dwu_sort(array, compare) ({						\
	typeof(array) s_ = (array);						\
										\
	if (s_->count)								\
		qsort(s_->at, s_->count, sizeof(*s_->at), compare);		\
})

static inline int dwu_order(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

/* In a sorted array, the last element for which @follows(@key, element) is false, or NULL. */
const void *dwu_last_up_to(const void *key, const void *array, size_t count, size_t size,
			   int (*follows)(const void *key, const void *element));

/* Run @job for each index below @count, on every core. Nested calls stay on their thread. */
void dwu_parallel(size_t count, void (*job)(void *context, size_t index), void *context);

#endif /* DWU_UTIL_H */
