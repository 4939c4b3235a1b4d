spirv_libspirv_la_SOURCES += \
	%D%/emit.c \
	%D%/ptx.h

spirv_libspirv_la_SOURCES += spirv/analysis/wide.c spirv/analysis/wide.h spirv/lower/collectives.h
