// Lets a kernel's source be built several times into one program, each time inside an unnamed namespace.
#pragma once
#pragma GCC system_header  // no warnings about what the kernel may not use

#include <cuda_runtime.h>

// NVRTC has these built in.
#include <cassert>
#include <cstdio>
#include <cstring>

#include "kernel_address.cuh"

// The source's `std` goes by this name. If it added to a second `std`, that would hide the real one.
namespace cuda {
namespace std {}
namespace tuned_std = std;
}  // namespace cuda
namespace {
namespace tuned_std {
using namespace ::std;
}
}  // namespace

// `extern "C"` escapes a namespace. The tuned kernel gets a name of its own; as inline functions, the
// source's other kernels may be repeated.
#undef __global__
#define __global__ inline __location__(global)
#pragma nv_diag_suppress 20050  // inline is ignored in device code
#pragma nv_diag_suppress 177    // what this row does not use
