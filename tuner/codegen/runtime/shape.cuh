// Turns the values of a space's launch expressions into a grid, a block and launch attributes.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "checked_arithmetic.hpp"
#include "launch_rules.hpp"
#include "types.hpp"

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

[[gnu::always_inline]] constexpr bool is_within(const Checked& a, long long low, long long high) {
  return a.ok && a.value >= low && a.value <= high;
}

inline long long volume(const dim3& extents) {
  return static_cast<long long>(extents.x) * extents.y * extents.z;
}

inline dim3 to_dim3(const Checked& x, const Checked& y, const Checked& z) {
  return {static_cast<unsigned>(x.value), static_cast<unsigned>(y.value), static_cast<unsigned>(z.value)};
}

/// Fills in `shape`. False if an expression failed or a limit of the device is broken. The kernel's own
/// limits are checked later.
inline bool make_shape(const Geometry& geometry, const DeviceInfo& device, LaunchShape& shape) {
  const auto& [grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, cache, carveout, cluster_x,
               cluster_y, cluster_z, cooperative] = geometry;
  shape = {nullptr, dim3(0, 0, 0), dim3(0, 0, 0), 0, -1, Match::space_default, dim3(1, 1, 1), false};
  if (!is_within(grid_x, 0, no_upper) || !is_within(grid_y, 0, no_upper) || !is_within(grid_z, 0, no_upper)) {
    return false;
  }
  if (grid_x.value == 0 || grid_y.value == 0 || grid_z.value == 0) return true;

  const bool is_computed = block_x.ok && block_y.ok && block_z.ok && cluster_x.ok && cluster_y.ok &&
                           cluster_z.ok && shared_bytes.ok && carveout.ok && cooperative.ok;
  const long long grid[] = {grid_x.value, grid_y.value, grid_z.value};
  const long long block[] = {block_x.value, block_y.value, block_z.value};
  const long long cluster[] = {cluster_x.value, cluster_y.value, cluster_z.value};
  if (!is_computed || !is_within(cache, 0, 3) || !is_carveout(carveout.value) ||
      first_violation(grid, block, cluster, shared_bytes.value, device).what != nullptr ||
      axis_with_partial_cluster(grid, cluster) >= 0)
    return false;
  shape.grid = to_dim3(grid_x, grid_y, grid_z);
  shape.block = to_dim3(block_x, block_y, block_z);
  shape.cluster = to_dim3(cluster_x, cluster_y, cluster_z);
  shape.is_cooperative = cooperative.value != 0;
  shape.shared_bytes = static_cast<std::size_t>(shared_bytes.value);
  shape.carveout = effective_carveout(static_cast<int>(carveout.value), static_cast<int>(cache.value));
  return true;
}

}  // namespace detail
}  // namespace tuned
