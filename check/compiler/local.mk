check_compiler_tests_SOURCES += \
	%D%/fixture.c \
	%D%/fixture.h \
	%D%/ir.c \
	%D%/optimise.c
