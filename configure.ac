AC_INIT([shoal], [0.1.0])
AC_CONFIG_SRCDIR([include/shoal.h])
AC_CONFIG_AUX_DIR([tools/build-aux])
AC_CONFIG_MACRO_DIRS([tools/m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

: "${CFLAGS=-O3}"
AC_PROG_CC
AM_PROG_AR
LT_INIT([win32-dll pic-only])
AC_OPENMP
AC_SEARCH_LIBS([sqrtf], [m])

# These follow the user's flags, so that they win.
CFLAGS="$CFLAGS -ffp-contract=off -fno-math-errno"

AC_CHECK_HEADER([simde/x86/sse2.h], [],
    [AC_MSG_ERROR([SIMDe is missing. Install it (Debian: libsimde-dev), or add it to CPPFLAGS.])])

AM_CONDITIONAL([X86], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([NEON], [test "$host_cpu" = aarch64 || test "$host_cpu" = arm64])
# GCC's early scheduling starts every load of the step loop at once, and then spills them.
AC_CHECK_DECL([__clang__], [], [AC_SUBST([NEON_CFLAGS], [-fno-schedule-insns])])
AM_CONDITIONAL([WASM], [test "$host_cpu" = wasm32])
AM_CONDITIONAL([LINUX], [test "${host_os#linux}" != "$host_os"])
AM_CONDITIONAL([NATIVE], [test "$cross_compiling" = no])

# libgomp's idle workers crash if it is unloaded under them, so keep the library loaded.
# On Windows the name has no number, so that one DllImport serves every platform.
AS_CASE([$host_os], [linux*], [PLATFORM_LDFLAGS=-Wl,-z,nodelete],
                    [mingw*], [PLATFORM_LDFLAGS=-avoid-version])
AC_SUBST([PLATFORM_LDFLAGS])

# MinGW hides M_PI, checks C99's formats against an older printf, and warns of its own isfinite.
AS_CASE([$host_os], [mingw*], [CPPFLAGS="$CPPFLAGS -D_USE_MATH_DEFINES"
                               CFLAGS="$CFLAGS -Wno-format -Wno-float-conversion"])

# SHOAL_FILE_LIBRARY(name, a check that sets found=yes): an optional library for one file format.
AC_DEFUN([SHOAL_FILE_LIBRARY], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out the files that need $1])])
    found=no
    AS_IF([test "$with_$1" != no], [$2])
    AS_IF([test "$found" = yes], [AC_DEFINE(m4_toupper([HAVE_$1]))],
          [test "$with_$1" = yes], [AC_MSG_ERROR([$1 is missing. Install it, or leave out --with-$1.])],
          [AC_MSG_NOTICE([building without $1: files that need it will be refused])])
])

AC_ARG_ENABLE([tools],
    [AS_HELP_STRING([--disable-tools], [build only the library, which needs only SIMDe])],
    [], [enable_tools=yes])
AM_CONDITIONAL([TOOLS], [test "$enable_tools" = yes])
PKG_PROG_PKG_CONFIG
AS_IF([test "$enable_tools" = yes], [
    PKG_CHECK_MODULES([JANSSON], [jansson])
    PKG_CHECK_MODULES([STB], [stb])
    SHOAL_FILE_LIBRARY([libpng], [PKG_CHECK_MODULES([LIBPNG], [libpng], [found=yes], [:])])
    SHOAL_FILE_LIBRARY([libtiff], [PKG_CHECK_MODULES([LIBTIFF], [libtiff-4 >= 4.1], [found=yes], [:])])
    SHOAL_FILE_LIBRARY([tinyexr], [AC_CHECK_HEADER([tinyexr.h],
        [AC_CHECK_LIB([tinyexr], [InitEXRHeader], [found=yes; AC_SUBST([TINYEXR_LIBS], [-ltinyexr])])])])
])

PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# The shaders are tested wherever there is something to run them with.
PKG_CHECK_MODULES([VULKAN], [vulkan], [AC_CHECK_PROGS([GLSLANG], [glslangValidator glslang])], [:])
AM_CONDITIONAL([HAVE_VULKAN], [test -n "$GLSLANG" && test "$cross_compiling" = no])
AC_ARG_VAR([PYTHON], [a Python with numpy and wgpu, to test the WGSL shaders])
AC_CHECK_PROGS([PYTHON], [python3], [false])
AM_CONDITIONAL([HAVE_WGPU], [$PYTHON -c 'import numpy, wgpu' 2>/dev/null])

# Last, since configure's own probes raise warnings.
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [CFLAGS="$CFLAGS -Werror"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
