/* SPDX-License-Identifier: GPL-2.0-only */
/* The entries of .eh_frame and .debug_frame. */
#ifndef DWU_CFI_H
#define DWU_CFI_H

#include "dwarf/cursor.h"

/* Pointer encodings: a format in the low half, and what it is relative to. */
enum {
	DWU_PE_ABSOLUTE = 0x00,
	DWU_PE_ULEB = 0x01,
	DWU_PE_U16 = 0x02,
	DWU_PE_U32 = 0x03,
	DWU_PE_U64 = 0x04,
	DWU_PE_SIGNED = 0x08,
	DWU_PE_SLEB = 0x09,
	DWU_PE_S16 = 0x0a,
	DWU_PE_S32 = 0x0b,
	DWU_PE_S64 = 0x0c,
	DWU_PE_FORMAT = 0x0f,
	DWU_PE_PC_RELATIVE = 0x10,
	DWU_PE_DATA_RELATIVE = 0x30,
	DWU_PE_ALIGNED = 0x50,
	DWU_PE_INDIRECT = 0x80,
	DWU_PE_OMIT = 0xff,
};

/* A section of at most S32_MAX bytes, relocated, whose first byte is linked at @address. */
struct dwu_cfi {
	const u8 *bytes;
	size_t size;
	u64 address;
	bool is_eh_frame;
};

enum dwu_entry_kind {
	DWU_ENTRY_PADDING,
	DWU_ENTRY_CIE,
	DWU_ENTRY_FDE,
};

/* @next and @cie are offsets in the section. @body starts after the CIE id or pointer. */
struct dwu_entry {
	enum dwu_entry_kind kind;
	u64 next;
	u64 cie;
	struct dwu_cursor body;
};

struct dwu_cie {
	struct dwu_cursor program;
	u64 code_alignment;
	s64 data_alignment;
	u64 return_reg;
	u8 pointer_encoding;
	bool has_augmentation_data;
	bool signal_frame;
};

struct dwu_fde {
	struct dwu_cursor program;
	u64 start;
	u64 end;
};

/*
 * The parsers return 0, -EINVAL for damage, or -EOPNOTSUPP for a well-formed
 * CIE of a version or augmentation that is not understood.
 */
int dwu_entry_parse(const struct dwu_cfi *cfi, u64 offset, struct dwu_entry *entry);
int dwu_cie_parse(const struct dwu_cfi *cfi, u64 offset, struct dwu_cie *cie);
int dwu_fde_parse(const struct dwu_cfi *cfi, const struct dwu_entry *entry,
		  const struct dwu_cie *cie, struct dwu_fde *fde);

/* Read an address from @cursor, which is inside @cfi. Data-relative means from its first byte. */
u64 dwu_pointer(const struct dwu_cfi *cfi, struct dwu_cursor *cursor, u8 encoding);

#endif /* DWU_CFI_H */
