#include "selection/finals.hpp"

#include <algorithm>
#include <ranges>

#include "selection/cover.hpp"

namespace autotune {
namespace {

/// As many as can be admitted in about a fifth of a second.
size_t most_finalists(double time_us) {
  constexpr double eviction_us = 50;
  return static_cast<size_t>(
      std::clamp(200'000 / (Finals::admission_samples * (time_us + eviction_us)), 6.0, 40.0));
}

}  // namespace

Finals::Finals(const Space& space, ResultTable& table, std::vector<Finalist> invited, bool is_rematch)
    : space_(space),
      table_(table),
      invited_(std::move(invited)),
      is_rematch_(is_rematch),
      races_(space.sizes.size()) {}

Finals::Step Finals::next_step() {
  Step step = choose_step();
  last_step_ = step.kind;
  missing_samples_ = step.entries.size();
  return step;
}

void Finals::add_samples(const Finalist& entry, const std::vector<double>& samples_us) {
  races_[entry.size].add_samples(entry.config, samples_us);
  --missing_samples_;
}

std::vector<Finalist> Finals::finalists() const {
  std::vector<Finalist> entries;
  for (size_t size = 0; size < races_.size(); ++size) {
    for (const auto& [config, time] : times_at(size)) entries.push_back({config, size});
  }
  return entries;
}

Finals::Step Finals::choose_step() {
  const bool has_lost_a_finalist = remove_disqualified();
  switch (last_step_) {
    case Step::Kind::rescreen:
      return nominate();
    case Step::Kind::admit:
      return has_lost_a_finalist ? start_over() : race();
    case Step::Kind::race:
      if (has_lost_a_finalist) return start_over();
      // An entry that cannot be measured would keep its race open for ever.
      return missing_samples_ > 0 ? end_nomination() : race();
    case Step::Kind::store_times:
      return end_nomination();
    default:
      return start_over();
  }
}

Finals::Step Finals::start_over() {
  settled_nominations_ = 0;
  return {Step::Kind::rescreen};
}

/// The races correct the times from which variants for several sizes were nominated, so those are nominated
/// again.
Finals::Step Finals::end_nomination() {
  const int most_nominations = is_rematch_ ? 1 : 3;
  return ++settled_nominations_ < most_nominations ? nominate() : Step{Step::Kind::done};
}

Finals::Step Finals::nominate() {
  std::vector<Finalist> entries;
  for (size_t size = 0; size < races_.size(); ++size) {
    const std::vector<RankedVariant> ranking = table_.ranking(size);
    if (ranking.empty()) return {.kind = Step::Kind::no_variant, .size = size};
    nominate_leaders(size, ranking, entries);
  }
  for (const Finalist& entry : invited_) invite(entry, 0.01, entries);
  if (races_.size() > 1 && (!is_rematch_ || disqualified_ > 0)) nominate_across_sizes(entries);
  if (entries.empty() && settled_nominations_ > 0) return {Step::Kind::done};
  return {Step::Kind::admit, entries};
}

Finals::Step Finals::race() {
  std::vector<Finalist> entries;
  for (size_t size = 0; size < races_.size(); ++size) {
    for (const Config& config : races_[size].unsettled()) entries.push_back({config, size});
  }
  return {entries.empty() ? Step::Kind::store_times : Step::Kind::race, entries};
}

void Finals::nominate_leaders(size_t size, const std::vector<RankedVariant>& ranking,
                              std::vector<Finalist>& entries) {
  const Estimate& best = ranking.front().time;
  // One variant has too few samples to tell its noise, so the median among the leaders stands for it.
  std::vector<double> errors;
  for (const RankedVariant& ranked : ranking | std::views::take(9)) errors.push_back(ranked.time.error_us);
  std::ranges::sort(errors);
  const double slowest_us = 1.015 * best.time_us + 2 * errors[errors.size() / 2];
  // Where many finalists have failed, more are tried at once.
  const size_t fewest = 3 + disqualified_ / 4;
  const size_t most =
      is_rematch_ && disqualified_ == 0 ? fewest : std::max(fewest, most_finalists(best.time_us));

  Race& at_size = races_[size];
  for (size_t place = 0; place < ranking.size(); ++place) {
    const RankedVariant& ranked = ranking[place];
    if (place >= fewest && (at_size.size() >= most || ranked.time.time_us > slowest_us)) break;
    if (at_size.enter(ranked.config, 0)) entries.push_back({ranked.config, size});
  }
}

/// Nominates the variants that are likely to become rows or `best`, though they may lead at no size.
void Finals::nominate_across_sizes(std::vector<Finalist>& entries) {
  TimeTable times(races_.size());
  for (size_t size = 0; size < races_.size(); ++size) {
    for (const RankedVariant& ranked : table_.ranking(size)) times[size][ranked.config] = ranked.time.time_us;
  }
  const double tolerance = space_.dispatch_tolerance;
  for (const double slack : {0.0, 0.01}) {
    const std::vector<Config> rows = choose_rows(space_, times, tolerance + slack);
    for (size_t size = 0; size < rows.size(); ++size) invite({rows[size], size}, tolerance, entries);
  }
  const std::vector<Config> ranked = rank_across_sizes(times);
  for (const Config& config : ranked | std::views::take(3)) {
    for (size_t size = 0; size < races_.size(); ++size) invite({config, size}, tolerance, entries);
  }
}

void Finals::invite(const Finalist& entry, double margin, std::vector<Finalist>& entries) {
  if (table_.results_of(entry.config).can_win_at(entry.size) &&
      races_[entry.size].enter(entry.config, margin))
    entries.push_back(entry);
}

bool Finals::remove_disqualified() {
  const size_t before = disqualified_;
  for (const auto& [config, size] : finalists()) {
    if (table_.results_of(config).can_win_at(size)) continue;
    races_[size].withdraw(config);
    ++disqualified_;
  }
  return disqualified_ > before;
}

}  // namespace autotune
