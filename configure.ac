AC_PREREQ([2.69])
AC_INIT([ravel-apl], [1.0])
AC_CONFIG_SRCDIR([src/session/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

# Makefile.am chooses the optimisation, which differs between kernels and the rest. Line numbers are enough
# for a backtrace, and all of -g would make the build half as long again.
: "${CFLAGS=-g1}"
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

# RAVEL_TRY_FLAG(VARIABLE, FLAG) adds a flag that not every compiler has.
AC_DEFUN([RAVEL_TRY_FLAG], [
  AC_MSG_CHECKING([whether $CC accepts $2])
  ravel_cflags=$CFLAGS
  CFLAGS="$CFLAGS -Werror $2"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [AC_MSG_RESULT([yes]); $1="$$1 $2"], [AC_MSG_RESULT([no])])
  CFLAGS=$ravel_cflags
  AC_SUBST([$1])])

# Kernels must be vectorised even if the user's CFLAGS say -O2.
RAVEL_TRY_FLAG([KERNEL_TUNING], [-fvect-cost-model=dynamic])
# Elsewhere a Cell belongs in two general registers: moved as one vector, it stalls on its stores.
RAVEL_TRY_FLAG([CORE_TUNING], [-fno-tree-slp-vectorize])
# The benchmark of the memory limit uses all that this CPU has.
RAVEL_TRY_FLAG([NATIVE_TUNING], [-march=native])

LIBS="-lm $LIBS"
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([iconv_open], [iconv])

# What is not in POSIX. The users of these have their own ways round them, and the rest have fallbacks.
AC_CHECK_FUNCS([makecontext __fpending __freadahead sched_getcpu pthread_setaffinity_np])
ravel_saved_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS -D_GNU_SOURCE"
AC_CHECK_DECLS([memrchr, strchrnul, fwrite_unlocked, getentropy, lgammal_r, SOCK_CLOEXEC], [],
  [ravel_fallbacks="-include $srcdir/lib/portable/fallbacks.h"], [
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>])
CPPFLAGS=$ravel_saved_cppflags

# Only the program needs readline, and only the tests need Check.
AC_CHECK_HEADER([readline/readline.h], [], [AC_MSG_ERROR([GNU readline is required])], [#include <stdio.h>])
AC_CHECK_LIB([readline], [readline], [READLINE_LIBS=-lreadline], [AC_MSG_ERROR([GNU readline is required])])
AC_SUBST([READLINE_LIBS])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# The libraries that both the program and libapl use.
PKG_CHECK_MODULES([FFI], [libffi])
AC_SUBST([TOOL_CFLAGS], ["$ravel_fallbacks $FFI_CFLAGS"])
AC_SUBST([TOOL_LIBS], [$FFI_LIBS])

# RAVEL_OPTIONAL(NAME, PURPOSE, MODULE, HEADER, FUNCTION, [PRELUDE]) adds a library if it is there, defines
# HAVE_NAME, and offers --without-NAME. pkg-config is asked about MODULE; a library that it does not
# know is linked by that name, so that libcsv means -lcsv.
AC_DEFUN([RAVEL_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $2])])
  ravel_found=no
  AS_IF([test "$with_$1" != no], [
    ravel_saved_cppflags=$CPPFLAGS ravel_saved_libs=$LIBS
    ravel_cflags=$($PKG_CONFIG --cflags $3 2>/dev/null)
    ravel_libs=$($PKG_CONFIG --libs $3 2>/dev/null) || ravel_libs=-l[]m4_bpatsubst([$3], [^lib])
    CPPFLAGS="$CPPFLAGS $ravel_cflags" LIBS="$ravel_libs $LIBS"
    AC_CHECK_HEADER([$4], [AC_CHECK_FUNC([$5], [ravel_found=yes])], [], [$6])
    CPPFLAGS=$ravel_saved_cppflags LIBS=$ravel_saved_libs])
  AS_IF([test "$ravel_found" = yes],
    [AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [Define if $1 is there.])
     TOOL_CFLAGS="$TOOL_CFLAGS $ravel_cflags" TOOL_LIBS="$TOOL_LIBS $ravel_libs"],
    [test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 was given, but $1 is not there])])])

