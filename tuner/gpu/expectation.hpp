#pragma once

#include <optional>
#include <vector>

#include "gpu/memory.hpp"
#include "gpu/rule.hpp"

namespace autotune {

/// Optional device memory without guard zones, for data that only the worker's own kernels access.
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

/// The expected contents of one result buffer. `values` is unallocated if the result is not compared.
struct Expectation {
  SpareMemory values;
  SpareMemory unwritten_mask;
  int64_t unwritten = 0;
  ResultSummary summary;
  Rule rule;
  // Measured only once a result has failed the tolerance without them; see rounding.hpp.
  SpareMemory sensitivities;
  SpareMemory change_sensitivities;
};

struct ValueRange {
  double lowest = 0;
  double highest = 0;
};

/// The expected results for one draw, which is one set of random inputs. The vectors have an entry for each
/// buffer.
struct Draw {
  explicit Draw(size_t buffers) : results(buffers), input_ranges(buffers) {}

  std::vector<Expectation> results;
  std::vector<ValueRange> input_ranges;
  int perturbations = 0;  ///< runs on perturbed inputs from which the sensitivities were measured
  bool knows_spread = false;
};

}  // namespace autotune
