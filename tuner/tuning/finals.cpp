#include "tuning/finals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "tuning/nvcc_recheck.hpp"
#include "tuning/screening.hpp"

namespace autotune {
namespace {

constexpr Sampling admission_sampling{.samples = 20, .check_every_launch = true};

/// As many as can be admitted in about a fifth of a second.
size_t field_size(double time_us) {
  constexpr double eviction_us = 50;
  return static_cast<size_t>(
      std::clamp(200'000 / (admission_sampling.samples * (time_us + eviction_us)), 6.0, 40.0));
}

[[noreturn]] void throw_no_variant(Campaign& campaign, size_t size) {
  const Space& space = campaign.space;
  const ResultTable::VariantResults& measured = campaign.result_table.results_of(campaign.default_config);
  const size_t representative = measured.representative_size().value();
  const Verdict& verdict = *measured.verdicts[representative];
  const Settings where = verdict.failed_at.value_or(space.describe_size(space.sizes[representative]));
  throw AnswerIsNo(fmt::format(
      "{}: no variant that runs{} passed every check. The default fails{} ({}): {}{}\n{}To see it again:\n  "
      "{}",
      space.title(), at_size(space.describe_size(space.sizes[size])), at_size(where), name_of(verdict.status),
      verdict.cause, t1_advice(space),
      verdict.failed_at ? "If the kernel is not meant for such a size, say what it needs in `requires`. "
                        : "",
      reproduction(space.file, space.instance, space.describe(campaign.default_config), where)));
}

}  // namespace

Finals::Finals(Campaign& campaign, FinalistChecks& finalist_checks, std::vector<Finalist> invited,
               uint64_t seed, bool is_rematch)
    : campaign_(campaign),
      space_(campaign.space),
      finalist_checks_(finalist_checks),
      invited_(std::move(invited)),
      random_(seed),
      is_rematch_(is_rematch),
      races_(space_.sizes.size()) {}

std::vector<Finalist> Finals::finalists() const {
  std::vector<Finalist> entries;
  for (size_t size = 0; size < races_.size(); ++size) {
    for (const auto& [config, time] : races_[size].estimates()) entries.push_back({config, size});
  }
  return entries;
}

void Finals::settle() {
  // The races correct the times from which variants for several sizes were picked, so those are picked anew.
  const int picks_across_sizes = is_rematch_ ? 1 : 3;
  campaign_.progress = {.title = space_.title(), .phase = "finals"};
  for (int picks = 0; picks < picks_across_sizes;) {
    if (picks == 0) {
      repeat_dropped(campaign_);
      remove_disqualified();
    }
    const std::vector<Finalist> entries = nominate();
    if (entries.empty() && picks > 0) return;
    admit(entries);
    const bool all_admitted = !remove_disqualified();
    if (all_admitted) run_races();
    picks = all_admitted && !remove_disqualified() ? picks + 1 : 0;
  }
}

std::vector<Finalist> Finals::nominate() {
  std::vector<Finalist> entries;
  for (size_t size = 0; size < races_.size(); ++size) {
    const std::vector<RankedVariant> ranking = campaign_.result_table.ranking(size);
    if (ranking.empty()) throw_no_variant(campaign_, size);
    nominate_leaders(size, ranking, entries);
  }
  const auto invite = [&](const Config& config, size_t size, double margin) {
    if (campaign_.result_table.results_of(config).is_sound_at(size) && races_[size].enter(config, margin))
      entries.push_back({config, size});
  };
  for (const auto& [config, size] : invited_) invite(config, size, 0.01);
  if (races_.size() == 1 || (is_rematch_ && disqualified_ == 0)) return entries;

  TimeTable table(races_.size());
  for (size_t size = 0; size < races_.size(); ++size) {
    for (const RankedVariant& ranked : campaign_.result_table.ranking(size))
      table[size][ranked.config] = ranked.time.time_us;
  }
  const double tolerance = space_.dispatch_tolerance;
  for (const double slack : {0.0, 0.01}) {
    const std::vector<Config> rows = choose_rows(space_, table, tolerance + slack);
    for (size_t size = 0; size < rows.size(); ++size) invite(rows[size], size, tolerance);
  }
  const std::vector<Config> ranked_across_sizes = rank_across_sizes(table);
  for (const Config& config : ranked_across_sizes | std::views::take(3)) {
    for (size_t size = 0; size < races_.size(); ++size) invite(config, size, tolerance);
  }
  return entries;
}

void Finals::nominate_leaders(size_t size, const std::vector<RankedVariant>& ranking,
                              std::vector<Finalist>& entries) {
  const Estimate& best = ranking.front().time;
  // One variant's few samples say little about its noise. The leaders' together say more.
  std::vector<double> errors;
  for (const RankedVariant& ranked : ranking | std::views::take(9)) errors.push_back(ranked.time.error_us);
  std::ranges::sort(errors);
  const double reach_us = 1.015 * best.time_us + 2 * errors[errors.size() / 2];
  // Where many fall, more are tried at once.
  const size_t fewest = 3 + disqualified_ / 4;
  const size_t most = is_rematch_ && disqualified_ == 0 ? fewest : std::max(fewest, field_size(best.time_us));

  Race& race = races_[size];
  for (size_t place = 0; place < ranking.size(); ++place) {
    const RankedVariant& ranked = ranking[place];
    if (place >= fewest && (race.size() >= most || ranked.time.time_us > reach_us)) break;
    if (race.enter(ranked.config, 0)) entries.push_back({ranked.config, size});
  }
}

void Finals::admit(const std::vector<Finalist>& entries) {
  std::set<Config> configs;
  for (const Finalist& entry : entries) configs.insert(entry.config);
  recheck(campaign_, configs);
  std::vector<Experiment> experiments;
  for (const auto& [config, size] : entries) {
    if (campaign_.result_table.results_of(config).is_sound_at(size))
      experiments.push_back({config, space_.sizes[size], admission_sampling});
  }
  for (const Result& result : run_round(experiments)) {
    const size_t size = campaign_.space.index_of(result.size);
    output_hashes_[{result.config, size}] = result.outcome->output_hash;
    // Checking between launches disturbs a warm cache, but not one that is emptied anyway.
    if (space_.measure.cold_l2) races_[size].add_samples(result.config, result.outcome->samples_us);
  }
  campaign_.phase_timer.enter("checks");
  finalist_checks_.check(entries);
  campaign_.phase_timer.enter("finals");
}

void Finals::run_races() {
  while (true) {
    std::vector<Experiment> experiments;
    for (size_t size = 0; size < races_.size(); ++size) {
      for (const Config& config : races_[size].unsettled())
        experiments.push_back({config, space_.sizes[size], round_sampling});
    }
    if (experiments.empty()) break;
    const std::vector<Result> results = run_round(experiments);
    for (const Result& result : results)
      races_[campaign_.space.index_of(result.size)].add_samples(result.config, result.outcome->samples_us);
    if (results.size() < experiments.size()) return;
  }
  for (size_t size = 0; size < races_.size(); ++size) {
    for (const auto& [config, time] : races_[size].estimates()) {
      campaign_.enter(config, size, {.time = time, .disturbed = !campaign_.disturbance.empty()});
    }
  }
}

/// Runs the experiments in a shuffled order, again if they were disturbed, and returns the successes.
std::vector<Result> Finals::run_round(std::vector<Experiment> experiments) {
  if (experiments.empty()) return {};
  std::ranges::shuffle(experiments, random_);
  std::ranges::stable_sort(experiments, {}, &Experiment::size);
  experiments.back().sampling.probe = true;
  while (true) {
    std::vector<Result> results = campaign_.run(experiments);
    std::erase_if(results, [&](const Result& result) { return !finalist_checks_.accept(result); });
    const auto disturbed = std::ranges::find_if(
        results, [](const Result& result) { return !result.outcome->disturbance.empty(); });
    if (disturbed == results.end()) return results;
    if (repeats_left_ == 0) {
      campaign_.disturbance = disturbed->outcome->disturbance;
      return results;
    }
    --repeats_left_;
    campaign_.pause(0.5);
  }
}

bool Finals::remove_disqualified() {
  const size_t before = disqualified_;
  for (size_t size = 0; size < races_.size(); ++size) {
    for (const auto& [config, time] : races_[size].estimates()) {
      if (campaign_.result_table.results_of(config).is_sound_at(size)) continue;
      races_[size].withdraw(config);
      ++disqualified_;
    }
  }
  return disqualified_ > before;
}

std::string Finals::output_hash(const Config& config, size_t size) const {
  const auto found = output_hashes_.find({config, size});
  return found == output_hashes_.end() ? "" : found->second;
}

std::optional<std::pair<Estimate, Estimate>> Finals::head_to_head(const Config& first, const Config& second,
                                                                  const Size& size, int rounds) {
  std::vector<Experiment> experiments;
  for (int round = 0; round < rounds; ++round)
    experiments.insert(experiments.end(), {{first, size, round_sampling}, {second, size, round_sampling}});
  const std::vector<Result> results = run_round(experiments);
  if (results.size() < experiments.size()) return std::nullopt;
  std::map<Config, std::vector<double>> samples_us;
  for (const Result& result : results)
    std::ranges::copy(result.outcome->samples_us, std::back_inserter(samples_us[result.config]));
  return std::pair(estimate(samples_us[first]), estimate(samples_us[second]));
}

}  // namespace autotune
