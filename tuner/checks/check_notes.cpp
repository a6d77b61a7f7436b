#include "checks/check_notes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "measure/failure_text.hpp"
#include "selection/failure_pattern.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

using Notes = std::vector<std::string>;

std::string gibibytes(int64_t bytes) {
  return fmt::format("{:.3g} GiB", static_cast<double>(bytes) / (1 << 30));
}

void note_failures(const Target& target, const ResultTable& table, Notes& notes) {
  const Space& space = target.space;
  std::map<Config, bool> has_failed;
  bool has_wrong_results = false;
  for (const auto& [config, measured] : table.variants()) {
    const std::optional<size_t> size = measured.representative_size();
    if (!size || !measured.missing_sizes().empty()) continue;
    const Status status = measured.verdict_at(*size)->status;
    if (status != Status::over_limit) has_failed[config] = disqualifies(status);
    has_wrong_results |= status == Status::wrong_result;
  }
  if (const std::optional<FailurePattern> pattern = find_failure_pattern(has_failed)) {
    std::vector<std::string> values;
    for (const int64_t value : pattern->values)
      values.push_back(to_text(space.value_of(pattern->parameter, value)));
    notes.push_back(
        fmt::format("Every variant with {}={} failed, and no other did. Mend the kernel for that, or take it "
                    "out of the space.",
                    space.parameters[pattern->parameter].name, fmt::join(values, " or ")));
  }
  if (has_wrong_results && space.is_from_t1) notes.push_back(t1_advice(space).substr(1));
}

void note_draws(const Target& target, Notes& notes) {
  const Workload workload =
      resolve_workload(target.space, target.default_config, target.space.sizes.front(), target.device);
  if (!workload.has_draws() && std::ranges::any_of(workload.buffers, &Buffer::is_input))
    notes.emplace_back(
        "The data is fixed, so the finalists were checked on one draw of the inputs, and not on three.");
}

void note_needs(const InstanceRecord& record, Notes& notes) {
  for (const ShippedCode& code : record.code) {
    const std::string variant = code.parameters.entries.empty() ? "The kernel" : to_text(code.parameters);
    if (!record.ships(code.parameters)) {
      notes.push_back(fmt::format("{} fails at large sizes, and is not in the header.", variant));
      continue;
    }
    std::vector<std::string> needs;
    needs.reserve(code.alignments.entries.size());
    for (const auto& [name, bytes] : code.alignments.entries)
      needs.push_back(fmt::format("'{}' aligned to {} bytes", name, to_text(bytes)));
    if (!needs.empty()) {
      notes.push_back(
          fmt::format("{} needs {}, so `launch` passes over it for other pointers. Saying so in `align` "
                      "makes tuning quicker.",
                      variant, fmt::join(needs, " and ")));
    }
    std::vector<std::string> bars;
    bars.reserve(code.limits.sizes.entries.size() + 1);
    for (const auto& [name, most] : code.limits.sizes.entries)
      bars.push_back(fmt::format("{} is over {}", name, to_text(most)));
    if (code.limits.buffer_bytes > 0)
      bars.push_back("a buffer is over " + gibibytes(code.limits.buffer_bytes));
    if (!bars.empty()) {
      notes.push_back(
          fmt::format("{} fails at large sizes, as a narrow index would, so it is barred where {}.", variant,
                      fmt::join(bars, " or ")));
    }
    if (code.parameters == record.best && !(needs.empty() && bars.empty()))
      notes.back() += " That variant is `best`, so code that uses `best` must keep to this itself.";
  }
  if (record.fills_scratch) {
    notes.emplace_back(
        "One launch can leave scratch in a state that breaks the next at another size, so `launch` fills it "
        "every time, and `dispatch` must be given it. Code that launches from `select` or `best` must fill "
        "it too. That is not in the times above; a kernel that resets all of it would be spared.");
  }
}

void note_unchecked_sizes(const InstanceRecord& record, Notes& notes) {
  std::vector<int64_t> bytes;
  for (const ShippedCode& code : record.code) {
    if (code.limits.unchecked_bytes > 0 && record.ships(code.parameters))
      bytes.push_back(code.limits.unchecked_bytes);
  }
  if (bytes.empty()) return;
  notes.push_back(fmt::format(
      "Results for buffers of over {}, where a 32-bit offset or index may wrap, were not checked for {} in "
      "the header: that needs more time or memory, or a reference that copes.",
      gibibytes(std::ranges::min(bytes)), counted(bytes.size(), "variant")));
}

}  // namespace

std::vector<std::string> notes_on_checks(const Target& target, const ResultTable& table,
                                         const InstanceRecord& record) {
  Notes notes;
  note_failures(target, table, notes);
  note_draws(target, notes);
  note_needs(record, notes);
  note_unchecked_sizes(record, notes);
  return notes;
}

}  // namespace autotune
