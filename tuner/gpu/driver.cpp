#include "gpu/driver.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "gpu/nvml.hpp"

namespace autotune {
namespace {

std::string words_for(CUresult code) {
  const char* text = nullptr;
  DRIVER_FUNCTION(cuGetErrorString)(code, &text);
  return text != nullptr ? text : fmt::format("CUDA error {}", static_cast<int>(code));
}

std::string uuid_of(CUdevice device) {
  CUuuid uuid{};
  DRIVER(cuDeviceGetUuid, &uuid, device);
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
    text += fmt::format("{}{:02x}", starts_group ? "-" : "", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return text;
}

}  // namespace

DriverError::DriverError(CUresult code, const std::string& call)
    : MachineError(fmt::format("{} failed: {}", call, words_for(code))), code_(code) {}

std::string DriverError::cause() const { return words_for(code_); }

bool DriverError::is_kernel_fault() const {
  return code_ == CUDA_ERROR_ILLEGAL_ADDRESS || code_ == CUDA_ERROR_LAUNCH_TIMEOUT ||
         code_ == CUDA_ERROR_ASSERT ||
         (code_ >= CUDA_ERROR_HARDWARE_STACK_ERROR && code_ <= CUDA_ERROR_LAUNCH_FAILED) ||
         code_ == CUDA_ERROR_TENSOR_MEMORY_LEAK || code_ == CUDA_ERROR_CONTAINED;
}

void* driver_symbol(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) throw MachineError("no NVIDIA driver is installed (libcuda.so.1 cannot be loaded)");
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw MachineError(fmt::format("the NVIDIA driver is too old: it lacks {}", name));
  return symbol;
}

GpuInfo describe_gpu(int ordinal) {
  if (const CUresult code = DRIVER_FUNCTION(cuInit)(0); code != CUDA_SUCCESS) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    throw MachineError(
        fmt::format("the NVIDIA driver does not start: {}{}", words_for(code),
                    visible != nullptr ? fmt::format(" (CUDA_VISIBLE_DEVICES is '{}')", visible) : ""));
  }
  int version = 0;
  DRIVER(cuDriverGetVersion, &version);
  const std::string cuda = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
  if (version / 1000 < CUDA_VERSION / 1000) {
    throw MachineError(fmt::format("the NVIDIA driver is too old: it runs {}, and CUDA {} is needed", cuda,
                                   CUDA_VERSION / 1000));
  }
  int count = 0;
  DRIVER(cuDeviceGetCount, &count);
  if (ordinal >= count)
    throw MachineError(
        fmt::format("there is no device {}: the driver shows {}, counted from 0", ordinal, count));

  CUdevice device = 0;
  DRIVER(cuDeviceGet, &device, ordinal);
  std::array<char, 256> name{};
  DRIVER(cuDeviceGetName, name.data(), name.size(), device);
  size_t memory_bytes = 0;
  DRIVER(cuDeviceTotalMem, &memory_bytes, device);
  GpuInfo gpu_info{.device = {.name = name.data()},
                   .card = uuid_of(device),
                   .driver = fmt::format("{} ({})", nvml_driver_version(), cuda),
                   .device_count = count,
                   .memory_bytes = static_cast<int64_t>(memory_bytes)};
  for (const DeviceLimit& limit : device_limits) {
    int value = 0;
    DRIVER(cuDeviceGetAttribute, &value, static_cast<CUdevice_attribute>(limit.attribute), device);
    gpu_info.device.*limit.member = value;
  }
  return gpu_info;
}

void open_context(int ordinal) {
  CUdevice device = 0;
  DRIVER(cuDeviceGet, &device, ordinal);
  CUcontext context = nullptr;
  DRIVER(cuDevicePrimaryCtxRetain, &context, device);
  DRIVER(cuCtxSetCurrent, context);
}

}  // namespace autotune
