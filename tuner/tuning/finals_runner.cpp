#include "tuning/finals_runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "measure/failure_text.hpp"
#include "tuning/nvcc_recheck.hpp"

namespace autotune {

FinalsRunner::FinalsRunner(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                           FinalistChecks& checks, uint64_t seed)
    : queue_(queue),
      study_results_(study_results),
      reporter_(reporter),
      checks_(checks),
      space_(queue.target().space),
      random_(seed) {}

void FinalsRunner::settle(Finals& finals) {
  using Kind = Finals::Step::Kind;
  reporter_.enter_phase("finals");
  reporter_.show_activity("finals");
  while (true) {
    const Finals::Step step = finals.next_step();
    switch (step.kind) {
      case Kind::rescreen:
        repeat_dropped(queue_, study_results_);
        break;
      case Kind::admit:
        admit(finals, step.entries);
        break;
      case Kind::race:
        for (const Result& result : sample(step.entries, round_sampling))
          finals.add_samples(entry_of(result), result.outcome.value().samples_us);
        break;
      case Kind::store_times:
        for (size_t size = 0; size < space_.sizes.size(); ++size) {
          for (const auto& [config, time] : finals.times_at(size))
            study_results_.enter(config, size, {.time = time, .disturbed = !disturbance_.empty()});
        }
        break;
      case Kind::no_variant:
        throw_no_variant(step.size);
      case Kind::done:
        return;
    }
  }
}

void FinalsRunner::admit(Finals& finals, const std::vector<Finalist>& entries) {
  for (const Result& result : check(entries)) {
    // Checking between launches breaks up a run and disturbs a warm cache, but not one that is emptied
    // anyway.
    if (space_.measure.cold_l2 && !space_.is_timed_back_to_back())
      finals.add_samples(entry_of(result), result.outcome.value().samples_us);
  }
  reporter_.enter_phase("finals");
}

std::vector<Result> FinalsRunner::check(const std::vector<Finalist>& entries) {
  std::set<Config> configs;
  for (const Finalist& entry : entries) configs.insert(entry.config);
  recheck_with_nvcc(queue_, study_results_, configs);
  std::vector<Result> results =
      sample(entries, {.samples = Finals::admission_samples, .check_every_launch = true});
  for (const Result& result : results)
    output_hashes_[{result.config, space_.index_of(result.size)}] = result.outcome.value().output_hash;
  reporter_.enter_phase("checks");
  checks_.check(entries);
  return results;
}

std::vector<Result> FinalsRunner::sample(const std::vector<Finalist>& entries, const Sampling& sampling) {
  std::vector<Experiment> experiments;
  for (const auto& [config, size] : entries) {
    if (study_results_.table().results_of(config).can_win_at(size))
      experiments.push_back({config, space_.size_at(size), sampling});
  }
  return run_round(experiments);
}

/// Runs the experiments in a shuffled order, again if they were disturbed, and returns the successes.
std::vector<Result> FinalsRunner::run_round(std::vector<Experiment> experiments) {
  if (experiments.empty()) return {};
  std::ranges::shuffle(experiments, random_);
  std::ranges::stable_sort(experiments, {}, &Experiment::size);
  experiments.back().sampling.probe = true;
  while (true) {
    std::vector<Result> results = queue_.run(experiments);
    std::erase_if(results, [&](const Result& result) { return !checks_.accept(result); });
    for (const Result& result : results) note_obstacle(result.outcome.value());
    const std::string disturbance = disturbance_among(results);
    if (disturbance.empty()) return results;
    if (repeats_left_ == 0) {
      disturbance_ = disturbance;
      return results;
    }
    --repeats_left_;
    queue_.pause(0.5);
  }
}

std::optional<std::pair<Estimate, Estimate>> FinalsRunner::head_to_head(const Config& first,
                                                                        const Config& second,
                                                                        const Size& size, int rounds) {
  std::vector<Experiment> experiments;
  for (int round = 0; round < rounds; ++round)
    experiments.insert(experiments.end(), {{first, size, round_sampling}, {second, size, round_sampling}});
  const std::vector<Result> results = run_round(experiments);
  if (results.size() < experiments.size()) return std::nullopt;
  std::map<Config, std::vector<double>> samples_us;
  for (const Result& result : results)
    std::ranges::copy(result.outcome.value().samples_us, std::back_inserter(samples_us[result.config]));
  return std::pair(estimate(samples_us[first]), estimate(samples_us[second]));
}

void FinalsRunner::note_obstacle(const Outcome& outcome) {
  constexpr double long_enough_us = 100;
  if (outcome.obstacle_to_runs.empty() || outcome.samples_us.front() > long_enough_us) return;
  notes_.insert(fmt::format("Launches were timed one at a time, and not back to back, where {}.",
                            outcome.obstacle_to_runs));
}

void FinalsRunner::throw_no_variant(size_t size) {
  const Config& config = queue_.target().default_config;
  const ResultTable::VariantResults& measured = study_results_.table().results_of(config);
  const size_t representative = measured.representative_size().value();
  const Verdict& verdict = *measured.verdict_at(representative);
  const Settings where = verdict.failed_at.value_or(space_.describe_size(space_.size_at(representative)));
  throw AnswerIsNo(fmt::format(
      "{}: no variant that runs{} passed every check. The default fails{} ({}): {}{}\n{}To see it again:\n  "
      "{}",
      space_.title(), at_size(space_.describe_size(space_.sizes[size])), at_size(where),
      name_of(verdict.status), verdict.cause, t1_advice(space_),
      verdict.failed_at ? "If the kernel is not meant for such a size, say what it needs in `requires`. "
                        : "",
      reproduction(space_.file, space_.instance, space_.describe(config), where)));
}

}  // namespace autotune
