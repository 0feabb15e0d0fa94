// SPDX-License-Identifier: GPL-2.0-only
/* elfutils opens xz and gzip files. zstd is done here, since not every build of it can. */

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "tools/dwunwind/image.h"

static int read_image(const struct dwu_file *file, u64 offset, void *to, size_t size)
{
	if (offset > file->size || size > file->size - offset)
		return -EIO;
	memcpy(to, container_of(file, struct dwu_image, file)->bytes + offset, size);
	return 0;
}

static int inflate_section(enum dwu_compression method, struct dwu_cursor packed, void *to,
			   size_t size)
{
	uLongf length = size;

	if (method == DWU_ZSTD)
		length = ZSTD_decompress(to, size, packed.pos, dwu_left(&packed));
	else if (uncompress(to, &length, packed.pos, dwu_left(&packed)) != Z_OK)
		return -EINVAL;
	return length == size ? 0 : -EINVAL;
}

static Elf *begin_zstd(struct dwu_image *image)
{
	Elf *packed = elf_begin(image->fd, ELF_C_READ_MMAP, NULL);
	ZSTD_DStream *stream = dwu_must(ZSTD_createDStream());
	ZSTD_outBuffer out = {};
	ZSTD_inBuffer in = {};
	size_t wanted;

	in.src = elf_rawfile(packed, &in.size);
	do {
		if (out.pos == out.size) {
			out.size = out.size * 2 + in.size * 4;
			out.dst = dwu_must(realloc(out.dst, out.size));
		}
		wanted = ZSTD_decompressStream(stream, &out, &in);
	} while (!ZSTD_isError(wanted) && (in.pos < in.size || (wanted && out.pos == out.size)));
	ZSTD_freeDStream(stream);
	elf_end(packed);
	*dwu_append(&image->owned) = out.dst;
	return wanted ? NULL : elf_memory(out.dst, out.pos);
}

static int begin(struct dwu_image *image)
{
	size_t size = 0;
	u32 magic = 0;

	image->fd = open(image->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (image->fd < 0 || fstat(image->fd, &image->status))
		return dwu_fail(&image->error, -ENOENT, "it cannot be opened: %m");
	if (!S_ISREG(image->status.st_mode))
		return dwu_fail(&image->error, -EINVAL, "it is not a regular file");
	if (pread(image->fd, &magic, sizeof(magic), 0) > 0 && magic == ZSTD_MAGICNUMBER)
		image->handle = begin_zstd(image);
	else
		image->handle = dwelf_elf_begin(image->fd);
	if (elf_kind(image->handle) != ELF_K_ELF)
		return dwu_fail(&image->error, -ENOEXEC,
				"it is neither an ELF file nor an intact xz, zstd or gzip of one");
	image->bytes = (const u8 *)elf_rawfile(image->handle, &size);
	image->file = (struct dwu_file){ size, read_image, inflate_section };
	return 0;
}

int dwu_image_open(struct dwu_image *image, const char *path)
{
	const struct dwu_abi *abi = &dwu_abi_x86_64;
	GElf_Ehdr header;
	int err;

	*image = (struct dwu_image){ .path = dwu_must(strdup(path)) };
	err = begin(image);
	if (err)
		return err;
	if (gelf_getehdr(image->handle, &header) && header.e_machine == dwu_abi_arm64.machine)
		abi = &dwu_abi_arm64;
	return dwu_elf_open(&image->elf, &image->file, abi, &image->error) ?:
	       dwu_elf_build_id(&image->elf, &image->id);
}

/* Give libelf the finished contents of a section in place of those in the file. */
static int replace_section(struct dwu_image *image, u32 index)
{
	const Elf64_Shdr *section = &image->elf.sections[index];
	Elf_Scn *scn = elf_getscn(image->handle, index);
	Elf_Data *data = elf_getdata(scn, NULL);
	struct dwu_bytes bytes = {};
	int err;

	if (!data)
		return dwu_fail(&image->error, -EINVAL, "a debug section is damaged: %s",
				elf_errmsg(-1));
	err = dwu_elf_read(&image->elf, section, &bytes) ?:
	      dwu_elf_relocate(&image->elf, section, &bytes);
	*dwu_append(&image->owned) = bytes.data;
	data->d_buf = bytes.data;
	data->d_size = bytes.size;
	data->d_type = ELF_T_BYTE;
	elf64_getshdr(scn)->sh_flags &= ~(u64)SHF_COMPRESSED;
	return err;
}

int dwu_image_load_dwarf(struct dwu_image *image)
{
	struct dwu_elf *elf = &image->elf;
	int err = 0;
	u32 i;

	for (i = 0; i < elf->nr_sections && !err; i++) {
		const Elf64_Shdr *section = &elf->sections[i];

		if (!strncmp(dwu_section_name(elf, section), ".debug_", strlen(".debug_")) &&
		    section->sh_type != SHT_NOBITS &&
		    (elf->relocatable || (section->sh_flags & SHF_COMPRESSED)))
			err = replace_section(image, i);
	}
	return err;
}

void dwu_image_close(struct dwu_image *image)
{
	if (!image->path)
		return;
	dwu_elf_close(&image->elf);
	elf_end(image->handle);
	if (image->fd >= 0)
		close(image->fd);
	dwu_for_each(buffer, &image->owned)
		free(*buffer);
	free(image->owned.at);
	free(image->path);
	*image = (struct dwu_image){};
}

int dwu_image_check_unchanged(struct dwu_image *image)
{
	struct stat now;

	if (!fstat(image->fd, &now) && now.st_size == image->status.st_size &&
	    !memcmp(&now.st_mtim, &image->status.st_mtim, sizeof(now.st_mtim)))
		return 0;
	return dwu_fail(&image->error, -ETXTBSY, "it changed while it was being read; try again");
}

bool dwu_image_has_dwarf(const struct dwu_image *image)
{
	return dwu_elf_find(&image->elf, ".debug_info");
}

char *dwu_build_id_text(const struct dwu_build_id *id)
{
	char *text = dwu_must(calloc(id->size * 2 + 1, 1));
	u32 i;

	for (i = 0; i < id->size; i++)
		sprintf(text + i * 2, "%02x", id->bytes[i]);
	return text;
}
