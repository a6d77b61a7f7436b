#include "search/model.hpp"

#include <algorithm>

#include "search/bayesian_optimizer.hpp"
#include "trial/statistics.hpp"

namespace autotune {
namespace {

/// Enough variants with compiled code to keep the GPU's queue full.
constexpr size_t gpu_backlog = 8;
/// A smaller gain does not prolong the search.
constexpr double least_gain = 0.005;

std::optional<double> geometric_mean_of(const std::vector<std::optional<double>>& times) {
  // A variant that is not valid at every size cannot be the best across them.
  std::vector<double> values(times.size());
  std::ranges::transform(times, values.begin(),
                         [](std::optional<double> time) { return time.value_or(HUGE_VAL); });
  return geometric_mean(values);
}

bool has_launch_only_choice(const Space& space) {
  return std::ranges::any_of(space.parameters, [](const Parameter& parameter) {
    return !parameter.is_compiled && parameter.values.size() > 1;
  });
}

}  // namespace

size_t patience_for(const Domain& domain) {
  double bits = 0;
  for (const Parameter& parameter : domain.space().parameters) bits += std::log2(parameter.values.size());
  if (domain.count()) bits = std::log2(std::max(2.0, *domain.count()));
  constexpr double variants_per_bit = 25;
  return static_cast<size_t>(variants_per_bit * bits);
}

// A few launches, and the checks and the eviction of L2 around them.
double screening_seconds(double time_us) { return 1e-3 + (std::isfinite(time_us) ? 3e-6 * time_us : 0); }

ModelSearch::ModelSearch(const Domain& domain, const SearchOptions& options,
                         const std::vector<PriorTimes>& prior_times)
    : history_(std::make_unique<SearchHistory>(domain, options.seed)),
      fallback_(domain, options.seed),
      jobs_(options.jobs),
      window_(std::max(gpu_backlog, 2 * options.jobs)),
      // Under --max-variants, variants that only keep the GPU busy would use up the allowance.
      fills_idle_gpu_(!options.max_variants && has_launch_only_choice(domain.space())) {
  const size_t sizes = domain.space().sizes.size();
  const PriorTimes none;
  for (size_t size = 0; size < sizes; ++size)
    goals_.push_back({std::make_unique<BayesianOptimizer>(*history_, size, size,
                                                          prior_times.empty() ? none : prior_times[size])});
  if (sizes > 1) goals_.push_back({std::make_unique<BayesianOptimizer>(*history_, sizes, sizes / 2, none)});

  if (options.max_variants) {
    // A small --max-variants must not be used up before the first results come.
    window_ = std::min(window_, std::max(options.jobs, *options.max_variants / 8));
  } else if (!options.time_limit_seconds) {
    // Each goal needs less patience, since it also learns from the variants that the others propose.
    patience_ = static_cast<size_t>(static_cast<double>(patience_for(domain)) / std::sqrt(goals_.size()));
  }
}

ModelSearch::~ModelSearch() = default;

// How many of the next-best candidates are tried along with each proposal. Where measuring a variant costs
// about as little as proposing one, trying more gains more than updating the model. And the longer the
// search, the less one result changes the model.
size_t ModelSearch::extra_proposals() const {
  constexpr double cheap_seconds = 0.01;
  constexpr size_t careful_attempts = 224;
  constexpr size_t attempts_per_runner_up = 32;
  constexpr size_t most = 31;
  const size_t attempts = history_->attempts.size();
  if (variant_seconds_ > cheap_seconds || attempts < careful_attempts) return 0;
  return std::min(most, (attempts - careful_attempts) / attempts_per_runner_up);
}

// With extra proposals, enough must be queued to keep the GPU busy while the model is rebuilt.
size_t ModelSearch::window() const { return window_ + 4 * extra_proposals(); }

void ModelSearch::note_cost(const Config& config, const Observation& observation) {
  if (history_->domain.is_recording()) return;  // a recording's answers are free
  double on_gpu = 0;
  for (const std::optional<double>& time : observation.times_us)
    on_gpu += time ? screening_seconds(*time) : 0;
  const double on_cpu =
      history_->resources.is_compiled(config) ? 0 : observation.compile_seconds / static_cast<double>(jobs_);
  constexpr double remembered = 64;
  variant_seconds_ += (std::max(on_gpu, on_cpu) - variant_seconds_) / remembered;
}

size_t ModelSearch::look_ahead() const { return window() + (fills_idle_gpu_ ? gpu_backlog : 0); }

bool ModelSearch::has_stalled(const Goal& goal) const {
  return patience_ && goal.asks - goal.asks_at_last_gain > std::max(*patience_, goal.asks_at_last_gain);
}

std::optional<Config> ModelSearch::ask() {
  const bool is_filler = fills_idle_gpu_ && outstanding_.size() >= window();
  bool is_runner_up = false;
  std::optional<Config> config = is_filler ? ask_compiled() : ask_any(is_runner_up);
  if (!config) return std::nullopt;
  (is_filler ? outstanding_fillers_ : outstanding_).insert(*config);
  history_->places.emplace(*config, history_->attempts.size());
  history_->attempts.push_back({*config, {}, is_runner_up});
  fallback_.tell(*config, {});
  return config;
}

std::optional<Config> ModelSearch::ask_any(bool& is_runner_up) {
  for (size_t tries = 0; tries < goals_.size(); ++tries) {
    Goal& goal = goals_[turn_++ % goals_.size()];
    if (has_stalled(goal)) continue;
    ++goal.asks;
    while (!goal.runners_up.empty()) {
      Config config = std::move(goal.runners_up.back());
      goal.runners_up.pop_back();
      is_runner_up = !history_->places.contains(config);
      if (is_runner_up) return config;
    }
    std::optional<Config> config = goal.optimizer->propose(BayesianOptimizer::Among::all);
    // The proposal is usually among them.
    goal.runners_up = goal.optimizer->runners_up(extra_proposals() == 0 ? 0 : extra_proposals() + 1);
    return config ? config : fallback_.ask();
  }
  return std::nullopt;
}

// While the GPU would wait for the compilers, other launches of compiled programs cost nothing.
std::optional<Config> ModelSearch::ask_compiled() {
  const size_t ready = outstanding_fillers_.size() +
                       std::ranges::count_if(
                           outstanding_, [&](const Config& c) { return history_->resources.is_compiled(c); });
  for (size_t tries = 0; tries < goals_.size() && ready < gpu_backlog; ++tries) {
    BayesianOptimizer& optimizer = *goals_[filler_turn_++ % goals_.size()].optimizer;
    if (std::optional<Config> config = optimizer.propose(BayesianOptimizer::Among::compiled)) return config;
  }
  return std::nullopt;
}

void ModelSearch::tell(const Config& config, const Observation& observation) {
  outstanding_.erase(config);
  outstanding_fillers_.erase(config);
  fallback_.tell(config, observation);
  note_cost(config, observation);
  if (observation.resources) history_->resources.tell(config, *observation.resources);

  const auto [place, is_new] = history_->places.try_emplace(config, history_->attempts.size());
  if (is_new) history_->attempts.push_back({config});
  std::vector<std::optional<double>>& times = history_->attempts[place->second].times;
  times = observation.times_us;
  if (goals_.size() > 1) times.push_back(geometric_mean_of(times));
  for (size_t i = 0; i < goals_.size(); ++i) {
    if (times[i].value_or(HUGE_VAL) >= goals_[i].time_to_beat) continue;
    goals_[i].time_to_beat = *times[i] * (1 - least_gain);
    goals_[i].asks_at_last_gain = goals_[i].asks;
  }
}

}  // namespace autotune
