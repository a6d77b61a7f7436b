#pragma once

#include <fmt/core.h>

#include <cmath>

#include "search/strategy.hpp"
#include "space/samples.hpp"

namespace autotune::testing {

using TimeOf = std::function<double(const Config&, size_t size)>;

/// A space whose first parameter is compiled, and whose times come from a function.
class Landscape {
 public:
  Landscape(const std::string& parameters, const std::string& launch, TimeOf time,
            const std::string& more = "")
      : time_of(std::move(time)),
        space(SpaceFolder()
                  .read(fmt::format("source: k.cu\nkernel: k<tile>\nparameters: {}\nlaunch: {}\n"
                                    "arguments: [{{name: y, type: float32, count: 1, role: output}}]\n{}\n",
                                    parameters, launch, more))
                  .instances.at(0)),
        domain(space, typical_device(90)) {}

  Observation observe(const Config& config) const {
    Observation observation{.resources = Resources{.registers = 32}, .compile_seconds = compile_seconds};
    for (size_t size = 0; size < space.sizes.size(); ++size) {
      const bool is_valid = is_valid_at(space, config, space.sizes[size], domain.device());
      observation.times_us.push_back(is_valid ? std::optional(time_of(config, size)) : std::nullopt);
    }
    return observation;
  }

  /// One at a time, until the strategy or the limit ends the search.
  std::vector<Config> search(const SearchOptions& options,
                             const std::vector<PriorTimes>& prior_times = {}) const {
    const auto strategy = make_strategy(domain, options, [&] { return prior_times; });
    std::vector<Config> tried;
    while (tried.size() < options.max_variants.value_or(SIZE_MAX)) {
      const std::optional<Config> config = strategy->ask();
      if (!config) break;
      strategy->tell(*config, observe(*config));
      tried.push_back(*config);
    }
    return tried;
  }

  TimeOf time_of;
  double compile_seconds = 0;
  Space space;
  Domain domain;
};

inline double doublings(int64_t value, double ideal) {
  return std::abs(std::log2(static_cast<double>(value) / ideal));
}

}  // namespace autotune::testing
