#pragma once

#include <optional>
#include <vector>

#include "gpu/memory.hpp"
#include "gpu/rule.hpp"

namespace autotune {

/// Device memory that only the worker's own kernels touch, and that may not be there yet.
class SpareMemory {
 public:
  void allocate(int device, size_t bytes) { memory_.emplace(device, bytes, Guarding::none); }
  void release() { memory_.reset(); }
  explicit operator bool() const { return memory_.has_value(); }
  /// Empty, at the address 0, until it is allocated.
  Bytes data() const { return memory_ ? memory_->data() : Bytes{}; }
  uint64_t address() const { return data().address; }

 private:
  std::optional<DeviceMemory> memory_;
};

/// The right contents of one result buffer. It has no values if nothing is compared with them.
struct Expectation {
  SpareMemory values;
  SpareMemory unwritten_mask;
  int64_t unwritten = 0;
  ResultSummary summary;
  Rule rule;
  // These come when a result is first in doubt.
  SpareMemory sensitivities;
  SpareMemory change_sensitivities;
};

struct ValueRange {
  double lowest = 0;
  double highest = 0;
};

/// What is known of one draw of the inputs. The vectors have an entry for each buffer.
struct Draw {
  explicit Draw(size_t buffers) : results(buffers), input_ranges(buffers) {}

  std::vector<Expectation> results;
  std::vector<ValueRange> input_ranges;
  int perturbations = 0;  ///< that the sensitivities have seen
  bool knows_spread = false;
};

}  // namespace autotune
