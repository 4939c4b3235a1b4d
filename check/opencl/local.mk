check_runtime_tests_SOURCES += check/runtime/opencl.c
