#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "../../tuned_params.h"

namespace tuned {

/// How the chosen row is launched.
struct LaunchShape {
  const void* kernel;
  dim3 grid;  ///< all 0 if there is nothing to launch
  dim3 block;
  std::size_t shared_bytes;
  int carveout;  ///< per cent, for cudaLaunchAttributePreferredSharedMemoryCarveout; -1 for no attribute
  Match matched;
};

namespace detail {

struct Geometry {
  Checked grid_x, grid_y, grid_z;
  Checked block_x, block_y, block_z;
  Checked shared_bytes;
  Checked cache;  ///< a cudaFuncCache
  Checked carveout;
};

constexpr bool is_within(Checked a, long long low, long long high) {
  return a.ok && a.value >= low && a.value <= high;
}

inline dim3 to_dim3(const Checked (&extents)[3]) {
  return {static_cast<unsigned>(extents[0].value), static_cast<unsigned>(extents[1].value),
          static_cast<unsigned>(extents[2].value)};
}

/// Whether the device can launch this geometry, the kernel's own limits aside.
inline bool make_shape(const Geometry& geometry, const DeviceInfo& device, LaunchShape& shape) {
  const Checked grid[] = {geometry.grid_x, geometry.grid_y, geometry.grid_z};
  const Checked block[] = {geometry.block_x, geometry.block_y, geometry.block_z};
  shape = {nullptr, dim3(0, 0, 0), dim3(0, 0, 0), 0, -1, Match::space_default};
  for (const Checked& extent : grid) {
    if (!is_within(extent, 0, no_upper)) return false;
  }
  if (grid[0].value == 0 || grid[1].value == 0 || grid[2].value == 0) return true;

  const long long threads = device.max_threads_per_block;
  const bool fits = grid[0].value <= 0x7fffffff && grid[1].value <= 65535 && grid[2].value <= 65535 &&
                    is_within(block[0], 1, threads) && is_within(block[1], 1, threads) &&
                    is_within(block[2], 1, 64) &&
                    block[0].value * block[1].value * block[2].value <= threads &&
                    is_within(geometry.shared_bytes, 0, device.max_shared_per_block) &&
                    is_within(geometry.cache, 0, 3) && is_within(geometry.carveout, -1, 100);
  if (!fits) return false;
  // A launch attribute, unlike the function's cache config, lets rows that share a kernel differ.
  constexpr int carveout_of_cache[] = {-1, 100, 0, 50};
  shape.grid = to_dim3(grid);
  shape.block = to_dim3(block);
  shape.shared_bytes = static_cast<std::size_t>(geometry.shared_bytes.value);
  shape.carveout = geometry.carveout.value >= 0 ? static_cast<int>(geometry.carveout.value)
                                                : carveout_of_cache[geometry.cache.value];
  return true;
}

}  // namespace detail
}  // namespace tuned
