// Lets a kernel's source be built several times into one program, each time inside an unnamed namespace.
#pragma once
#pragma GCC system_header  // no warnings about what the kernel may not use

#include <cuda_runtime.h>

#include "kernel_address.cuh"

// A source's overload for float4, say, would otherwise hide the built-in function.
namespace {
using ::abs, ::fabs, ::fabsf, ::max, ::min, ::fmaxf, ::fminf, ::floorf, ::fmodf, ::fma, ::fmaf;
using ::atomicAdd, ::atomicCAS, ::atomicMax, ::atomicMin, ::make_float2, ::make_float3, ::make_float4;
using ::cos, ::exp, ::expf, ::log, ::pow, ::rsqrtf, ::sin, ::sqrt, ::sqrtf, ::tanh;
using ::make_int2, ::make_int3, ::make_int4, ::make_uint2, ::make_uint3, ::make_uint4;
}  // namespace

// `extern "C"` escapes a namespace. The tuned kernel gets a name of its own; as inline functions, the
// source's other kernels may be repeated.
#undef __global__
#define __global__ inline __location__(global)
#pragma nv_diag_suppress 20050  // inline is ignored in device code
#pragma nv_diag_suppress 177    // what this row does not use
