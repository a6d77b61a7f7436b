#include "gpu/nvml.hpp"

#include <dlfcn.h>

#include <array>

namespace autotune {
namespace {

/// Whether the function exists and succeeds. Toolkits made from NVIDIA's wheels have no nvml.h.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  return symbol != nullptr && reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...) == 0;
}

bool nvml_is_ready() {
  static const bool is_ready = call_nvml("nvmlInit_v2");
  return is_ready;
}

}  // namespace

std::string nvml_driver_version() {
  std::array<char, 96> version{};
  const bool is_known =
      nvml_is_ready() && call_nvml("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()});
  return is_known ? version.data() : "unknown";
}

std::string nvml_throttling(const std::string& card) {
  constexpr unsigned long long heat = 0x20 | 0x40;
  constexpr unsigned long long hardware_slowdown = 0x8 | 0x80;
  void* device = nullptr;
  unsigned long long reasons = 0;
  if (!nvml_is_ready() || !call_nvml("nvmlDeviceGetHandleByUUID", card.c_str(), &device) ||
      !call_nvml("nvmlDeviceGetCurrentClocksEventReasons", device, &reasons)) {
    return {};
  }
  if ((reasons & heat) != 0) return "the GPU is throttled by heat";
  return (reasons & hardware_slowdown) != 0 ? "the GPU is throttled by its hardware or its power supply" : "";
}

}  // namespace autotune
