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

# The program holds the text of the language reference, and of the ⎕ functions written in APL.
src/command/help.$(OBJEXT): $(manual)
src/quad/in_apl.$(OBJEXT): $(apl_sources)
AM_CPPFLAGS += -DREFERENCE='"$(srcdir)/docs"'

LDADD = $(noinst_LIBRARIES) $(PROGRAM_LIBS)

bin_PROGRAMS = apl
apl_SOURCES = src/session/main.c

# The number goes up only if a program that was built against an earlier libapl would break.
noinst_PROGRAMS = libapl.so.1
libapl_so_1_SOURCES = $(api_sources)
libapl_so_1_LDFLAGS = -shared $(LIBRARY_FLAGS)
libapl_so_1_LDADD = $(noinst_LIBRARIES) $(TOOL_LIBS)
include_HEADERS = src/api/ravel-apl.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = ravel-apl.pc

# Automake would rename it as it does programs, so it is installed by hand.
install-library: libapl.so.1$(EXEEXT)
	$(MKDIR_P) '$(DESTDIR)$(libdir)'
	$(INSTALL_PROGRAM) libapl.so.1$(EXEEXT) '$(DESTDIR)$(libdir)/libapl.so.$(VERSION)'
	ln -sf libapl.so.$(VERSION) '$(DESTDIR)$(libdir)/libapl.so.1'
	ln -sf libapl.so.1 '$(DESTDIR)$(libdir)/libapl.so'

# The Python package is put together in python/, from where it is tested, installed or made a wheel.
# It holds its own copy of the interpreter, and of library 5 beside that.
if HAVE_PYTHON
noinst_PROGRAMS += binding.so
binding_so_SOURCES = $(binding_sources)
binding_so_CPPFLAGS = -I$(srcdir)/src $(PYTHON_CPPFLAGS)
binding_so_LDFLAGS = -shared $(BINDING_FLAGS)
binding_so_DEPENDENCIES = $(libapl_so_1_OBJECTS) $(noinst_LIBRARIES)
binding_so_LDADD = $(binding_so_DEPENDENCIES) $(TOOL_LIBS)
kernelsdir = $(datadir)/jupyter/kernels
kernels = ravel-apl ravel-apl-dyalog

python-package: binding.so$(EXEEXT)
	@$(MKDIR_P) python/ravel_apl/wslib5
	@$(INSTALL) binding.so$(EXEEXT) python/ravel_apl/_binding.so
	@cd $(srcdir) && $(INSTALL_DATA) $(python_package) '$(abs_builddir)/python/ravel_apl'
	@cd $(srcdir) && $(INSTALL_DATA) $(apl_libraries) '$(abs_builddir)/python/ravel_apl/wslib5'

install-python: python-package
	$(MKDIR_P) '$(DESTDIR)$(pythondir)/ravel_apl'
	$(INSTALL_PROGRAM) python/ravel_apl/_binding.so '$(DESTDIR)$(pythondir)/ravel_apl'
	for file in $(python_package); do \
	  $(INSTALL_DATA) $(srcdir)/$$file '$(DESTDIR)$(pythondir)/ravel_apl' || exit; \
	done
	for kernel in $(kernels); do \
	  $(MKDIR_P) '$(DESTDIR)$(kernelsdir)'/$$kernel && \
	  sed -e 's|"python"|"$(PYTHON)"|' -e 's|"env": {|&"PYTHONPATH": "$(pythondir)"|' \
	    $(srcdir)/src/python/kernels/$$kernel.json >'$(DESTDIR)$(kernelsdir)'/$$kernel/kernel.json || exit; \
	done

uninstall-python:
	rm -rf '$(DESTDIR)$(pythondir)/ravel_apl'
	for kernel in $(kernels); do rm -rf '$(DESTDIR)$(kernelsdir)'/$$kernel; done
else
python-package install-python uninstall-python:
endif

all-local: python-package
install-exec-local: install-library install-python
uninstall-local: uninstall-python
	rm -f '$(DESTDIR)$(libdir)/libapl.so' '$(DESTDIR)$(libdir)/libapl.so.1' \
	  '$(DESTDIR)$(libdir)/libapl.so.$(VERSION)'
clean-local:
	rm -rf python
.PHONY: python-package install-library install-python uninstall-python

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
unit_tests_DEPENDENCIES = $(libapl_so_1_OBJECTS) $(noinst_LIBRARIES)
unit_tests_LDADD = $(libapl_so_1_OBJECTS) $(LDADD) $(CHECK_LIBS)

check_DATA = libsample.so
CLEANFILES = libsample.so $(EXTRA_PROGRAMS)
libsample.so: tests/unit/library/sample.c
	$(AM_V_CC)$(CC) $(LDFLAGS) -shared -fPIC -o $@ $(srcdir)/tests/unit/library/sample.c

TESTS = unit-tests tests/run-transcripts tests/run-examples tests/run-commands tests/run-library \
	tests/run-python
AM_TESTS_ENVIRONMENT = export APL=$(abs_builddir)/apl APL_SOURCE=$(abs_srcdir) \
	APL_TEST_LIBRARY=$(abs_builddir)/libsample.so CC='$(CC)' CFLAGS='$(CFLAGS)' \
	LDFLAGS='$(LDFLAGS)' MAKE='$(MAKE)' PYTHON='$(PYTHON)';

benchmarks: apl$(EXEEXT) bench-building$(EXEEXT) bench-limit$(EXEEXT) bench-threads$(EXEEXT) \
	python-package
bench: benchmarks
	PYTHON='$(PYTHON)' python3 -B $(srcdir)/tests/bench/compare.py ./apl $(GROUPS)
.PHONY: benchmarks bench

# tests/fuzz/run builds the fuzzer.
EXTRA_PROGRAMS = fuzzer bench-building bench-limit bench-threads
bench_building_SOURCES = tests/bench/building.c
bench_building_CFLAGS = $(kernel_flags)
bench_limit_SOURCES = tests/bench/limit.c
bench_limit_CFLAGS = $(kernel_flags) $(NATIVE_TUNING)
bench_threads_SOURCES = tests/bench/threads.c
bench_threads_DEPENDENCIES = $(unit_tests_DEPENDENCIES)
bench_threads_LDADD = $(libapl_so_1_OBJECTS) $(LDADD)
fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/fuzz/targets.c
fuzzer_LDFLAGS = -fsanitize=fuzzer

EXTRA_DIST = bootstrap pyproject.toml $(test_files) $(python_files) $(python_package) $(other_sources) \
	$(apl_sources)
