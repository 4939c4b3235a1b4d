/* The polynomials, highest power first. Each is a least-squares fit of the function's relative error at Chebyshev's
   nodes, with the lower coefficients fitted again after each is rounded. A double has only 21 bits where that costs
   nothing, since it then fits in an instruction. */
#ifndef MATHS_FITS_H
#define MATHS_FITS_H

#include "spirv/ptx/maths/real.h"

#define LIST(...) __VA_ARGS__
#define FIT(name, for_float, for_double) static const real name[] = {BY_TYPE(LIST for_float, LIST for_double)}

/* e^r = 1 + r + r^2 P(r), for |r| <= log(2) / 2 */
FIT(exp_fit, (0x1.6b4864p-10F, 0x1.1228f2p-7F, 0x1.55574ap-5F, 0x1.5554aep-3F, 0x1.fffffep-2F),
    (0x1.ae7c9p-26, 0x1.28a29p-22, 0x1.71de8p-19, 0x1.a019a6a6dd9b7p-16, 0x1.a01a01776cdb2p-13, 0x1.6c16c17f2aa55p-10,
     0x1.1111111118c57p-7, 0x1.555555555212bp-5, 0x1.555555555553ap-3, 0x1.0000000000005p-1));

/* sinh(r) = r + r^3 P(r^2), for |r| <= log(2) / 2 */
FIT(sinh_fit, (0x1.122942p-7F, 0x1.5554aep-3F),
    (0x1.af5f4p-26, 0x1.71dep-19, 0x1.a01a01a8a2edep-13, 0x1.111111111176bp-7, 0x1.555555555554ep-3));

/* cosh(r) = 1 + r^2 P(r^2), for |r| <= log(2) / 2 */
FIT(cosh_fit, (0x1.6d994ep-10F, 0x1.55547cp-5F, 0x1p-1F),
    (0x1.28b11p-22, 0x1.a01995a09a154p-16, 0x1.6c16c1861014p-10, 0x1.555555554fde1p-5, 0x1.000000000000cp-1));

/* log(1 + f) = f + f^2 P(f), for 1 + f between the square roots of 1/2 and 2 */
static const float float_log_fit[] = {0x1.5cff6ap-4F, -0x1.22efe2p-3F, 0x1.322b34p-3F, -0x1.53b17ep-3F,
                                      0x1.98cb16p-3F, -0x1.0002b8p-2F, 0x1.555702p-2F, -0x1p-1F};

/* 2 atanh(u / 2) = u + u^3 P(u^2), for |u| <= 0.3432 */
static const double double_log_fit[] = {0x1.2f0d4p-18,        0x1.39a0ep-16,        0x1.74665p-14,
                                        0x1.c71c51480dfcp-12, 0x1.24924943fcad9p-9, 0x1.999999997b0dep-7,
                                        0x1.55555555555bp-4};

/* 2 atanh(u / 2) = u + u^3 / 12 + u^5 P(u^2), to 65 bits */
static const double precise_log_fit[] = {0x1.0e5c2p-20,         0x1.0f7dp-18,          0x1.3b1f1p-16,
                                         0x1.745ce8f2c98d7p-14, 0x1.c71c7230f9649p-12, 0x1.24924924543d6p-9,
                                         0x1.9999999999b5ep-7};

/* 2 atanh(u / 2) = u + u^3 P(u^2) log(2), to 29 bits */
static const float float_log2_fit[] = {0x1.b95f2ap-9F, 0x1.274be8p-6F, 0x1.ec70d4p-4F};

/* tanh(a) = a + a^3 P(a^2), for a^2 <= 1/2 */
static const float float_tanh_fit[] = {-0x1.4c279cp-8F, 0x1.47e28p-6F, -0x1.b6803ep-5F, 0x1.10f87p-3F, -0x1.5554e6p-2F};

/* sin(r) = r + r^3 P(r^2), for |r| <= 0.79 */
FIT(sin_fit, (-0x1.9928p-13F, 0x1.1106e4p-7F, -0x1.555544p-3F),
    (0x1.5d837p-33, -0x1.ae5e3p-26, 0x1.71de35316aee4p-19, -0x1.a01a019bbead8p-13, 0x1.111111110f5cap-7,
     -0x1.5555555555547p-3));

