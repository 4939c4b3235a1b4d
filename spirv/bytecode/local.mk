spirv_libspirv_la_SOURCES += \
	spirv/analysis/barrier_cut.c \
	spirv/analysis/barrier_cut.h \
	spirv/analysis/liveness.c \
	spirv/analysis/liveness.h \
	spirv/analysis/sweep.c \
	spirv/analysis/sweep.h \
	spirv/analysis/uniformity.c \
	spirv/analysis/uniformity.h

spirv_libspirv_la_SOURCES += \
	%D%/access.c \
	%D%/bytecode.h \
	%D%/emit.c \
	%D%/emitter.c \
	%D%/emitter.h \
	%D%/flow.c \
	%D%/registers.c
