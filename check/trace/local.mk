TESTS += %D%/trace.sh
EXTRA_DIST += %D%/trace.sh %D%/traced.c
