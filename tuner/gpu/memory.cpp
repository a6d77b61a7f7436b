#include "gpu/memory.hpp"

namespace autotune {

DeviceMemory::DeviceMemory(int device, size_t bytes) : device_(device) { resize(bytes); }

void DeviceMemory::resize(size_t bytes) try {
  constexpr size_t unmapped = size_t{1} << 30;
  const CUmemLocation location{CU_MEM_LOCATION_TYPE_DEVICE, device_};
  const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = location};
  size_t page = 0;
  DRIVER(cuMemGetAllocationGranularity, &page, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
  const size_t mapped = (bytes + 2 * margin + page - 1) / page * page;
  bytes_ = bytes;
  if (mapped == whole_.size) return;

  release();
  CUmemGenericAllocationHandle memory = 0;
  DRIVER(cuMemCreate, &memory, mapped, &properties, 0);
  // A mapping keeps the memory alive, so the handle can go in any case.
  const auto release_handle = [](const CUmemGenericAllocationHandle* handle) {
    DRIVER_FUNCTION(cuMemRelease)(*handle);
  };
  const std::unique_ptr<CUmemGenericAllocationHandle, decltype(release_handle)> handle(&memory);

  CUdeviceptr start = 0;
  DRIVER(cuMemAddressReserve, &start, mapped + 2 * unmapped, page, 0, 0);
  reserved_ = {start, mapped + 2 * unmapped};
  DRIVER(cuMemMap, start + unmapped, mapped, 0, memory, 0);
  whole_ = {start + unmapped, mapped};
  const CUmemAccessDesc access{location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  DRIVER(cuMemSetAccess, whole_.address, mapped, &access, 1);
} catch (const DriverError&) {
  release();
  throw;
}

void DeviceMemory::release() {
  if (whole_.size > 0) {
    // Unmapping does not wait for kernels that still use the memory.
    DRIVER_FUNCTION(cuCtxSynchronize)();
    DRIVER_FUNCTION(cuMemUnmap)(whole_.address, whole_.size);
  }
  if (reserved_.size > 0) DRIVER_FUNCTION(cuMemAddressFree)(reserved_.address, reserved_.size);
  whole_ = reserved_ = {};
}

}  // namespace autotune
