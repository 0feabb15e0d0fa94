// SPDX-License-Identifier: GPL-2.0-only
/* Reads resident pages directly, and has an errand fetch the others. */

#include <linux/highmem.h>
#include <linux/sched/signal.h>

#include "portable.h"
#include "user/errand.h"
#include "user/memory.h"

/* The very task that is being looked at may hold the lock for ever. */
bool dwu_remote_lock(struct dwu_remote *remote)
{
	while (!mmap_read_trylock(remote->mm)) {
		if (remote->lock_patience <= 0 || fatal_signal_pending(current)) {
			remote->trouble = DWU_STOP_LOCKED;
			return false;
		}
		remote->lock_patience--;
		schedule_timeout_killable(1);
	}
	return true;
}

/* Return the page if it is resident. If not, and it can be fetched, set @source. */
static struct page *find_page(struct dwu_remote *remote, u64 address, enum dwu_access access,
			      const void **source)
{
	unsigned long needed = access == DWU_ACCESS_CODE ? VM_EXEC : VM_READ;
	struct mm_struct *mm = remote->mm;
	struct vm_area_struct *vma;
	struct page *page = NULL;

	*source = NULL;
	if (!dwu_remote_lock(remote))
		return NULL;
	/* Asked for an address below a stack, the kernel would grow it or warn. */
	vma = vma_lookup(mm, address);
	if (vma && (vma->vm_flags & (needed | DWU_UNREADABLE_VMAS)) == needed &&
	    dwu_get_user_page(mm, address, FOLL_FORCE | FOLL_NOFAULT, &page, NULL) != 1) {
		page = NULL;
		*source = vma->vm_file ? (void *)file_inode(vma->vm_file)->i_sb : mm;
	}
	mmap_read_unlock(mm);
	return page;
}

bool dwu_remote_read(struct dwu_remote *remote, u64 address, void *to, size_t size,
		     enum dwu_access access)
{
	const void *source;
	struct page *page = find_page(remote, address & PAGE_MASK, access, &source);

	if (source && access != DWU_ACCESS_RESIDENT) {
		int err = dwu_errand_fault(remote->mm, address & PAGE_MASK, source,
					   &remote->io_patience);

		if (err == -ETIMEDOUT)
			remote->trouble = DWU_STOP_STALLED;
		if (!err)
			page = find_page(remote, address & PAGE_MASK, access, &source);
	}
	if (!page)
		return false;
	memcpy_from_page(to, page, offset_in_page(address), size);
	put_page(page);
	return true;
}
