spirv_libspirv_la_SOURCES += \
	%D%/access.c \
	%D%/bytecode.h \
	%D%/emit.c \
	%D%/emitter.c \
	%D%/emitter.h \
	%D%/flow.c \
	%D%/fusion.c \
	%D%/registers.c \
	%D%/variables.c
