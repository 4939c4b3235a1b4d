#!/bin/bash
# scythe-cc in nvcc's place: options, mixed builds, refusals, and the ways out of CUDA.
# shellcheck source=check/commands/cc/common.sh
. "${srcdir:?}/check/commands/cc/common.sh"

toolkit=$(dirname "$(realpath "$(command -v scythe-cc)")")/../lib/scythe/cuda

printf '\xef\xbb\xbf' >'first kernel.cu'
sed 's/$/\r/' >>'first kernel.cu' <<'END'
#include <cuda.h>
#include <device_launch_parameters.h>
#include "factor.h"
#if defined __HIP__ || defined __HIPCC__ || !defined __CUDACC__
#error "this is CUDA"
#endif
__constant__ int offsets[2] = {0, 2};
template <class T> __global__ void scale(T *values, T by)
{
    T table[] = {values[threadIdx.x], 0}, *first = table;
    values[threadIdx.x] = *first * by + offsets[by % 2];
}
template <class... P, class... A> void launch(void (*kernel)(P...), A... arguments) { kernel << <1, 1>> > (arguments...); }
extern "C" void run(int *value)
{
#pragma omp parallel num_threads(1)
    launch(scale<int>, value, FACTOR);
}
END
echo '#define FACTOR (BASE + 1)' >factor.h
cat >main.c <<'END'
#include <cuda_runtime.h>
void run(int *value), show(int value);
int main(void)
{
    int *value;
    cudaMallocManaged((void **)&value, sizeof *value, cudaMemAttachGlobal);
    *value = 8;
    run(value);
    cudaDeviceSynchronize();
    show(*value);
}
END
printf '%s\n' '#include <cstdio>' 'extern "C" void show(int value) { int *p = new int(value); printf("%d", *p); delete p; }' >show.cpp

# A toolkit whose headers must not be read.
mkdir -p nvidia/crt
touch nvidia/crt/host_config.h
echo '#error "the wrong header"' | tee nvidia/cuda.h >nvidia/cuda_runtime.h

expect "nvcc's options, and three languages in one command" gives 42 -ccbin g++ -arch sm_60 -m64 --threads 0 -t4 -G \
    -gencode arch=compute_70,code=sm_70 --generate-code=arch=compute_90,code=sm_90 -Xptxas -v -lineinfo \
    -Xcompiler -Wall,-DBASE=4 --compiler-options '-O1 "-Wl,-z,relro"' -std c++14 --use_fast_math -Werror all-warnings -Invidia \
    --expt-relaxed-constexpr -Xlinker -z,now 'first kernel.cu' main.c show.cpp -lcudart -lcuda

by_parts() {
    cp 'first kernel.cu' kernel.cpp
    scythe-cc -x cu -dc -MMD -DBASE=2 -Xcompiler -fopenmp kernel.cpp && scythe-cc -dlink kernel.o -o link.o &&
        scythe-cc -c main.c show.cpp && gives 26 main.o show.o kernel.o link.o -cudart static -lgomp &&
        prints 'kernel.o: kernel.cpp factor.h' sed -z 's,\\\n,,g; s, [^ ]*/cuda/[^ ]*,,g; s,  *, ,g' kernel.d
}
expect "objects, -x cu and a dependency file" by_parts

with_gcc() {
    "$toolkit/bin/nvcc" -std c++17 -c show.cpp && gcc -I"$toolkit/include" main.c show.o kernel.o -L"$toolkit/lib64" \
        -lcudart -lcuda -l:libomp.so.5 -o program && prints 26 ./program
}
expect "the toolkit's layout serves gcc" with_gcc

expect "an option that cannot be honoured" fails_with "'-cubin' is not supported; use" -cubin 'first kernel.cu'
expect "linking one of NVIDIA's libraries" fails_with "cuFFT is not supported; use" main.o -lcudart -lcufft

