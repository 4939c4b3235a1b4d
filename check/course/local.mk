TESTS += %D%/course.sh
EXTRA_DIST += %D%/course.sh %D%/follow

course: $(STAGE)
	$(AM_TESTS_ENVIRONMENT) REMAKE_COURSE=yes bash $(srcdir)/%D%/course.sh
.PHONY: course
