#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/buffers.hpp"
#include "gpu/mismatch.hpp"

namespace autotune {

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
  /// The place for a checker's verdict.
  uint64_t verdict_address() const { return findings_address(buffer_count()); }

  /// The part of a result that is compared. Where variants pad it differently, that is what all have.
  Elements compared_part(size_t buffer) const;
  /// Zeroes the elements that `checked` leaves out.
  void clear_unchecked(size_t buffer, Elements data) const;
  /// Brings a result into the form in which it is compared: without those elements, and sorted if unordered.
  void normalize(size_t buffer, Elements data, const Expectation& expected, uint64_t poison) const;
  /// Compares normalized data with `right_values`, to the tolerance of `expected` times `room`.
  void compare(size_t buffer, Elements data, uint64_t right_values, const Expectation& expected,
               uint64_t poison, double room = 1) const;
  /// Does both for every result, in its buffer.
  void compare_results(const Draw& draw, uint64_t poison) const;
  /// Each of the two can be taken once between calls to clear().
  void hash_results(bool is_first) const;
  /// Waits for the stream. Throws KernelFailure if a guard zone or an input has changed. Once between clears.
  void require_no_damage();

  // These judge what was last read.
  /// The worst of the wrong results, or nothing.
  std::optional<Mismatch> mismatch() const;
  /// Empty unless both hashes were taken and are the same.
  std::string results_hash() const;

 private:
  size_t buffer_count() const { return buffers_.descriptions().size(); }
  void hash_inputs() const;

  const Stream& stream_;
  const Buffers& buffers_;
  DeviceMemory device_;
  std::vector<Findings> findings_;  ///< for each buffer, and then for the checker
  std::vector<SpareMemory> checked_masks_;
  std::vector<Counter> input_hashes_;
};

}  // namespace autotune
