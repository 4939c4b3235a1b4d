include_HEADERS = %D%/scythe.h
pkginclude_HEADERS = %D%/scythe/cuda_module.h %D%/scythe/device.h %D%/scythe/kernel.h %D%/scythe/module.h
public_headers = $(include_HEADERS) $(pkginclude_HEADERS) $(cudainclude_HEADERS) $(cudaparts_HEADERS)

cudaincludedir = $(pkgincludedir)/cuda
cudainclude_HEADERS = \
	%D%/scythe/cuda/cooperative_groups.h \
	%D%/scythe/cuda/cuComplex.h \
	%D%/scythe/cuda/cuda.h \
	%D%/scythe/cuda/cuda_bf16.h \
	%D%/scythe/cuda/cuda_fp16.h \
	%D%/scythe/cuda/cuda_fp8.h \
	%D%/scythe/cuda/cuda_runtime.h \
	%D%/scythe/cuda/cuda_runtime_api.h \
	%D%/scythe/cuda/driver_types.h \
	%D%/scythe/cuda/host_defines.h \
	%D%/scythe/cuda/math_constants.h \
	%D%/scythe/cuda/vector_types.h

cudapartsdir = $(cudaincludedir)/scythe_cuda
cudaparts_HEADERS = \
	%D%/scythe/cuda/scythe_cuda/atomics.h \
	%D%/scythe/cuda/scythe_cuda/c_library.h \
	%D%/scythe/cuda/scythe_cuda/integers.h \
	%D%/scythe/cuda/scythe_cuda/maths.h \
	%D%/scythe/cuda/scythe_cuda/rounding.h \
	%D%/scythe/cuda/scythe_cuda/short_floats.h \
	%D%/scythe/cuda/scythe_cuda/threads.h \
	%D%/scythe/cuda/scythe_cuda/typed_calls.h \
	%D%/scythe/cuda/scythe_cuda/unsupported.h \
	%D%/scythe/cuda/scythe_cuda/warps.h

# CUDA's other names for parts of these two headers. Each is installed as one line that includes the whole.
runtime_aliases = builtin_types.h cuda_device_runtime_api.h cuda_profiler_api.h device_atomic_functions.h \
	device_functions.h device_launch_parameters.h device_types.h driver_functions.h math_functions.h \
	sm_20_atomic_functions.h sm_30_intrinsics.h sm_32_intrinsics.h sm_60_atomic_functions.h vector_functions.h
group_aliases = cooperative_groups/memcpy_async.h cooperative_groups/reduce.h cooperative_groups/scan.h

install-cuda-aliases:
	$(MKDIR_P) '$(DESTDIR)$(cudaincludedir)/cooperative_groups'
	cd '$(DESTDIR)$(cudaincludedir)' && \
	    echo '#include "cuda_runtime.h"' | tee $(runtime_aliases) >/dev/null && \
	    echo '#include "../cooperative_groups.h"' | tee $(group_aliases) >/dev/null

uninstall-cuda-aliases:
	-cd '$(DESTDIR)$(cudaincludedir)' && rm -f $(runtime_aliases) $(group_aliases)
