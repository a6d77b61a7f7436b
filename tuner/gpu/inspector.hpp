#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/buffers.hpp"
#include "gpu/mismatch.hpp"

namespace autotune {

/// Checks the buffers after launches. The checks are kernels queued on the stream, and their findings
/// accumulate on the device until read().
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

  /// Hashes the inputs, so that require_no_damage() can detect changes. Waits for the stream, and calls
  /// clear().
  void remember_inputs();
  /// The device address of the checker's `int* wrong` argument.
  uint64_t verdict_address() const { return findings_address(buffer_count()); }

  /// The part of a result that is compared. If its `count` differs between variants, that is the part that
  /// all of them have.
  Elements compared_part(size_t buffer) const;
  /// Zeroes the elements that `checked` leaves out.
  void clear_unchecked(size_t buffer, Elements data) const;
  /// Prepares a result for comparison: zeroes its unchecked elements, and sorts it if it is unordered.
  void normalize(size_t buffer, Elements data, const Expectation& expected, uint64_t poison) const;
  /// Compares normalized data with `expected_values`, to the tolerance of `expected` times
  /// `tolerance_factor`.
  void compare(size_t buffer, Elements data, uint64_t expected_values, const Expectation& expected,
               uint64_t poison, double tolerance_factor = 1) const;
  /// Normalizes every result in place, and compares it.
  void compare_results(const Draw& draw, uint64_t poison) const;
  /// Hashes the results of the first or of the last launch. Each hash can be taken once between calls to
  /// clear().
  void hash_results(bool is_first) const;
  /// Waits for the stream. Throws KernelFailure if a guard zone or an input has changed. Call it at most once
  /// between calls to clear().
  void require_no_damage();

  // These use the findings from the latest read().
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
