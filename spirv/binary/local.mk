spirv_libspirv_la_SOURCES += \
	%D%/assemble.c \
	%D%/mapping.c \
	%D%/mapping.h \
	%D%/read.c \
	%D%/read_code.c \
	%D%/read_data.c \
	%D%/reader.h \
	%D%/scan.c \
	%D%/spirv.h \
	%D%/write.c \
	%D%/write_code.c \
	%D%/write_data.c \
	%D%/writer.h
