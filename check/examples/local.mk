check_PROGRAMS += %D%/png_kinds
%C%_png_kinds_SOURCES = %D%/png_kinds.c examples/picture.c
%C%_png_kinds_CPPFLAGS = $(AM_CPPFLAGS) $(PNG_CFLAGS)
%C%_png_kinds_LDADD = $(PNG_LIBS)

EXAMPLE_TESTS = %D%/examples.sh %D%/filter.sh
TESTS += $(EXAMPLE_TESTS)
EXTRA_DIST += $(EXAMPLE_TESTS) %D%/small-runs
