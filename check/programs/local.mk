PROGRAM_TESTS = \
	%D%/barrier_shapes.c \
	%D%/collectives.c \
	%D%/idle_lanes.c \
	%D%/maths.c \
	%D%/parting.c \
	%D%/printf.c \
	%D%/reductions.c \
	%D%/sub_groups_apart.c \
	%D%/untyped_memory.c
TESTS += $(PROGRAM_TESTS)
EXTRA_DIST += $(PROGRAM_TESTS) %D%/expect.h
