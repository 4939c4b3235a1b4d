spirv_libspirv_la_SOURCES += \
	%D%/instrument.c \
	%D%/instrumenter.h \
	%D%/origins.c \
	%D%/origins.h \
	%D%/plan.h \
	%D%/probes.c \
	%D%/probes.h \
	%D%/undefined.c
