# SPDX-License-Identifier: GPL-2.0-only
# install, uninstall and deb. Paths may hold spaces, so they are no make targets.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
UNITDIR ?= $(PREFIX)/lib/systemd/system
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
MODPROBEDIR ?= $(PREFIX)/lib/modprobe.d

PACKAGING := $(ROOT)/tools/packaging
RELEASE := $(file <$(ROOT)/VERSION)
# DKMS looks here whatever the prefix.
DKMSDIR := /usr/src/dwunwind-$(RELEASE)
UNITS := dwunwind.service dwunwind-prepare.service dwunwind-prepare.path
MODULE_SOURCES = cd $(ROOT) && find Kbuild Makefile VERSION arch include module \
	-type f ! -name '.*' ! -name '*.o' ! -name '*.d'

# A relative DESTDIR is meant from the top folder, where make was started.
TARGET = $(if $(filter-out /%,$(firstword $(DESTDIR))),$(ROOT)/)$(DESTDIR)

# $(call each_file,ACTION) calls ACTION with the mode, the source and the place of each file.
define each_file
$(call $(1),755,$(OUT)/dwunwind,$(BINDIR)/dwunwind)
$(call $(1),644,$(OUT)/dwunwind.8,$(PREFIX)/share/man/man8/dwunwind.8)
$(call $(1),644,$(PACKAGING)/completion.bash,$(PREFIX)/share/bash-completion/completions/dwunwind)
$(call $(1),644,$(PACKAGING)/90-dwunwind.rules,$(UDEVDIR)/90-dwunwind.rules)
$(call $(1),644,$(PACKAGING)/modprobe.conf,$(MODPROBEDIR)/dwunwind.conf)
$(call $(1),644,$(PACKAGING)/dkms.conf.in,$(DKMSDIR)/dkms.conf)
$(foreach unit,$(UNITS),$(call $(1),644,$(PACKAGING)/$(unit).in,$(UNITDIR)/$(unit)) &&) :
endef

fill_in = sed -e 's|@VERSION@|$(RELEASE)|' -e 's|@BINDIR@|$(BINDIR)|'
place = $(if $(filter %.in,$(2)),$(fill_in),cat) $(2) | install -D -m $(1) /dev/stdin "$(TARGET)$(3)"
unplace = rm -f "$(TARGET)$(3)"

.PHONY: install uninstall deb
install: $(OUT)/dwunwind $(OUT)/dwunwind.8
ifndef DESTDIR
	@command -v dkms >/dev/null || { echo 'dkms is missing: install it, and run this as root' >&2; false; }
	[ ! -d /var/lib/dkms/dwunwind/$(RELEASE) ] || dkms remove dwunwind/$(RELEASE) --all
endif
	rm -rf "$(TARGET)$(DKMSDIR)"
	$(call each_file,place)
	$(MODULE_SOURCES) -exec install -D -m 644 {} "$(TARGET)$(DKMSDIR)"/{} \;
ifndef DESTDIR
	dkms install dwunwind/$(RELEASE)
	[ ! -d /run/systemd/system ] || systemctl daemon-reload
	@echo 'To load it now and at every boot: systemctl enable --now dwunwind'
endif

uninstall:
ifndef DESTDIR
	-systemctl disable --now dwunwind.service
	-dkms remove dwunwind/$(RELEASE) --all
endif
	$(call each_file,unplace)
	rm -rf "$(TARGET)$(DKMSDIR)"

$(OUT)/dwunwind.8: $(PACKAGING)/dwunwind.8.rst $(ROOT)/Documentation/command.rst
	@mkdir -p $(@D)
	rst2man --strict $< $@

# dpkg-buildpackage writes beside the tree that it is given, so it gets a copy.
deb:
	rm -rf $(ROOT)/build/deb
	mkdir -p $(ROOT)/build/deb/source
	tar -C $(ROOT) -c --exclude=./build --exclude=./.git . | tar -C $(ROOT)/build/deb/source -x
	cd $(ROOT)/build/deb/source && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	rm -rf $(ROOT)/build/deb/source
