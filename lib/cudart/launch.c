/* Launching kernels, and what a program may ask about them. */
#include "lib/cudart/launch.h"

#include "lib/cudart/modules.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A launch's arguments may launch too. */
enum { MOST_NESTED_LAUNCHES = 16 };

typedef struct {
    operation head;
    const symbol *kernel;
    sy_grid grid;
    char arguments[]; /* with no padding */
} launch;

static _Thread_local bool is_in_chevrons;

static const sy_kernel_info *info_of(const symbol *kernel)
{
    return &kernel->module->info->module->kernels[kernel->index];
}

static const sy_cuda_kernel_info *needs_of(const symbol *kernel)
{
    return &kernel->module->info->kernels[kernel->index];
}

int most_threads_in_block(void)
{
    size_t most = device_info()->max_group_size;
    return most < MOST_THREADS_IN_BLOCK ? (int)most : MOST_THREADS_IN_BLOCK;
}

int most_threads_on_unit(void)
{
    return most_threads_in_block() * (device_info()->is_gpu ? 2 : 1);
}

static int thread_limit(const symbol *kernel)
{
    int bound = (int)needs_of(kernel)->launch_bound;
    return bound > 0 && bound < most_threads_in_block() ? bound : most_threads_in_block();
}

static size_t shared_room(const symbol *kernel)
{
    size_t all = device_info()->local_bytes, declared = needs_of(kernel)->shared_bytes;
    return declared < all ? all - declared : 0;
}

/* ---- managed variables ---- */

static sy_event move_managed(sy_queue *q, const cuda_module *module, bool is_homeward, sy_event latest)
{
    for (size_t i = 0; i < module->info->variable_count && sy_event_status(latest) == SY_OK; i++) {
        symbol *variable = &module->variables[i];
        if (!variable->is_managed)
            continue;
        void *host = variable->host, *device = variable_on_device(variable);
        latest = sy_memcpy(q, is_homeward ? host : device, is_homeward ? device : host, variable->bytes);
    }
    return latest;
}

static void point_at_managed(const cuda_module *module, char *argument)
{
    uintptr_t address;
    memcpy(&address, argument, sizeof address);
    for (size_t i = 0; i < module->info->variable_count; i++) {
        symbol *variable = &module->variables[i];
        uintptr_t offset = address - (uintptr_t)variable->host;
        if (variable->is_managed && offset < variable->bytes)
            memcpy(argument, &(uintptr_t){(uintptr_t)variable_on_device(variable) + offset}, sizeof address);
    }
}

/* ---- launching ---- */

static sy_event perform(sy_queue *q, const operation *self)
{
    const launch *l = (const launch *)self;
    const sy_kernel_info *info = info_of(l->kernel);
    sy_argument arguments[info->parameter_count + 1];
    for (size_t i = 0, offset = 0; i < info->parameter_count; offset += info->parameters[i++].size)
        arguments[i] = sy_argument_of_value(l->arguments + offset, info->parameters[i].size);

    const cuda_module *module = l->kernel->module;
    if (module->has_managed)
        move_managed(q, module, false, (sy_event){0});
    sy_event event = sy_launch_array(q, info->stub, l->grid, info->parameter_count, arguments);
    return module->has_managed ? move_managed(q, module, true, event) : event;
}

static cudaError_t check_shape(const symbol *kernel, dim3 grid, dim3 block, size_t shared_bytes)
{
    double threads = (double)block.x * block.y * block.z;
    if (threads == 0 || threads > most_threads_in_block() || block.z > DEEPEST_BLOCK || grid.x == 0 || grid.y == 0 ||
        grid.z == 0 || grid.x > INT_MAX || grid.y > TALLEST_GRID || grid.z > TALLEST_GRID)
        return cudaErrorInvalidConfiguration;
    return threads > thread_limit(kernel) || shared_bytes > shared_room(kernel) ? cudaErrorInvalidValue : cudaSuccess;
}

static cudaError_t find_kernel(const void *stub, const symbol **kernel)
{
    TRY(device_enter());
    *kernel = module_find_kernel(stub);
    return *kernel ? cudaSuccess : cudaErrorInvalidDeviceFunction;
}

cudaError_t launch_prepare(const cudaKernelNodeParams *request, operation **result)
{
    REQUIRE(request && !request->extra, cudaErrorInvalidValue);
    const symbol *kernel;
    dim3 grid = request->gridDim, block = request->blockDim;
    TRY(find_kernel(request->func, &kernel));
    TRY(check_shape(kernel, grid, block, request->sharedMemBytes));
    const sy_kernel_info *info = info_of(kernel);
    REQUIRE(request->kernelParams || info->parameter_count == 0, cudaErrorInvalidValue);

    size_t bytes = sizeof(launch);
    for (uint32_t i = 0; i < info->parameter_count; i++)
        bytes += info->parameters[i].size;
    launch *l = malloc(bytes);
    REQUIRE(l, cudaErrorMemoryAllocation);
    sy_grid threads = sy_range((size_t)grid.x * block.x, (size_t)grid.y * block.y, (size_t)grid.z * block.z);
    *l = (launch){
        {perform, bytes}, kernel, sy_nd_range(threads, sy_range(block.x, block.y, block.z), request->sharedMemBytes)};
    for (size_t i = 0, offset = 0; i < info->parameter_count; offset += info->parameters[i++].size) {
        memcpy(l->arguments + offset, request->kernelParams[i], info->parameters[i].size);
        if (kernel->module->has_managed && (info->parameters[i].flags & SY_PARAMETER_POINTER))
            point_at_managed(kernel->module, l->arguments + offset);
    }
    *result = &l->head;
    return cudaSuccess;
}

