#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/buffers.hpp"

namespace autotune {

/// The right contents of one result buffer.
struct Expectation {
  std::optional<DeviceMemory> values;
  std::optional<DeviceMemory> unwritten_mask;
  int64_t unwritten = 0;
  double rms = 0;
  double atol = 0;
};

/// Looks at the buffers after launches. Looks are queued, and what they find adds up on the device until
/// read().
class Inspector {
 public:
  Inspector(const Stream& stream, const Buffers& buffers);

  void clear() const;
  /// Where a kernel puts what it finds in this buffer.
  uint64_t findings_address(size_t buffer) const {
    return device_.data().address + buffer * sizeof(Findings);
  }
  /// Waits for the stream.
  std::span<const Findings> read();

  /// Takes the inputs as they are now for the right ones. Waits for the stream, and clears.
  void remember_inputs();
  void compare_results(std::span<const Expectation> expectations, uint64_t poison) const;
  /// Each of the two can be taken once between calls to clear().
  void hash_results(bool is_first) const;
  /// Waits for the stream. Throws KernelFailure if a guard zone or an input has changed. Once between clears.
  void require_no_damage();

  // These judge what was last read.
  /// How the first wrong result is wrong, or nothing.
  std::optional<std::string> mismatch() const;
  /// Empty unless both hashes were taken and are the same.
  std::string results_hash() const;

 private:
  void hash_inputs() const;

  const Stream& stream_;
  const Buffers& buffers_;
  DeviceMemory device_;
  std::vector<Findings> findings_;
  std::vector<Counter> input_hashes_;
};

}  // namespace autotune
