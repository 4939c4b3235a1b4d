spirv_libspirv_la_SOURCES += \
	%D%/loops.c \
	%D%/loops.h \
	%D%/traits.c \
	%D%/traits.h
