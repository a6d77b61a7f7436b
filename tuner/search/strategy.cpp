#include "search/strategy.hpp"

#include "search/blind.hpp"

namespace autotune {

const std::vector<std::string>& strategy_names() {
  static const std::vector<std::string> names{"auto", "exhaustive", "random"};
  return names;
}

std::unique_ptr<Strategy> make_strategy(const Space& space, const Device& device,
                                        const SearchOptions& options) {
  const ValidSet valid(space, device);
  const bool is_cut_short = options.max_variants || options.time_limit_seconds;
  if (options.strategy == "random" || (options.strategy == "auto" && is_cut_short)) {
    return std::make_unique<RandomSearch>(valid, options.seed);
  }
  return std::make_unique<ExhaustiveSearch>(valid);
}

}  // namespace autotune
