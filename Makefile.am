include files.am

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/lib -I$(srcdir)/src -DPKGDATADIR='"$(pkgdatadir)"' \
	$(TOOL_CFLAGS)
# Ravels are read through several types, and no kernel set may round differently from another.
# The same objects make both the program and the shared library.
common_flags = -std=gnu11 -Wall -Wextra -Wno-missing-field-initializers -Wno-ignored-attributes -fno-strict-aliasing \
	-fno-math-errno -fno-trapping-math -ffp-contract=off -fPIC -fvisibility=hidden
AM_CFLAGS = $(common_flags) -O2 $(CORE_TUNING)
ARFLAGS = cr

noinst_LIBRARIES = libravel.a libportable.a
libravel_a_SOURCES = $(core_sources) $(session_sources) $(headers)

# Each kernel is compiled once for each instruction set. lib/kernel/kernel.c tests the CPU for
# exactly these flags.
kernel_flags = $(common_flags) -O3 -ftree-vectorize $(KERNEL_TUNING)
avx2_flags = -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mpclmul
avx512_flags = $(avx2_flags) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512cd \
	-mprefer-vector-width=512
vbmi_flags = $(avx512_flags) -mavx512vbmi -mavx512vbmi2 -mavx512vpopcntdq -mgfni
libportable_a_SOURCES = $(kernel_sources)
libportable_a_CFLAGS = $(kernel_flags)
if X86_64
noinst_LIBRARIES += libavx2.a libavx512.a libvbmi.a
libavx2_a_SOURCES = $(kernel_sources)
libavx2_a_CFLAGS = $(kernel_flags) -DSIMD_AVX2 $(avx2_flags)
libavx512_a_SOURCES = $(kernel_sources)
libavx512_a_CFLAGS = $(kernel_flags) -DSIMD_AVX512 $(avx512_flags)
# The families that are declared with VBMI_KERNEL_FAMILY.
libvbmi_a_SOURCES = lib/kernel/bit_fold.c lib/kernel/convert.c lib/kernel/gather.c lib/kernel/mask.c \
	lib/kernel/move.c lib/kernel/product.c lib/kernel/search.c lib/kernel/transpose.c
libvbmi_a_CFLAGS = $(kernel_flags) -DSIMD_AVX512 -DSIMD_VBMI $(vbmi_flags)
endif

# )HELP holds the text of the language reference.
src/command/help.$(OBJEXT): $(manual)
AM_CPPFLAGS += -DREFERENCE='"$(srcdir)/docs"'

LDADD = $(noinst_LIBRARIES) $(PROGRAM_LIBS)

bin_PROGRAMS = apl
apl_SOURCES = src/session/main.c

wslib5dir = $(pkgdatadir)/wslib5
dist_wslib5_DATA = $(apl_libraries)
examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = $(examples)
dist_doc_DATA = $(manual)
dist_man_MANS = $(man_pages)

if HAVE_CHECK
check_PROGRAMS = unit-tests
else
unit-tests:
	@echo 'The tests need Check: install it, and configure again.' >&2; exit 1
endif
unit_tests_SOURCES = $(unit_sources) tests/fuzz/targets.c
unit_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
unit_tests_LDADD = $(LDADD) $(CHECK_LIBS)

check_DATA = libsample.so
CLEANFILES = libsample.so $(EXTRA_PROGRAMS)
libsample.so: tests/unit/library/sample.c
	$(AM_V_CC)$(CC) -shared -fPIC -o $@ $(srcdir)/tests/unit/library/sample.c

TESTS = unit-tests tests/run-transcripts tests/run-examples tests/run-commands
AM_TESTS_ENVIRONMENT = export APL=$(abs_builddir)/apl APL_SOURCE=$(abs_srcdir) \
	APL_TEST_LIBRARY=$(abs_builddir)/libsample.so;


bench: apl$(EXEEXT) bench-building$(EXEEXT)
	./bench-building
	python3 $(srcdir)/tests/bench/compare.py ./apl $(GROUPS)
.PHONY: bench

# tests/fuzz/run builds the fuzzer.
EXTRA_PROGRAMS = fuzzer bench-building
bench_building_SOURCES = tests/bench/building.c
bench_building_CFLAGS = $(kernel_flags)
fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/fuzz/targets.c
fuzzer_LDFLAGS = -fsanitize=fuzzer

EXTRA_DIST = bootstrap $(test_files)
