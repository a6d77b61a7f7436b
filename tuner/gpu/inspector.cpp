#include "gpu/inspector.hpp"

#include <fmt/core.h>

#include <cstddef>

#include "base/hash.hpp"

namespace autotune {

Inspector::Inspector(const Stream& stream, const Buffers& buffers)
    : stream_(stream),
      buffers_(buffers),
      device_(stream.ordinal(), (buffer_count() + 1) * sizeof(Findings), Guarding::none),
      findings_(buffer_count() + 1),
      checked_masks_(buffer_count()),
      input_hashes_(findings_.size()) {
  for (size_t i = 0; i < buffer_count(); ++i) {
    const Buffer& buffer = buffers.descriptions()[i];
    if (!buffer.checked) continue;
    checked_masks_[i].allocate(stream.ordinal(), buffer.count);
    buffers.generate(*buffer.checked, checked_masks_[i].address(), buffer.count);
  }
}

void Inspector::clear() const { stream_.run_over("fill_pattern", device_.data(), uint64_t{0}); }

std::span<const Findings> Inspector::read() {
  DRIVER(cuMemcpyDtoHAsync, findings_.data(), device_.data().address, device_.data().size, stream_.handle());
  stream_.synchronize();
  return findings_;
}

void Inspector::hash_inputs() const {
  for (size_t i = 0; i < buffer_count(); ++i) {
    if (buffers_.descriptions()[i].role != Role::input) continue;
    stream_.run_over("hash_bytes", buffers_.memory(i).data(), findings_address(i) + offsetof(Findings, hash));
  }
}

void Inspector::remember_inputs() {
  clear();
  hash_inputs();
  std::ranges::transform(read(), input_hashes_.begin(), &Findings::hash);
  clear();
}

Elements Inspector::compared_part(size_t buffer) const {
  Elements data = buffers_.elements(buffer);
  data.count = std::min<uint64_t>(data.count, buffers_.descriptions()[buffer].count);
  return data;
}

void Inspector::clear_unchecked(size_t buffer, Elements data) const {
  if (!checked_masks_[buffer]) return;
  stream_.run("clear_unchecked", data.count, data, checked_masks_[buffer].address(), uint64_t{0}, uint64_t{0},
              findings_address(buffer));
}

void Inspector::normalize(size_t buffer, Elements data, const Expectation& expected, uint64_t poison) const {
  clear_unchecked(buffer, data);
  const Buffer& description = buffers_.descriptions()[buffer];
  if (!description.is_unordered) return;
  // Elements that the reference leaves unwritten are checked before sorting, which would hide where they are.
  stream_.run("clear_unchecked", data.count, data, uint64_t{0}, expected.unwritten_mask.address(), poison,
              findings_address(buffer));
  stream_.sort(data, description.lanes);
}

void Inspector::compare(size_t buffer, Elements data, uint64_t expected_values, const Expectation& expected,
                        uint64_t poison, double tolerance_factor) const {
  const bool has_gaps = !buffers_.descriptions()[buffer].is_unordered;
  const ExpectedArrays right{expected_values, has_gaps ? expected.unwritten_mask.address() : 0,
                             expected.rule.is_update ? buffers_.original(buffer).address : 0,
                             expected.sensitivities.address(), expected.change_sensitivities.address()};
  Rule rule = expected.rule;
  rule.spread *= tolerance_factor;
  stream_.run("compare", data.count, data, right, rule, poison, findings_address(buffer));
}

void Inspector::compare_results(const Draw& draw, uint64_t poison) const {
  for (size_t i = 0; i < buffer_count(); ++i) {
    const Expectation& expected = draw.results[i];
    const Buffer& buffer = buffers_.descriptions()[i];
    // With no expected values, an output can still be checked for elements that hold the poison. That works
    // only for floating-point types, since the poison is an ordinary integer.
    if (!expected.values && buffer.role == Role::output && buffer.coverage == Coverage::all &&
        is_floating(buffer.type) && !buffer.checked)
      compare(i, compared_part(i), 0, expected, poison);
    if (!expected.values) continue;
    normalize(i, compared_part(i), expected, poison);
    compare(i, compared_part(i), expected.values.address(), expected, poison);
  }
}

void Inspector::hash_results(bool is_first) const {
  const size_t member = is_first ? offsetof(Findings, first_hash) : offsetof(Findings, hash);
  for (size_t i = 0; i < buffer_count(); ++i) {
    if (buffers_.descriptions()[i].is_result())
      stream_.run_over("hash_bytes", buffers_.memory(i).data(), findings_address(i) + member);
  }
}

void Inspector::require_no_damage() {
  hash_inputs();
  for (size_t i = 0; i < buffer_count(); ++i) {
    const Bytes whole = buffers_.memory(i).whole();
    const Bytes data = buffers_.memory(i).data();
    stream_.run("inspect_guards", (whole.size - data.size) / 64, whole, data, buffers_.guard_pattern(i),
                findings_address(i));
  }
  read();
  for (size_t i = 0; i < buffer_count(); ++i) {
    if (findings_[i].damaged_guard_bytes == 0) continue;
    const Elements data = buffers_.elements(i);
    const int64_t offset = findings_[i].damage_offset;
    const int64_t index = (offset < 0 ? offset - data.bytes_each + 1 : offset) / data.bytes_each;
    throw KernelFailure(Status::out_of_bounds,
                        fmt::format("{}[{}] was written, outside the buffer's {} elements",
                                    buffers_.descriptions()[i].name, index, data.count));
  }
  for (size_t i = 0; i < buffer_count(); ++i) {
    const Buffer& buffer = buffers_.descriptions()[i];
    if (buffer.role != Role::input || findings_[i].hash == input_hashes_[i]) continue;
    throw KernelFailure(
        Status::wrong_result,
        fmt::format("the input '{}' was changed; if that is meant, it needs `role: inout`", buffer.name));
  }
}

std::optional<Mismatch> Inspector::mismatch() const {
  if (findings_.back().mismatches != 0) return Mismatch{};
  const auto worst = std::ranges::max_element(findings_, {}, &Findings::worst_excess_bits);
  if (worst->mismatches == 0) return std::nullopt;
  return Mismatch{worst - findings_.begin(), worst->mismatches, worst->worst, worst->unmatched_hash == 0};
}

std::string Inspector::results_hash() const {
  std::vector<std::string> parts;
  for (size_t i = 0; i < buffer_count(); ++i) {
    if (!buffers_.descriptions()[i].is_result()) continue;
    if (findings_[i].hash != findings_[i].first_hash) return {};
    parts.push_back(std::to_string(findings_[i].hash));
  }
  return hash_of_all(parts).substr(0, 16);
}

}  // namespace autotune