RAVEL_OPTIONAL([libcsv], [reading CSV], [libcsv], [csv.h], [csv_init])
RAVEL_OPTIONAL([pcre2], [regular expressions], [libpcre2-32], [pcre2.h], [pcre2_compile_32],
  [#define PCRE2_CODE_UNIT_WIDTH 32])
RAVEL_OPTIONAL([yajl], [reading JSON], [yajl], [yajl/yajl_parse.h], [yajl_alloc])
RAVEL_OPTIONAL([expat], [GNU APL's XML workspaces], [expat], [expat.h], [XML_ParserCreate])

# Vector transcendentals. glibc's libmvec has had exp since 2.22, but tanh and nine more of ours only
# since 2.35. SLEEF has them all under the same names.
AC_ARG_WITH([libmvec], [AS_HELP_STRING([--without-libmvec], [do without glibc's vector transcendentals])])
AC_ARG_WITH([sleef], [AS_HELP_STRING([--without-sleef], [do without SLEEF's, which stand in for those])])
vector_math=
AS_IF([test "$with_libmvec" != no], [AC_CHECK_LIB([mvec], [_ZGVeN8v_tanh], [vector_math=-lmvec])])
AS_IF([test -z "$vector_math" && test "$with_sleef" != no],
  [AC_CHECK_LIB([sleefgnuabi], [_ZGVeN8v_tanh], [vector_math=-lsleefgnuabi])])
AS_IF([test -n "$vector_math"], [LIBS="$vector_math $LIBS" KERNEL_TUNING="$KERNEL_TUNING -DHAVE_LIBMVEC"])

# Loading shared libraries takes a third of the time of a short script.
AC_ARG_ENABLE([archives],
  [AS_HELP_STRING([--enable-archives], [link the program's libraries statically, for a quicker start])])
AC_SUBST([PROGRAM_LIBS], ["$READLINE_LIBS $TOOL_LIBS"])
# YAJL's archive has a name of its own.
AS_IF([test "$enable_archives" = yes],
  [PROGRAM_LIBS="-Wl,-Bstatic $(echo $PROGRAM_LIBS | sed s/-lyajl/-lyajl_s/) -ltinfo -Wl,-Bdynamic"])

# RAVEL_TRY_LINK_FLAG(VARIABLE, FLAG, [TRIAL]) adds a flag that not every linker has. TRIAL is tried
# in its place if the flag itself only makes sense in the Makefile.
AC_DEFUN([RAVEL_TRY_LINK_FLAG], [
  AC_MSG_CHECKING([whether the linker accepts m4_default([$3], [$2])])
  ravel_saved_ldflags=$LDFLAGS
  LDFLAGS="$LDFLAGS -shared -fPIC m4_default([$3], [$2])"
  AC_LINK_IFELSE([AC_LANG_PROGRAM()], [AC_MSG_RESULT([yes]); $1="$$1 "'$2'], [AC_MSG_RESULT([no])])
  LDFLAGS=$ravel_saved_ldflags
  AC_SUBST([$1])])

# libapl and the Python module are linked directly: libtool would slow down every compile.
ravel_map_trial=-Wl,--version-script=$srcdir/src/python/binding.map
RAVEL_TRY_LINK_FLAG([LIBRARY_FLAGS], [-Wl,-soname,libapl.so.1])
RAVEL_TRY_LINK_FLAG([LIBRARY_FLAGS], [-Wl,--version-script=$(srcdir)/src/api/libapl.map], [$ravel_map_trial])
RAVEL_TRY_LINK_FLAG([BINDING_FLAGS], [-Wl,--version-script=$(srcdir)/src/python/binding.map], [$ravel_map_trial])
# The pool's threads last as long as the process, so their code must outlive a dlclose.
RAVEL_TRY_LINK_FLAG([LIBRARY_FLAGS], [-Wl,-z,nodelete])
AS_CASE([$host_os], [darwin*],
  [LIBRARY_FLAGS='-Wl,-install_name,$(libdir)/libapl.so.1' BINDING_FLAGS='-undefined dynamic_lookup'])

# The Python package is built for $PYTHON, or else for the first Python that has NumPy.
AC_ARG_WITH([python], [AS_HELP_STRING([--without-python], [do without the Python package and Jupyter kernel])])
AC_ARG_VAR([PYTHON], [the Python for which to build the package ravel_apl])
AC_ARG_VAR([pythondir], [where to install that package])
AC_MSG_CHECKING([for a Python with its headers])
ravel_prefix=$exec_prefix
test "$ravel_prefix" != NONE || ravel_prefix=$prefix
test "$ravel_prefix" != NONE || ravel_prefix=$ac_default_prefix
ravel_ask_python() {
  ravel_python=$[]1; shift
  "$ravel_python" "$srcdir/src/python/settings.py" "$ravel_prefix" "$[]@" 2>&AS_MESSAGE_LOG_FD
}
AS_IF([test "$with_python" = no || test "$cross_compiling" = yes], [],
  [test -n "$PYTHON"], [eval "$(ravel_ask_python "$PYTHON")"],
  [eval "$(ravel_ask_python python3 numpy || ravel_ask_python /usr/bin/python3 numpy)"])
AS_IF([test -n "$PYTHON_CPPFLAGS"], [AC_MSG_RESULT([$PYTHON])],
  [test "$with_python" = yes], [AC_MSG_ERROR([found no Python 3.8 or later with its headers and NumPy])],
  [AC_MSG_RESULT([no])])
AC_SUBST([PYTHON_CPPFLAGS])
AM_CONDITIONAL([HAVE_PYTHON], [test -n "$PYTHON_CPPFLAGS"])

AC_CONFIG_LINKS([wslib5/FILE_IO.apl:lib/apl/wslib5/FILE_IO.apl])
AC_CONFIG_FILES([Makefile ravel-apl.pc:src/api/ravel-apl.pc.in])
AC_OUTPUT
