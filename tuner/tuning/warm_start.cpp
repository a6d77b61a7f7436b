#include "tuning/warm_start.hpp"

#include <algorithm>
#include <cmath>

namespace autotune {
namespace {

/// One study's trials at one size. Times from different ones cannot be compared.
struct PriorSource {
  bool is_same_gpu = false;
  Size size;
  PriorTimes times_us;
};

/// How little the source says about this size, counted in doublings of the size. Being from another GPU
/// counts as four, and each halving of its trials below 256 as one.
double remoteness(const PriorSource& source, const Size& size) {
  constexpr double plenty = 256;
  double doublings = source.is_same_gpu ? 0 : 4;
  const auto magnitude = [](int64_t extent) { return std::log2(1 + std::abs(static_cast<double>(extent))); };
  for (size_t i = 0; i < size.size(); ++i)
    doublings += std::abs(magnitude(size[i]) - magnitude(source.size[i]));
  return doublings + std::max(0.0, std::log2(plenty / static_cast<double>(source.times_us.size())));
}

bool has_measured(const ResultTable& table, const Config& config, size_t size) {
  const auto measured = table.variants().find(config);
  return measured != table.variants().end() && measured->second.verdict_at(size) != nullptr;
}

/// Newest first within a card.
std::vector<PriorSource> read_sources(const Target& target, const ResultTable& table, const Study& own,
                                      const fs::path& out) {
  constexpr int64_t recent_studies = 3;
  const Space& space = target.space;
  std::vector<PriorSource> sources;
  std::map<std::pair<std::string, Size>, size_t> places;
  for_each_recent_trial(
      out, space.name, space.instance, recent_studies, [&](const Study& study, const Trial& trial) {
        const std::optional<Config> config = counterpart(trial.parameters, space, target.default_config);
        const std::optional<Size> size = space.find_size(trial.size);
        if (!config || !size || trial.verdict.disturbed ||
            (study.key == own.key && has_measured(table, *config, space.index_of(*size))))
          return;
        const auto [place, is_new] = places.try_emplace({study.key, *size}, sources.size());
        if (is_new) sources.push_back({study.gpu == own.gpu, *size});
        sources[place->second].times_us.emplace(
            *config, trial.verdict.status == Status::ok ? trial.verdict.likely_time_us() : HUGE_VAL);
      });
  return sources;
}

}  // namespace

std::vector<PriorTimes> gather_prior_times(const Target& target, const ResultTable& table, const Study& own,
                                           const fs::path& out) {
  const std::vector<PriorSource> sources = read_sources(target, table, own, out);
  std::vector<PriorTimes> prior_times;
  if (sources.empty()) return prior_times;
  for (const Size& size : target.space.sizes) {
    const auto by_remoteness = [&](const PriorSource& source) { return remoteness(source, size); };
    prior_times.push_back(std::ranges::min_element(sources, {}, by_remoteness)->times_us);
  }
  return prior_times;
}

}  // namespace autotune