/* cos(r) = 1 + r^2 P(r^2), for |r| <= 0.79 */
FIT(cos_fit, (0x1.98fbcap-16F, -0x1.6c077ap-10F, 0x1.55553cp-5F, -0x1p-1F),
    (-0x1.8f674p-37, 0x1.1ee95p-29, -0x1.27e4f6fd3034ep-22, 0x1.a01a019ae41a4p-16, -0x1.6c16c16c137f1p-10,
     0x1.5555555555536p-5, -0x1p-1));

/* tan(r) = r + r^3 P(r^2), for |r| <= 0.79 */
FIT(tan_fit, (0x1.365c08p-7F, 0x1.869004p-9F, 0x1.91a48cp-6F, 0x1.b55bc4p-5F, 0x1.112f24p-3F, 0x1.5554d8p-2F),
    (0x1.65ee6p-16, -0x1.88d03p-15, 0x1.86469p-14, -0x1.fc093p-16, 0x1.24154p-13, 0x1.cf93971fe922cp-13,
     0x1.38388264faf46p-11, 0x1.7d5403ee96693p-10, 0x1.d6d9ce459f34dp-9, 0x1.226e0e126f29fp-7, 0x1.664f49cf62bccp-6,
     0x1.ba1ba1b39a658p-5, 0x1.1111111119488p-3, 0x1.55555555554e1p-2));

/* asin(s) = s + s^3 P(s^2), for |s| <= 0.55 */
FIT(asin_fit, (0x1.9105a8p-5F, 0x1.488514p-6F, 0x1.7b861p-5F, 0x1.32b8f8p-4F, 0x1.5556bp-3F),
    (0x1.93d0ap-5, -0x1.989d1p-5, 0x1.674c4p-5, -0x1.95a37p-8, 0x1.bea86p-7, 0x1.635f8a0682685p-7, 0x1.cc89f9a0ca5d1p-7,
     0x1.1c2ddb47e1759p-6, 0x1.6e8d9227edabdp-6, 0x1.f1c709cf52ae9p-6, 0x1.6db6dba284506p-5, 0x1.33333332e7f1ep-4,
     0x1.55555555557aep-3));

/* atan(t) = t + t^3 P(t^2), for |t| <= 1 */
FIT(atan_fit,
    (0x1.748c94p-9F, -0x1.07044cp-6F, 0x1.5dc9bep-5F, -0x1.338e4p-4F, 0x1.b40b32p-4F, -0x1.22efdp-3F, 0x1.9975aap-3F,
     -0x1.5554cap-2F),
    (-0x1.4a2d8p-16, 0x1.c8272p-13, -0x1.2ad01p-10, 0x1.f0e93p-9, -0x1.29123p-7, 0x1.13987e8db62efp-6,
     -0x1.a49ab8972ef55p-6, 0x1.1620d3513af27p-5, -0x1.4eb7be4578e8fp-5, 0x1.7ea536c7079e1p-5, -0x1.ad1d679fa2eb4p-5,
     0x1.e1729a2dda2c7p-5, -0x1.1108168862572p-4, 0x1.3b12a04a8da2cp-4, -0x1.745d00671e1afp-4, 0x1.c71c70816dfe3p-4,
     -0x1.2492491f1a84p-3, 0x1.999999998196dp-3, -0x1.555555555542dp-2));

/* erf(a) = 1 - e^-(a + a P(a)), from 0 to where it rounds to 1 */
FIT(erf_fit,
    (-0x1.3a74fap-17F, 0x1.f19c6ep-14F, -0x1.4d96b6p-11F, 0x1.b6930ap-10F, -0x1.5c42ccp-13F, -0x1.39c1e4p-6F,
     0x1.a4f9a8p-4F, 0x1.45f2fcp-1F, 0x1.06eba8p-3F),
    (-0x1.e6f3p-49, 0x1.57729p-43, -0x1.c0ed2p-39, 0x1.68012p-35, -0x1.8a87dp-32, 0x1.361d9p-29, -0x1.61cb8p-27,
     0x1.1a8ee4bfbeb7ap-25, -0x1.06120bfd3d5c7p-24, -0x1.7c3cda6307d63p-26, 0x1.3c338194eb7cfp-21,
     -0x1.14df7f3a5f3e2p-19, 0x1.a853f3473a034p-19, 0x1.a6126fbbfe38ep-19, -0x1.efe91f7ceba7ep-16,
     0x1.0e294b9679671p-14, 0x1.b2aa55f59b3d5p-16, -0x1.35665fcd94607p-11, 0x1.bca695984e809p-10,
     -0x1.b6b6a5ef3ae03p-13, -0x1.3966858fd6767p-6, 0x1.a4f4e2a1a795dp-4, 0x1.45f306dc9c8eep-1, 0x1.06eba8214db67p-3));

