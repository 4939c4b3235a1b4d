/* CUDA's own maths, its integer intrinsics, named roundings and the 16-bit floats. */
#include "expect.h"

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <fenv.h>

/* `one` keeps the compiler from working these out. */
__global__ void integers(int *wrong, int one)
{
    EXPECT_IN_KERNEL(__clz(one - 1) == 32 && __clzll(one) == 63 && __ffsll((long long)one << 40) == 41);
    EXPECT_IN_KERNEL(__brev(one) == 0x80000000 && __popcll(-one) == 64 && __fns(0x5a * one, 0, 3) == 4);
    EXPECT_IN_KERNEL(__mul24(0x01ffffff * one, 3) == -3 && __umul24(0x01000002 * one, 3) == 6);
    EXPECT_IN_KERNEL(__mulhi(-one, 5) == -1 && __umul64hi(-one, 5) == 4 && __sad(-one, 4, 10) == 15);
    EXPECT_IN_KERNEL(__hadd(INT_MAX * one, INT_MAX) == INT_MAX && __rhadd(one, 2) == 2);
    EXPECT_IN_KERNEL(__byte_perm(0x33221100, 0x77665544, 0x0527 * one) == 0x00552277);
    EXPECT_IN_KERNEL(__funnelshift_l(0xf0000000, 1, 36 * one) == 0x1f && __funnelshift_rc(1, 2, 36 * one) == 2);
    EXPECT_IN_KERNEL(__dp4a(0x01ff0203 * one, 0x04050607, 1) == 33 && __vsadu4(0x00ff0102 * one, 0x01000201) == 258);
    EXPECT_IN_KERNEL(__vaddus4(0xf0017f80 * one, 0x20017f80) == 0xff02feff);
    EXPECT_IN_KERNEL(__vsubss2(0x80007fff * one, 0x0001ffff) == 0x80007fff);
    EXPECT_IN_KERNEL(__vcmplts4(0x80010203 * one, 0x00010302) == 0xff00ff00 &&
                     __vavgs2(0xffff0001 * one, 0) == 0xffff0001);
    EXPECT_IN_KERNEL(__viaddmax_s32_relu(-5 * one, 2, -1) == 0 &&
                     __vimin3_s16x2(0x0001ffff * one, 0, 0x80000005) == 0x8000ffff);
    EXPECT_IN_KERNEL(abs(-one) == 1 && std::abs(-2L * one) == 2 && llabs(-one) == 1 && abs(-0.5f * one) == 0.5f &&
                     isnan(nan("") * one));
    EXPECT_IN_KERNEL(min(-one, 2u) == 2 && max(one * 0.5f, 0.25) == 0.5 && llmin(-one, 0) == -1);
    EXPECT_IN_KERNEL(__float2int_rn(2.5f * one) == 2 && __float2int_rd(-0.5f * one) == -1);
    EXPECT_IN_KERNEL(__float2int_rz(1e20f * one) == INT_MAX && __float2uint_rn(-3.f * one) == 0);
    EXPECT_IN_KERNEL(__int2float_rz(INT_MAX * one) == 0x1.fffffep30f && __uint2float_ru(0x1000001 * one) == 0x1000002);
}

__device__ bool is_near(double got, double want, double tolerance)
{
    return fabs(got - want) <= tolerance * fabs(want);
}

__global__ void functions(int *wrong, float one)
{
    EXPECT_IN_KERNEL(sinpif(1e6f * one) == 0 && cospif(3 * one) == -1 && is_near(sinpi(-1.25 * one), M_SQRT1_2, 1e-15));
    EXPECT_IN_KERNEL(is_near(erfinv(0.5 * one), 0.4769362762044699, 1e-14) && erfinvf(one) == INFINITY);
    EXPECT_IN_KERNEL(is_near(erfinvf(-1e-5f * one), -8.862269e-6, 1e-6));
    EXPECT_IN_KERNEL(is_near(normcdfinvf(1e-10f * one), -6.3613409, 1e-6) && is_near(normcdff(one), 0.84134475, 1e-6));
    EXPECT_IN_KERNEL(is_near(erfcxf(20 * one), 0.028174349, 1e-6) && is_near(norm3df(2 * one, 3, 6), 7, 1e-6));
    EXPECT_IN_KERNEL(is_near(rsqrt(4 * one), 0.5, 1e-6) && is_near(__powf(2 * one, 3), 8, 1e-5));
    EXPECT_IN_KERNEL(is_near(__exp10f(2 * one), 100, 1e-5) && __saturatef(NAN * one) == 0);
    cuFloatComplex quotient = cuCdivf(make_cuComplex(-5 * one, 10), make_cuComplex(3, 4));
    EXPECT_IN_KERNEL(is_near(cuCrealf(quotient), 1, 1e-6) && is_near(cuCimagf(quotient), 2, 1e-6));
}

