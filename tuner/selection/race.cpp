#include "selection/race.hpp"

#include <algorithm>

namespace autotune {
namespace {

constexpr int most_rounds = 16;
constexpr double enough_precision = 0.0025;

/// Wider than a 95% interval, since the question is asked of many entrants after every round.
bool is_surely_behind(const Estimate& time, const Estimate& leader, double margin) {
  return time.time_us - leader.time_us * (1 + margin) > 1.5 * error_of_difference(time, leader);
}

}  // namespace

bool Race::enter(const Config& config, double margin) {
  const auto [entry, is_new] = entrants_.try_emplace(config);
  entry->second.margin = std::max(entry->second.margin, margin);
  return is_new;
}

void Race::add_samples(const Config& config, const std::vector<double>& samples_us) {
  Entrant& entrant = entrants_.at(config);
  entrant.samples_us.insert(entrant.samples_us.end(), samples_us.begin(), samples_us.end());
  entrant.time = estimate(entrant.samples_us);
  ++entrant.rounds;
}

std::map<Config, Estimate> Race::estimates() const {
  std::map<Config, Estimate> times;
  for (const auto& [config, entrant] : entrants_) times[config] = entrant.time;
  return times;
}

std::vector<Config> Race::unsettled() const {
  std::vector<Config> racing;
  for (const auto& [config, entrant] : entrants_) {
    if (entrant.rounds == 0) racing.push_back(config);
  }
  if (!racing.empty() || entrants_.empty()) return racing;

  const auto& [leading, leader] =
      *std::ranges::min_element(entrants_, {}, [](const auto& entry) { return entry.second.time.time_us; });
  for (const auto& [config, entrant] : entrants_) {
    // The samples of one round share any passing disturbance, so one round settles only a wide gap.
    const double margin = entrant.margin + (entrant.rounds < 2 ? 0.03 : 0);
    const bool is_known =
        entrant.rounds >= 3 && entrant.time.error_us <= enough_precision * entrant.time.time_us;
    if (entrant.rounds < most_rounds && !is_known && !is_surely_behind(entrant.time, leader.time, margin))
      racing.push_back(config);
  }
  // The fastest runs in every round that another does, so that a drift of the clocks affects both.
  if (!racing.empty() && std::ranges::count(racing, leading) == 0) racing.push_back(leading);
  return racing;
}

bool beats(const Estimate& challenger, const Estimate& incumbent, double allowance) {
  return challenger.time_us * (1 + allowance) <= 0.99 * incumbent.time_us &&
         is_surely_behind(incumbent, challenger, allowance);
}

Config choose_winner(const std::map<Config, Estimate>& times, const std::optional<Config>& incumbent) {
  const auto& [fastest, time] =
      *std::ranges::min_element(times, {}, [](const auto& entry) { return entry.second.time_us; });
  if (!incumbent || !times.contains(*incumbent)) return fastest;
  return beats(time, times.at(*incumbent)) ? fastest : *incumbent;
}

}  // namespace autotune
