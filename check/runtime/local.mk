check_runtime_tests_SOURCES += \
	%D%/cpu_streams.c \
	%D%/opencl.c \
	%D%/report.c
