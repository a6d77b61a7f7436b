#include "search/model.hpp"

#include <algorithm>

#include "search/seeker.hpp"

namespace autotune {
namespace {

/// Enough variants with compiled code to keep the GPU's queue full.
constexpr size_t gpu_backlog = 8;
/// A smaller gain does not prolong the search.
constexpr double least_gain = 0.005;

std::optional<double> geometric_mean_of(const std::vector<std::optional<double>>& times) {
  double logs = 0;
  // A variant that is not valid at every size cannot be the best across them.
  for (const std::optional<double>& time : times) logs += std::log(std::max(time.value_or(HUGE_VAL), 1e-9));
  return std::exp(logs / static_cast<double>(times.size()));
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

ModelSearch::ModelSearch(const Domain& domain, const SearchOptions& options,
                         const std::vector<Hearsay>& hearsay)
    : knowledge_(std::make_unique<Knowledge>(domain, options.seed)),
      fallback_(domain, options.seed),
      window_(std::max(gpu_backlog, 2 * options.jobs)),
      // Under --max-variants no variant is free.
      fills_idle_gpu_(!options.max_variants && has_launch_only_choice(domain.space())) {
  const size_t sizes = domain.space().sizes.size();
  const Hearsay none;
  for (size_t size = 0; size < sizes; ++size)
    goals_.push_back(
        {std::make_unique<Seeker>(*knowledge_, size, size, hearsay.empty() ? none : hearsay[size])});
  if (sizes > 1) goals_.push_back({std::make_unique<Seeker>(*knowledge_, sizes, sizes / 2, none)});

  if (options.max_variants) {
    // A small allowance must not be spent before the first answers come.
    window_ = std::min(window_, std::max(options.jobs, *options.max_variants / 8));
  } else if (!options.time_limit_seconds) {
    // Each goal also profits from the asks of the others.
    patience_ = static_cast<size_t>(static_cast<double>(patience_for(domain)) / std::sqrt(goals_.size()));
  }
}

ModelSearch::~ModelSearch() = default;

size_t ModelSearch::look_ahead() const { return window_ + (fills_idle_gpu_ ? gpu_backlog : 0); }

bool ModelSearch::has_dried_up(const Goal& goal) const {
  return patience_ && goal.asks - goal.asks_at_last_gain > std::max(*patience_, goal.asks_at_last_gain);
}

std::optional<Config> ModelSearch::ask() {
  const bool is_filler = fills_idle_gpu_ && outstanding_.size() >= window_;
  std::optional<Config> config = is_filler ? ask_compiled() : ask_any();
  if (!config) return std::nullopt;
  (is_filler ? outstanding_fillers_ : outstanding_).insert(*config);
  knowledge_->places.emplace(*config, knowledge_->attempts.size());
  knowledge_->attempts.push_back({*config});
  fallback_.tell(*config, {});
  return config;
}

std::optional<Config> ModelSearch::ask_any() {
  for (size_t tries = 0; tries < goals_.size(); ++tries) {
    Goal& goal = goals_[turn_++ % goals_.size()];
    if (has_dried_up(goal)) continue;
    ++goal.asks;
    std::optional<Config> config = goal.seeker->propose(Seeker::Among::all);
    return config ? config : fallback_.ask();
  }
  return std::nullopt;
}

// While the GPU would wait for the compilers, other launches of compiled programs cost nothing.
std::optional<Config> ModelSearch::ask_compiled() {
  const size_t ready =
      outstanding_fillers_.size() + std::ranges::count_if(outstanding_, [&](const Config& c) {
        return knowledge_->resources.is_compiled(c);
      });
  for (size_t tries = 0; tries < goals_.size() && ready < gpu_backlog; ++tries) {
    Seeker& seeker = *goals_[filler_turn_++ % goals_.size()].seeker;
    if (std::optional<Config> config = seeker.propose(Seeker::Among::compiled)) return config;
  }
  return std::nullopt;
}

void ModelSearch::tell(const Config& config, const Observation& observation) {
  outstanding_.erase(config);
  outstanding_fillers_.erase(config);
  fallback_.tell(config, observation);
  if (observation.resources) knowledge_->resources.tell(config, *observation.resources);

  const auto [place, is_new] = knowledge_->places.try_emplace(config, knowledge_->attempts.size());
  if (is_new) knowledge_->attempts.push_back({config});
  std::vector<std::optional<double>>& times = knowledge_->attempts[place->second].times;
  times = observation.times_us;
  if (goals_.size() > 1) times.push_back(geometric_mean_of(times));
  for (size_t i = 0; i < goals_.size(); ++i) {
    if (times[i].value_or(HUGE_VAL) >= goals_[i].time_to_beat) continue;
    goals_[i].time_to_beat = *times[i] * (1 - least_gain);
    goals_[i].asks_at_last_gain = goals_[i].asks;
  }
}

}  // namespace autotune
