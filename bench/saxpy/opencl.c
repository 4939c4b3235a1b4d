/* saxpy.c in OpenCL, on the first device. A call that fails shows in the result. */
#define CL_TARGET_OPENCL_VERSION 120
#include "saxpy.h"
#include <CL/cl.h>

int main(void)
{
    const char *source = "kernel void saxpy(global const float *x, global float *y)"
                         "{ size_t i = get_global_id(0); y[i] += 3.0f * x[i]; }";
    float x[COUNT], y[COUNT];
    make_input(x, y);
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return EXIT_FAILURE;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "saxpy", NULL);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof y, y, NULL);
    clSetKernelArg(kernel, 0, sizeof in, (const void *)&in);
    clSetKernelArg(kernel, 1, sizeof out, (const void *)&out);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL);
    return report_result(y);
}
