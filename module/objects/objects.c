// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows modules as they come and go. No file is read under the lock: a file
 * system may need a module loaded, whose notifier needs the lock.
 */

#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "native.h"
#include "objects/image.h"
#include "objects/memo.h"
#include "objects/objects.h"
#include "objects/place.h"
#include "objects/search.h"

/**
 * struct object - vmlinux or a module
 * @list: in @objects, by rising @serial
 * @serial: names it while the lock is dropped; never reused
 * @mod: NULL for vmlinux. It stays while the lock is held, as GOING waits for that.
 * @has_init: the module's init sections are still there
 * @identity: its name and build
 * @debug: what is in the tree for it; NULL before the first search, or for want of memory
 */
struct object {
	struct list_head list;
	u64 serial;
	struct module *mod;
	bool has_init;
	struct dwu_identity identity;
	struct dwu_debug *debug;
};

static LIST_HEAD(objects);
static DEFINE_MUTEX(objects_lock);
static u64 last_serial;

static struct object *object_of(const struct module *mod)
{
	struct object *object;

	list_for_each_entry(object, &objects, list)
		if (object->mod == mod)
			return object;
	return NULL;
}

static struct object *first_from(u64 serial)
{
	struct object *object;

	list_for_each_entry(object, &objects, list)
		if (object->serial >= serial)
			return object;
	return NULL;
}

/* Return the new object's serial number, or 0 for want of memory. */
static u64 add_object(struct module *mod, bool has_init)
{
	struct object *object = kzalloc(sizeof(*object), GFP_KERNEL);

	if (!object)
		return 0;
	object->serial = ++last_serial;
	object->mod = mod;
	object->has_init = has_init;
	if (mod)
		dwu_identify(mod, &object->identity);
	list_add_tail(&object->list, &objects);
	return object->serial;
}

static void remove_object(struct object *object)
{
	dwu_debug_retire(object->debug);
	list_del(&object->list);
	kfree(object);
}

static void drop_init_ranges(struct object *object)
{
	struct dwu_debug *debug = object->debug;

	object->has_init = false;
	while (debug && debug->nr_ranges &&
	       within_module_init(debug->ranges[debug->nr_ranges - 1].start, object->mod))
		dwu_range_remove(&debug->ranges[--debug->nr_ranges]);
	dwu_forget_all();
}

/* Return @debug, placed; or a description without a table that says why it could not be. */
static struct dwu_debug *place(const struct object *object, struct dwu_debug *debug)
{
	struct dwu_candidates failed = { .wanted = &object->identity };
	struct dwu_error error;

	if (!debug || !dwu_place(debug, object->mod, object->has_init, &error))
		return debug;
	if (!debug->table) {
		dwu_debug_free(debug);
		return NULL;
	}
	dwu_note_miss(&failed, DWU_MISS_UNUSABLE, debug->origin, error.text);
	dwu_debug_free(debug);
	return place(object, dwu_candidates_finish(&failed));
}

static void publish(struct object *object, struct dwu_debug *debug)
{
	struct dwu_debug *old = object->debug;
	u32 i;

	if (!debug || (old && old->table && !debug->table))
		return dwu_debug_free(debug);
	if (!debug->table && (!old || strcmp(old->origin, debug->origin)))
		pr_info("%s falls back to " DWU_ARCH_METHOD ": %s\n", object->identity.name,
			debug->origin);
	/* The new ranges go in first, so that a crash in between finds one or the other. */
	for (i = 0; i < debug->nr_ranges; i++)
		dwu_range_add(&debug->ranges[i]);
	object->debug = debug;
	dwu_debug_retire(old);
}

