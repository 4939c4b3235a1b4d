noinst_LTLIBRARIES += tools/import/libimport.la
tools_import_libimport_la_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
tools_import_libimport_la_LIBADD = $(LLVM_LIBS)
tools_import_libimport_la_SOURCES = \
	%D%/import.c \
	%D%/import.h
