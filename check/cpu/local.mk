TESTS += %D%/run-memory.sh
EXTRA_DIST += %D%/memory.c %D%/run-memory.sh
