PORTING_TESTS = \
	%D%/arithmetic.cu \
	%D%/language.cu \
	%D%/lock_step.cu \
	%D%/runtime.cu \
	%D%/warps.cu
TESTS += $(PORTING_TESTS)
EXTRA_DIST += $(PORTING_TESTS) %D%/call_opencl.c %D%/expect.h
