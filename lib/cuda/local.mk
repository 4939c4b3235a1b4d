lib_libruntime_la_SOURCES += \
	%D%/api.h \
	%D%/backend.c \
	%D%/driver.c \
	%D%/driver.h \
	%D%/memory.c \
	%D%/programs.c \
	%D%/streams.c