/* erfc(a) = e^-(a^2) P((a - k) / (a + k)) / (a + k), from 0 to where it underflows; k is 2 for float and 4 for double
 */
FIT(erfc_fit,
    (-0x1.8b01dp-15F, -0x1.1467c8p-11F, -0x1.7aff44p-11F, 0x1.8ebfeep-9F, 0x1.a59238p-8F, -0x1.604dc6p-6F,
     -0x1.2a7a72p-5F, 0x1.1e2dcap-2F, -0x1.5fd39p-1F, 0x1.058672p+0F),
    (-0x1.7c097p-29, -0x1.da003p-27, 0x1.4dd54p-27, 0x1.0af3fp-23, -0x1.76339p-24, -0x1.c7959p-21, 0x1.809ap-20,
     0x1.3b33943e9d247p-18, -0x1.3c7fb508f8e1ep-16, -0x1.e811ee388a37ep-19, 0x1.72ce46a7f47cp-13,
     -0x1.dd282df2f32b3p-12, -0x1.269b610cfe6f7p-12, 0x1.908f46e5b990ep-8, -0x1.b00c0525541e5p-6, 0x1.38dbd2c9400c3p-4,
     -0x1.645fd8a4ca61bp-3, 0x1.52cac2370f00fp-2, -0x1.14eacb1ad017dp-1, 0x1.8be202d26c72bp-1, -0x1.f3fe31ecb49c3p-1,
     0x1.18932bf08e154p+0));

/* sin(pi d) / pi = d + d^3 P(d^2), for |d| <= 1/2 */
FIT(half_turn_fit, (0x1.9504fp-6F, -0x1.860804p-3F, 0x1.9f993ep-1F, -0x1.a51a5ap+0F),
    (0x1.070cap-22, -0x1.d3e31p-18, 0x1.3746954940ef3p-13, -0x1.3381696bb8937p-9, 0x1.ac6805cbd7e2fp-6,
     -0x1.86a8e4720891cp-3, 0x1.9f9cb402bc3f2p-1, -0x1.a51a6625307d3p+0));

/* lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(1 / x^2) / x, for x >= 4 */
FIT(stirling_fit, (0x1.815366p-11F, -0x1.6bdb4ap-9F, 0x1.555552p-4F),
    (-0x1.1e2f1p-7, 0x1.38ab5p-8, -0x1.e1771p-10, 0x1.b80b1p-11, -0x1.380dbaf6ab0d3p-11, 0x1.a019f37ed7a51p-11,
     -0x1.6c16c168250c2p-9, 0x1.55555555554adp-4));

/* lgamma(x) = (x - 1) (x - 2) P(x) / Q(x), for 1/2 <= x <= 4 */
FIT(lgamma_numerator, (0x1.7dc778p-6F, 0x1.5ed5c2p+1F, 0x1.ee12d6p+3F, 0x1.bf2b36p+3F, 0x1.dc8e82p+0F),
    (0x1.4abc2cb11857ap+2, 0x1.91c7260046a53p+8, 0x1.9f0f7e0b68d18p+12, 0x1.1ec162c46b70bp+15, 0x1.3675f338a8e94p+16,
     0x1.136ac2b69b34p+16, 0x1.82c697890d19bp+14, 0x1.6f4a5f3e6a10ep+11, 0x1.2a95d8e7601d4p+6));
FIT(lgamma_denominator, (0x1p+0F, 0x1.a189bcp+3F, 0x1.dff076p+4F, 0x1.c113a4p+3F, 0x1.c9c7dp-1F),
    (0x1p+0, 0x1.0a2adp+7, 0x1.a97b8p+11, 0x1.c1a13p+14, 0x1.7cad1p+16, 0x1.14fde6fafa0cbp+17, 0x1.598792396f9a1p+16,
     0x1.5634f78724bd6p+14, 0x1.bb8ee3c3a314bp+10, 0x1.b62bcd49b1265p+4));

#endif
