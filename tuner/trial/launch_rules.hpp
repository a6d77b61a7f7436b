// The rules of a launch that do not depend on which CUDA API makes it. The tuner follows them through the
// driver API, and generated launchers follow a copy of this file through the runtime API.
#pragma once

namespace tuned::detail {

/// A quantity of a launch that is outside its allowed range. `what` is null if there is none.
struct RangeViolation {
  const char* what;
  long long value;
  long long lowest;
  long long highest;

  /// Whether `quantity` is out of range. If so, this object describes it.
  [[gnu::always_inline]] constexpr bool found(const char* name, long long quantity, long long low,
                                              long long high) {
    if (quantity >= low && quantity <= high) return false;
    *this = {name, quantity, low, high};
    return true;
  }
};

/// The first limit of the device that a launch breaks. `Extents` is an array of x, y and z.
template <class Extents, class Device>
constexpr RangeViolation first_violation(const Extents& grid, const Extents& block, const Extents& cluster,
                                         long long shared_bytes, const Device& device) {
  const long long most_threads = device.max_threads_per_block;
  RangeViolation first{};
  // Each product comes after the checks of its factors, so it cannot overflow.
  if (first.found("block.x", block[0], 1, most_threads) ||
      first.found("block.y", block[1], 1, most_threads) || first.found("block.z", block[2], 1, 64) ||
      first.found("the number of threads in a block", block[0] * block[1] * block[2], 1, most_threads) ||
      first.found("grid.x", grid[0], 0, 0x7fffffff) || first.found("grid.y", grid[1], 0, 65535) ||
      first.found("grid.z", grid[2], 0, 65535) ||
      first.found("shared_bytes", shared_bytes, 0, device.max_shared_per_block))
    return first;
  if (cluster[0] == 1 && cluster[1] == 1 && cluster[2] == 1) return first;
  const long long most_blocks = device.compute_major >= 9 ? 16 : 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (first.found("the number of blocks in a cluster", cluster[axis], 1, most_blocks)) return first;
  }
  first.found("the number of blocks in a cluster", cluster[0] * cluster[1] * cluster[2], 1, most_blocks);
  return first;
}

/// The first axis on which the grid is not a multiple of the cluster, or -1. The cluster must be in range.
template <class Extents>
constexpr int axis_with_partial_cluster(const Extents& grid, const Extents& cluster) {
  if (cluster[0] != 1 && grid[0] % cluster[0] != 0) return 0;
  if (cluster[1] != 1 && grid[1] % cluster[1] != 0) return 1;
  return cluster[2] != 1 && grid[2] % cluster[2] != 0 ? 2 : -1;
}

/// A kernel must opt in to clusters of more blocks than this.
inline constexpr int largest_portable_cluster = 8;

/// A carveout is the shared memory's per cent of the L1 cache, or -1 to let the driver choose.
constexpr bool is_carveout(long long percent) { return percent >= -1 && percent <= 100; }

/// The carveout to launch with: the stated one, or else the equivalent of `cache`, a cudaFuncCache. The cache
/// config itself is not used, because it belongs to the kernel, and launches of one kernel must be able to
/// differ.
constexpr int effective_carveout(int stated, int cache) {
  constexpr int of_cache_config[] = {-1, 100, 0, 50};  // none, shared, l1, equal
  return stated >= 0 ? stated : of_cache_config[cache];
}

/// Runs a loop that the host controls. `queue_iteration` queues the steps once, and returns false on failure.
/// `should_stop` waits for the GPU and reads the loop's flag.
template <class QueueIteration, class ShouldStop>
void loop_on_host(long long limit, long long check_every, const QueueIteration& queue_iteration,
                  const ShouldStop& should_stop) {
  for (long long iteration = 1; iteration <= limit && queue_iteration(); ++iteration) {
    if (iteration % check_every == 0 && iteration != limit && should_stop()) return;
  }
}

/// How a loop's iterations are laid out in a graph. One pass of a WHILE node costs as much as a few small
/// kernels, so a pass holds several iterations and reads the flag once.
struct GraphLoop {
  long long leading_iterations;  ///< the remainder, which runs before the WHILE node
  long long iterations_per_pass;
  long long passes;
};

constexpr GraphLoop graph_loop(long long limit, long long check_every) {
  const long long per_pass = check_every < 256 ? check_every : 256;  // limits the size of the graph
  return {limit % per_pass, per_pass, limit / per_pass};
}

}  // namespace tuned::detail
