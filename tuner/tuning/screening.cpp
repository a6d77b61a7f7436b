#include "tuning/screening.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "search/async_strategy.hpp"
#include "tuning/blind_checks.hpp"
#include "tuning/nvcc_recheck.hpp"
#include "tuning/other_cards.hpp"

namespace autotune {
namespace {

double give_up_time(double fastest_us) { return 1.1 * fastest_us + first_launch_excess_us; }

/// Until none is left: one that fails here makes room for the next.
void measure_borrowed_leaders(Campaign& campaign) {
  while (true) {
    std::vector<Experiment> experiments;
    for (const ResultTable& other : campaign.other_cards) {
      for (const Config& config : leaders_of(other, campaign.result_table, campaign.space)) {
        if (!campaign.result_table.reopen(config)) continue;
        for (const size_t size : campaign.result_table.results_of(config).missing_sizes())
          experiments.push_back({config, campaign.space.sizes[size], screening_sampling});
      }
    }
    if (experiments.empty()) return;
    enter_results(campaign, campaign.run(experiments));
  }
}

class Screening {
 public:
  Screening(Campaign& campaign, const SearchOptions& options, const WarmStart& warm_start)
      : campaign_(campaign),
        space_(campaign.space),
        options_(options),
        domain_(space_, campaign.device, options.shard),
        strategy_(make_strategy(domain_, options, warm_start)),
        fastest_us_(space_.sizes.size(), std::numeric_limits<double>::infinity()) {}

  void run(const std::vector<Config>& incumbents) {
    std::set<Config> obligatory(incumbents.begin(), incumbents.end());
    obligatory.insert(campaign_.default_config);
    for (const Config& config : obligatory) campaign_.result_table.reopen(config);
    take_stock(obligatory);
    // The compilers work on the first asks while the GPU sets up and runs the default.
    compile_all_if_cheap();
    std::vector<Config> first = ask();
    campaign_.queue.compile_ahead(first);
    measure_default();
    require_checks_that_can_fail(campaign_);

    campaign_.progress.phase = "screening";
    campaign_.phase_timer.enter("screening");
    for (const Config& config : obligatory) submit(config);
    for (const Config& config : first) submit(config);
    const auto obligations_met = [&] {
      return std::ranges::none_of(obligatory, [&](const Config& c) { return awaited_.contains(c); });
    };
    while (!is_out_of_time() || !obligations_met()) {
      for (const Config& config : ask()) submit(config);
      if (campaign_.queue.outstanding() == 0 && !strategy_.is_thinking()) return;
      for (const Result& result : campaign_.poll()) take(result);
    }
    campaign_.queue.cancel();
  }

 private:
  /// Tells the strategy what is stored, and works out how many variants this run may add.
  void take_stock(const std::set<Config>& obligatory) {
    ResultTable& result_table = campaign_.result_table;
    size_t known_in_domain = 0;
    for (const auto& [config, measured] : result_table.variants()) {
      if (!measured.missing_sizes().empty()) continue;
      conclude(config);
      if (measured.representative_size() && domain_.is_in_shard(config)) ++known_in_domain;
    }
    const size_t tried = result_table.variants_tried();
    const size_t interrupted = tried - std::min(tried, campaign_.log.variants_when_finished());
    for (const Config& config : obligatory) {
      if (!result_table.results_of(config).missing_sizes().empty()) awaited_.insert(config);
    }
    const size_t most = options_.max_variants.value_or(SIZE_MAX);
    asks_left_ = most - std::min(most, interrupted + awaited_.size());
    Progress& progress = campaign_.progress;
    progress.done = done_at_start_ = static_cast<double>(known_in_domain);
    progress.total =
        std::min(domain_.count().value_or(HUGE_VAL),
                 progress.done + static_cast<double>(awaited_.size()) + static_cast<double>(asks_left_));
  }

  /// Where nvcc spends longer on the source's headers than on its share of all the programs, each further
  /// round of compiling costs as much as compiling them all now.
  void compile_all_if_cheap() {
    constexpr double slow_parse_seconds = 2;
    MeasurementQueue& queue = campaign_.queue;
    const auto [parse_seconds, program_seconds] = queue.space_compiler().default_cost();
    const bool is_slow = parse_seconds > slow_parse_seconds;
    if ((!is_slow && queue.space_compiler().search_compiler() != Compiler::nvcc) || space_.has_macros() ||
        asks_left_ == 0)
      return;
    const double affordable = parse_seconds / program_seconds * static_cast<double>(options_.jobs);
    constexpr double most_variants_listed = 100'000;
    if (domain_.count().value_or(HUGE_VAL) > most_variants_listed || domain_.list() == nullptr) return;
    std::map<Config, Config> by_program;
    for (const Config& config : *domain_.list()) {
      if (!campaign_.result_table.variants().contains(config))
        by_program.try_emplace(space_.instantiation_of(config), config);
    }
    if (static_cast<double>(by_program.size()) > affordable) return;
    std::vector<Config> configs;
    std::ranges::copy(by_program | std::views::values, std::back_inserter(configs));
    queue.compile_ahead_for_finals(configs, 0);
    // The rows will also be checked as a build for the oldest architecture compiles them.
    const std::vector<int> older = queue.space_compiler().older_architectures();
    if (!is_slow || older.empty() || configs.empty()) return;
    configs.push_back(campaign_.default_config);
    queue.compile_ahead_for_finals(configs, older.front());
  }

