/* The ways into textures and surfaces, each of which is an error that says what to use. */
#ifndef SCYTHE_CUDA_UNSUPPORTED_H
#define SCYTHE_CUDA_UNSUPPORTED_H

#include "../driver_types.h"

#define SY_NO_TEXTURES_MESSAGE_                                                                                   \
    "textures and surfaces are not supported; read through a const __restrict__ pointer, and interpolate in the " \
    "kernel"
#define SY_NO_TEXTURES_ SY_UNSUPPORTED_(SY_NO_TEXTURES_MESSAGE_)

/* clang-format off */
typedef unsigned long long cudaTextureObject_t SY_NO_TEXTURES_, cudaSurfaceObject_t SY_NO_TEXTURES_;
typedef void *cudaArray_t SY_NO_TEXTURES_, *cudaMipmappedArray_t SY_NO_TEXTURES_;
struct SY_NO_TEXTURES_ cudaArray;
struct SY_NO_TEXTURES_ cudaChannelFormatDesc { int x; };
struct SY_NO_TEXTURES_ cudaResourceDesc { int x; };
struct SY_NO_TEXTURES_ cudaTextureDesc { int x; };
enum { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };

#ifdef __CUDA__
template <class Value, int = 1, int = 0> struct SY_NO_TEXTURES_ texture {};
#define SY_NO_FETCH_(name) template <class Value = float, class... Arguments> __device__ Value name(Arguments...) SY_NO_TEXTURES_;
SY_NO_FETCH_(tex1D) SY_NO_FETCH_(tex1Dfetch) SY_NO_FETCH_(tex2D) SY_NO_FETCH_(tex3D)
SY_NO_FETCH_(surf1Dread) SY_NO_FETCH_(surf2Dread) SY_NO_FETCH_(surf1Dwrite) SY_NO_FETCH_(surf2Dwrite)
#endif
/* clang-format on */

#endif
