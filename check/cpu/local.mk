TESTS += %D%/memory.sh
EXTRA_DIST += %D%/memory.c %D%/memory.sh
