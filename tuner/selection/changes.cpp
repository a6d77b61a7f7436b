#include "selection/changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace autotune {
namespace {

/// "unroll 2 -> 4, prefetch 1 -> 2".
std::string differences(const Settings& before, const Settings& after) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : after.entries) {
    const Value* old = before.find(name);
    if (old != nullptr && *old == value) continue;
    parts.push_back(
        fmt::format("{} {} -> {}", name, old == nullptr ? "(none)" : to_text(*old), to_text(value)));
  }
  return parts.empty() ? to_text(after) : fmt::format("{}", fmt::join(parts, ", "));
}

std::string why_replaced(const Space& space, ResultTable& table, const std::map<Config, Estimate>& times,
                         size_t size, const std::optional<Config>& before, const Settings& after) {
  if (!before) return "the old one is no longer in the space";
  const ResultTable::VariantResults& measured = table.results_of(*before);
  if (!measured.is_valid[size]) return "the old one is no longer valid";
  if (!measured.can_win_at(size)) {
    const Verdict& verdict =
        *measured.verdict_at(measured.is_disqualified() ? *measured.representative_size() : size);
    return fmt::format("the old one fails ({}: {})", name_of(verdict.status), verdict.cause);
  }
  const double old_us = times.at(*before).time_us;
  const double new_us = times.at(*space.find_config(after)).time_us;
  return fmt::format("{:.2f} us against {:.2f} us, {:.1f}% {}", new_us, old_us,
                     100 * std::abs(1 - new_us / old_us), new_us <= old_us ? "faster" : "slower");
}

}  // namespace

std::string output_hash_of(const OutputHashes& hashes, const Finalist& entry) {
  const auto found = hashes.find({entry.config, entry.size});
  return found == hashes.end() ? "" : found->second;
}

std::vector<std::string> notes_on_bits(const Config& default_config, const OutputHashes& hashes,
                                       const Incumbents& incumbents, const std::vector<Config>& winners) {
  size_t changed = 0;
  size_t varying = 0;
  for (size_t size = 0; size < winners.size(); ++size) {
    const Incumbents::AtSize& earlier = incumbents.at[size];
    const bool is_first = earlier.recorded_winner == nullptr;
    if (is_first ? winners[size] == default_config : winners[size] == earlier.winner) continue;
    const std::string now = output_hash_of(hashes, {winners[size], size});
    const std::string before =
        is_first ? output_hash_of(hashes, {default_config, size}) : earlier.recorded_winner->output_hash;
    if (now.empty()) {
      ++varying;
    } else if (now != before) {
      ++changed;
    }
  }
  const auto where = [&](size_t count) {
    return winners.size() > 1 ? fmt::format(" at {} of {} sizes", count, winners.size()) : "";
  };
  std::vector<std::string> notes;
  if (changed > 0) {
    notes.push_back(fmt::format(
        "The new winner changes the bits of the output{}, against {}; it is within the tolerance.",
        where(changed), incumbents.record != nullptr ? "the earlier winner" : "the default"));
  }
  if (varying > 0)
    notes.push_back(
        fmt::format("The bits of the new winner's output differ from launch to launch{}.", where(varying)));
  return notes;
}

std::vector<std::string> describe_changes(const Space& space, ResultTable& table, const FinalTimes& times,
                                          const Incumbents& incumbents, const InstanceRecord& record) {
  std::vector<std::string> changes;
  if (incumbents.record == nullptr) return changes;
  const std::string title = space.title();
  if (record.has_costs() && record.rows != incumbents.record->rows) {
    const auto is_new = [&](const Row& row) {
      return std::ranges::count(incumbents.record->rows, row.parameters, &Row::parameters) == 0;
    };
    changes.push_back(fmt::format("{}: the rows are chosen anew; {} of {} have new variants", title,
                                  std::ranges::count_if(record.rows, is_new), record.rows.size()));
  }
  for (size_t size = 0; size < incumbents.at.size(); ++size) {
    const auto& [old_winner, old_row, winner, row] = incumbents.at[size];
    const Row* now = record.has_costs() ? nullptr : &record.rows[size];
    const Settings& won = record.winners[size].parameters;
    const std::string where = title + at_size(record.winners[size].size);
    if (now != nullptr && (old_winner == nullptr || old_row == nullptr)) {
      changes.push_back(fmt::format("{} is new: {}", where, to_text(now->parameters)));
    } else if (now != nullptr && old_row->parameters != now->parameters) {
      changes.push_back(fmt::format("{}: {}; {}", where, differences(old_row->parameters, now->parameters),
                                    why_replaced(space, table, times[size], size, row, now->parameters)));
    } else if (old_winner != nullptr && old_winner->parameters != won) {
      changes.push_back(fmt::format("{}{} has a new winner: {}; {}", where,
                                    now != nullptr ? " keeps its row, but" : "",
                                    differences(old_winner->parameters, won),
                                    why_replaced(space, table, times[size], size, winner, won)));
    }
    if (now != nullptr && old_row != nullptr && old_row->from != now->from && !now->from.entries.empty()) {
      changes.push_back(fmt::format("{}: its row now starts at {}", where, to_text(now->from)));
    }
  }
  if (incumbents.record->best != record.best)
    changes.push_back(fmt::format("{}::best: {}", title, differences(incumbents.record->best, record.best)));
  return changes;
}

}  // namespace autotune
