#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace autotune {

/// A model of GPU. Two cards of the same model have equal values.
struct Device {
  std::string name;  ///< the driver's, such as "NVIDIA H100 80GB HBM3"
  int64_t compute_major = 0;
  int64_t compute_minor = 0;
  int64_t sm_count = 0;
  int64_t warp_size = 0;
  int64_t max_threads_per_block = 0;
  int64_t max_threads_per_sm = 0;
  int64_t max_blocks_per_sm = 0;
  int64_t max_shared_per_block = 0;  ///< bytes, with the opt-in
  int64_t max_shared_per_sm = 0;
  int64_t registers_per_sm = 0;
  int64_t l2_bytes = 0;

  /// 90 for sm_90.
  int64_t architecture() const { return compute_major * 10 + compute_minor; }
  bool operator==(const Device&) const = default;
};

/// A number that expressions know as `device.<name>`.
struct DeviceLimit {
  std::string_view name;
  int64_t Device::* member;
  int attribute;  ///< the same number as a CUdevice_attribute and as a cudaDeviceAttr
};

inline constexpr std::array<DeviceLimit, 11> device_limits{{
    {"compute_major", &Device::compute_major, 75},
    {"compute_minor", &Device::compute_minor, 76},
    {"sm_count", &Device::sm_count, 16},
    {"warp_size", &Device::warp_size, 10},
    {"max_threads_per_block", &Device::max_threads_per_block, 1},
    {"max_threads_per_sm", &Device::max_threads_per_sm, 39},
    {"max_blocks_per_sm", &Device::max_blocks_per_sm, 106},
    {"max_shared_per_block", &Device::max_shared_per_block, 97},
    {"max_shared_per_sm", &Device::max_shared_per_sm, 81},
    {"registers_per_sm", &Device::registers_per_sm, 82},
    {"l2_bytes", &Device::l2_bytes, 38},
}};

/// The name as a C++ identifier, such as "h100_80gb_hbm3".
std::string gpu_identifier(std::string_view driver_name);

/// The published limits of a well-known GPU of this architecture, or of the nearest one below it.
/// They are the values of `device.*` on a machine without a GPU.
Device typical_device(int architecture);

}  // namespace autotune
