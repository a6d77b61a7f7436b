#include "trial/occupancy.hpp"

#include <algorithm>

namespace autotune {
namespace {

int64_t rounded_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

}  // namespace

int64_t resident_blocks(const Geometry& geometry, const Resources& resources, const Device& device) {
  // Registers are handed to warps 256 at a time, from four files; the driver keeps 1 KB for each block.
  constexpr int64_t register_files = 4;
  const int64_t reserved_bytes = device.compute_major >= 8 ? 1024 : 0;
  const int64_t warps =
      rounded_up(static_cast<int64_t>(volume(geometry.block)), device.warp_size) / device.warp_size;
  const int64_t warp_registers = rounded_up(std::max(1, resources.registers) * device.warp_size, 256);
  const int64_t shared = rounded_up(geometry.shared_bytes + resources.shared_bytes + reserved_bytes, 128);
  return std::min({device.max_blocks_per_sm, device.max_threads_per_sm / device.warp_size / warps,
                   device.registers_per_sm / register_files / warp_registers * register_files / warps,
                   device.max_shared_per_sm / std::max<int64_t>(1, shared)});
}

}  // namespace autotune
