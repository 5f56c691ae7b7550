# One non-recursive Makefile. Each directory's local.am adds its files to the lists begun here.
ACLOCAL_AMFLAGS = -I tools/m4

AM_CPPFLAGS = -I$(srcdir)/include -D_DEFAULT_SOURCE
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wno-unknown-pragmas

EXTRA_DIST = README.md NEWS.md docs
CLEANFILES =
TESTS =
bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
noinst_LTLIBRARIES =

include include/local.am
include lib/local.am
include tools/package/local.am
include tools/shaders/local.am
if TOOLS
include tools/local.am
endif
include bench/local.am
include tests/local.am
