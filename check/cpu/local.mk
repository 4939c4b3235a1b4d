TESTS += %D%/hostcode.sh %D%/run-memory.sh
EXTRA_DIST += %D%/hostcode.sh %D%/memory.c %D%/patterns.c %D%/run-memory.sh %D%/stepped.c
