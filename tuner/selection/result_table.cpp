#include "selection/result_table.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "space/valid_set.hpp"

namespace autotune {

const Verdict* ResultTable::VariantResults::verdict_at(size_t size) const {
  if (size < verdicts.size()) return verdicts[size] ? &*verdicts[size] : nullptr;
  const auto found = at_shapes.find(size);
  return found == at_shapes.end() ? nullptr : &found->second;
}

std::vector<size_t> ResultTable::VariantResults::known_sizes() const {
  std::vector<size_t> known;
  for (size_t size = 0; size < verdicts.size(); ++size) {
    if (verdicts[size]) known.push_back(size);
  }
  std::ranges::copy(at_shapes | std::views::keys, std::back_inserter(known));
  return known;
}

std::optional<size_t> ResultTable::VariantResults::representative_size() const {
  const std::vector<size_t> known = known_sizes();
  if (known.empty()) return std::nullopt;
  return std::ranges::max(known, {}, [&](size_t size) {
    const Status status = verdict_at(size)->status;
    return std::pair(disqualifies(status), status == Status::ok);
  });
}

bool ResultTable::VariantResults::is_disqualified() const {
  return std::ranges::any_of(verdicts,
                             [](const auto& verdict) { return verdict && disqualifies(verdict->status); }) ||
         std::ranges::any_of(at_shapes | std::views::values, disqualifies, &Verdict::status);
}

std::vector<size_t> ResultTable::VariantResults::missing_sizes() const {
  std::vector<size_t> missing;
  if (is_disqualified()) return missing;
  for (size_t size = 0; size < verdicts.size(); ++size) {
    if (is_valid[size] && !verdicts[size]) missing.push_back(size);
  }
  return missing;
}

bool ResultTable::VariantResults::can_win_at(size_t size) const {
  const Verdict* verdict = verdict_at(size);
  return verdict != nullptr && verdict->status == Status::ok && is_sound();
}

std::optional<Resources> ResultTable::VariantResults::resources() const {
  for (const size_t size : known_sizes()) {
    if (verdict_at(size)->resources) return verdict_at(size)->resources;
  }
  return std::nullopt;
}

Observation ResultTable::VariantResults::observation() const {
  Observation observation{.times_us = std::vector<std::optional<double>>(verdicts.size()),
                          .resources = resources()};
  const bool is_right = !is_disqualified() && missing_sizes().empty();
  for (size_t size = 0; size < verdicts.size(); ++size) {
    if (!is_valid[size]) continue;
    observation.times_us[size] = is_right && verdicts[size]->status == Status::ok
                                     ? verdicts[size]->likely_time_us()
                                     : std::numeric_limits<double>::infinity();
  }
  return observation;
}

ResultTable::VariantResults& ResultTable::writable_results_of(const Config& config) {
  const auto [entry, is_new] = variants_.try_emplace(config);
  VariantResults& measured = entry->second;
  if (is_new) {
    for (const Size& size : space_.sizes)
      measured.is_valid.push_back(is_valid_at(space_, config, size, device_));
    measured.verdicts.resize(space_.sizes.size());
  }
  return measured;
}

void ResultTable::put(const Config& config, size_t size, const Verdict& verdict) {
  reopen(config);
  VariantResults& measured = writable_results_of(config);
  if (size < measured.verdicts.size()) {
    measured.verdicts[size] = verdict;
  } else {
    measured.at_shapes[size] = verdict;
  }
}

void ResultTable::borrow_from(const ResultTable& other) {
  for (const auto& [config, theirs] : other.variants_) {
    const std::optional<size_t> representative = theirs.representative_size();
    if (!representative || !theirs.missing_sizes().empty()) continue;
    VariantResults& ours = writable_results_of(config);
    // A timeout may be the other machine's fault, so it does not overrule a success.
    const bool overrules = theirs.is_disqualified() && !ours.is_disqualified() &&
                           theirs.verdict_at(*representative)->status != Status::timeout;
    if (ours.missing_sizes().empty() && !overrules) continue;
    ours = theirs;
    ours.is_borrowed = true;
  }
}

bool ResultTable::reopen(const Config& config) {
  VariantResults& measured = writable_results_of(config);
  if (!measured.is_borrowed || measured.is_disqualified()) return false;
  measured.is_borrowed = false;
  std::ranges::fill(measured.verdicts, std::nullopt);
  measured.at_shapes.clear();
  return true;
}

bool ResultTable::rules_out(const Config& config, size_t size) const {
  const auto found = variants_.find(config);
  if (found == variants_.end()) return false;
  const std::optional<Verdict>& verdict = found->second.verdicts[size];
  return found->second.is_disqualified() || (verdict && verdict->status != Status::ok);
}

std::vector<RankedVariant> ResultTable::ranking(size_t size) const {
  std::vector<RankedVariant> standings;
  standings.reserve(variants_.size());
  for (const auto& [config, measured] : variants_) {
    if (measured.can_win_at(size)) standings.push_back({config, measured.verdict_at(size)->time});
  }
  std::ranges::stable_sort(standings, {}, [](const RankedVariant& ranked) { return ranked.time.time_us; });
  return standings;
}

size_t ResultTable::variants_tried() const {
  return variants_known() -
         std::ranges::count_if(variants_, [](const auto& entry) { return entry.second.is_borrowed; });
}

size_t ResultTable::variants_known() const {
  return std::ranges::count_if(variants_, [](const auto& entry) {
    return entry.second.representative_size() && entry.second.missing_sizes().empty();
  });
}

}  // namespace autotune
