#include "selection/cover.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "trial/statistics.hpp"

namespace autotune {
namespace {

double fastest_in(const std::map<Config, double>& times) {
  return std::max(1e-9, std::ranges::min(times | std::views::values));
}

/// An instantiation's best variant at each size, with its loss, which is infinite where it has none.
struct Offer {
  std::vector<double> losses;
  std::vector<const Config*> configs;
};

std::vector<Offer> offers_in(const Space& space, const TimeTable& table) {
  std::map<Config, Offer> offers;
  const Offer blank{std::vector<double>(table.size(), HUGE_VAL), std::vector<const Config*>(table.size())};
  for (size_t size = 0; size < table.size(); ++size) {
    const double fastest = fastest_in(table[size]);
    for (const auto& [config, time] : table[size]) {
      Offer& offer = offers.try_emplace(space.instantiation_of(config), blank).first->second;
      if (const double loss = time / fastest - 1; loss < offer.losses[size]) {
        offer.losses[size] = loss;
        offer.configs[size] = &config;
      }
    }
  }
  const auto values = offers | std::views::values;
  return {values.begin(), values.end()};
}

/// Set cover by branch and bound. Its first solution is the greedy one, which is kept if the steps run out.
class CoverSearch {
 public:
  CoverSearch(const std::vector<Offer>& offers, double tolerance) : offers_(offers), tolerance_(tolerance) {
    extend(std::vector<double>(offers.front().losses.size(), HUGE_VAL));
  }

  const std::vector<const Offer*>& best() const { return best_; }

 private:
  void extend(const std::vector<double>& losses) {
    const size_t uncovered =
        std::ranges::find_if(losses, [&](double loss) { return loss > tolerance_; }) - losses.begin();
    if (uncovered == losses.size()) {
      const std::pair score(chosen_.size(), std::accumulate(losses.begin(), losses.end(), 0.0));
      if (score < best_score_) std::tie(best_score_, best_) = std::pair(score, chosen_);
      return;
    }
    if (chosen_.size() >= best_score_.first || (!best_.empty() && steps_left_ <= 0)) return;

    std::vector<std::pair<int, const Offer*>> branches;
    for (const Offer& offer : offers_) {
      if (offer.losses[uncovered] > tolerance_) continue;
      int gained = 0;
      for (size_t size = 0; size < losses.size(); ++size)
        gained += losses[size] > tolerance_ && offer.losses[size] <= tolerance_ ? 1 : 0;
      branches.emplace_back(-gained, &offer);
    }
    steps_left_ -= std::ssize(offers_);
    std::ranges::sort(branches);
    for (const Offer* offer : branches | std::views::values) {
      std::vector<double> next(losses.size());
      std::ranges::transform(losses, offer->losses, next.begin(),
                             [](double a, double b) { return std::min(a, b); });
      chosen_.push_back(offer);
      extend(next);
      chosen_.pop_back();
    }
  }

  const std::vector<Offer>& offers_;
  double tolerance_;
  int64_t steps_left_ = 300'000;
  std::vector<const Offer*> chosen_;
  std::vector<const Offer*> best_;
  std::pair<size_t, double> best_score_{SIZE_MAX, 0};
};

}  // namespace

double loss_of(const TimeTable& table, size_t size, const Config& config) {
  return std::max(0.0, table[size].at(config) / fastest_in(table[size]) - 1);
}

std::vector<Config> rank_across_sizes(const TimeTable& table) {
  std::multimap<double, Config> by_mean;
  for (const Config& config : table.front() | std::views::keys) {
    std::vector<double> own_times;
    for (const auto& times : table) own_times.push_back(times.contains(config) ? times.at(config) : HUGE_VAL);
    if (const double mean = geometric_mean(own_times); std::isfinite(mean)) by_mean.emplace(mean, config);
  }
  const auto configs = by_mean | std::views::values;
  return {configs.begin(), configs.end()};
}

std::vector<Config> choose_rows(const Space& space, const TimeTable& table, double tolerance) {
  const std::vector<Offer> offers = offers_in(space, table);
  std::vector<const Offer*> cover = CoverSearch(offers, tolerance).best();
  const auto is_over_cap = [&](const std::vector<const Offer*>& chosen) {
    return space.max_instantiations && std::ssize(chosen) > *space.max_instantiations;
  };
  if (is_over_cap(cover)) {
    std::vector<double> tolerances{tolerance};
    for (const Offer& offer : offers) {
      std::ranges::copy_if(offer.losses, std::back_inserter(tolerances),
                           [&](double loss) { return loss > tolerance && std::isfinite(loss); });
    }
    std::ranges::sort(tolerances);
    const auto enough = std::partition_point(tolerances.begin(), tolerances.end() - 1, [&](double tried) {
      return is_over_cap(CoverSearch(offers, tried).best());
    });
    cover = CoverSearch(offers, *enough).best();
  }
  std::vector<Config> rows;
  rows.reserve(table.size());
  for (size_t size = 0; size < table.size(); ++size) {
    rows.push_back(
        *std::ranges::min(cover, {}, [&](const Offer* offer) { return offer->losses[size]; })->configs[size]);
  }
  return rows;
}

}  // namespace autotune
