#include "tuning/screening.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "checks/blind_checks.hpp"
#include "measure/failure_text.hpp"
#include "measure/other_cards.hpp"
#include "search/async_strategy.hpp"
#include "tuning/nvcc_recheck.hpp"

namespace autotune {
namespace {

/// Measures here the fastest variants of the other cards. If one fails, the next takes its place.
void measure_borrowed_leaders(MeasurementQueue& queue, StudyResults& study_results) {
  const Target& target = queue.target();
  while (true) {
    std::vector<Experiment> experiments;
    for (const ResultTable& other : study_results.other_cards()) {
      std::set<Config> leaders = leaders_of(other, study_results.table(), target.space);
      for (size_t shape = target.space.sizes.size(); shape < target.space.size_count(); ++shape) {
        if (const std::vector<RankedVariant> ranking = other.ranking(shape); !ranking.empty())
          leaders.insert(ranking.front().config);
      }
      for (const Config& config : leaders) {
        if (!study_results.table().reopen(config)) continue;
        for (const size_t size : study_results.table().results_of(config).missing_sizes())
          experiments.push_back({config, target.space.sizes[size], screening_sampling});
      }
    }
    if (experiments.empty()) return;
    study_results.enter(queue.run(experiments));
  }
}

class Screening {
 public:
  Screening(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
            const SearchOptions& options, const WarmStart& warm_start)
      : queue_(queue),
        study_results_(study_results),
        reporter_(reporter),
        target_(queue.target()),
        space_(target_.space),
        options_(options),
        domain_(space_, target_.device, options.shard),
        strategy_(make_strategy(domain_, options, warm_start)),
        fastest_us_(space_.sizes.size(), std::numeric_limits<double>::infinity()) {}

  void run(const std::vector<Config>& required) {
    std::set<Config> obligatory(required.begin(), required.end());
    obligatory.insert(target_.default_config);
    for (const Config& config : obligatory) study_results_.table().reopen(config);
    resume(obligatory);
    // The compilers work on the first asks while the GPU sets up and runs the default.
    compile_all_if_cheap();
    std::vector<Config> first = ask();
    queue_.compile_ahead(first);
    measure_default();
    reporter_.enter_phase("checks");
    require_checks_that_can_fail(queue_);

    reporter_.progress().phase = "screening";
    reporter_.enter_phase("screening");
    for (const Config& config : obligatory) submit(config);
    for (const Config& config : first) submit(config);
    const auto obligations_met = [&] {
      return std::ranges::none_of(obligatory, [&](const Config& c) { return awaited_.contains(c); });
    };
    const auto goes_on = [&] {
      if (is_out_of_time() && obligations_met()) return false;
      for (const Config& config : ask()) submit(config);
      return queue_.outstanding() > 0 || strategy_.is_computing();
    };
    queue_.wait_while(goes_on, [&](const Result& result) {
      queue_.require_working_setup(result);
      take(result);
    });
    if (is_out_of_time()) queue_.cancel();
  }

 private:
  /// Tells the strategy what is stored, and works out how many variants this run may add.
  void resume(const std::set<Config>& obligatory) {
    ResultTable& result_table = study_results_.table();
    size_t known_in_domain = 0;
    for (const auto& [config, measured] : result_table.variants()) {
      if (!measured.missing_sizes().empty()) continue;
      conclude(config);
      if (measured.representative_size() && domain_.is_in_shard(config)) ++known_in_domain;
    }
    const size_t interrupted = study_results_.variants_since_last_finish();
    for (const Config& config : obligatory) {
      if (!result_table.results_of(config).missing_sizes().empty()) awaited_.insert(config);
    }
    const size_t most = options_.max_variants.value_or(SIZE_MAX);
    asks_left_ = most - std::min(most, interrupted + awaited_.size());
    Progress& progress = reporter_.progress();
    progress.done = done_at_start_ = static_cast<double>(known_in_domain);
    progress.total =
        std::min(domain_.count().value_or(HUGE_VAL),
                 progress.done + static_cast<double>(awaited_.size()) + static_cast<double>(asks_left_));
  }

