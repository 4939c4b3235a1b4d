/* What the CUDA programs share. */
#ifndef PORTING_EXPECT_H
#define PORTING_EXPECT_H

#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(condition)                                                   \
    do {                                                                    \
        if (!(condition) && failures++ < 10)                                \
            printf("%s:%d: expected %s\n", __FILE__, __LINE__, #condition); \
    } while (0)

#define EXPECT_ERROR(call, want)                                                                   \
    do {                                                                                           \
        cudaError_t got_error = (call);                                                            \
        if (got_error != (want) && failures++ < 10)                                                \
            printf("%s:%d: %s gave %s\n", __FILE__, __LINE__, #call, cudaGetErrorName(got_error)); \
    } while (0)

#define EXPECT_OK(call) EXPECT_ERROR(call, cudaSuccess)

/* In a kernel that has `int *wrong`, where it leaves a line that failed. */
#define EXPECT_IN_KERNEL(condition) ((condition) ? 0 : atomicMax(wrong, __LINE__))

/* Zeroed memory for both sides. */
template <class T> T *shared_array(size_t count)
{
    T *array = nullptr;
    EXPECT_OK(cudaMallocManaged(&array, count * sizeof(T)));
    return static_cast<T *>(memset(static_cast<void *>(array), 0, count * sizeof(T)));
}

static inline void finish()
{
    EXPECT_OK(cudaGetLastError());
    EXPECT_OK(cudaDeviceSynchronize());
}

static inline void finish(int *wrong)
{
    finish();
    if (*wrong && failures++ < 10)
        printf("line %d failed in a kernel\n", *wrong);
    *wrong = 0;
}

static inline int verdict()
{
    puts(failures ? "failed" : "ok");
    return failures != 0;
}

#endif
