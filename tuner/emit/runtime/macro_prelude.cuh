// Lets a kernel's source be built several times into one program, each time inside an unnamed namespace.
#pragma once
#pragma GCC system_header  // no warnings from libraries that the kernel may not even use

// A system header must not be read inside a namespace. Read here, it is skipped when the source asks for it.
// For one that is missing from this list, build with `-include HEADER`.
#include <assert.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <math_constants.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

// These take most of the build's time. -DTUNED_LEAN_BUILD leaves them out.
#ifndef TUNED_LEAN_BUILD
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#endif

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
