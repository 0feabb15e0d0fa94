// SPDX-License-Identifier: GPL-2.0-only
/* An errand owns all that it touches, so that whoever sent it can give up and leave. */

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/uio.h>
#include <linux/userfaultfd_k.h>

#include "portable.h"
#include "user/errand.h"

#define MAX_ABANDONED	64
#define MAX_READ	SZ_256K

/* It reads @file if that is set, and otherwise faults in @mm. */
struct errand {
	struct work_struct work;
	struct completion done;
	struct list_head abandoned;
	const void *source;
	struct file *file;
	struct mm_struct *mm;
	u64 position;
	struct kvec buffer;
	int result;
};

static struct workqueue_struct *workers;
static LIST_HEAD(abandoned);
static DEFINE_SPINLOCK(abandoned_lock);

static int read_file(struct errand *errand)
{
	struct iov_iter destination;
	struct kiocb request;
	ssize_t done = 1;

	iov_iter_kvec(&destination, READ, &errand->buffer, 1, errand->buffer.iov_len);
	init_sync_kiocb(&request, errand->file);
	/* Its owner may have opened it for direct I/O, but the mapping shows the page cache. */
	request.ki_flags &= ~IOCB_DIRECT;
	request.ki_pos = errand->position;
	while (done > 0 && iov_iter_count(&destination))
		done = vfs_iocb_iter_read(errand->file, &request, &destination);
	return done > 0 ? 0 : done ?: -EIO;
}

/* Given @locked, the kernel drops the lock while it waits, so that we hold up nobody. */
static int fault_in(struct errand *errand)
{
	struct mm_struct *mm = errand->mm;
	struct vm_area_struct *vma;
	long count = -EFAULT;
	struct page *page;
	int locked = 1;

	if (mmap_read_lock_killable(mm))
		return -EINTR;
	vma = vma_lookup(mm, errand->position);
	if (vma && !userfaultfd_armed(vma))
		count = dwu_get_user_page(mm, errand->position, FOLL_FORCE, &page, &locked);
	if (locked)
		mmap_read_unlock(mm);
	if (count != 1)
		return -EFAULT;
	put_page(page);
	return 0;
}

static void free_errand(struct errand *errand)
{
	if (errand->file)
		fput(errand->file);
	if (errand->mm)
		mmput_async(errand->mm);
	kvfree(errand->buffer.iov_base);
	kfree(errand);
	module_put(THIS_MODULE);
}

static void run(struct work_struct *work)
{
	struct errand *errand = container_of(work, struct errand, work);
	bool is_abandoned;

	errand->result = errand->file ? read_file(errand) : fault_in(errand);
	spin_lock(&abandoned_lock);
	is_abandoned = !list_empty(&errand->abandoned);
	list_del(&errand->abandoned);
	complete_all(&errand->done);
	spin_unlock(&abandoned_lock);
	if (is_abandoned)
		free_errand(errand);
}

static bool is_hopeless(const void *source)
{
	const struct errand *errand;
	unsigned int count = 0;
	bool found = false;

	spin_lock(&abandoned_lock);
	list_for_each_entry(errand, &abandoned, abandoned) {
		found |= errand->source == source;
		count++;
	}
	spin_unlock(&abandoned_lock);
	return found || count >= MAX_ABANDONED;
}

/* Return false if it has finished after all. */
static bool abandon(struct errand *errand)
{
	bool is_running;

	spin_lock(&abandoned_lock);
	is_running = !completion_done(&errand->done);
	if (is_running)
		list_add(&errand->abandoned, &abandoned);
	spin_unlock(&abandoned_lock);
	return is_running;
}

/* Run a copy of @order, and put what it has read at @to. */
static int send(const struct errand *order, void *to, long *patience)
{
	size_t size = order->buffer.iov_len;
	struct errand *errand;
	int err = -ENOMEM;

	if (*patience <= 0 || is_hopeless(order->source))
		return -ETIMEDOUT;
	/* An errand may never end, so rmmod must be refused and not wait for it. */
	if (!try_module_get(THIS_MODULE))
		return -ESHUTDOWN;
	errand = kmemdup(order, sizeof(*order), GFP_KERNEL);
	if (!errand) {
		module_put(THIS_MODULE);
		return err;
	}
	if (errand->file)
		get_file(errand->file);
	else
		mmget(errand->mm);
	INIT_WORK(&errand->work, run);
	init_completion(&errand->done);
	INIT_LIST_HEAD(&errand->abandoned);
	errand->buffer.iov_base = dwu_alloc(size, 1);
	if (errand->buffer.iov_base) {
		queue_work(workers, &errand->work);
		*patience = wait_for_completion_killable_timeout(&errand->done, *patience);
		if (abandon(errand))
			return -ETIMEDOUT;
		err = errand->result;
	}
	if (!err && size)
		memcpy(to, errand->buffer.iov_base, size);
	free_errand(errand);
	return err;
}

int dwu_errand_read(struct file *file, u64 offset, void *to, size_t size, long *patience)
{
	struct errand order = { .source = file_inode(file)->i_sb, .file = file };
	size_t done;
	int err = 0;

	for (done = 0; done < size && !err; done += MAX_READ) {
		order.position = offset + done;
		order.buffer.iov_len = min_t(size_t, size - done, MAX_READ);
		err = send(&order, to + done, patience);
	}
	return err;
}

int dwu_errand_fault(struct mm_struct *mm, u64 address, const void *source, long *patience)
{
	struct errand order = { .source = source, .mm = mm, .position = address };

	return send(&order, NULL, patience);
}

int dwu_errands_init(void)
{
	workers = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	return workers ? 0 : -ENOMEM;
}

void dwu_errands_exit(void)
{
	destroy_workqueue(workers);
}
