check_runtime_tests_SOURCES += \
	%D%/cache.c \
	%D%/cpu_streams.c \
	%D%/failures.c \
	%D%/graphs.c \
	%D%/kernels.c \
	%D%/model.c \
	%D%/modules.c \
	%D%/opencl.c \
	%D%/order.c \
	%D%/recorder.c \
	%D%/recorder.h \
	%D%/refusals.c \
	%D%/report.c \
	%D%/rig.c \
	%D%/rig.h \
	%D%/spares.c \
	%D%/transfers.c \
	%D%/variants.c
