// SPDX-License-Identifier: GPL-2.0-only
/* The entries of .eh_frame (LSB Core, "Exception Frames") and .debug_frame (DWARF 5, 6.4.1). */

#include "dwarf/cfi.h"

/* More letters than any CIE needs, with one of each kind. */
#define MAX_AUGMENTATION 16

static u64 read_formatted(struct dwu_cursor *cursor, u8 encoding)
{
	switch (encoding & DWU_PE_FORMAT) {
	case DWU_PE_ABSOLUTE:
	case DWU_PE_SIGNED:
	case DWU_PE_U64:
	case DWU_PE_S64:
		return dwu_u64(cursor);
	case DWU_PE_ULEB:
		return dwu_uleb(cursor);
	case DWU_PE_SLEB:
		return dwu_sleb(cursor);
	case DWU_PE_U16:
		return dwu_u16(cursor);
	case DWU_PE_S16:
		return (s16)dwu_u16(cursor);
	case DWU_PE_U32:
		return dwu_u32(cursor);
	case DWU_PE_S32:
		return (s32)dwu_u32(cursor);
	}
	dwu_cursor_fail(cursor);
	return 0;
}

u64 dwu_pointer(const struct dwu_cfi *cfi, struct dwu_cursor *cursor, u8 encoding)
{
	u64 here = cfi->address + (cursor->pos - cfi->bytes);

	/* Relative pointers count modulo 2^64, as the linker does. */
	switch (encoding & ~DWU_PE_FORMAT) {
	case DWU_PE_ABSOLUTE:
		return read_formatted(cursor, encoding);
	case DWU_PE_PC_RELATIVE:
		return here + read_formatted(cursor, encoding);
	case DWU_PE_DATA_RELATIVE:
		return cfi->address + read_formatted(cursor, encoding);
	case DWU_PE_ALIGNED:
		dwu_take(cursor, -here % sizeof(u64));
		return dwu_u64(cursor);
	}
	dwu_cursor_fail(cursor);
	return 0;
}

int dwu_entry_parse(const struct dwu_cfi *cfi, u64 offset, struct dwu_entry *entry)
{
	struct dwu_cursor section = dwu_cursor(cfi->bytes, cfi->size);
	u64 length, id, id_offset;
	bool dwarf64;

	dwu_take(&section, offset);
	length = dwu_u32(&section);
	dwarf64 = length == U32_MAX;
	if (dwarf64)
		length = dwu_u64(&section);
	id_offset = section.pos - cfi->bytes;
	entry->body = dwu_split(&section, length);
	entry->next = section.pos - cfi->bytes;
	entry->kind = DWU_ENTRY_PADDING;
	if (section.failed)
		return -EINVAL;
	if (!length)
		return 0;

	if (cfi->is_eh_frame) {
		id = dwu_u32(&entry->body);
		entry->kind = id ? DWU_ENTRY_FDE : DWU_ENTRY_CIE;
		entry->cie = id_offset - id;
	} else {
		id = dwarf64 ? dwu_u64(&entry->body) : dwu_u32(&entry->body);
		entry->kind = id == (dwarf64 ? U64_MAX : U32_MAX) ? DWU_ENTRY_CIE : DWU_ENTRY_FDE;
		entry->cie = id;
	}
	return entry->body.failed ? -EINVAL : 0;
}

/* The other encodings count from a base, or go through a pointer, that the section lacks. */
static bool locates_code(u8 encoding)
{
	u8 base = encoding & ~DWU_PE_FORMAT;

	return base == DWU_PE_ABSOLUTE || base == DWU_PE_PC_RELATIVE || base == DWU_PE_ALIGNED;
}

static int parse_augmentation(const struct dwu_cfi *cfi, const char *letters,
			      struct dwu_cursor *body, struct dwu_cie *cie)
{
	struct dwu_cursor data = dwu_cursor(body->pos, 0);
	u8 encoding;

	cie->has_augmentation_data = *letters == 'z';
	if (cie->has_augmentation_data) {
		data = dwu_split(body, dwu_uleb(body));
		letters++;
	}
	for (; *letters; letters++) {
		switch (*letters) {
		case 'R':
			cie->pointer_encoding = dwu_u8(&data);
			if (!locates_code(cie->pointer_encoding))
				return -EOPNOTSUPP;
			break;
		case 'S':
			cie->signal_frame = true;
			break;
		case 'P': /* the personality routine */
			encoding = dwu_u8(&data);
			if (encoding != DWU_PE_OMIT)
				dwu_pointer(cfi, &data, encoding & ~DWU_PE_INDIRECT);
			break;
		case 'L': /* how an FDE points at its exception table */
			dwu_u8(&data);
			break;
		case 'B': /* arm64: return addresses are signed with the B key */
		case 'G': /* arm64: the frame is tagged */
			break;
		default:
			return -EOPNOTSUPP;
		}
	}
	return data.failed || body->failed ? -EINVAL : 0;
}

int dwu_cie_parse(const struct dwu_cfi *cfi, u64 offset, struct dwu_cie *cie)
{
	struct dwu_cursor *body = &cie->program;
	const char *augmentation;
	struct dwu_entry entry;
	u8 version;

	if (dwu_entry_parse(cfi, offset, &entry) || entry.kind != DWU_ENTRY_CIE)
		return -EINVAL;
	*cie = (struct dwu_cie){ .program = entry.body };
	version = dwu_u8(body);
	/* A CIE may be parsed once for each FDE, so the time that it takes is bounded. */
	if (strnlen((const char *)body->pos, min_t(size_t, dwu_left(body), MAX_AUGMENTATION)) ==
	    MAX_AUGMENTATION)
		return -EOPNOTSUPP;
	augmentation = dwu_string(body);
	if (body->failed)
		return -EINVAL;
	if (version != 1 && version != 3 && version != 4)
		return -EOPNOTSUPP;
	/* Version 4 adds the sizes of an address and of a segment selector. */
	if (version == 4 && (dwu_u8(body) != sizeof(u64) || dwu_u8(body)))
		return body->failed ? -EINVAL : -EOPNOTSUPP;
	cie->code_alignment = dwu_uleb(body);
	cie->data_alignment = dwu_sleb(body);
	cie->return_reg = version == 1 ? dwu_u8(body) : dwu_uleb(body);
	return parse_augmentation(cfi, augmentation, body, cie);
}

int dwu_fde_parse(const struct dwu_cfi *cfi, const struct dwu_entry *entry,
		  const struct dwu_cie *cie, struct dwu_fde *fde)
{
	struct dwu_cursor *body = &fde->program;

	*body = entry->body;
	fde->start = dwu_pointer(cfi, body, cie->pointer_encoding);
	/* Linkers mark discarded code with an address near 2^64. It covers nothing. */
	if (check_add_overflow(fde->start, read_formatted(body, cie->pointer_encoding), &fde->end))
		fde->end = fde->start;
	if (cie->has_augmentation_data)
		dwu_take(body, dwu_uleb(body));
	return body->failed ? -EINVAL : 0;
}
