spirv_libspirv_la_SOURCES += \
	%D%/emit.c \
	%D%/library.c \
	%D%/library.h \
	%D%/memory.c \
	%D%/operations.c \
	%D%/prepare.c \
	%D%/ptx.h \
	%D%/writer.c \
	%D%/writer.h

# The maths library: our C and what it needs of libclc become one LLVM module, then PTX, then a C table.
PTX_MATHS_FILES = %D%/maths/hot.c %D%/maths/hot_double.c %D%/maths/rest.c
PTX_MATHS_OBJECTS = %D%/maths/hot.bc %D%/maths/hot_double.bc %D%/maths/rest.bc
EXTRA_DIST += $(PTX_MATHS_FILES) %D%/maths/libclc.h %D%/library.awk
CLEANFILES += $(PTX_MATHS_OBJECTS) %D%/library.ll %D%/library.ptx %D%/library.inc
BUILT_SOURCES += %D%/library.inc
%D%/library.lo: %D%/library.inc

$(PTX_MATHS_OBJECTS): %D%/maths/%.bc: %D%/maths/%.c %D%/maths/libclc.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CLANG) --target=nvptx64-- -march=sm_60 -nogpulib -ffreestanding -O2 \
	    -ffp-contract=off -fno-math-errno -I$(srcdir) -emit-llvm -c $< -o $@

%D%/library.ll: $(PTX_MATHS_OBJECTS)
	$(AM_V_GEN)$(LLVM_BINDIR)/llvm-link $(PTX_MATHS_OBJECTS) | \
	    $(LLVM_BINDIR)/llvm-link --only-needed --internalize - $(LIBCLC) | $(LLVM_BINDIR)/opt -O2 -S -o $@

%D%/library.inc: %D%/library.ll %D%/library.awk
	$(AM_V_GEN)$(LLVM_BINDIR)/llc -O2 -mcpu=sm_60 -mattr=+ptx60 %D%/library.ll -o %D%/library.ptx
	$(AM_V_at)$(AWK) -f $(srcdir)/%D%/library.awk %D%/library.ptx >$@.new && mv $@.new $@