__global__ void short_floats(int *wrong, float one)
{
    half tenth = 0.1f * one;
    EXPECT_IN_KERNEL(__half_as_ushort(tenth) == 0x2e66 && __half_as_ushort(__float2half_ru(0.1f * one)) == 0x2e67);
    EXPECT_IN_KERNEL(__hisinf(__float2half(-1e5f * one)) == -1 && __half2float(__float2half_rz(1e5f * one)) == 65504);
    EXPECT_IN_KERNEL(half(2048 * one) + half(1) == half(2048) && __half2int_ru(tenth) == 1);
    EXPECT_IN_KERNEL(__nv_fp8_e4m3(1e9f * one).__x == 0x7e && (float)__nv_fp8_e4m3(-17 * one) == -16);
    EXPECT_IN_KERNEL((float)__nv_fp8_e4m3(0.002f * one) == 0x1p-9f &&
                     ((float4)__nv_fp8x4_e5m2(float4{0, 0, 0, 15 * one})).w == 16);
    half2 pair = __hfma2(__floats2half2_rn(one, 2), __float2half2_rn(3), __floats2half2_rn(0.5f, -7));
    EXPECT_IN_KERNEL(__low2float(pair) == 3.5f && __high2float(pair) == -1 &&
                     __hbgt2(__habs2(pair), __half2half2(tenth)));
    EXPECT_IN_KERNEL(__hneu(half(NAN * one), tenth) && !__hne(half(NAN * one), tenth));
    EXPECT_IN_KERNEL(__bfloat162float(__float2bfloat16(257 * one)) == 256 && (float)nv_bfloat16(259 * one) == 260);
    EXPECT_IN_KERNEL(__bfloat1622float2(__floats2bfloat162_rn(one, 3) * __float2bfloat162_rn(2)).y == 6);
}

struct Rounded {
    float x, y, results[3][4];
};

__global__ void round_each_way(Rounded *all)
{
    Rounded &r = all[threadIdx.x];
    float x = r.x, y = r.y, z = fabsf(x);
    const float results[3][4] = {{__fadd_rd(x, y), __fmul_rd(x, y), __fdiv_rd(x, y), __fsqrt_rd(z)},
                                 {__fadd_ru(x, y), __fmul_ru(x, y), __fdiv_ru(x, y), __fsqrt_ru(z)},
                                 {__fadd_rz(x, y), __fmul_rz(x, y), __fdiv_rz(x, y), __fsqrt_rz(z)}};
    memcpy(r.results, results, sizeof results);
}

static void check_roundings()
{
    const float samples[] = {1, -1, 0.1f, -3.7f, 3e38f, -2e38f, 1e-30f, -7e-41f, 1e-45f, 16777215};
    const int count = 10, modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    Rounded *all = shared_array<Rounded>(count * count);
    for (int i = 0; i < count * count; i++)
        all[i].x = samples[i / count], all[i].y = samples[i % count];
    round_each_way<<<1, count * count>>>(all);
    finish();
    for (int i = 0; i < count * count; i++)
        for (int mode = 0; mode < 3; mode++) {
            volatile float x = all[i].x, y = all[i].y, want[4];
            fesetround(modes[mode]);
            want[0] = x + y, want[1] = x * y, want[2] = x / y, want[3] = sqrtf(fabsf(x));
            fesetround(FE_TONEAREST);
            for (int op = 0; op < 4; op++) {
                float got = all[i].results[mode][op];
                if ((got != want[op] || signbit(got) != signbit(want[op])) && failures++ < 10)
                    printf("operation %d of %a and %a in mode %d: %a, not %a\n", op, x, y, mode, got, want[op]);
            }
        }
}

int main()
{
    int *wrong = shared_array<int>(1);
    integers<<<1, 1>>>(wrong, 1);
    finish(wrong);
    functions<<<1, 1>>>(wrong, 1);
    finish(wrong);
    short_floats<<<1, 1>>>(wrong, 1);
    finish(wrong);
    check_roundings();
    EXPECT(__half2float(__hmul(__float2half(1.5f), __float2half(3))) == 4.5f && rsqrtf(4) == 0.5f);
    return verdict();
}