/* Search for the files of the first object from @serial on. Return its serial, or 0 if none. */
static u64 describe(u64 serial, struct dwu_search *search, const struct module *loading,
		    const struct dwu_file *image)
{
	struct dwu_identity identity;
	struct dwu_debug *debug;
	struct object *object;

	mutex_lock(&objects_lock);
	object = first_from(serial);
	if (!object) {
		mutex_unlock(&objects_lock);
		return 0;
	}
	serial = object->serial;
	identity = object->identity;
	if (object->mod != loading)
		loading = NULL;
	mutex_unlock(&objects_lock);

	if (!identity.is_module && !identity.id.size)
		dwu_identify(NULL, &identity);
	debug = dwu_search(search, &identity, loading, image);

	mutex_lock(&objects_lock);
	object = first_from(serial);
	if (object && object->serial == serial) {
		object->identity = identity;
		publish(object, place(object, debug));
	} else {
		dwu_debug_free(debug);
	}
	mutex_unlock(&objects_lock);
	return serial;
}

/* Search for the files of all objects after @serial. */
static int describe_after(u64 serial, const struct module *loading)
{
	struct dwu_search search = {};

	do
		serial = describe(serial + 1, &search, loading, NULL);
	while (serial && !fatal_signal_pending(current));
	dwu_search_end(&search);
	return serial ? -EINTR : 0;
}

static int on_module_event(struct notifier_block *block, unsigned long state, void *data)
{
	struct dwu_search search = {};
	struct module *mod = data;
	struct dwu_image image;
	struct object *object;
	u64 added = 0;

	mutex_lock(&objects_lock);
	object = object_of(mod);
	/* One that is LIVE and unknown was running its init function when we started. */
	if (!object && state != MODULE_STATE_GOING)
		added = add_object(mod, state == MODULE_STATE_COMING);
	else if (object && state == MODULE_STATE_LIVE)
		drop_init_ranges(object);
	else if (object && state == MODULE_STATE_GOING)
		remove_object(object);
	mutex_unlock(&objects_lock);

	if (added) {
		bool has_image = state == MODULE_STATE_COMING && dwu_image_get(mod, &image);

		describe(added, &search, mod, has_image ? &image.file : NULL);
		dwu_search_end(&search);
	}
	return NOTIFY_OK;
}

static struct notifier_block module_events = { .notifier_call = on_module_event };

/* The head of the module list is not exported, but it is the one member that is no module. */
static bool is_live_module(struct module *mod)
{
	struct module *self;

	return !get_kernel_nofault(self, &mod->mkobj.mod) && self == mod &&
	       READ_ONCE(mod->state) == MODULE_STATE_LIVE;
}

static int add_loaded_modules(void)
{
	struct module *mod;
	bool added = true;

	mutex_lock(&objects_lock);
	rcu_read_lock();
	list_for_each_entry_rcu(mod, &THIS_MODULE->list, list) {
		if (!added || !is_live_module(mod) || object_of(mod))
			continue;
		/* Our lock keeps a live module in the list. */
		rcu_read_unlock();
		added = add_object(mod, false);
		rcu_read_lock();
	}
	rcu_read_unlock();
	added = added && add_object(THIS_MODULE, true);
	mutex_unlock(&objects_lock);
	return added ? 0 : -ENOMEM;
}

int dwu_objects_init(void)
{
	u64 vmlinux = add_object(NULL, false);
	int err = vmlinux ? describe_after(0, NULL) : -ENOMEM;

	/* vmlinux comes first, as its file says where the function to hook is. */
	dwu_images_init();
	err = err ?: register_module_notifier(&module_events) ?: add_loaded_modules() ?:
	      describe_after(vmlinux, THIS_MODULE);
	if (err)
		dwu_objects_exit();
	return err;
}

void dwu_objects_exit(void)
{
	struct object *object, *next;

	unregister_module_notifier(&module_events);
	dwu_images_exit();
	list_for_each_entry_safe(object, next, &objects, list)
		remove_object(object);
	rcu_barrier();
}

int dwu_objects_rescan(void)
{
	return describe_after(0, NULL);
}

void dwu_objects_visit(dwu_object_visitor *visit, void *context)
{
	static const struct dwu_debug pending = {
		.origin = "not yet read, or out of memory; write rescan to /proc/dwunwind/control",
	};
	struct object *object;

	mutex_lock(&objects_lock);
	list_for_each_entry(object, &objects, list)
		visit(&object->identity, object->debug ?: &pending, context);
	mutex_unlock(&objects_lock);
}
