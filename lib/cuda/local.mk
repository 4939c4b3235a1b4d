lib_libruntime_la_SOURCES += \
	%D%/backend.c