  /// What the strategy has come up with, waiting a moment for it if the lab has nothing to do.
  std::vector<Config> ask() {
    std::vector<Config> asked;
    strategy_.consult(awaited_.size(), asks_left_);
    for (Config& config : strategy_.collect(campaign_.queue.outstanding() == 0 ? 0.1 : 0)) {
      // The strategy may have asked for an obligatory variant before it was told of it.
      if (campaign_.result_table.results_of(config).missing_sizes().empty() ||
          !awaited_.insert(config).second)
        continue;
      --asks_left_;
      asked.push_back(std::move(config));
    }
    strategy_.consult(awaited_.size(), asks_left_);
    return asked;
  }

  void measure_default() {
    campaign_.progress.phase = "starting";
    campaign_.phase_timer.enter("default");
    const Config& config = campaign_.default_config;
    for (const Size& size : space_.sizes) {
      const Result result = campaign_.run({{config, size, screening_sampling}}).front();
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
      if (!campaign_.result_table.results_of(config).verdicts[campaign_.space.index_of(size)]) take(result);
    }
  }

  void submit(const Config& config) {
    for (const size_t size : campaign_.result_table.results_of(config).missing_sizes()) {
      campaign_.queue.submit({config, space_.sizes[size], screening_sampling, true});
    }
  }

  void take(const Result& result) {
    enter_results(campaign_, {result});
    if (result.outcome && result.outcome->status == Status::ok) {
      note_time(result.config, campaign_.space.index_of(result.size));
    }
    if (!campaign_.result_table.results_of(result.config).missing_sizes().empty() ||
        awaited_.erase(result.config) == 0)
      return;
    conclude(result.config);
    Progress& progress = campaign_.progress;
    ++progress.done;
    const double by_rate =
        since_start_.seconds() * (progress.total - progress.done) / (progress.done - done_at_start_);
    progress.seconds_left =
        std::min(by_rate, options_.time_limit_seconds.value_or(HUGE_VAL) - since_start_.seconds());
  }

  void conclude(const Config& config) {
    const ResultTable::VariantResults& measured = campaign_.result_table.results_of(config);
    Observation observation = measured.observation();
    observation.compile_seconds = campaign_.compile_seconds();
    strategy_.tell(config, std::move(observation));
    for (size_t size = 0; size < space_.sizes.size(); ++size) {
      if (measured.is_sound_at(size)) note_time(config, size);
    }
  }

  void note_time(const Config& config, size_t size) {
    const double time_us = campaign_.result_table.results_of(config).verdicts[size]->time.time_us;
    if (time_us >= fastest_us_[size]) return;
    fastest_us_[size] = time_us;
    campaign_.queue.set_give_up(space_.sizes[size], give_up_time(time_us));
    if (size + 1 < space_.sizes.size()) return;
    campaign_.progress.best =
        fmt::format("{:.2f} us{} with {}", time_us, at_size(space_.describe_size(space_.sizes[size])),
                    to_text(space_.describe(config)));
  }

  bool is_out_of_time() const {
    return options_.time_limit_seconds && since_start_.seconds() > *options_.time_limit_seconds;
  }

  Campaign& campaign_;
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

void enter_results(Campaign& campaign, const std::vector<Result>& results) {
  for (const Result& result : results) {
    if (result.outcome)
      campaign.enter(result.config, campaign.space.index_of(result.size), verdict_of(result));
  }
}

void screen(Campaign& campaign, const SearchOptions& options, const std::vector<Config>& incumbents,
            const WarmStart& warm_start) {
  const Stopwatch since_start;
  const auto seconds_left = [&] {
    return options.time_limit_seconds.value_or(HUGE_VAL) - since_start.seconds();
  };
  leave_nvrtc_if_misleading(campaign);  // as earlier runs have shown
  Screening(campaign, options, warm_start).run(incumbents);
  recheck_contenders(campaign, seconds_left());
  if (leave_nvrtc_if_misleading(campaign) && seconds_left() > 0) {
    SearchOptions rest = options;
    if (rest.time_limit_seconds) rest.time_limit_seconds = seconds_left();
    Screening(campaign, rest, warm_start).run(incumbents);
    recheck_contenders(campaign, seconds_left());
  }
  if (options.shard.count > 1) return;
  campaign.progress.phase = "measuring other cards' leaders";
  measure_borrowed_leaders(campaign);
}

void repeat_disturbed(Campaign& campaign) {
  std::vector<Experiment> experiments;
  for (const auto& [config, measured] : campaign.result_table.variants()) {
    for (size_t size = 0; size < measured.verdicts.size(); ++size) {
      if (!measured.is_sound_at(size) || !measured.verdicts[size]->disturbed) continue;
      experiments.push_back({config, campaign.space.sizes[size], screening_sampling, true});
    }
  }
  if (experiments.empty()) return;
  campaign.progress.phase = "measuring again after a disturbance";
  campaign.pause(0.5);
  const std::vector<Result> results = campaign.run(experiments);
  enter_results(campaign, results);
  for (const Result& result : results) {
    if (result.outcome && !result.outcome->disturbance.empty())
      campaign.disturbance = result.outcome->disturbance;
  }
}

void repeat_dropped(Campaign& campaign) {
  measure_borrowed_leaders(campaign);
  std::vector<Experiment> experiments;
  for (size_t size = 0; size < campaign.space.sizes.size(); ++size) {
    const std::vector<RankedVariant> ranking = campaign.result_table.ranking(size);
    for (const RankedVariant& ranked : ranking) {
      if (ranked.time.time_us > give_up_time(ranking.front().time.time_us)) break;
      if (campaign.result_table.results_of(ranked.config).verdicts[size]->is_rough()) {
        experiments.push_back({ranked.config, campaign.space.sizes[size], screening_sampling});
      }
    }
  }
  enter_results(campaign, campaign.run(experiments));
}

}  // namespace autotune
