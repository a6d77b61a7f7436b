#pragma once

#include <cstddef>

#include "gpu/driver.hpp"
#include "gpu/kernel_arguments.hpp"

namespace autotune {

enum class Guarding : uint8_t {
  margins,
  none  ///< an ordinary allocation of the exact size, so that a sanitizer knows its ends
};

/// Device memory with a guard zone (margin) on each side, and unmapped addresses beyond those. An
/// out-of-bounds access hits a margin or faults. It cannot corrupt another buffer, which would make a later
/// variant fail.
class DeviceMemory {
 public:
  DeviceMemory(int device, size_t bytes, Guarding guarding = Guarding::margins);
  // NOLINTNEXTLINE(bugprone-exception-escape): only a missing driver throws, and this object came from it
  ~DeviceMemory() { release(); }
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;

  /// The contents are lost. Mapped and managed memory has the margins, but not the unmapped addresses.
  void resize(size_t bytes, Placement placement = Placement::device, Position position = {});

  Bytes data() const { return {whole_.address + offset_, bytes_}; }
  /// The data with its margins.
  Bytes whole() const { return whole_; }

 private:
  size_t margin() const { return guarding_ == Guarding::margins ? size_t{64} << 10 : 0; }
  void map_device_memory(size_t bytes, size_t page);
  void release();

  int device_;
  Guarding guarding_;
  size_t bytes_ = 0;
  size_t offset_ = 0;
  Placement placement_ = Placement::device;
  Bytes reserved_{};
  Bytes whole_{};
};

/// Host memory that the GPU can read and write.
template <class T>
class PinnedMemory {
 public:
  explicit PinnedMemory(size_t count) : memory_(nullptr, DRIVER_FUNCTION(cuMemFreeHost)) {
    void* memory = nullptr;
    DRIVER(cuMemHostAlloc, &memory, count * sizeof(T), CU_MEMHOSTALLOC_DEVICEMAP);
    memory_.reset(memory);
    DRIVER(cuMemHostGetDevicePointer, &device_address_, memory, 0);
  }

  T* get() const { return static_cast<T*>(memory_.get()); }
  CUdeviceptr device_address() const { return device_address_; }

 private:
  Owned<void*> memory_;
  CUdeviceptr device_address_ = 0;
};

}  // namespace autotune
