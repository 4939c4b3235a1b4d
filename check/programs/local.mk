EXTRA_DIST += %D%/expect.h
