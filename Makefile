# SPDX-License-Identifier: GPL-2.0-only
# Wraps kbuild, which reads Kbuild instead of this file. "make help" lists the targets.

KERNELRELEASE ?= $(shell uname -r)
KERNELDIR ?= /lib/modules/$(KERNELRELEASE)/build
KDIR ?= $(KERNELDIR)

# Debian's own, which sees the packages that setup.sh installs.
PYTHON ?= /usr/bin/python3
HARNESS := cd tools/testing && $(PYTHON)

.PHONY: modules modules_install tools install uninstall deb docs demo test bench lint clean help

modules modules_install: | $(KDIR)/Makefile
	$(MAKE) -C $(KDIR) M=$(CURDIR) $@

$(KDIR)/Makefile:
	$(error $(KDIR) is no kernel build tree: install the kernel's headers package, or set KDIR)

tools:
	$(MAKE) -C tools

install uninstall deb:
	$(MAKE) -C tools $@

docs:
	$(PYTHON) -m sphinx -q -W --keep-going -b html Documentation build/docs

demo:
	@tools/testing/setup.sh demo
	@$(HARNESS) -m harness.demo $(ARCH)

test:
	@tools/testing/setup.sh test
	$(HARNESS) -m harness.prefetch
	$(HARNESS) -m pytest -n auto $(PYTEST_ARGS)
	tools/testing/lint.sh
	$(MAKE) docs

bench:
	@tools/testing/setup.sh test
	@$(HARNESS) -m harness.bench $(BENCH)

lint:
	@tools/testing/setup.sh test
	tools/testing/lint.sh

clean:
	rm -rf build
	$(if $(wildcard $(KDIR)/Makefile),$(MAKE) -C $(KDIR) M=$(CURDIR) clean)

help:
	@echo 'make [modules]        build dwunwind.ko for KDIR (default: the running kernel)'
	@echo 'make modules_install  install it under /lib/modules'
	@echo 'make tools            build the dwunwind command, as build/host/dwunwind'
	@echo 'make install          install the command, the DKMS source and the units (PREFIX, DESTDIR)'
	@echo 'make uninstall        remove them again'
	@echo 'make deb              build Debian packages of the same, in build/deb'
	@echo 'make docs             build the manual, in build/docs'
	@echo 'make demo             crash a driver in QEMU, with and without dwunwind (ARCH=arm64)'
	@echo 'make test             run the tests and linters (KERNELS="x86_64-6.12 ...", PYTEST_ARGS=...)'
	@echo 'make bench            measure each piece of work beside its peer (BENCH="host ...")'
	@echo 'make lint             run only the linters'
	@echo 'make clean            remove what was built; cached kernels stay'
