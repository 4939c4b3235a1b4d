check_PROGRAMS += %D%/for-nvidia
TESTS += %D%/intel_source.sh %D%/offline.sh
EXTRA_DIST += %D%/intel_source.sh %D%/offline.sh
AM_TESTS_ENVIRONMENT += export CLANG='$(CLANG)';

%C%_for_nvidia_SOURCES = %D%/for_nvidia.c
%C%_for_nvidia_LDADD = spirv/libspirv.la
