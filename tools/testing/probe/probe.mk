# SPDX-License-Identifier: GPL-2.0-only

$(OUT)/source-probe: $(call objects,$(ROOT)/tools/testing/probe/main.c $(PORTABLE) \
		$(ROOT)/tools/dwunwind/image.c $(ROOT)/tools/dwunwind/util.c \
		$(ROOT)/module/report/escape.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS)
