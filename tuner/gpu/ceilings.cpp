#include "gpu/ceilings.hpp"

#include <algorithm>

namespace autotune {
namespace {

/// The shortest of several samples, since the GPU's clock dips now and then.
double shortest_time_us(Timer& timer, const std::function<void()>& queue) {
  return std::ranges::min(timer.gated_samples(6, queue));
}

/// Returns 0 if free memory is too small for a buffer much larger than the L2 cache.
double read_gb_per_s(const Stream& stream, Timer& timer, const Device& device, double launch_us) {
  size_t free = 0;
  size_t capacity = 0;
  DRIVER(cuMemGetInfo, &free, &capacity);
  const auto l2_bytes = static_cast<size_t>(device.l2_bytes);
  const size_t bytes = std::min(std::max(20 * l2_bytes, size_t{256} << 20), free / 2);
  if (bytes < 8 * l2_bytes) return 0;
  const DeviceMemory zeros(stream.ordinal(), bytes);
  stream.run_over("fill_pattern", zeros.data(), uint64_t{0});
  const double time_us = shortest_time_us(timer, [&] { stream.run_over("evict", zeros.data()); });
  return static_cast<double>(bytes) / (time_us - launch_us) / 1e3;
}

double fp32_gflop_per_s(const Stream& stream, Timer& timer, double launch_us) {
  constexpr int rounds = 256;
  constexpr uint64_t fills_any_gpu = uint64_t{1} << 40;
  const double time_us =
      shortest_time_us(timer, [&] { stream.run("multiply_add", fills_any_gpu, rounds, 0.5F, uint64_t{0}); });
  const double threads = static_cast<double>(stream.blocks_for(fills_any_gpu)) * helper_block_size;
  return 2 * threads * rounds * multiply_adds_per_round / (time_us - launch_us) / 1e3;
}

}  // namespace

Ceilings measure_ceilings(const Stream& stream, Timer& timer, const Device& device) {
  const double launch_us = timer.overhead().launch_us + timer.overhead().around_launch_us;
  // Arithmetic is measured first, since heavy memory traffic can push a card to its power cap and lower its
  // clock.
  const double gflop_per_s = fp32_gflop_per_s(stream, timer, launch_us);
  return {.gb_per_s = read_gb_per_s(stream, timer, device, launch_us),
          .gflop_per_s = gflop_per_s,
          .launch_us = launch_us};
}

}  // namespace autotune
