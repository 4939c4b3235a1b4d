/* The constants that every side's kernels share. OpenCL C includes this too. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#define GROUP 256          /* work-items in a one-dimensional group */
#define TILE 16            /* the edge of a two-dimensional group */
#define BINS 256           /* of the histogram */
#define MAX_ITERATIONS 256 /* of Mandelbrot's recurrence */
#define RADIUS 2           /* of the convolution */
#define CLUSTERS 32
#define FEATURES 8     /* of a point to be clustered */
#define PATH_STEPS 32  /* of a Monte Carlo path */
#define READ_LENGTH 32 /* of the sequences that are aligned */
#define PIPELINE_CHUNKS 16
#define PIPELINE_STEPS 1024 /* multiply-adds for each element, so that computing is worth hiding */

#endif
