#include "gpu/memory.hpp"

#include <algorithm>
#include <bit>

namespace autotune {

namespace {

CUmemAllocationProp pinned_on(int device) {
  return {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, device}};
}

/// The driver would allocate more managed memory than the card has, and kernels would then be very slow or
/// hang.
void require_free_memory(size_t bytes) {
  size_t free = 0;
  size_t capacity = 0;
  DRIVER(cuMemGetInfo, &free, &capacity);
  if (bytes > free / 2) throw DriverError(CUDA_ERROR_OUT_OF_MEMORY, "cuMemAllocManaged");
}

}  // namespace

DeviceMemory::DeviceMemory(int device, size_t bytes, Guarding guarding)
    : device_(device), guarding_(guarding) {
  resize(bytes);
}

void DeviceMemory::resize(size_t bytes, Placement placement, Position position) try {
  const CUmemAllocationProp properties = pinned_on(device_);
  size_t page = 0;
  DRIVER(cuMemGetAllocationGranularity, &page, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
  const size_t whole = guarding_ == Guarding::margins ? (bytes + 2 * margin() + page - 1) / page * page
                                                      : std::max<size_t>(bytes, 1);
  bytes_ = bytes;
  const auto alignment = static_cast<size_t>(position.alignment);
  offset_ = position.edge == Position::Edge::start ? 0 : margin() + alignment;
  if (position.edge == Position::Edge::end)
    offset_ = (whole - bytes) / std::max<size_t>(alignment, 1) * alignment;
  if (whole == whole_.size && placement == placement_) return;

  release();
  placement_ = placement;
  if (placement == Placement::device && guarding_ == Guarding::none) {
    CUdeviceptr address = 0;
    DRIVER(cuMemAlloc, &address, whole);
    whole_ = {address, whole};
  } else if (placement == Placement::device) {
    map_device_memory(whole, page);
  } else if (placement == Placement::mapped) {
    void* host = nullptr;  // with unified addressing, also the device's address
    DRIVER(cuMemHostAlloc, &host, whole, CU_MEMHOSTALLOC_DEVICEMAP);
    whole_ = {reinterpret_cast<uint64_t>(host), whole};
  } else {
    require_free_memory(whole);
    CUdeviceptr address = 0;
    DRIVER(cuMemAllocManaged, &address, whole, CU_MEM_ATTACH_GLOBAL);
    whole_ = {address, whole};
  }
} catch (const DriverError&) {
  release();
  throw;
}

void DeviceMemory::map_device_memory(size_t bytes, size_t page) {
  // An index that overflows lands less than the buffer's length before its start.
  const size_t unmapped = std::max(size_t{1} << 30, bytes);
  const CUmemAllocationProp properties = pinned_on(device_);
  CUmemGenericAllocationHandle memory = 0;
  DRIVER(cuMemCreate, &memory, bytes, &properties, 0);
  // The mapping keeps the memory alive, so the handle is released whether or not mapping succeeds.
  const auto release_handle = [](const CUmemGenericAllocationHandle* handle) {
    DRIVER_FUNCTION(cuMemRelease)(*handle);
  };
  const std::unique_ptr<CUmemGenericAllocationHandle, decltype(release_handle)> handle(&memory);

  CUdeviceptr start = 0;
  DRIVER(cuMemAddressReserve, &start, bytes + 2 * unmapped, page, 0, 0);
  reserved_ = {start, bytes + 2 * unmapped};
  DRIVER(cuMemMap, start + unmapped, bytes, 0, memory, 0);
  whole_ = {start + unmapped, bytes};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  DRIVER(cuMemSetAccess, whole_.address, bytes, &access, 1);
}

void DeviceMemory::release() {
  if (whole_.size > 0) {
    // Unmapping does not wait for kernels that still use the memory.
    DRIVER_FUNCTION(cuCtxSynchronize)();
    if (reserved_.size > 0) {
      DRIVER_FUNCTION(cuMemUnmap)(whole_.address, whole_.size);
    } else if (placement_ == Placement::mapped) {
      DRIVER_FUNCTION(cuMemFreeHost)(std::bit_cast<void*>(whole_.address));
    } else {
      DRIVER_FUNCTION(cuMemFree)(whole_.address);
    }
  }
  if (reserved_.size > 0) DRIVER_FUNCTION(cuMemAddressFree)(reserved_.address, reserved_.size);
  whole_ = reserved_ = {};
}

}  // namespace autotune
