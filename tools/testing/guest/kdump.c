// SPDX-License-Identifier: GPL-2.0-only
/* kdump IMAGE COMMAND-LINE: loads a crash kernel. */

#include <err.h>
#include <fcntl.h>
#include <linux/kexec.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **arguments)
{
	if (count != 3)
		return 2;
	if (syscall(SYS_kexec_file_load, open(arguments[1], O_RDONLY), -1, strlen(arguments[2]) + 1,
		    arguments[2], KEXEC_FILE_ON_CRASH | KEXEC_FILE_NO_INITRAMFS))
		err(1, "kexec_file_load");
	return 0;
}
