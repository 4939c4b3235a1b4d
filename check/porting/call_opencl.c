/* Runs scale_int(values = {8}, by = 3) from a file of --emit=opencl with nothing but OpenCL, and prints the result. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static char source[1 << 16];
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return 1;
    size_t length = fread(source, 1, sizeof source, file);
    cl_int error = fclose(file), value = 8, by = 3;

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    error |= clGetPlatformIDs(1, &platform, NULL);
    error |= clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, &length, NULL);
    error |= clBuildProgram(program, 1, &device, "", NULL, NULL);

    cl_mem variables = clCreateBuffer(context, CL_MEM_READ_WRITE, 2 * sizeof value, NULL, NULL);
    cl_mem values = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    cl_kernel initialise = clCreateKernel(program, "sy_initialise", NULL);
    cl_kernel scale = clCreateKernel(program, "scale_int", NULL);
    const size_t one = 1;
    error |= clSetKernelArg(initialise, 0, sizeof variables, &variables);
    error |= clEnqueueNDRangeKernel(queue, initialise, 1, NULL, &one, &one, 0, NULL, NULL);
    error |= clSetKernelArg(scale, 0, sizeof values, &values);
    error |= clSetKernelArg(scale, 1, sizeof by, &by);
    error |= clSetKernelArg(scale, 2, sizeof variables, &variables);
    error |= clEnqueueNDRangeKernel(queue, scale, 1, NULL, &one, &one, 0, NULL, NULL);
    error |= clEnqueueReadBuffer(queue, values, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    printf("%d", value);
    return error != CL_SUCCESS;
}
