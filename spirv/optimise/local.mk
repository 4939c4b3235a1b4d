spirv_libspirv_la_SOURCES += \
	%D%/dead_code.c \
	%D%/evaluate.c \
	%D%/evaluate.h \
	%D%/flow.c \
	%D%/fold.c \
	%D%/optimise.h \
	%D%/simplify.c \
	%D%/spaces.c \
	%D%/struct_params.c \
	%D%/value_numbering.c
