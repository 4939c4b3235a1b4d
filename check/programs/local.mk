PROGRAM_TESTS = \
	%D%/aggregates.c \
	%D%/atomics.c \
	%D%/barrier_shapes.c \
	%D%/coarsened_reduction.c \
	%D%/collectives.c \
	%D%/half_and_bits.c \
	%D%/idioms.c \
	%D%/idle_lanes.c \
	%D%/maths.c \
	%D%/parting.c \
	%D%/printf.c \
	%D%/reductions.c \
	%D%/sub_groups_apart.c \
	%D%/untyped_memory.c
TESTS += $(PROGRAM_TESTS)
EXTRA_DIST += $(PROGRAM_TESTS) %D%/agree.h %D%/expect.h
