spirv_libspirv_la_SOURCES += \
	%D%/read.c \
	%D%/spirv.h \
	%D%/write.c
