spirv_libspirv_la_SOURCES += \
	%D%/counters.c \
	%D%/counters.h \
	%D%/loops.c \
	%D%/loops.h \
	%D%/ranges.c \
	%D%/ranges.h \
	%D%/traits.c \
	%D%/traits.h
