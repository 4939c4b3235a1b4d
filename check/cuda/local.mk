check_PROGRAMS += %D%/every-operation %D%/maths-tests
TESTS += %D%/offline.sh %D%/maths-tests
EXTRA_DIST += %D%/offline.sh %D%/declarations.c

%C%_every_operation_SOURCES = %D%/every_operation.c
%C%_every_operation_LDADD = spirv/libspirv.la

%C%_maths_tests_SOURCES = %D%/maths.c check/suites.c check/suites.h
%C%_maths_tests_LDADD = %D%/library.o $(CHECK_LIBS) -lm

# The very module that becomes PTX, with calls in place of the GPU's instructions and of its fused multiply-add.
CLEANFILES += %D%/library.o
%D%/library.o: spirv/ptx/library.ll
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -E -e '/^target /d; s/addrspace\(4\)//g; s/"target-(cpu|features)"="[^"]*"//g' \
	    -e 's/@llvm\.nvvm\.([a-z]+)\.approx\.ftz\.d/@model_double_\1/' \
	    -e 's/@llvm\.nvvm\.([a-z0-9]+)[a-z0-9.]*/@model_\1/; s/@llvm\.fmuladd\.f32/@fmaf/; s/@llvm\.fmuladd\.f64/@fma/' $< | \
	    $(LLVM_BINDIR)/llc -O1 -relocation-model=pic -filetype=obj -o $@