/* An empty grid is let pass, since sound programs launch one when they have nothing to do. */
static void keep_refusal(const cudaKernelNodeParams *request, cudaError_t error)
{
    const symbol *kernel = module_find_kernel(request->func);
    dim3 grid = request->gridDim, block = request->blockDim;
    char *message;
    if (kernel && grid.x && grid.y && grid.z &&
        asprintf(&message, "%s<<<(%u, %u, %u), (%u, %u, %u), %u>>> did not run (%s)", info_of(kernel)->name, grid.x,
                 grid.y, grid.z, block.x, block.y, block.z, request->sharedMemBytes, cudaGetErrorName(error)) >= 0)
        error_keep_unread(message);
}

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    cudaKernelNodeParams request = {(void *)stub, grid, block, MIN(shared_bytes, UINT_MAX), arguments, NULL};
    operation *work;
    cudaError_t refusal = launch_prepare(&request, &work);
    if (refusal && is_in_chevrons)
        keep_refusal(&request, refusal);
    is_in_chevrons = false;
    TRY(refusal);
    /* Kernels on two streams must not each have a copy of a managed variable. */
    bool waits = ((const launch *)work)->kernel->module->has_managed;
    cudaError_t error = waits ? stream_complete(stream, work) : stream_submit(stream, work, NULL);
    free(work);
    return error_return(error);
}

/* Blocks start in any order, perhaps one at a time, as the device's `cooperativeLaunch` says. */
cudaError_t cudaLaunchCooperativeKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                                        cudaStream_t stream)
{
    (void)stub, (void)grid, (void)block, (void)arguments, (void)shared_bytes, (void)stream;
    return error_return(cudaErrorNotSupported);
}

/* ---- <<<...>>> ---- */

typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} configuration;

static _Thread_local configuration configurations[MOST_NESTED_LAUNCHES];
static _Thread_local unsigned configuration_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    REQUIRE(configuration_count < MOST_NESTED_LAUNCHES, cudaErrorLaunchOutOfResources);
    configurations[configuration_count++] = (configuration){grid, block, shared_bytes, stream};
    return cudaSuccess;
}

__attribute__((visibility("default"))) cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block,
                                                                              size_t *shared_bytes,
                                                                              cudaStream_t *stream);

/* A stub that is called as a plain function gets an empty grid, and so fails to launch. */
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream)
{
    configuration top = configuration_count ? configurations[--configuration_count] : (configuration){0};
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    is_in_chevrons = true;
    return cudaSuccess;
}

/* ---- questions ---- */

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *stub)
{
    REQUIRE(attributes, cudaErrorInvalidValue);
    const symbol *kernel;
    TRY(find_kernel(stub, &kernel));
    *attributes = (cudaFuncAttributes){
        .sharedSizeBytes = needs_of(kernel)->shared_bytes,
        .localSizeBytes = needs_of(kernel)->private_bytes,
        .maxThreadsPerBlock = thread_limit(kernel),
        .ptxVersion = COMPUTE_CAPABILITY,
        .binaryVersion = COMPUTE_CAPABILITY,
        .maxDynamicSharedSizeBytes = (int)shared_room(kernel),
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
    };
    return cudaSuccess;
}

/* A launch may take all the shared memory that there is without asking first. */
cudaError_t cudaFuncSetAttribute(const void *stub, enum cudaFuncAttribute attribute, int value)
{
    const symbol *kernel;
    TRY(find_kernel(stub, &kernel));
    REQUIRE(attribute == cudaFuncAttributePreferredSharedMemoryCarveout ||
                (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && (size_t)value <= shared_room(kernel)),
            cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *stub, int block_size,
                                                          size_t shared_bytes)
{
    REQUIRE(blocks && block_size > 0, cudaErrorInvalidValue);
    const symbol *kernel;
    TRY(find_kernel(stub, &kernel));
    *blocks = 0;
    if (block_size > thread_limit(kernel) || shared_bytes > shared_room(kernel))
        return cudaSuccess;
    shared_bytes += needs_of(kernel)->shared_bytes;
    size_t by_threads = most_threads_on_unit() / sy_round_up(block_size, WARP_SIZE);
    size_t by_memory = shared_bytes ? device_info()->local_bytes / shared_bytes : SIZE_MAX;
    *blocks = (int)MIN(MIN(by_threads, by_memory), MOST_BLOCKS_ON_UNIT);
    return cudaSuccess;
}