# refuses TEXT SOURCE_LINE: one error, at that line.
refuses() {
    printf '%s\n' '__global__ void child() {}' "$2" >refused.cu
    fails_with "$1" -include scythe.h -c refused.cu && prints 1 grep -c 'error:' log && grep -q "^refused.cu:2:.*error: .*$1" log
}
expect "inline PTX" refuses "PTX is not supported; use" '__global__ void k(int *p) { asm("mov.u32 %0, %%smid;" : "=r"(*p)); }'
expect "textures" refuses "are not supported; read" '__global__ void k(cudaTextureObject_t t) {}'
expect "PTX's own constraints" refuses "PTX is not supported; use" \
    '__global__ void k(float *p) { asm("ex2.approx.f32 %0, %0;" : "+f"(*p)); }'
expect "a texture's uses add no errors" refuses "are not supported; read" \
    'texture<float> t; __global__ void k(float *p) { *p = tex1Dfetch(t, 0); } void f() { cudaUnbindTexture(t); }'
expect "a C kernel may be declared, but not defined" refuses "use __global__" \
    'extern "C" SY_KERNEL void declared(int *p); SY_KERNEL void defined(int *p) { *p = 1; }'
expect "a launch from a kernel" refuses "launch it from the host" '__global__ void k() { child<<<1, 1>>>(); }'
expect "NVIDIA's libraries" refuses "Thrust is not supported; use" '#include <thrust/sort.h>'
expect "recursion" refuses "write 'f(int)' as a loop" \
    '__device__ int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } __global__ void k(int *p) { *p = f(*p); }'
expect "no temporary file is left" leaves_nothing

emits_opencl() {
    scythe-cc --emit=opencl -DBASE=2 'first kernel.cu' -o kernel.cl &&
        grep -q 'kernel void scale_int(' kernel.cl && grep -q 'argument 1, by: an integer of 4 bytes' kernel.cl &&
        grep -q 'offsets: 8 bytes at 0' kernel.cl &&
        gcc "$srcdir/check/porting/call_opencl.c" -l:libOpenCL.so.1 -o call_opencl && prints 26 ./call_opencl kernel.cl
}
expect "--emit=opencl runs without Scythe, as its note says" emits_opencl

asks_for_svm_only_if_needed() {
    echo '__global__ void kept(int *p) { int *q = p + threadIdx.x; for (int i = 0; i < *q; i++) *q -= __shfl_xor(i, 1); }
          __global__ void stored(int **p) { **p = 1; }' >notes.cu
    scythe-cc --emit=opencl notes.cu && prints $'call kept\ncall stored\nIt follows' grep -oE 'call \w+|It follows' notes.cl
}
expect "the note asks for SVM only where a kernel needs it" asks_for_svm_only_if_needed

checker_fails_the_program() {
    echo '__global__ void k(int *p) { p[threadIdx.x] = 1; }
          int main() { int *p; cudaMalloc(&p, 16); k<<<1, 5>>>(p); }' >stray.cu
    scythe-cc stray.cu -o stray || return
    SCYTHE_DEVICE=check ./stray 2>log
    (($? == 1)) && grep 'bounds: stray.cu:1' log
}
expect "a report from the checker makes the exit status 1" checker_fails_the_program

checker_tells_of_a_lost_launch() {
    echo '__global__ void k() {}
          int main(int count, char **) { k<<<0, 1>>>(); k<<<1, 2048>>>(); return count > 1 && !cudaGetLastError(); }' >lost.cu
    scythe-cc lost.cu -o lost && prints "" ./lost && SCYTHE_DEVICE=check prints "" ./lost asks || return
    SCYTHE_DEVICE=check ./lost 2>log
    (($? == 1)) && grep -F 'k<<<(1, 1, 1), (2048, 1, 1), 0>>> did not run' log
}
expect "so does a refused launch that the program ignores" checker_tells_of_a_lost_launch

for language in cuda:cu c:c; do
    sed -n "/^\`\`\`${language%:*}\$/,/^\`\`\`\$/{/\`/d;p}" "$srcdir/doc/porting.md" >"dot.${language#*:}"
    expect "the guide's port, in ${language%:*}" gives 999000 "dot.${language#*:}"
done
