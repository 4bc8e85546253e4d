AC_PREREQ([2.69])
AC_INIT([ravel-apl], [1.0])
AC_CONFIG_SRCDIR([src/session/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects  -Wall])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

# Makefile.am chooses the optimisation, which differs between kernels and the rest.
: "${CFLAGS=-g}"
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

LIBS="-lm $LIBS"
AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_HEADER([readline/readline.h], [], [AC_MSG_ERROR([GNU readline is required])], [#include <stdio.h>])
AC_CHECK_LIB([readline], [readline], [tool_libs=-lreadline], [AC_MSG_ERROR([GNU readline is required])])
PKG_CHECK_MODULES([FFI], [libffi])
PKG_CHECK_MODULES([CHECK], [check])

# Optional: vector transcendentals, ⎕CSV and ⎕RE.
AC_CHECK_LIB([mvec], [_ZGVdN4v_exp])
AC_CHECK_HEADER([csv.h], [AC_CHECK_LIB([csv], [csv_init],
  [AC_DEFINE([HAVE_LIBCSV], [1], [Define if libcsv is there.]) tool_libs="$tool_libs -lcsv"])])
PKG_CHECK_MODULES([PCRE2], [libpcre2-32], [AC_DEFINE([HAVE_PCRE2], [1], [Define if PCRE2 is there.])], [:])
tool_libs="$tool_libs $FFI_LIBS $PCRE2_LIBS"

# Loading these as shared libraries takes a third of the time of a short script.
AC_ARG_ENABLE([archives],
  [AS_HELP_STRING([--disable-archives], [link readline, libffi, libcsv and PCRE2 as shared libraries])])
AC_MSG_CHECKING([whether to link the libraries from their archives])
ravel_libs=$LIBS
LIBS="-Wl,-Bstatic $tool_libs -ltinfo -Wl,-Bdynamic $LIBS"
AS_IF([test "$enable_archives" != no],
  [AC_LINK_IFELSE([AC_LANG_CALL([], [readline])], [enable_archives=yes], [enable_archives=no])])
AS_IF([test "$enable_archives" = no], [LIBS="$tool_libs $ravel_libs"])
AC_MSG_RESULT([$enable_archives])

AC_CONFIG_LINKS([wslib5/FILE_IO.apl:lib/apl/wslib5/FILE_IO.apl])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
