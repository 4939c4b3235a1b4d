lib_libruntime_la_SOURCES += \
	%D%/accesses.c \
	%D%/backend.c \
	%D%/findings.c \
	%D%/findings.h \
	%D%/meetings.c \
	%D%/memory.c \
	%D%/memory.h \
	%D%/order.c \
	%D%/order.h \
	%D%/profile/costs.c \
	%D%/profile/ledger.c \
	%D%/profile/ledger.h \
	%D%/profile/meters.c \
	%D%/profile/meters.h \
	%D%/profile/page.c \
	%D%/profile/pictures.c \
	%D%/profile/profile.c \
	%D%/profile/profile.h \
	%D%/profile/words.c \
	%D%/races.c \
	%D%/races.h \
	%D%/regions.c \
	%D%/reports.c \
	%D%/run.c \
	%D%/run.h \
	%D%/serial.c \
	%D%/serial.h
