#include "trial/occupancy.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <optional>

namespace autotune {
namespace {

static_assert(static_cast<int>(CacheConfig::none) == CACHE_PREFER_NONE &&
              static_cast<int>(CacheConfig::shared) == CACHE_PREFER_SHARED &&
              static_cast<int>(CacheConfig::l1) == CACHE_PREFER_L1 &&
              static_cast<int>(CacheConfig::equal) == CACHE_PREFER_EQUAL);

cudaOccDeviceProp calculator_properties(const Device& device) {
  cudaOccDeviceProp properties;
  properties.computeMajor = static_cast<int>(device.compute_major);
  properties.computeMinor = static_cast<int>(device.compute_minor);
  properties.numSms = static_cast<int>(device.sm_count);
  properties.warpSize = static_cast<int>(device.warp_size);
  properties.maxThreadsPerBlock = static_cast<int>(device.max_threads_per_block);
  properties.maxThreadsPerMultiprocessor = static_cast<int>(device.max_threads_per_sm);
  properties.regsPerMultiprocessor = static_cast<int>(device.registers_per_sm);
  properties.sharedMemPerMultiprocessor = device.max_shared_per_sm;
  properties.sharedMemPerBlockOptin = device.max_shared_per_block;
  // A Device does not hold these three, which are the same for all GPUs of an architecture.
  properties.regsPerBlock = 64 * 1024;
  properties.sharedMemPerBlock = std::min<int64_t>(48 << 10, device.max_shared_per_block);
  properties.reservedSharedMemPerBlock = device.compute_major >= 8 ? 1024 : 0;
  return properties;
}

/// Nothing if the calculator does not know the GPU.
std::optional<cudaOccResult> calculate_occupancy(const Geometry& geometry, const Resources& resources,
                                                 const cudaOccDeviceProp& properties) {
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = properties.maxThreadsPerBlock;
  kernel.numRegs = resources.registers;
  kernel.numBlockBarriers = 1;
  kernel.sharedSizeBytes = resources.shared_bytes;
  // Our launches opt in to as much dynamic shared memory as they use.
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = geometry.shared_bytes;
  // Like our launches, the calculator turns a cache config into a carveout, unless a carveout is given.
  cudaOccDeviceState state;
  state.cacheConfig = static_cast<cudaOccCacheConfig>(geometry.cache);
  state.carveoutConfig = geometry.carveout;
  cudaOccResult result{};
  const cudaOccError error = cudaOccMaxActiveBlocksPerMultiprocessor(
      &result, &properties, &kernel, &state, static_cast<int>(volume(geometry.block)), geometry.shared_bytes);
  return error == CUDA_OCC_SUCCESS ? std::optional(result) : std::nullopt;
}

/// Assumes that warps and registers are allocated as on sm_90, and that all of the shared memory is
/// available.
int64_t blocks_on_unknown_gpu(const Geometry& geometry, const Resources& resources, const Device& device) {
  cudaOccDeviceProp properties = calculator_properties(device);
  properties.computeMajor = 9;
  properties.computeMinor = 0;
  properties.sharedMemPerMultiprocessor = properties.sharedMemPerBlock;  // a size that sm_90 can have
  const std::optional<cudaOccResult> result =
      calculate_occupancy({.block = geometry.block}, {.registers = resources.registers}, properties);
  if (!result) return 0;
  const int64_t shared_bytes = geometry.shared_bytes + resources.shared_bytes +
                               static_cast<int64_t>(properties.reservedSharedMemPerBlock);
  return std::min<int64_t>({result->blockLimitWarps, result->blockLimitRegs, device.max_blocks_per_sm,
                            device.max_shared_per_sm / std::max<int64_t>(1, shared_bytes)});
}

}  // namespace

int64_t resident_blocks(const Geometry& geometry, const Resources& resources, const Device& device) {
  // This also keeps the values within the calculator's ints.
  if (volume(geometry.block) > static_cast<double>(device.max_threads_per_block) ||
      geometry.shared_bytes > device.max_shared_per_block - resources.shared_bytes)
    return 0;
  const std::optional<cudaOccResult> result =
      calculate_occupancy(geometry, resources, calculator_properties(device));
  return result ? result->activeBlocksPerMultiprocessor : blocks_on_unknown_gpu(geometry, resources, device);
}

}  // namespace autotune
