TESTS += %D%/bugs.sh %D%/profile.sh
EXTRA_DIST += %D%/bugs %D%/bugs.sh %D%/costs.c %D%/profile.sh %D%/sound.c
