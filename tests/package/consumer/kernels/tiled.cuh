#pragma once

#include <offset.h>

template <int tile>
__global__ void tiled(int* out, long long /*time_ns*/, long long /*fault*/) {
  *out = tile + offset + TILED_OPTION;
}
