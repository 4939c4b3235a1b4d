check_compiler_tests_SOURCES += check/compiler/spirv.c
check_runtime_tests_SOURCES += check/runtime/report.c