  /// Where nvcc spends longer on the source's headers than on its share of all the programs, each further
  /// round of compiling costs as much as compiling them all now.
  void compile_all_if_cheap() {
    constexpr double slow_parse_seconds = 2;
    const auto [parse_seconds, program_seconds] = queue_.space_compiler().default_cost();
    const bool is_slow = parse_seconds > slow_parse_seconds;
    if ((!is_slow && queue_.space_compiler().search_compiler() != Compiler::nvcc) || space_.has_macros() ||
        asks_left_ == 0)
      return;
    const double affordable = parse_seconds / program_seconds * static_cast<double>(options_.jobs);
    constexpr double most_variants_listed = 100'000;
    if (domain_.count().value_or(HUGE_VAL) > most_variants_listed || domain_.list() == nullptr) return;
    std::map<Config, Config> by_program;
    for (const Config& config : *domain_.list()) {
      if (!study_results_.table().variants().contains(config))
        by_program.try_emplace(space_.instantiation_of(config), config);
    }
    if (static_cast<double>(by_program.size()) > affordable) return;
    std::vector<Config> configs;
    std::ranges::copy(by_program | std::views::values, std::back_inserter(configs));
    queue_.compile_ahead_for_finals(configs, 0);
    // The rows will also be checked as a build for the oldest architecture compiles them.
    const std::vector<int> older = queue_.space_compiler().older_architectures();
    if (!is_slow || older.empty() || configs.empty()) return;
    configs.push_back(target_.default_config);
    queue_.compile_ahead_for_finals(configs, older.front());
  }

  /// The strategy's new proposals. If the queue has nothing to do, this waits a moment for them.
  std::vector<Config> ask() {
    std::vector<Config> asked;
    strategy_.request_proposals(awaited_.size(), asks_left_);
    for (Config& config : strategy_.collect(queue_.outstanding() == 0 ? 0.1 : 0)) {
      // The strategy may have asked for an obligatory variant before it was told of it.
      if (study_results_.table().results_of(config).missing_sizes().empty() ||
          !awaited_.insert(config).second)
        continue;
      --asks_left_;
      asked.push_back(std::move(config));
    }
    strategy_.request_proposals(awaited_.size(), asks_left_);
    return asked;
  }

  void measure_default() {
    reporter_.progress().phase = "starting";
    reporter_.enter_phase("default");
    const Config& config = target_.default_config;
    for (const Size& size : space_.sizes) {
      const Result result = queue_.run({{config, size, screening_sampling}}).front();
      const Outcome& outcome = result.outcome.value();
      if (outcome.status != Status::ok) {
        const Settings where = space_.describe_size(size);
        throw AnswerIsNo(fmt::format(
            "{}: the default variant fails{} ({}): {}\nMend the kernel, or choose another "
            "`default`. An output that it adds to needs `role: inout`, and a counter in scratch must be "
            "reset by the kernel.{}\nTo see it again:\n  {}",
            space_.title(), at_size(where), name_of(outcome.status), outcome.cause, t1_advice(space_),
            reproduction(space_.file, space_.instance, space_.describe(config), where)));
      }
      if (!study_results_.table().results_of(config).verdicts[target_.space.index_of(size)]) take(result);
    }
  }

  void submit(const Config& config) {
    for (const size_t size : study_results_.table().results_of(config).missing_sizes()) {
      queue_.submit({config, space_.sizes[size], screening_sampling, true});
    }
  }

  void take(const Result& result) {
    study_results_.enter({result});
    if (result.outcome && result.outcome->status == Status::ok) {
      note_time(result.config, target_.space.index_of(result.size));
    }
    if (!study_results_.table().results_of(result.config).missing_sizes().empty() ||
        awaited_.erase(result.config) == 0)
      return;
    conclude(result.config);
    Progress& progress = reporter_.progress();
    ++progress.done;
    const double by_rate =
        since_start_.seconds() * (progress.total - progress.done) / (progress.done - done_at_start_);
    progress.seconds_left =
        std::min(by_rate, options_.time_limit_seconds.value_or(HUGE_VAL) - since_start_.seconds());
  }

