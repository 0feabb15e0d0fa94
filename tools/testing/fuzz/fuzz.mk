# SPDX-License-Identifier: GPL-2.0-only
# Each NAME_fuzz.c here is a fuzzer. Documentation/fuzzing.rst describes the targets.

FUZZ_DIR := $(ROOT)/tools/testing/fuzz
FUZZERS := $(patsubst $(FUZZ_DIR)/%_fuzz.c,%,$(wildcard $(FUZZ_DIR)/*_fuzz.c))
FUZZ_SHARED := $(FUZZ_DIR)/fuzz.c $(PORTABLE)
FUZZ_SECONDS ?= 600
FUZZ_OUT := $(OUT)/fuzz

of_command = $(wildcard $(patsubst %,$(ROOT)/tools/dwunwind/%.c,$(1) util)) \
	$(ROOT)/module/report/escape.c

# $(call fuzz_variant,VARIANT,FLAGS): how to build $(OUT)/VARIANT/NAME.
define fuzz_variant
$(OUT)/$(1)/%.o: $(ROOT)/%.c
	@mkdir -p $$(@D)
	clang-19 $(HOST_FLAGS) -g $(2) -c -o $$@ $$<

$(FUZZERS:%=$(OUT)/$(1)/%): $(OUT)/$(1)/%: \
		$(call objects,$(FUZZ_DIR)/%_fuzz.c $(FUZZ_SHARED),$(1))
	clang-19 $(2) -fsanitize=fuzzer -Wl,--wrap=calloc,--as-needed -o $$@ $$^ $(COMMAND_LIBS)

$(OUT)/$(1)/dwarf: $(call objects,$(call of_command,map/* image symbols),$(1))
$(OUT)/$(1)/text: $(call objects,$(call of_command,map/records gdb/cfi gdb/guide gdb/stub \
	show/group show/parse show/print show/state),$(1))
endef

FUZZ_CHECKED := -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
$(eval $(call fuzz_variant,fuzz,$(FUZZ_CHECKED)))
$(eval $(call fuzz_variant,coverage,-fprofile-instr-generate -fcoverage-mapping))

$(FUZZ_OUT)/seeds: $(FUZZ_DIR)/seeds.sh $(wildcard $(ROOT)/tools/testing/*/samples/*) $(OUT)/dwunwind
	rm -rf $@ $@.new
	mkdir -p $(FUZZERS:%=$@.new/%)
	$< $@.new $(OUT)/dwunwind
	mv $@.new $@

.PHONY: fuzz fuzz-coverage $(FUZZERS:%=fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%)

$(FUZZERS:%=fuzz-%): fuzz-%: $(FUZZ_OUT)/% $(FUZZ_OUT)/seeds
	@mkdir -p $(FUZZ_OUT)/corpus/$*
	nice -n 19 $< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -print_final_stats=1 \
		-artifact_prefix=$(FUZZ_OUT)/$*- $(FUZZ_OUT)/corpus/$* $(FUZZ_OUT)/seeds/$*

fuzz-coverage: $(FUZZERS:%=$(OUT)/coverage/%) $(FUZZ_OUT)/seeds
	mkdir -p $(FUZZERS:%=$(FUZZ_OUT)/corpus/%)
	for name in $(FUZZERS); do \
		LLVM_PROFILE_FILE=$(OUT)/coverage/$$name.profraw $(OUT)/coverage/$$name -runs=0 \
			-verbosity=0 $(FUZZ_OUT)/corpus/$$name $(FUZZ_OUT)/seeds/$$name || exit; \
	done
	llvm-profdata-19 merge -o $(OUT)/coverage/all.profdata \
		$(FUZZERS:%=$(OUT)/coverage/%.profraw)
	llvm-cov-19 report -instr-profile=$(OUT)/coverage/all.profdata \
		-show-region-summary=false -show-branch-summary=false \
		$(FUZZERS:%=-object=$(OUT)/coverage/%) -sources $(ROOT)/module
