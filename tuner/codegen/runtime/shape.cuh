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
  dim3 cluster;  ///< all 1 for none
  bool is_cooperative;
};

namespace detail {

struct Geometry {
  Checked grid_x, grid_y, grid_z;
  Checked block_x, block_y, block_z;
  Checked shared_bytes;
  Checked cache;  ///< a cudaFuncCache
  Checked carveout;
  Checked cluster_x, cluster_y, cluster_z;
  Checked cooperative;
};

constexpr bool is_within(const Checked& a, long long low, long long high) {
  return a.ok && a.value >= low && a.value <= high;
}

constexpr bool divides(const Checked& cluster, const Checked& grid) {
  return is_within(cluster, 1, 16) && (cluster.value == 1 || grid.value % cluster.value == 0);
}

inline long long volume(const dim3& extents) {
  return static_cast<long long>(extents.x) * extents.y * extents.z;
}

inline dim3 to_dim3(const Checked& x, const Checked& y, const Checked& z) {
  return {static_cast<unsigned>(x.value), static_cast<unsigned>(y.value), static_cast<unsigned>(z.value)};
}

/// Whether the device can launch this geometry, the kernel's own limits aside.
inline bool make_shape(const Geometry& geometry, const DeviceInfo& device, LaunchShape& shape) {
  const auto& [grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, cache, carveout, cluster_x,
               cluster_y, cluster_z, cooperative] = geometry;
  shape = {nullptr, dim3(0, 0, 0), dim3(0, 0, 0), 0, -1, Match::space_default, dim3(1, 1, 1), false};
  if (!is_within(grid_x, 0, no_upper) || !is_within(grid_y, 0, no_upper) || !is_within(grid_z, 0, no_upper)) {
    return false;
  }
  if (grid_x.value == 0 || grid_y.value == 0 || grid_z.value == 0) return true;

  const long long threads = device.max_threads_per_block;
  const bool fits =
      grid_x.value <= 0x7fffffff && grid_y.value <= 65535 && grid_z.value <= 65535 &&
      is_within(block_x, 1, threads) && is_within(block_y, 1, threads) && is_within(block_z, 1, 64) &&
      block_x.value * block_y.value * block_z.value <= threads &&
      is_within(shared_bytes, 0, device.max_shared_per_block) && is_within(cache, 0, 3) &&
      is_within(carveout, -1, 100) && cooperative.ok && divides(cluster_x, grid_x) &&
      divides(cluster_y, grid_y) && divides(cluster_z, grid_z) &&
      cluster_x.value * cluster_y.value * cluster_z.value <= (device.compute_major >= 9 ? 16 : 1);
  if (!fits) return false;
  // A launch attribute, unlike the function's cache config, lets rows that share a kernel differ.
  constexpr int carveout_of_cache[] = {-1, 100, 0, 50};
  shape.grid = to_dim3(grid_x, grid_y, grid_z);
  shape.block = to_dim3(block_x, block_y, block_z);
  shape.cluster = to_dim3(cluster_x, cluster_y, cluster_z);
  shape.is_cooperative = cooperative.value != 0;
  shape.shared_bytes = static_cast<std::size_t>(shared_bytes.value);
  shape.carveout = carveout.value >= 0 ? static_cast<int>(carveout.value) : carveout_of_cache[cache.value];
  return true;
}

}  // namespace detail
}  // namespace tuned
