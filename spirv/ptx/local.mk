spirv_libspirv_la_SOURCES += \
	%D%/emit.c \
	%D%/ptx.h