  void conclude(const Config& config) {
    const ResultTable::VariantResults& measured = study_results_.table().results_of(config);
    Observation observation = measured.observation();
    observation.compile_seconds = queue_.compile_seconds();
    strategy_.tell(config, std::move(observation));
    for (size_t size = 0; size < space_.sizes.size(); ++size) {
      if (measured.can_win_at(size)) note_time(config, size);
    }
  }

  void note_time(const Config& config, size_t size) {
    const double time_us = study_results_.table().results_of(config).verdicts[size]->time.time_us;
    if (time_us >= fastest_us_[size]) return;
    fastest_us_[size] = time_us;
    queue_.set_give_up(space_.sizes[size], give_up_time(time_us));
    if (size + 1 < space_.sizes.size()) return;
    reporter_.progress().best =
        fmt::format("{:.2f} us{} with {}", time_us, at_size(space_.describe_size(space_.sizes[size])),
                    to_text(space_.describe(config)));
  }

  bool is_out_of_time() const {
    return options_.time_limit_seconds && since_start_.seconds() > *options_.time_limit_seconds;
  }

  MeasurementQueue& queue_;
  StudyResults& study_results_;
  ProgressReporter& reporter_;
  const Target& target_;
  const Space& space_;
  const SearchOptions& options_;
  Stopwatch since_start_;
  Domain domain_;
  AsyncStrategy strategy_;
  std::set<Config> awaited_;
  size_t asks_left_ = 0;
  double done_at_start_ = 0;
  std::vector<double> fastest_us_;
};

}  // namespace

void screen(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
            const SearchOptions& options, const std::vector<Config>& obligatory,
            const WarmStart& warm_start) {
  const Stopwatch since_start;
  const auto seconds_left = [&] {
    return options.time_limit_seconds.value_or(HUGE_VAL) - since_start.seconds();
  };
  leave_nvrtc_if_misleading(queue, study_results.table());  // as earlier runs have shown
  Screening(queue, study_results, reporter, options, warm_start).run(obligatory);
  recheck_contenders(queue, study_results, reporter, seconds_left());
  if (leave_nvrtc_if_misleading(queue, study_results.table()) && seconds_left() > 0) {
    SearchOptions rest = options;
    if (rest.time_limit_seconds) rest.time_limit_seconds = seconds_left();
    Screening(queue, study_results, reporter, rest, warm_start).run(obligatory);
    recheck_contenders(queue, study_results, reporter, seconds_left());
  }
  if (options.shard.count == 1) {
    reporter.progress().phase = "measuring other cards' leaders";
    measure_borrowed_leaders(queue, study_results);
  }
}

std::string repeat_disturbed(MeasurementQueue& queue, StudyResults& study_results,
                             ProgressReporter& reporter) {
  const Target& target = queue.target();
  std::vector<Experiment> experiments;
  for (const auto& [config, measured] : study_results.table().variants()) {
    for (size_t size = 0; size < measured.verdicts.size(); ++size) {
      if (!measured.can_win_at(size) || !measured.verdicts[size]->disturbed) continue;
      experiments.push_back({config, target.space.sizes[size], screening_sampling, true});
    }
  }
  if (experiments.empty()) return {};
  reporter.progress().phase = "measuring again after a disturbance";
  queue.pause(0.5);
  const std::vector<Result> results = queue.run(experiments);
  study_results.enter(results);
  return disturbance_among(results);
}

void repeat_dropped(MeasurementQueue& queue, StudyResults& study_results) {
  const Target& target = queue.target();
  measure_borrowed_leaders(queue, study_results);
  std::vector<Experiment> experiments;
  for (size_t size = 0; size < target.space.sizes.size(); ++size) {
    const std::vector<RankedVariant> ranking = study_results.table().ranking(size);
    for (const RankedVariant& ranked : ranking) {
      if (ranked.time.time_us > give_up_time(ranking.front().time.time_us)) break;
      if (study_results.table().results_of(ranked.config).verdicts[size]->is_rough()) {
        experiments.push_back({ranked.config, target.space.sizes[size], screening_sampling});
      }
    }
  }
  study_results.enter(queue.run(experiments));
}

}  // namespace autotune
