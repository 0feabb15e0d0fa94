// SPDX-License-Identifier: GPL-2.0-only
/* Compressed sections, by the kernel's decompressors. */

#include <linux/zlib.h>
#include <linux/zstd.h>

#include "objects/inflate.h"

static int inflate_zlib(struct dwu_cursor packed, void *to, size_t size)
{
	struct z_stream_s stream = {
		.next_in = packed.pos,
		.avail_in = dwu_left(&packed),
		.next_out = to,
		.avail_out = size,
		.workspace = dwu_alloc(1, zlib_inflate_workspacesize()),
	};
	bool done;

	if (!stream.workspace)
		return -ENOMEM;
	done = zlib_inflateInit(&stream) == Z_OK &&
	       zlib_inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
	kvfree(stream.workspace);
	return done ? 0 : -EINVAL;
}

static int inflate_zstd(struct dwu_cursor packed, void *to, size_t size)
{
	size_t room = zstd_dctx_workspace_bound();
	void *workspace = dwu_alloc(1, room);
	zstd_dctx *context;
	bool done;

	if (!workspace)
		return -ENOMEM;
	context = zstd_init_dctx(workspace, room);
	done = context &&
	       zstd_decompress_dctx(context, to, size, packed.pos, dwu_left(&packed)) == size;
	kvfree(workspace);
	return done ? 0 : -EINVAL;
}

int dwu_inflate(enum dwu_compression method, struct dwu_cursor packed, void *to, size_t size)
{
	/* One that is a module is not used: a plain insmod would then fail for want of it. */
	if (IS_BUILTIN(CONFIG_ZLIB_INFLATE) && method == DWU_ZLIB)
		return inflate_zlib(packed, to, size);
	if (IS_BUILTIN(CONFIG_ZSTD_DECOMPRESS) && method == DWU_ZSTD)
		return inflate_zstd(packed, to, size);
	return -EOPNOTSUPP;
}
