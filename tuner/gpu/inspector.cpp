#include "gpu/inspector.hpp"

#include <fmt/core.h>

#include <cstddef>

#include "base/hash.hpp"

namespace autotune {
namespace {

std::string element_text(double value, const Buffer& buffer) {
  return traits_of(buffer.type).bytes > 4 || !traits_of(buffer.type).is_floating()
             ? fmt::format("{}", value)
             : fmt::format("{:.8g}", value);
}

std::string describe_mismatch(const Buffer& buffer, const Findings& found) {
  const std::string element = fmt::format("{}[{}]", buffer.name, found.index);
  const std::string actual = element_text(found.actual, buffer);
  const std::string expected = element_text(found.expected, buffer);
  const std::string others =
      found.mismatches > 1 ? fmt::format(", among {} wrong values", found.mismatches) : "";
  switch (found.kind) {
    case Findings::not_written:
      return fmt::format("{} was not written, and should be {}{}", element, expected, others);
    case Findings::should_be_unwritten:
      return fmt::format("{} was set to {}, but the reference leaves it unwritten{}", element, actual,
                         others);
    default:
      return fmt::format("{} is {}, and should be {}{}", element, actual, expected, others);
  }
}

}  // namespace

Inspector::Inspector(const Stream& stream, const Buffers& buffers)
    : stream_(stream),
      buffers_(buffers),
      device_(stream.ordinal(), buffers.descriptions().size() * sizeof(Findings)),
      findings_(buffers.descriptions().size()),
      input_hashes_(findings_.size()) {}

void Inspector::clear() const { stream_.run_over("paint", device_.data(), uint64_t{0}); }

std::span<const Findings> Inspector::read() {
  DRIVER(cuMemcpyDtoHAsync, findings_.data(), device_.data().address, device_.data().size, stream_.handle());
  stream_.synchronize();
  return findings_;
}

void Inspector::hash_inputs() const {
  for (size_t i = 0; i < findings_.size(); ++i) {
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

void Inspector::compare_results(std::span<const Expectation> expectations, uint64_t poison) const {
  for (size_t i = 0; i < findings_.size(); ++i) {
    const Expectation& expected = expectations[i];
    if (!expected.values) continue;
    const Comparison comparison{expected.values->data().address,
                                expected.unwritten_mask ? expected.unwritten_mask->data().address : 0,
                                poison,
                                buffers_.descriptions()[i].tolerance.rtol,
                                expected.atol,
                                expected.rms};
    // Where variants pad a result differently, only what both have is compared.
    Elements actual = buffers_.elements(i);
    actual.count = std::min<uint64_t>(actual.count, buffers_.descriptions()[i].count);
    stream_.run("compare", actual.count, actual, comparison, findings_address(i));
  }
}

void Inspector::hash_results(bool is_first) const {
  const size_t member = is_first ? offsetof(Findings, first_hash) : offsetof(Findings, hash);
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (buffers_.descriptions()[i].is_result())
      stream_.run_over("hash_bytes", buffers_.memory(i).data(), findings_address(i) + member);
  }
}

void Inspector::require_no_damage() {
  hash_inputs();
  for (size_t i = 0; i < findings_.size(); ++i) {
    const Bytes whole = buffers_.memory(i).whole();
    const Bytes data = buffers_.memory(i).data();
    stream_.run("inspect_guards", (whole.size - data.size) / 64, whole, data, buffers_.guard_pattern(i),
                findings_address(i));
  }
  read();
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (findings_[i].damaged_guard_bytes == 0) continue;
    const Elements data = buffers_.elements(i);
    const int64_t offset = findings_[i].damage_offset;
    const int64_t index = (offset < 0 ? offset - data.bytes_each + 1 : offset) / data.bytes_each;
    throw KernelFailure(Status::out_of_bounds,
                        fmt::format("{}[{}] was written, outside the buffer's {} elements",
                                    buffers_.descriptions()[i].name, index, data.count));
  }
  for (size_t i = 0; i < findings_.size(); ++i) {
    const Buffer& buffer = buffers_.descriptions()[i];
    if (buffer.role != Role::input || findings_[i].hash == input_hashes_[i]) continue;
    throw KernelFailure(
        Status::wrong_result,
        fmt::format("the input '{}' was changed; if that is meant, it needs `role: inout`", buffer.name));
  }
}

std::optional<std::string> Inspector::mismatch() const {
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (findings_[i].mismatches > 0) return describe_mismatch(buffers_.descriptions()[i], findings_[i]);
  }
  return std::nullopt;
}

std::string Inspector::results_hash() const {
  std::vector<std::string> parts;
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (!buffers_.descriptions()[i].is_result()) continue;
    if (findings_[i].hash != findings_[i].first_hash) return {};
    parts.push_back(std::to_string(findings_[i].hash));
  }
  return hash_of_all(parts).substr(0, 16);
}

}  // namespace autotune
