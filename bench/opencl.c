/* OpenCL's side, on the first device of the first platform. A benchmark is the kernel `run` of bench/opencl/NAME.cl
   below the current folder, and is built at its first launch, as Scythe's are. */
#define CL_TARGET_OPENCL_VERSION 120
#include "bench/side.h"
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffers[MAX_BUFFERS];

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        side_fail("%s failed with OpenCL's error %d", what, status);
}

#define CHECK(call) check(call, #call)

const char *side_open(void)
{
    static char name[256];
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        (void)fputs("no OpenCL device\n", stderr);
        return NULL;
    }
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    cl_int status;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    return name;
}

bool side_load(const bench_job *job)
{
    char path[256], *source = NULL;
    (void)snprintf(path, sizeof path, "bench/opencl/%s.cl", job->name);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    if (getdelim(&source, &(size_t){0}, '\0', file) < 0 || fclose(file) != 0)
        side_fail("cannot read %s", path);

    cl_int status;
    program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    free(source);
    for (int i = 0; i < job->buffer_count; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, job->bytes[i], NULL, &status);
        check(status, "clCreateBuffer");
    }
    return true;
}

static void build_kernel(const bench_job *job)
{
    cl_device_fp_config abilities;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, NULL));
    bool rounds_correctly = abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    const char *options = rounds_correctly ? "-I . -cl-fp32-correctly-rounded-divide-sqrt" : "-I .";
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
        side_fail("cannot build %s:\n%s", job->name, log);
    }
    cl_int status;
    kernel = clCreateKernel(program, "run", &status);
    check(status, "clCreateKernel");
    for (int i = 0; i < job->buffer_count; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof buffers[i], (const void *)&buffers[i]));
    CHECK(clSetKernelArg(kernel, job->buffer_count, sizeof job->n, &job->n));
}

void side_upload(const bench_job *job, int buffer)
{
    CHECK(
        clEnqueueWriteBuffer(queue, buffers[buffer], CL_TRUE, 0, job->bytes[buffer], job->host[buffer], 0, NULL, NULL));
    side_wait();
}

void side_download(const bench_job *job, int buffer)
{
    CHECK(
        clEnqueueReadBuffer(queue, buffers[buffer], CL_TRUE, 0, job->bytes[buffer], job->host[buffer], 0, NULL, NULL));
}

void side_launch(const bench_job *job)
{
    if (!kernel)
        build_kernel(job);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, job->global[1] > 1 ? 2 : 1, NULL, job->global, job->group, 0, NULL,
                                 NULL));
}

void side_wait(void)
{
    CHECK(clFinish(queue));
}

void side_unload(const bench_job *job)
{
    for (int i = 0; i < job->buffer_count; i++)
        CHECK(clReleaseMemObject(buffers[i]));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    kernel = NULL;
}
