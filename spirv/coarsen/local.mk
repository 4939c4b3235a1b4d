spirv_libspirv_la_SOURCES += \
	%D%/advise.c \
	%D%/coarsen.c \
	%D%/coarsen.h \
	%D%/difference.c \
	%D%/difference.h \
	%D%/weave.c \
	%D%/weave.h
