bin_PROGRAMS += %D%/scythe-info
%C%_scythe_info_SOURCES = %D%/info.c
%C%_scythe_info_LDADD = lib/libruntime.la
LINT_FLAGS += -DPACKAGE_VERSION=\"$(PACKAGE_VERSION)\"
