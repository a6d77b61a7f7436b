#include "tuning/board.hpp"

#include <algorithm>
#include <limits>

#include "space/valid_set.hpp"

namespace autotune {

std::optional<size_t> Board::Sheet::telling_size() const {
  const auto weight = [](const std::optional<Verdict>& verdict) {
    if (!verdict) return 0;
    if (disqualifies(verdict->status)) return 3;
    return verdict->status == Status::ok ? 2 : 1;
  };
  const auto telling = std::ranges::max_element(verdicts, {}, weight);
  return *telling ? std::optional<size_t>(telling - verdicts.begin()) : std::nullopt;
}

bool Board::Sheet::is_disqualified() const {
  return std::ranges::any_of(verdicts,
                             [](const auto& verdict) { return verdict && disqualifies(verdict->status); });
}

std::vector<size_t> Board::Sheet::missing_sizes() const {
  std::vector<size_t> missing;
  if (is_disqualified()) return missing;
  for (size_t size = 0; size < verdicts.size(); ++size) {
    if (is_valid[size] && !verdicts[size]) missing.push_back(size);
  }
  return missing;
}

bool Board::Sheet::is_sound_at(size_t size) const {
  return !is_borrowed && verdicts[size] && verdicts[size]->status == Status::ok && !is_disqualified() &&
         missing_sizes().empty();
}

std::optional<Resources> Board::Sheet::resources() const {
  for (const std::optional<Verdict>& verdict : verdicts) {
    if (verdict && verdict->resources) return verdict->resources;
  }
  return std::nullopt;
}

Observation Board::Sheet::observation() const {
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

Board::Sheet& Board::writable_sheet(const Config& config) {
  const auto [entry, is_new] = sheets_.try_emplace(config);
  Sheet& sheet = entry->second;
  if (is_new) {
    for (const Size& size : space_.sizes)
      sheet.is_valid.push_back(is_valid_at(space_, config, size, device_));
    sheet.verdicts.resize(space_.sizes.size());
  }
  return sheet;
}

void Board::put(const Config& config, size_t size, const Verdict& verdict) {
  reopen(config);
  writable_sheet(config).verdicts[size] = verdict;
}

void Board::borrow_from(const Board& other) {
  for (const auto& [config, theirs] : other.sheets_) {
    const std::optional<size_t> telling = theirs.telling_size();
    if (!telling || !theirs.missing_sizes().empty()) continue;
    Sheet& ours = writable_sheet(config);
    // A timeout may be the other machine's fault, so it does not overrule a success.
    const bool overrules = theirs.is_disqualified() && !ours.is_disqualified() &&
                           theirs.verdicts[*telling]->status != Status::timeout;
    if (ours.missing_sizes().empty() && !overrules) continue;
    ours = theirs;
    ours.is_borrowed = true;
  }
}

bool Board::reopen(const Config& config) {
  Sheet& sheet = writable_sheet(config);
  if (!sheet.is_borrowed || sheet.is_disqualified()) return false;
  sheet.is_borrowed = false;
  std::ranges::fill(sheet.verdicts, std::nullopt);
  return true;
}

bool Board::rules_out(const Config& config, size_t size) const {
  const auto found = sheets_.find(config);
  if (found == sheets_.end()) return false;
  const std::optional<Verdict>& verdict = found->second.verdicts[size];
  return found->second.is_disqualified() || (verdict && verdict->status != Status::ok);
}

std::vector<Standing> Board::ranking(size_t size) const {
  std::vector<Standing> standings;
  standings.reserve(sheets_.size());
  for (const auto& [config, sheet] : sheets_) {
    if (sheet.is_sound_at(size)) standings.push_back({config, sheet.verdicts[size]->time});
  }
  std::ranges::stable_sort(standings, {}, [](const Standing& standing) { return standing.time.time_us; });
  return standings;
}

size_t Board::variants_tried() const {
  return variants_known() -
         std::ranges::count_if(sheets_, [](const auto& entry) { return entry.second.is_borrowed; });
}

size_t Board::variants_known() const {
  return std::ranges::count_if(sheets_, [](const auto& entry) {
    return entry.second.telling_size() && entry.second.missing_sizes().empty();
  });
}

}  // namespace autotune
