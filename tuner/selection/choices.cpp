#include "selection/choices.hpp"

#include <algorithm>
#include <set>

#include "selection/race.hpp"

namespace autotune {

Choices::Choices(const Space& space, const Incumbents& incumbents, FinalTimes times,
                 std::vector<Config> winners)
    : space_(space),
      incumbents_(incumbents),
      times_(std::move(times)),
      winners_(std::move(winners)),
      table_(times_.size()) {
  for (size_t size = 0; size < times_.size(); ++size) {
    // A variant that failed to beat the winner counts as just behind it, so that rows and `best` prefer the
    // winner too.
    const double just_behind_us = times_[size].at(winners_[size]).time_us * (1 + 1e-9);
    for (const auto& [config, time] : times_[size])
      table_[size][config] = config == winners_[size] ? time.time_us : std::max(time.time_us, just_behind_us);
  }
}

bool Choices::is_finalist(const std::optional<Config>& config, size_t size) const {
  return config && times_[size].contains(*config);
}

bool Choices::confirm_the_earlier_record() const {
  for (size_t size = 0; size < winners_.size(); ++size) {
    if (winners_[size] != incumbents_.at[size].winner || !is_finalist(incumbents_.at[size].row, size) ||
        !is_finalist(incumbents_.best, size) ||
        !is_finalist(space_.find_config(incumbents_.record->default_parameters), size)) {
      return false;
    }
  }
  return true;
}

/// A row that was its size's winner changes with the winner. A size may also share another size's variant. It
/// keeps that until its loss clearly exceeds `dispatch.tolerance`, and the loss that was recorded.
bool Choices::keeps_row(size_t size) const {
  const Incumbents::AtSize& earlier = incumbents_.at[size];
  if (!is_finalist(earlier.row, size)) return false;
  if (earlier.row == earlier.winner) return earlier.winner == winners_[size];
  return !beats(times_[size].at(winners_[size]), times_[size].at(earlier.row.value()),
                std::max(space_.dispatch_tolerance, earlier.recorded_row->loss));
}

std::vector<Config> Choices::rows(bool keeps_rows) const {
  TimeTable open = table_;
  for (size_t size = 0; size < open.size(); ++size) {
    if (keeps_rows && keeps_row(size)) open[size] = {{incumbents_.at[size].row.value(), 1}};
  }
  std::vector<Config> rows = choose_rows(space_, open, space_.dispatch_tolerance);
  std::set<Config> instantiations;
  for (const Config& row : rows) instantiations.insert(space_.instantiation_of(row));
  const bool is_over_cap = std::ssize(instantiations) > space_.max_instantiations.value_or(INT32_MAX);
  return is_over_cap ? choose_rows(space_, table_, space_.dispatch_tolerance) : rows;
}

Config choose_best(const Space& space, const TimeTable& table, const std::optional<Config>& incumbent,
                   const ConfigTest& is_fit) {
  std::vector<Config> ranked = rank_across_sizes(table);
  if (ranked.empty()) {
    throw AnswerIsNo(space.title() +
                     ": no correct variant runs at all the tuned sizes; mend the default, or tune the "
                     "sizes as separate spaces");
  }
  if (std::ranges::any_of(ranked, is_fit)) std::erase_if(ranked, std::not_fn(is_fit));
  if (std::ranges::count(ranked, incumbent) == 0) return ranked.front();
  const Config& earlier = incumbent.value();
  std::vector<double> ratios;
  ratios.reserve(table.size());
  for (const auto& times : table) ratios.push_back(times.at(ranked.front()) / times.at(earlier));
  return geometric_mean(ratios) <= 0.99 ? ranked.front() : earlier;
}

}  // namespace autotune
