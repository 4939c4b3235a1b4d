spirv_libspirv_la_SOURCES += \
	%D%/emit.c \
	%D%/opencl_c.h
