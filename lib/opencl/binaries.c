/* The driver's binaries, on their way to and from the disk cache. */
#include "lib/opencl/opencl.h"

#include <stdio.h>
#include <stdlib.h>

void opencl_name_compiler(const opencl_device *d, const char *options, char *name, size_t bytes)
{
    char platform[256] = "", version[256] = "", driver[256] = "";
    d->cl.GetPlatformInfo(d->platform, CL_PLATFORM_VERSION, sizeof platform - 1, platform, NULL);
    d->cl.GetDeviceInfo(d->id, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    d->cl.GetDeviceInfo(d->id, CL_DRIVER_VERSION, sizeof driver - 1, driver, NULL);
    snprintf(name, bytes, "%s, %s, %s, %s, %s", platform, driver, d->name, version, options);
}

bool opencl_load_binary(const opencl_device *d, const cache_key *key, const char *options, cl_kernel *handle)
{
    size_t bytes;
    const unsigned char *binary = cache_load(key, &bytes);
    cl_program unit = binary ? d->cl.CreateProgramWithBinary(d->context, 1, &d->id, &bytes, &binary, NULL, NULL) : NULL;
    free((void *)binary);
    if (!unit)
        return false;
    bool is_loaded = d->cl.BuildProgram(unit, 1, &d->id, options, NULL, NULL) == CL_SUCCESS &&
                     d->cl.CreateKernelsInProgram(unit, 1, handle, NULL) == CL_SUCCESS;
    d->cl.ReleaseProgram(unit);
    return is_loaded;
}

void opencl_keep_binary(const opencl_device *d, const cache_key *key, cl_program unit)
{
    /* PoCL compiles the kernel once more to answer. */
    if (!cache_has_place(key))
        return;
    size_t bytes = 0;
    d->cl.GetProgramInfo(unit, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    void *binary = bytes ? malloc(bytes) : NULL;
    if (binary && d->cl.GetProgramInfo(unit, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) == CL_SUCCESS)
        cache_store(key, binary, bytes);
    free(binary);
}
