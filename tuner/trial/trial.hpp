#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "trial/outcome.hpp"
#include "trial/settings.hpp"
#include "trial/statistics.hpp"

namespace autotune {

/// A first launch reads about this much high, since its code is in no cache.
inline constexpr double first_launch_excess_us = 3;

enum class Compiler : uint8_t { nvrtc, nvcc };

/// As a space, a record and the trials spell them.
inline constexpr std::array<std::string_view, 2> compiler_names{"nvrtc", "nvcc"};

constexpr std::string_view name_of(Compiler compiler) {
  return compiler_names.at(static_cast<size_t>(compiler));
}

/// Hashes of files' contents, by path.
using FileHashes = std::map<std::string, std::string>;

/// What a compiled program needs; of several kernels, the most.
struct Resources {
  int registers = 0;
  int spill_bytes = 0;
  int shared_bytes = 0;  ///< static

  bool operator==(const Resources&) const = default;
};

/// What is known of one variant at one tuned size.
struct Verdict {
  Status status = Status::ok;
  std::string cause;
  std::optional<Settings> failed_at;  ///< the size at which it failed, if that is another one
  Estimate time;
  bool disturbed = false;
  std::optional<Resources> resources{};  ///< unless it did not compile
  Compiler compiler = Compiler::nvrtc;   ///< whose machine code this holds for
  /// If the variant was measured with both compilers: by how much the two times surely differ, with 0.1 for
  /// 10%. Infinity if only nvcc's code worked.
  float compiler_gap = 0;

  /// Whether it was dropped after its first launch, which reads high.
  bool is_rough() const { return status == Status::ok && time.samples < 2; }
  /// Allows for that.
  double likely_time_us() const {
    return time.time_us - (is_rough() ? std::min(first_launch_excess_us, time.time_us / 2) : 0);
  }
};

/// The stored verdict of one variant at one size.
struct Trial {
  Settings parameters;
  Settings size;
  Verdict verdict;
  double seconds = 0;        ///< of tuning, in its study, when it was first stored; set by the store
  FileHashes extra_files{};  ///< the user's files that this variant reads and the default does not

  const Settings& failing_size() const { return verdict.failed_at ? *verdict.failed_at : size; }
};

}  // namespace autotune
