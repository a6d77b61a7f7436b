#include "trial/device.hpp"

#include <algorithm>
#include <cctype>

namespace autotune {

std::string gpu_identifier(std::string_view driver_name) {
  std::string identifier;
  std::string word;
  for (const unsigned char c : std::string(driver_name) + " ") {
    if (c < 128 && std::isalnum(c) != 0) {
      word += static_cast<char>(std::tolower(c));
      continue;
    }
    if (!word.empty() && word != "nvidia") identifier += (identifier.empty() ? "" : "_") + word;
    word.clear();
  }
  const bool starts_with_letter = !identifier.empty() && std::isalpha(identifier.front()) != 0;
  return starts_with_letter ? identifier : "gpu_" + identifier;
}

Device typical_device(int architecture) {
  constexpr int64_t kib = 1024;
  constexpr int64_t mib = kib * kib;
  static const std::array<Device, 7> known{{
      {"T4", 7, 5, 40, 32, 1024, 1024, 16, 64 * kib, 64 * kib, 65536, 4 * mib},
      {"A100", 8, 0, 108, 32, 1024, 2048, 32, 163 * kib, 164 * kib, 65536, 40 * mib},
      {"A10", 8, 6, 72, 32, 1024, 1536, 16, 99 * kib, 100 * kib, 65536, 6 * mib},
      {"L40", 8, 9, 142, 32, 1024, 1536, 24, 99 * kib, 100 * kib, 65536, 96 * mib},
      {"H100", 9, 0, 132, 32, 1024, 2048, 32, 227 * kib, 228 * kib, 65536, 50 * mib},
      {"B200", 10, 0, 148, 32, 1024, 2048, 32, 227 * kib, 228 * kib, 65536, 126 * mib},
      {"RTX 5090", 12, 0, 170, 32, 1024, 1536, 24, 99 * kib, 100 * kib, 65536, 96 * mib},
  }};
  const auto* above = std::ranges::upper_bound(known, architecture, {}, &Device::architecture);
  Device device = above == known.begin() ? *above : *std::prev(above);
  device.compute_major = architecture / 10;
  device.compute_minor = architecture % 10;
  return device;
}

}  // namespace autotune
